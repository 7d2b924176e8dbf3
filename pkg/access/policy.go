package access

import "strings"

// RuleOf returns the rule of a method, given as "/package.Service/Method".
func RuleOf(method string) (Rule, bool) {
	service, name, _ := strings.Cut(strings.TrimPrefix(method, "/"), "/")
	rule, listed := policy[service][name]
	return rule, listed
}

// read is a call that changes nothing, but for the listings that Resolve queues. Viewers,
// operators and services make all of those.
func read(also ...Role) Rule { return allow(append(also, Viewer, Operator, Service)...) }

func (r Rule) byChannel() Rule   { return r.by(ByChannel, "channel_id") }
func (r Rule) byWarehouse() Rule { return r.by(ByWarehouse, "warehouse_id") }
func (r Rule) bySite() Rule      { return r.by(BySite, "site_id") }
func (r Rule) byRider() Rule     { return r.bySite().by(ByRider, "rider_id") }

var (
	adminOnly = allow()
	onOrder   = allow(OrderPlatform, Operator, Service).byChannel()
	atSite    = allow(Warehouse, Operator).bySite()
	// A site's staff change tasks in their own name. Only the assignee reports.
	asRider    = allow(Rider).byRider()
	onTransfer = allow(Warehouse, Operator).byTarget(ByWarehouse)
	onTicket   = allow(Operator).byTarget(ByChannel).across(ByWarehouse)
)

// A rule names the limits that let a token make a call. The handlers of orders, allotments and tasks
// also keep to a token's other limits.
var policy = map[string]map[string]Rule{
	"tallyport.inventory.v1.InventoryService": {
		"CreateWarehouse":        adminOnly,
		"SetWarehouse":           adminOnly,
		"GetWarehouse":           read(OrderPlatform, Warehouse).shared(),
		"ListWarehouses":         read(OrderPlatform, Warehouse).shared(),
		"SetChannel":             adminOnly, // a channel that chose its own warehouses would have no limit
		"GetChannel":             read(OrderPlatform, Warehouse).shared(),
		"ListChannels":           read(OrderPlatform, Warehouse).shared(),
		"AdjustStock":            allow(Warehouse, Operator).byWarehouse(),
		"CountStock":             allow(Warehouse, Operator).byWarehouse(),
		"BatchCountStock":        allow(Warehouse, Operator).by(ByWarehouse, "requests.warehouse_id"),
		"PreviewCounts":          read(Warehouse).by(ByWarehouse, "requests.warehouse_id"),
		"CountPlatformStock":     allow(Operator, Service),
		"RecordPlatformSales":    allow(Operator, Service),
		"GetStock":               read(OrderPlatform, Warehouse).byWarehouse(),
		"ListStock":              read(OrderPlatform, Warehouse).byWarehouse(),
		"AssembleKit":            allow(Warehouse, Operator).byWarehouse(),
		"RegradeStock":           allow(Warehouse, Operator).byWarehouse(),
		"ListLots":               read(OrderPlatform, Warehouse).byWarehouse(),
		"BlockLot":               allow(Operator), // it reaches every warehouse
		"UnblockLot":             allow(Operator),
		"CorrectLotExpiry":       allow(Operator),
		"GetAvailability":        read(OrderPlatform).byChannel(),
		"Reserve":                onOrder,
		"BatchReserve":           allow(OrderPlatform, Operator, Service).by(ByChannel, "requests.channel_id"),
		"GetReservation":         read(OrderPlatform, Warehouse).byChannel().byHandler(ByWarehouse),
		"BatchGetReservations":   read(OrderPlatform, Warehouse).byChannel().byHandler(ByWarehouse),
		"ListReservations":       read(OrderPlatform, Warehouse).byChannel().byHandler(ByWarehouse),
		"ConfirmReservation":     onOrder,
		"AmendReservation":       onOrder,
		"ReleaseReservation":     onOrder,
		"ShipReservation":        allow(OrderPlatform, Warehouse, Operator, Service).byChannel().byHandler(ByWarehouse),
		"ReturnReservation":      allow(OrderPlatform, Warehouse, Operator, Service).byChannel().byWarehouse().byHandler(ByWarehouse),
		"UndoShipment":           allow(Operator, Service).byChannel(),
		"FreezeReservation":      onOrder,
		"UnfreezeReservation":    allow(Operator, Service).byChannel(),
		"RelocateReservation":    allow(Operator, Service).byChannel(),
		"CreateAllotment":        allow(Operator).byChannel().byWarehouse(),
		"EndAllotment":           allow(Operator).byWarehouse(),
		"ListAllotments":         read(OrderPlatform).byChannel(),
		"MoveStock":              allow(Service),
		"GetTransferStock":       read(),
		"ListTransfersWithStock": read(),
		"VoidRequest":            allow(OrderPlatform, Operator, Service).by(ByChannel, "reservation.channel_id"),
		"ReadLedger":             read(),
		"ReadLotDates":           read(),
		"ListLedgerEntries":      read(OrderPlatform, Warehouse).byChannel().byWarehouse(),
		"WatchEvents":            read(OrderPlatform, Warehouse).byHandler(ByWarehouse).across(ByChannel),
		"Audit":                  read(),
		"RefreshGate":            allow(Operator, Service),
		"GetTrafficStats":        read(OrderPlatform).byChannel().across(ByWarehouse),
	},
	"tallyport.skumapping.v1.SkuMappingService": {
		"CreateProduct":        allow(Operator),
		"SetProduct":           allow(Operator),
		"GetProduct":           read(OrderPlatform, Warehouse).shared(),
		"ListProducts":         read(OrderPlatform, Warehouse).shared(),
		"IdentifyProducts":     read(Warehouse).byWarehouse(),
		"SetListing":           allow(Operator).by(ByChannel, "listing.channel_id"),
		"GetListing":           read(OrderPlatform).byChannel(),
		"ListListings":         read(OrderPlatform).byChannel(),
		"DeleteListing":        allow(Operator).byChannel(),
		"ImportListings":       allow(Operator, Service).by(ByChannel, "listings.channel_id"),
		"ListAffectedListings": read(),
		"ListUnknownSkus":      read().byChannel(),
		"SetRules":             allow(Operator).by(ByChannel, "rule_set.channel_id"),
		"GetRules":             read(OrderPlatform).byChannel(),
		"Resolve":              read(OrderPlatform, Warehouse).byChannel().byWarehouse(),
		"ResolveKit":           read(OrderPlatform, Warehouse).shared(),
		"ListUnmappedListings": read(OrderPlatform).byChannel(),
		"AcceptSuggestion":     allow(Operator).byChannel(),
		"ListHistory":          read(),
		"WatchEvents":          read(OrderPlatform),
	},
	"tallyport.dispatch.v1.DispatchService": {
		"CreateSite":               allow(Operator, Service).by(BySite, "site.id"),
		"SetSite":                  allow(Operator), // a site that chose its own warehouses would have no limit
		"GetSite":                  read(OrderPlatform, Warehouse).shared(),
		"ListSites":                read(OrderPlatform, Warehouse).shared(),
		"RegisterRider":            allow(Warehouse, Operator).by(BySite, "rider.site_id"),
		"SetRider":                 allow(Warehouse, Operator).by(BySite, "rider.site_id"),
		"GetRider":                 read(Warehouse, Rider).byRider(),
		"ListRiders":               read(Warehouse).bySite(),
		"CreateTask":               allow(OrderPlatform, Warehouse, Operator, Service).bySite().by(ByChannel, "reservation.channel_id"),
		"ReassignTask":             atSite,
		"BatchReassignTasks":       allow(Warehouse, Operator).by(BySite, "requests.site_id"),
		"CancelTask":               allow(OrderPlatform, Warehouse, Operator).bySite(),
		"TakeOverTask":             atSite,
		"ForceCloseTask":           allow(Warehouse, Operator, Service).bySite(),
		"ReportPickup":             asRider,
		"ReportDelivery":           asRider,
		"ReportFailure":            asRider,
		"ReportReturn":             asRider,
		"HandBackTask":             asRider,
		"GetTask":                  read(OrderPlatform, Warehouse, Rider).bySite().byHandler(ByRider),
		"ListTasks":                read(OrderPlatform, Warehouse, Rider).byRider(),
		"GetRequestOutcome":        read(OrderPlatform, Warehouse, Rider).bySite().byHandler(ByRider),
		"WatchRiderTasks":          read(Warehouse, Rider).byRider().across(ByChannel),
		"AcknowledgePushes":        asRider.across(ByChannel),
		"ListUnacknowledgedPushes": read(Warehouse, Rider).byRider().across(ByChannel),
		"WatchEvents":              read(OrderPlatform, Warehouse),
	},
	"tallyport.transfer.v1.TransferService": {
		"CreateTransfer":          allow(Warehouse, Operator).by(ByWarehouse, "origin_warehouse_id").byTarget(ByWarehouse),
		"DispatchTransfer":        onTransfer,
		"DepartTransfer":          onTransfer,
		"UpdateEta":               onTransfer,
		"ClearCustoms":            onTransfer,
		"IssueDeliveryOrder":      onTransfer,
		"RecordScans":             onTransfer,
		"ReceiveTransfer":         onTransfer,
		"CompleteTally":           onTransfer,
		"PutAway":                 onTransfer,
		"ResolveException":        allow(Operator).byTarget(ByWarehouse),
		"CancelTransfer":          onTransfer,
		"RecallTransfer":          allow(Operator).byTarget(ByWarehouse),
		"ConfirmReturn":           onTransfer,
		"HoldAtCustoms":           onTransfer,
		"RejectAtCustoms":         allow(Operator).byTarget(ByWarehouse),
		"ReportLoss":              allow(Operator).byTarget(ByWarehouse),
		"FileEvidence":            onTransfer,
		"IngestCarrierEvents":     allow(Warehouse, Operator), // an event moves every transfer in its container, whoever's it is
		"GetTransfer":             read(Warehouse).byTarget(ByWarehouse),
		"ListTransfers":           read(Warehouse).byTarget(ByWarehouse),
		"ListCartonDiscrepancies": read(Warehouse).byTarget(ByWarehouse),
		"ListGoodsInTransit":      read(Warehouse).byTarget(ByWarehouse),
		"CreatePurchaseOrder":     allow(Operator).byWarehouse(),
		"ReceivePurchaseOrder":    allow(Warehouse, Operator).byTarget(ByWarehouse),
		"AmendPurchaseOrder":      allow(Operator).byTarget(ByWarehouse),
		"ClosePurchaseOrder":      allow(Operator).byTarget(ByWarehouse),
		"GetPurchaseOrder":        read(Warehouse).byTarget(ByWarehouse),
		"ListPurchaseOrders":      read(Warehouse).byWarehouse(),
		"AddCharge":               allow(Operator).byTarget(ByWarehouse),
		"VoidCharge":              allow(Operator).byTarget(ByWarehouse),
		"ListCharges":             read().byTarget(ByWarehouse),
		"RecordOpeningCosts":      allow(Operator).by(ByWarehouse, "costs.warehouse_id"),
		"GetReportingCurrency":    read().shared(),
		"ListCostRecords":         read(),
		"RecordClosing":           allow(Service),
		"SetLeadTime":             allow(Operator).by(ByWarehouse, "lead_time.warehouse_id"),
		"DeleteLeadTime":          allow(Operator).byWarehouse(),
		"ListLeadTimes":           read().byHandler(ByWarehouse),
		"WatchEvents":             read(Warehouse).byHandler(ByWarehouse),
	},
	"tallyport.reconciliation.v1.ReconciliationService": {
		// A source's watermark can raise findings, so a scoped caller has only its channels' own.
		"IngestEvents":    allow(OrderPlatform, Operator, Service).by(ByChannel, "source_id", "events.channel_id").byTarget(ByChannel).across(ByWarehouse),
		"SetSource":       allow(Operator, Service),
		"ListSources":     read(OrderPlatform),
		"ListDeadLetters": read(OrderPlatform).by(ByChannel, "source_id").byTarget(ByChannel).across(ByWarehouse),
		"SetPrice":        allow(OrderPlatform, Operator).byChannel(),
		"GetPrice":        read().byChannel(),
		"ListFindings":    read(OrderPlatform).byChannel().across(ByWarehouse),
		"GetOrderPayment": read(OrderPlatform).byChannel().across(ByWarehouse),
		"DismissFinding":  allow(Operator),
		"GetTicket":       read().byTarget(ByChannel).across(ByWarehouse),
		"ListTickets":     read().byChannel().across(ByWarehouse),
		"ApproveTicket":   onTicket,
		"DismissTicket":   onTicket,
		"ChangePlan":      onTicket,
		"GetPolicy":       read().shared(),
		"SetPolicy":       adminOnly,
		"SetStatement":    allow(Operator),
		"GetStatement":    read(),
		"RunChecks":       allow(Operator),
		"TrainModel":      allow(Operator).byChannel().across(ByWarehouse),
		"GetModel":        read().byChannel().across(ByWarehouse),
		"ListMinutes":     read().byChannel().across(ByWarehouse),
		"WatchEvents":     read(),
	},
	"tallyport.channelsync.v1.ChannelSyncService": {
		"SetConnection":    adminOnly.by(ByChannel, "connection.channel_id").across(ByWarehouse),
		"GetConnection":    read().byChannel().across(ByWarehouse),
		"ListConnections":  read(),
		"DeleteConnection": adminOnly.byChannel().across(ByWarehouse),
		"GetChannelStatus": read().byChannel().across(ByWarehouse),
		"SyncChannel":      allow(Operator).byChannel().across(ByWarehouse),
		"PreviewChannel":   read().byChannel().across(ByWarehouse),
		"ListFigures":      read().byChannel().across(ByWarehouse),
		"ListOrders":       read().byChannel().across(ByWarehouse),
		"WatchEvents":      read(),

		// An authorisation may renew the tokens of other channels than its own, so no scope can narrow it.
		"StartAuthorisation":    adminOnly,
		"CompleteAuthorisation": adminOnly,
		"ConnectChannel":        adminOnly,
	},
	// Reports have costs, which a warehouse and an order platform are not shown.
	"tallyport.reporting.v1.ReportingService": {
		"ReportStock":         read().byWarehouse(),
		"ReportMovements":     read().byWarehouse().across(ByChannel),
		"ReportLedger":        read().byWarehouse().across(ByChannel),
		"ReportSales":         read().byChannel().byWarehouse(),
		"ReportAgeing":        read().byWarehouse(),
		"ReportLandedCost":    read(),
		"ReportReplenishment": read().byWarehouse().across(ByChannel),
		"GetProgress":         read().shared(),
		"CloseMonth":          allow(Operator),
		"ReopenMonth":         adminOnly,
		"Rebuild":             adminOnly,
	},
}
