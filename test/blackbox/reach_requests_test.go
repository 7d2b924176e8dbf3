package blackbox

import (
	"fmt"
	"maps"
	"reflect"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
)

// A generator arranges something for a call to act on, and returns the members of a request in
// JSON. Mostly they name what is the bearer's own, so that the call gets far, and now and then not.
type generators map[string]func() string

const (
	neverOrdered = "PEN"
	// ownTicketed begins the ids and SKUs of the shop's orders whose tickets it may decide. A workflow
	// acts on that later, during some other case.
	ownTicketed = "TICKETED-"
)

// open makes two channels and four sites, which share some warehouses and not others.
func (x *trial) open() {
	x.arrange("SetPolicy", `"policy": {"repair": "MODE_OFF", "freeze": "MODE_APPROVAL", "refund": "MODE_OFF"}`)
	for id, country := range map[string]string{"east": "US", "west": "CA", "far": "MX"} {
		x.arrange("CreateWarehouse", `"warehouse": {"id": %q, "kind": "WAREHOUSE_KIND_DOMESTIC", "country": %q}`, id, country)
	}
	x.arrange("CreateWarehouse", `"warehouse": {"id": "fba", "kind": "WAREHOUSE_KIND_PLATFORM", "country": "US"}`)
	// An order for one of each is split, since only one warehouse of a channel has each.
	for name := range strings.FieldsSeq("MUG@east MUG@west MUG@far PEN@east PEN@west PEN@far LID@east CUP@west CUP@far") {
		warehouse, sku := place(name)
		x.arrange("AdjustStock", `"warehouseId": %q, "sku": %q, "delta": 100000`, warehouse, sku)
	}
	x.arrange("CreateProduct", `"product": {"sku": "MUG"}`)
	for channel, second := range map[string]string{"shop": "west", "rival": "far"} {
		x.arrange("SetChannel", `"channel": {"id": %q, "warehouseIds": ["east", %q], "allowSplit": true, "allowCrossBorderRelocation": true}`, channel, second)
		x.arrange("SetListing", `"listing": {"channelId": %q, "listingSku": "base", "components": [{"sku": "MUG", "quantity": 1}]}`, channel)
	}
	for site, warehouses := range map[string]string{"north": `"east"`, "south": `"west"`, "hub": `"east", "west"`, "loose": ""} {
		x.arrange("CreateSite", `"site": {"id": %q, "warehouseIds": [%s]}`, site, warehouses)
		for _, rider := range []string{"A", "B"} {
			x.arrange("RegisterRider", `"rider": {"siteId": %q, "id": %q}`, site, rider)
		}
	}
}

func (x *trial) oneOf(choices ...string) string { return choices[x.IntN(len(choices))] }
func (x *trial) maybe() bool                    { return x.IntN(2) == 0 }

func (x *trial) fresh() string {
	x.serial++
	return fmt.Sprint("N", x.serial)
}

// mostlyOwn draws an id of a kind.
func (x *trial) mostlyOwn(by access.Dimension, all ...string) string {
	if own := x.bearer.scope[by]; own != nil && x.IntN(4) > 0 {
		return own[0]
	}
	return x.oneOf(all...)
}

func (x *trial) channel() string   { return x.mostlyOwn(access.ByChannel, "shop", "rival", "rival") }
func (x *trial) warehouse() string { return x.mostlyOwn(access.ByWarehouse, "east", "west", "far") }
func (x *trial) site() string      { return x.mostlyOwn(access.BySite, "north", "south", "hub") }
func (x *trial) rider() string     { return x.mostlyOwn(access.ByRider, "A", "B") }

// fixed is the generator of a call whose request has nothing to draw.
func fixed(body string) func() string { return func() string { return body } }

func (x *trial) generators() generators {
	all := reportingCalls()
	for _, some := range []generators{x.stockCalls(), x.orderCalls(), x.dispatchCalls(), x.transferCalls(), x.purchaseCalls(), x.costCalls(), x.mappingCalls(), x.reconciliationCalls(), x.connectionCalls()} {
		maps.Copy(all, some)
	}
	return all
}

func (x *trial) stockCalls() generators {
	count := func() string {
		return fmt.Sprintf(`"warehouseId": %q, "sku": "PEN", "counted": %d`, x.warehouse(), 1000+x.IntN(1000))
	}
	// Each allotment has a SKU of its own, so that no order draws on it.
	allotment := func() string {
		row := fmt.Sprintf(`"warehouseId": %q, "sku": %q`, x.warehouse(), x.fresh())
		x.arrange("AdjustStock", `%s, "delta": 5`, row)
		return row + `, "allotmentId": "sale"`
	}
	lot := func() string {
		named := fmt.Sprintf(`"sku": %q, "lot": "L1"`, x.fresh())
		x.arrange("AdjustStock", `%s, "warehouseId": "far", "delta": 5`, named)
		return named
	}
	return generators{
		"CreateWarehouse": fixed(`"warehouse": {"id": "new", "kind": "WAREHOUSE_KIND_DOMESTIC", "country": "US"}`),
		"SetWarehouse":    fixed(`"warehouse": {"id": "far", "minShelfLifeDays": 30}`),
		"SetChannel":      fixed(`"channel": {"id": "shop", "warehouseIds": ["east", "west", "far"]}`),
		"RefreshGate":     fixed(`"stocks": [{"warehouseId": "far", "sku": "MUG"}]`),
		"MoveStock": fixed(`"transferId": "t", "moves": [{"from": {"warehouseId": "far", "bucket": "BUCKET_FREE"},
			"to": {"warehouseId": "far", "bucket": "BUCKET_RESERVED"}, "items": [{"sku": "MUG", "quantity": 1}]}]`),
		"CountPlatformStock": fixed(`"warehouseId": "fba", "channelId": "rival", "countedAt": "2026-01-01T00:00:00Z",
			"counts": [{"sku": "PEN", "fulfillable": 5, "reserved": 1}]`),
		"RecordPlatformSales": fixed(`"sales": [{"requestId": "s", "channelId": "rival", "orderId": "theirs", "warehouseId": "fba",
			"occurredAt": "2026-01-02T00:00:00Z", "items": [{"sku": "PEN", "quantity": 1}]}]`),
		"AdjustStock": func() string {
			return fmt.Sprintf(`"warehouseId": %q, "sku": "PEN", %s`, x.warehouse(), x.oneOf(`"delta": -1`, `"delta": 1, "lot": "L1"`))
		},
		"RegradeStock": func() string {
			return fmt.Sprintf(`"warehouseId": %q, "sku": "PEN", "quantity": 1, "from": "GRADE_SELLABLE", "to": "GRADE_BLOCKED"`, x.warehouse())
		},
		"AssembleKit": func() string {
			x.arrange("CreateProduct", `"product": {"sku": "PEN-PAIR", "components": [{"sku": "PEN", "quantity": 2}]}`)
			return fmt.Sprintf(`"warehouseId": %q, "sku": "PEN-PAIR", "quantity": %s`, x.warehouse(), x.oneOf("2", "2", "-1"))
		},
		"BlockLot": lot,
		"UnblockLot": func() string {
			named := lot()
			x.arrange("BlockLot", "%s", named)
			return named
		},
		"CorrectLotExpiry": func() string { return lot() + `, "expiryDate": "2020-01-01"` },
		"CountStock":       count,
		"BatchCountStock": func() string {
			return fmt.Sprintf(`"requests": [{"requestId": %q, %s}, {"requestId": %q, %s}]`, x.fresh(), count(), x.fresh(), count())
		},
		"CreateAllotment": func() string { return fmt.Sprintf(`%s, "channelId": %q, "quantity": 1`, allotment(), x.channel()) },
		"EndAllotment": func() string {
			key := allotment()
			_ = x.send(x.admin, "CreateAllotment", fmt.Sprintf(`%s, "channelId": %q, "quantity": 1`, key, x.channel())) // unless it does not sell from there
			return key
		},
	}
}

// These are orders' lines. The first can be held in any warehouse, and the second in none alone.
const (
	mugLines   = `"lines": [{"sku": "MUG", "quantity": 2}]`
	splitLines = `"lines": [{"sku": "LID", "quantity": 2}, {"sku": "CUP", "quantity": 2}, {"sku": "MUG", "quantity": 2}]`
)

// order arranges an order in one of some states, and returns its key.
func (x *trial) order(states ...string) string {
	channel, state := x.channel(), x.oneOf(states...)
	key := fmt.Sprintf(`"channelId": %q, "orderId": %q`, channel, x.fresh())
	second := map[string]string{"shop": "west", "rival": "far"}[channel]
	what := x.oneOf(mugLines, mugLines, splitLines, splitLines, fmt.Sprintf(`%s, "warehouseId": %q`, mugLines, second))
	if state != "unknown" {
		x.arrange("Reserve", `%s, %s, "confirmed": %t`, key, what, state != "held")
	}
	if next := map[string]string{"frozen": "FreezeReservation", "shipped": "ShipReservation", "released": "ReleaseReservation"}[state]; next != "" {
		x.arrange(next, "%s", key)
	}
	return key
}

// someLines names a part of an order, or more, or nothing.
func (x *trial) someLines() string {
	if x.IntN(4) == 0 {
		return `"lines": []`
	}
	sku := x.oneOf("MUG", "MUG", "MUG", "LID", "CUP", neverOrdered)
	return fmt.Sprintf(`"lines": [{"sku": %q, "quantity": %d, "warehouseId": %q}]`, sku, 1+x.IntN(3), x.oneOf("", x.warehouse(), x.warehouse()))
}

// shortOrder arranges an order of a SKU of its own, whose units in east have gone.
func (x *trial) shortOrder(channel, id string, elsewhere ...string) {
	x.arrange("Reserve", `"channelId": %q, "orderId": %q, "lines": [{"sku": %[2]q, "quantity": 1}], "confirmed": true, "acceptShortfall": true`, channel, id)
	for _, warehouse := range elsewhere {
		x.arrange("AdjustStock", `"warehouseId": %q, "sku": %q, "delta": 1`, warehouse, id)
	}
}

func (x *trial) orderCalls() generators {
	reserve := func() string {
		sold := `"acceptShortfall": true`
		how := x.oneOf(`"acceptShortfall": false`, sold, fmt.Sprintf(`%s, "shipped": {%s}`, sold, x.someLines()))
		return fmt.Sprintf(`%s, %s, "confirmed": true, %s, "warehouseId": %q`, x.order("unknown", "unknown", "held"), mugLines, how, x.oneOf("", x.warehouse(), "far"))
	}
	return generators{
		"Reserve":             reserve,
		"BatchReserve":        func() string { return fmt.Sprintf(`"requests": [{%s}, {%s}]`, reserve(), reserve()) },
		"ConfirmReservation":  func() string { return x.order("held") },
		"FreezeReservation":   func() string { return x.order("held", "confirmed") },
		"UnfreezeReservation": func() string { return x.order("frozen") },
		"VoidRequest":         func() string { return fmt.Sprintf(`"reservation": {%s}`, x.order("confirmed")) },
		"ReleaseReservation":  func() string { return x.order("held", "confirmed", "frozen", "unknown") + ", " + x.someLines() },
		"AmendReservation": func() string {
			return fmt.Sprintf(`%s, %s, "sourceVersion": 1`, x.order("held", "confirmed", "shipped"), x.oneOf(splitLines, `"lines": [{"sku": "MUG", "quantity": 3}]`))
		},
		"ShipReservation": func() string {
			return fmt.Sprintf(`%s, %s, "cumulative": %t, "alreadyShipped": %t`,
				x.order("confirmed", "confirmed", "held", "frozen", "shipped", "released"), x.someLines(), x.maybe(), x.IntN(4) > 0)
		},
		"ReturnReservation": func() string {
			return fmt.Sprintf(`%s, %s, "warehouseId": %q`, x.order("shipped"), x.oneOf(`"lines": []`, x.someLines()), x.oneOf("", x.warehouse()))
		},
		"UndoShipment": func() string {
			return fmt.Sprintf(`%s, %s`, x.order("shipped"), x.someLines())
		},
		"RelocateReservation": func() string {
			channel, order := x.channel(), x.fresh()
			x.shortOrder(channel, order, "west", "far")
			return fmt.Sprintf(`"channelId": %q, "orderId": %q, "warehouseId": %q`, channel, order, x.oneOf("", "", "west", "far"))
		},
	}
}

// task arranges a task that has had some reports, and returns its key and its rider.
func (x *trial) task(reports ...string) (key, rider string) {
	site, rider := x.site(), x.rider()
	key = fmt.Sprintf(`"siteId": %q, "taskId": %q`, site, x.fresh())
	create := fmt.Sprintf(`%s, "orderId": "o", "riderId": %q`, key, rider)
	carrying := fmt.Sprintf(`%s, "reservation": {%s}`, create, x.order("confirmed", "confirmed", "confirmed", "frozen", "shipped"))
	// What the office gives a site that has no warehouse is that site's to carry, so it must make its own.
	if site != "loose" {
		x.arrange("CreateTask", "%s", carrying)
	} else if x.send(x.bearer.conn, "CreateTask", carrying) != nil {
		x.arrange("CreateTask", "%s", create)
	}
	for _, report := range reports {
		_ = x.send(x.admin, report, reportOf(report, key, rider)) // the order may be elsewhere, or frozen
	}
	return key, rider
}

func reportOf(call, key, rider string) string {
	if call == "ReportFailure" {
		key += `, "reason": "r"`
	}
	return fmt.Sprintf(`%s, "riderId": %q, "version": 1`, key, rider)
}

func (x *trial) dispatchCalls() generators {
	report := func(call string, earlier ...string) func() string {
		return func() string {
			key, rider := x.task(earlier...)
			return reportOf(call, key, x.oneOf(rider, rider, x.rider()))
		}
	}
	office := func(rest string) func() string {
		return func() string {
			key, _ := x.task()
			return key + ", " + rest
		}
	}
	reassign := office(`"version": 1, "automatic": true`)
	return generators{
		"SetSite": fixed(`"site": {"id": "north", "warehouseIds": ["far"]}`),
		"CreateSite": func() string {
			return fmt.Sprintf(`"site": {"id": %q, "warehouseIds": [%s]}`, x.oneOf("new-1", "new-2", "new-3", "other"), x.oneOf("", `"far"`, `"far"`))
		},
		"RegisterRider": func() string {
			return fmt.Sprintf(`"rider": {"siteId": %q, "id": %q, "onShift": false}`, x.site(), x.fresh())
		},
		"SetRider": func() string {
			return fmt.Sprintf(`"rider": {"siteId": %q, "id": "B", "name": %q}`, x.site(), x.fresh())
		},
		"CreateTask": func() string {
			return fmt.Sprintf(`"siteId": %q, "taskId": %q, "orderId": "o", "reservation": {%s}, "warehouseId": %q`,
				x.site(), x.fresh(), x.order("confirmed"), x.oneOf("", x.warehouse()))
		},
		"ReassignTask": reassign,
		"BatchReassignTasks": func() string {
			return fmt.Sprintf(`"requests": [{"requestId": "r", %s}, {"requestId": "r", %s}]`, reassign(), reassign())
		},
		"CancelTask":   office(`"version": 1`),
		"TakeOverTask": office(`"toRiderId": "B", "reason": "r"`),
		"ForceCloseTask": func() string {
			if x.IntN(3) == 0 {
				key, _ := x.task("ReportPickup")
				return key + `, "state": "TASK_STATE_RETURNED", "reason": "r"`
			}
			return office(`"state": "TASK_STATE_DELIVERED", "reason": "r"`)()
		},
		"HandBackTask":   report("HandBackTask"),
		"ReportPickup":   report("ReportPickup"),
		"ReportDelivery": report("ReportDelivery", "ReportPickup"),
		"ReportFailure":  report("ReportFailure", "ReportPickup"),
		"ReportReturn":   report("ReportReturn", "ReportPickup", "ReportFailure"),
		"AcknowledgePushes": func() string {
			x.task()
			return fmt.Sprintf(`"siteId": %q, "riderId": %q, "throughSequence": %d`, x.site(), x.rider(), 1+x.IntN(3))
		},
	}
}

// transfer returns the request for a transfer in a state, and its key. Its id begins with its ends.
func (x *trial) transfer(state string) (create, key string) {
	if len(x.routes) == 0 { // there are few cases, so each route comes once before any comes again
		x.routes = []string{"east.west", "west.east", "west.far"}
		x.Shuffle(len(x.routes), reflect.Swapper(x.routes))
	}
	route := x.routes[0]
	x.routes = x.routes[1:]
	origin, destination, _ := strings.Cut(route, ".")
	key = fmt.Sprintf(`"transferId": "%s.%s.%s"`, route, x.fresh(), x.g.deployment.Name)
	create = fmt.Sprintf(`%s, "originWarehouseId": %q, "destinationWarehouseId": %q, "mode": "TRANSPORT_MODE_ROAD", %s`, key, origin, destination, mugLines)
	evidence := map[string]string{
		"ON_OCEAN":     fmt.Sprintf(`, "documents": {%s}, %s`, exportPapers, someday),
		"PORT_ARRIVED": fmt.Sprintf(`, "documents": {%s, %s}`, exportPapers, importPapers),
	}
	if state != "DRAFT" {
		create += fmt.Sprintf(`, "underway": {"state": "TRANSFER_STATE_%s", "looseCargo": true%s}`, state, evidence[state])
	}
	return create, key
}

const (
	exportPapers = `"exportDeclaration": "e", "consignmentNote": "c"`
	importPapers = `"releaseDocument": "r", "dutyReceipt": "d"`
)

var someday = fmt.Sprintf(`"eta": %q`, nextMonth.AsTime().Format(time.RFC3339))

func (x *trial) transferCalls() generators {
	const reason, oneMug, twoMugs = `"reason": "r"`, `"totals": [{"sku": "MUG", "quantity": 1}]`, `"totals": [{"sku": "MUG", "quantity": 2}]`
	// step is for a transfer in a state, or one call further, which is given with its own request.
	step := func(state, rest string, earlier ...string) func() string {
		return func() string {
			create, key := x.transfer(state)
			x.arrange("CreateTransfer", "%s", create)
			if len(earlier) > 0 {
				x.arrange(earlier[0], "%s, %s", key, earlier[1])
			}
			return strings.TrimSuffix(key+", "+rest, ", ")
		}
	}
	return generators{
		"CreateTransfer": func() string {
			create, _ := x.transfer(x.oneOf("DRAFT", "DISPATCHED"))
			return create
		},
		"DispatchTransfer":   step("DRAFT", `"looseCargo": true`),
		"CancelTransfer":     step("DRAFT", reason),
		"DepartTransfer":     step("DISPATCHED", exportPapers+", "+someday),
		"UpdateEta":          step("ON_OCEAN", someday),
		"ClearCustoms":       step("ON_OCEAN", importPapers),
		"HoldAtCustoms":      step("ON_OCEAN", reason),
		"RejectAtCustoms":    step("ON_OCEAN", reason, "HoldAtCustoms", reason),
		"ReportLoss":         step("ON_OCEAN", reason),
		"RecallTransfer":     step("ON_OCEAN", reason),
		"ConfirmReturn":      step("ON_OCEAN", "", "RecallTransfer", reason),
		"IssueDeliveryOrder": step("PORT_ARRIVED", ""),
		"RecordScans":        step("PORT_ARRIVED", `"scans": [{"cartonId": "c", "sku": "MUG", "quantity": 2}]`),
		"ReceiveTransfer":    step("PORT_ARRIVED", oneMug+`, "putAway": true`),
		"CompleteTally":      step("PORT_ARRIVED", twoMugs),
		"PutAway":            step("PORT_ARRIVED", "", "CompleteTally", twoMugs),
		"ResolveException":   step("PORT_ARRIVED", `"sku": "MUG", "resolution": "RESOLUTION_RECEIVE_LATE", `+reason, "CompleteTally", oneMug),

		"FileEvidence":        step("DRAFT", exportPapers),
		"IngestCarrierEvents": func() string { return `"events": [` + dcsa("ACT", "DEPA", "CNYTN", 0) + `]` },
	}
}

func (x *trial) mappingCalls() generators {
	key := func() string { return fmt.Sprintf(`"channelId": %q, "listingSku": %q`, x.channel(), x.fresh()) }
	listing := func() string {
		part := x.oneOf(`"sku": "MUG"`, fmt.Sprintf(`"sku": %q`, x.fresh()), `"listing": {"channelId": "rival", "listingSku": "base"}`)
		return fmt.Sprintf(`{%s, "components": [{%s, "quantity": 1}]}`, key(), part)
	}
	return generators{
		"CreateProduct": fixed(`"product": {"sku": "NEW"}`),
		"SetProduct":    fixed(`"product": {"sku": "MUG", "name": "renamed"}`),
		"SetListing":    func() string { return `"listing": ` + listing() },
		"ImportListings": func() string {
			return fmt.Sprintf(`"listings": [%s, %s], "createProducts": %t`, listing(), listing(), x.maybe())
		},
		"SetRules": func() string {
			return fmt.Sprintf(`"ruleSet": {"channelId": %q, "rules": [{"stripPrefix": "%s-"}]}`, x.channel(), x.fresh())
		},
		"Resolve": func() string {
			return fmt.Sprintf(`"channelId": %q, "lines": [{"listingSku": %q, "quantity": 1}], "linesOnly": true`, x.channel(), x.fresh())
		},
		"DeleteListing": func() string {
			doomed := key()
			x.arrange("SetListing", `"listing": {%s, "components": [{"sku": "MUG", "quantity": 1}]}`, doomed)
			return doomed
		},
		"AcceptSuggestion": func() string {
			unmapped := key()
			x.arrange("ImportListings", `"listings": [{%s}]`, unmapped)
			return unmapped + `, "sku": "MUG"`
		},
	}
}

func (x *trial) reconciliationCalls() generators {
	books := x.g.as(access.Admin, nil).Reconciliation
	ticket := func() string {
		channel := x.oneOf("shop", "rival")
		order := map[string]string{"shop": ownTicketed}[channel] + x.fresh()
		x.shortOrder(channel, order)
		var tickets []*rec.Ticket
		eventually(x.t, "there is a ticket", func() bool {
			tickets = must(books.ListTickets(x.t.Context(), &rec.ListTicketsRequest{ChannelId: channel, OrderId: order}))(x.t).GetTickets()
			return len(tickets) > 0
		})
		return fmt.Sprintf(`"ticketId": %d`, tickets[0].GetId())
	}
	return generators{
		"SetSource":      fixed(`"source": {"id": "rival", "retired": true}`),
		"SetPolicy":      fixed(`"policy": {"refund": "MODE_AUTOMATIC"}`),
		"SetStatement":   fixed(`"statementId": "s", "startTime": "2026-01-01T00:00:00Z", "endTime": "2026-01-02T00:00:00Z"`),
		"DismissFinding": fixed(`"findingId": 1, "reason": "r"`),
		"RunChecks":      fixed(""),
		"ApproveTicket":  ticket,
		"DismissTicket":  ticket,
		"ChangePlan":     func() string { return ticket() + `, "plan": "PLAN_LATE_SHIPMENT"` },
		"TrainModel":     func() string { return fmt.Sprintf(`"channelId": %q`, x.channel()) },
		"SetPrice": func() string {
			return fmt.Sprintf(`"channelId": %q, "sku": %q, "price": {"amount": 100, "currency": "USD"}`, x.channel(), x.fresh())
		},
		"IngestEvents": func() string {
			return fmt.Sprintf(`"sourceId": %q, "events": [{"eventId": %q, "eventType": "EVENT_TYPE_ORDER_DELIVERED", "channelId": %q, "orderId": %[2]q, "occurTime": %[4]q}]`,
				x.channel(), x.fresh(), x.channel(), time.Now().Format(time.RFC3339Nano))
		},
	}
}

func (x *trial) connectionCalls() generators {
	connection := func(channel string) string {
		return fmt.Sprintf(`"connection": {"channelId": %q, "mode": "MODE_PAUSED", "ownShop": {"url": %q}, "cap": %d}, "credentials": {"secret": "bm90LWEtc2VjcmV0LWF0LWFsbC1qdXN0LWEtdGVzdA=="}`,
			channel, x.shopURL, 1+x.IntN(1000))
	}
	connected := func() string {
		channel := x.channel()
		x.arrange("SetConnection", "%s", connection(channel))
		return fmt.Sprintf(`"channelId": %q`, channel)
	}
	return generators{
		"SetConnection":    func() string { return connection(x.channel()) },
		"SyncChannel":      connected,
		"DeleteConnection": connected,
		// No token with a scope may make these.
		"StartAuthorisation":    func() string { return `"channelId": "shop", "credentials": {"secret": "not-a-secret"}` },
		"CompleteAuthorisation": func() string { return `"channelId": "shop", "callbackUrl": "/?state=s&code=c"` },
		"ConnectChannel":        func() string { return `"channelId": "shop", "authorisationId": "s"` },
	}
}
