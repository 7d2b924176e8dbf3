package blackbox

import (
	"fmt"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	dis "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

func TestGoodsReceivedTwiceArriveOnce(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 50})
	s := v.shop
	wantEast := func(want string, incoming int64) {
		t.Helper()
		s.wantStock("MUG", want)
		equal(t, "incoming", s.stock("MUG").GetIncoming(), incoming)
	}

	ok(t, v.create(lines{"MUG": 12}))
	v.wantAt("DRAFT, 12 MUG RESERVED@cn")
	ok(t, v.load())
	v.wantAt("DISPATCHED, 12 MUG EXPORT@east")
	ok(t, v.depart())
	v.wantAt("ON_OCEAN, 12 MUG IN_TRANSIT@east")
	early := v.orderTruck()
	wantReason(t, early, "ILLEGAL_TRANSITION")
	contains(t, early.Error(), "is ON_OCEAN", "clear customs")
	ok(t, v.clear())
	v.wantAt("PORT_ARRIVED, 12 MUG PORT@east")
	ok(t, v.scan(lines{"1/MUG": 4, "2/MUG": 3}))
	ok(t, v.scan(lines{"1/MUG": 4, "2/MUG": 3}))
	ok(t, v.scan(lines{"3/MUG": 5}))
	wantReason(t, v.putAway(nil), "ILLEGAL_TRANSITION")
	ok(t, v.tally())
	v.wantAt("WAREHOUSE_INBOUND, 12 MUG RECEIVING@east")
	wantEast("0/0/0", 12)
	head := s.head()
	ok(t, v.putAway(nil))

	v.wantAt("AVAILABLE")
	wantEast("12/0/12", 0)
	s.wantStock("MUG@cn", "38/0/38")
	announced := must(s.events(head))(t)[0]
	equal(t, "announcement", announced.GetStockMoved(), &inv.StockMoved{TransferId: v.id, Reason: "put_away"})
	equal(t, "announced stock", announced.GetStocks(), []*inv.Stock{s.stock("MUG")})
	equal(t, "timeline", v.timeline(), []string{
		"CREATE", "DISPATCH", "DEPART", "ISSUE_DELIVERY_ORDER: ILLEGAL_TRANSITION", "CLEAR_CUSTOMS",
		"RECORD_SCANS", "RECORD_SCANS", "RECORD_SCANS", "PUT_AWAY: ILLEGAL_TRANSITION", "COMPLETE_TALLY", "PUT_AWAY",
	})
	stream := must(v.WatchEvents(t.Context(), &tr.WatchEventsRequest{AfterSequence: 5}))(t)
	equal(t, "last event", must(stream.Recv())(t).GetEvent().GetTransferChanged().GetEntry(), v.story().GetTimeline()[10])
}

func TestDamagedGoodsAreInExactlyOneOtherBucket(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 30}).arrive(lines{"MUG": 30})
	ok(t, v.scan(lines{"1/MUG": 26, "1/MUG!": 4}))
	ok(t, v.tally())
	v.shop.wantStock("MUG", "0/0/0")

	ok(t, v.putAway(nil))
	v.wantAt("AVAILABLE, 4 MUG QUARANTINE@east")
	ok(t, v.resolve("mug", tr.Resolution_RESOLUTION_WRITE_OFF))

	v.wantAt("AVAILABLE")
	after := v.shop.stock("MUG")
	equal(t, "physical, incoming and damaged", []int64{after.GetPhysical(), after.GetIncoming(), after.GetDamaged()}, []int64{26, 0, 4})
	equal(t, "open", v.story().GetTransfer().GetOpen(), false)
}

func TestADraftKeepsItsUnitsFromOrdersUntilItIsCancelled(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 10})
	s := v.shop.on(&inv.Channel{Id: "home", WarehouseIds: []string{"cn"}})
	ok(t, v.create(lines{"MUG": 8}))
	wantReason(t, s.reserve("1", lines{"MUG": 3}), "INSUFFICIENT_STOCK")
	second := v.named("second").as("r")
	wantReason(t, second.create(lines{"MUG": 3}), "INSUFFICIENT_STOCK")
	wantReason(t, second.load(), "NOT_FOUND")

	ok(t, v.cancel())

	v.wantAt("CANCELLED")
	ok(t, s.reserve("1", lines{"MUG": 3}))
	ok(t, second.create(lines{"MUG": 3}))
	s.wantStock("MUG@cn", "10/6/4")
}

func TestAStepThatIsRepeatedGetsItsFirstResult(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 10})
	request := &tr.CreateTransferRequest{
		RequestId: "r", TransferId: v.id, OriginWarehouseId: "cn", DestinationWarehouseId: "east", Mode: tr.TransportMode_TRANSPORT_MODE_AIR, Lines: lines{"MUG": 4}.packed(),
	}
	answers := make([]string, 6)
	atOnce(len(answers), func(i int) error {
		created, err := v.CreateTransfer(v.ctx, request)
		answers[i] = fmt.Sprint(reasonOf(err), " ", created.GetReplayed())
		return nil
	})
	equal(t, "answers", tally(answers), map[string]int{"OK false": 1, "OK true": 5})
	ok(t, v.cancel())

	request.Lines = []*tr.Line{{Sku: "mug ", Quantity: 1}, {Sku: "MUG", Quantity: 3}}
	equal(t, "late repeat", must(v.CreateTransfer(v.ctx, request))(t).GetTransfer().GetState(), tr.TransferState_TRANSFER_STATE_DRAFT)
	wantReason(t, v.as("r").create(lines{"MUG": 5}), "REQUEST_ID_REUSED")
	wantReason(t, v.create(lines{"MUG": 4}), "ALREADY_EXISTS")
	v.shop.wantStock("MUG@cn", "10/0/10")
}

func TestAStepWithoutItsEvidenceMovesNothing(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 10})
	type (
		creation  = tr.CreateTransferRequest
		loading   = tr.DispatchTransferRequest
		departure = tr.DepartTransferRequest
	)
	wantInvalid(t, v.create(lines{"MUG": 1}, func(r *creation) { r.DestinationWarehouseId = "cn" }), "destination_warehouse_id")
	wantInvalid(t, v.create(lines{"MUG": 1}, func(r *creation) { r.Mode = 0 }), "mode")
	wantInvalid(t, v.create(lines{"1/CUP": 1, "MUG": 1}), "lines[1].carton_id")
	wantInvalid(t, v.create(lines{"MUG": 0}), "lines[0].quantity")
	wantReason(t, v.create(lines{"MUG": 1}, func(r *creation) { r.DestinationWarehouseId = "mars" }), "NOT_FOUND")
	ok(t, v.create(lines{"MUG": 5}))

	wantInvalid(t, v.load(func(r *loading) { r.Containers[0].Number = "CSQU3054384" }), "containers[0].number")
	wantInvalid(t, v.load(func(r *loading) { r.Containers[0].Seal = " " }), "containers[0].seal")
	wantInvalid(t, v.load(func(r *loading) { r.Containers = nil }), "containers")
	wantInvalid(t, v.load(func(r *loading) { r.OccurredAt = nextMonth }), "occurred_at")
	wantReason(t, v.load(func(r *loading) { r.Lines = lines{"MUG": 6}.packed() }), "QUANTITY_EXCEEDED")
	v.wantAt("DRAFT, 5 MUG RESERVED@cn")
	yesterday := timestamppb.New(time.Now().AddDate(0, 0, -1).Truncate(time.Second))
	ok(t, v.load(func(r *loading) { r.Containers[0].Number, r.OccurredAt = "csqu 305438-3", yesterday }))

	wantInvalid(t, v.depart(func(r *departure) { r.ExportDeclaration = "" }), "export_declaration")
	wantInvalid(t, v.depart(func(r *departure) { r.BillOfLading, r.AirWaybill = "", "176-12345675" }), "bill_of_lading")
	wantInvalid(t, v.depart(func(r *departure) { r.Eta = nil }), "eta")
	wantInvalid(t, v.depart(func(r *departure) { r.PortOfLoading = "Shenzhen" }), "port_of_loading")
	wantInvalid(t, v.depart(func(r *departure) { r.PortOfDischarge = "UKFXT" }), "port_of_discharge")
	ok(t, v.depart(func(r *departure) { r.PortOfLoading = "CN SZX" }))

	wantInvalid(t, v.clear(func(r *tr.ClearCustomsRequest) { r.ReleaseDocument = "" }), "release_document")
	wantInvalid(t, v.clear(func(r *tr.ClearCustomsRequest) { r.DutyReceipt = "" }), "duty_receipt")
	v.wantAt("ON_OCEAN, 5 MUG IN_TRANSIT@east")
	ok(t, v.clear(func(r *tr.ClearCustomsRequest) { r.DutyReceipt, r.DutyExemption = "", "bonded" }))
	wantInvalid(t, v.tally(), "totals")

	loaded := v.story().GetTimeline()[7]
	equal(t, "who and what", []string{loaded.GetCaller(), loaded.GetNote()}, []string{"test", "container CSQU3054383 sealed S1"})
	equal(t, "when it happened", loaded.GetOccurredAt(), yesterday)
	equal(t, "reported later", loaded.GetRecordTime().AsTime().Sub(yesterday.AsTime()) > 23*time.Hour, true)
}

func TestEachModeNeedsItsOwnDocumentAndADomesticMoveNoCustoms(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 1})
	loose := func(r *tr.DispatchTransferRequest) { r.Containers = nil }
	ok(t, v.create(lines{"MUG": 1}, func(r *tr.CreateTransferRequest) { r.Mode = tr.TransportMode_TRANSPORT_MODE_AIR }))
	ok(t, v.load(loose))
	wantInvalid(t, v.depart(), "air_waybill")
	wantInvalid(t, v.depart(func(r *tr.DepartTransferRequest) { r.AirWaybill = "176-12345676" }), "air_waybill")
	ok(t, v.depart(func(r *tr.DepartTransferRequest) { r.AirWaybill = "176-12345675" }))

	road := v.named("road")
	ok(t, v.shop.adjust("MUG@west", 1))
	ok(t, road.create(lines{"MUG": 1}, func(r *tr.CreateTransferRequest) {
		r.OriginWarehouseId, r.Mode = "west", tr.TransportMode_TRANSPORT_MODE_ROAD
	}))
	ok(t, road.load(loose))
	wantInvalid(t, road.depart(), "consignment_note")
	ok(t, road.depart(func(r *tr.DepartTransferRequest) { r.ExportDeclaration, r.ConsignmentNote = "", "C1" }))
	ok(t, road.clear(func(r *tr.ClearCustomsRequest) { r.ReleaseDocument, r.DutyReceipt = "", "" }))
	road.wantAt("PORT_ARRIVED, 1 MUG PORT@east")
}

func TestLoadingFewerUnitsReleasesTheRest(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 10, "CUP": 10})
	ok(t, v.create(lines{"MUG": 8, "CUP": 8}))
	ok(t, v.shop.count("MUG@cn", 5))
	wantReason(t, v.load(), "INSUFFICIENT_STOCK")
	v.wantAt("DRAFT, 8 CUP RESERVED@cn, 8 MUG RESERVED@cn")

	ok(t, v.load(func(r *tr.DispatchTransferRequest) { r.Lines = lines{"MUG": 5}.packed() }))

	v.wantAt("DISPATCHED, 5 MUG EXPORT@east")
	v.shop.wantStock("MUG@cn", "0/0/0")
	v.shop.wantStock("CUP@cn", "10/0/10")
}

func TestADeliveryOrderMakesOneTaskWhichARecallCancels(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 10}).arrive(lines{"MUG": 10})
	trucks := func() []*dis.Task {
		return must(v.dispatch.Dispatch.ListTasks(v.ctx, &dis.ListTasksRequest{SiteId: "east", IncludeClosed: true}))(t).GetTasks()
	}
	equal(t, "answers", atOnce(4, func(int) error { return v.orderTruck() }), map[string]int{"OK": 1, "ILLEGAL_TRANSITION": 3})
	equal(t, "tasks", len(trucks()), 1)
	equal(t, "task", trucks()[0].GetId(), v.story().GetTransfer().GetDeliveryTaskId())
	contains(t, trucks()[0].GetDescription(), container)

	ok(t, v.recall())
	equal(t, "truck", brief(trucks()[0]), "CANCELLED v2")
	v.wantAt("RETURNING, 10 MUG IN_TRANSIT@cn")
	v.shop.wantStock("MUG@cn", "0/0/0")
	wantReason(t, v.confirmReturn(totals(lines{"MUG": 11}, nil)...), "QUANTITY_EXCEEDED")
	ok(t, v.confirmReturn(totals(lines{"MUG": 7}, lines{"MUG": 2})...))

	v.wantAt("RETURNED")
	v.shop.wantStock("MUG@cn", "7/0/7")
	equal(t, "ledger", v.lastMoves(3), []string{
		"7 MUG IN_TRANSIT>FREE test confirm_return", "2 MUG IN_TRANSIT>DAMAGED test confirm_return", "1 MUG IN_TRANSIT>LOST test confirm_return",
	})
}

func TestACustomsHoldEndsInReleaseReturnOrLoss(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 30})
	for want, end := range map[string]func(*voyage) error{
		"PORT_ARRIVED, 10 MUG PORT@east":  func(v *voyage) error { return v.clear() },
		"RETURNING, 10 MUG IN_TRANSIT@cn": func(v *voyage) error { return v.reject(false) },
		"LOST":                            func(v *voyage) error { return v.reject(true) },
	} {
		held := v.named(want[:4]).sail(lines{"MUG": 10})
		ok(t, held.hold())
		held.wantAt("CUSTOMS_HOLD, 10 MUG IN_TRANSIT@east")
		ok(t, end(held))
		held.wantAt(want)
	}
}

func TestALossAtSeaMayBeOfPartOrAll(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 10, "CUP": 5}).sail(lines{"MUG": 10, "CUP": 5})

	ok(t, v.as("storm").lose(lines{"MUG": 4}))
	ok(t, v.as("storm").lose(lines{"MUG": 4}))
	wantReason(t, v.lose(lines{"MUG": 7}), "QUANTITY_EXCEEDED")
	v.wantAt("ON_OCEAN, 5 CUP IN_TRANSIT@east, 6 MUG IN_TRANSIT@east")

	ok(t, v.lose(nil))
	v.wantAt("LOST")
	equal(t, "incoming", v.shop.stock("MUG").GetIncoming(), 0)
}

func TestAContainerAlreadyAtSeaIsEnteredAsItIs(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 3})
	atSea := &tr.Underway{State: tr.TransferState_TRANSFER_STATE_ON_OCEAN, Containers: []*tr.Container{{Number: container, Seal: "S"}}, Eta: nextMonth}
	underway := func(r *tr.CreateTransferRequest) { r.Underway = atSea }
	wantInvalid(t, v.create(lines{"MUG": 40}, underway), "underway.documents.export_declaration")
	atSea.Documents = &tr.Documents{ExportDeclaration: "E", BillOfLading: "B"}

	ok(t, v.create(lines{"MUG": 40}, underway))

	v.wantAt("ON_OCEAN, 40 MUG IN_TRANSIT@east")
	v.shop.wantStock("MUG@cn", "3/0/3")
	ok(t, v.clear())
}

func TestGoodsInTransitAreAddedUpWithTheirValue(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 100, "CUP": 100})
	worth := func(amount int64, currency string) func(*tr.CreateTransferRequest) {
		return func(r *tr.CreateTransferRequest) {
			r.Lines[0].DeclaredValue = &commonv1.Money{Amount: amount, Currency: currency}
		}
	}
	v.named("a").sail(lines{"MUG": 10}, worth(150, "USD"))
	v.named("b").sail(lines{"MUG": 5}, worth(100, "USD"))
	ok(t, v.named("c").sail(lines{"CUP": 2, "MUG": 1}, worth(900, "JPY")).recall())
	ok(t, v.named("draft").create(lines{"MUG": 7}, worth(1, "EUR")))

	var rows []string
	for token, first := "", true; first || token != ""; first = false {
		report := must(v.ListGoodsInTransit(v.ctx, &tr.ListGoodsInTransitRequest{PageSize: 1, PageToken: token}))(t)
		g := report.GetGoods()[0]
		rows = append(rows, fmt.Sprint(g.GetPool(), " ", g.GetQuantity(), " ", g.GetSku(), " ", g.GetTotalValue().GetAmount(), g.GetTotalValue().GetCurrency(), " ", len(report.GetTotalValues())))
		token = report.GetNextPageToken()
	}
	equal(t, "rows", rows, []string{"POOL_IN_TRANSIT 15 MUG 2000USD 2", "POOL_RETURNING 2 CUP 1800JPY 0", "POOL_RETURNING 1 MUG 0 0"})
	contains(t, tallyport(t, "transfer", "in-transit", "--address", v.address).succeeded(t), "total", "20.00 USD", "1800 JPY")

	ids := func(request *tr.ListTransfersRequest) (first string) {
		for _, found := range must(v.ListTransfers(v.ctx, request))(t).GetTransfers() {
			first += found.GetId()[:1]
		}
		return first
	}
	equal(t, "by state", ids(&tr.ListTransfersRequest{State: tr.TransferState_TRANSFER_STATE_ON_OCEAN}), "ab")
	equal(t, "by container", ids(&tr.ListTransfersRequest{ContainerNumber: "csqu 3054383"}), "abc")
	equal(t, "by SKU", ids(&tr.ListTransfersRequest{Sku: "cup"}), "c")
	equal(t, "by route", ids(&tr.ListTransfersRequest{OriginWarehouseId: "cn", DestinationWarehouseId: "west"}), "")
}

func TestATransferMovesOnlyItsOwnUnits(t *testing.T) {
	s := newShop(t, stock{"MUG": 5})
	ok(t, s.reserve("x", lines{"MUG": 3}))
	move := func(from, to inv.Bucket, quantity int64) error {
		return errOf(s.MoveStock(s.ctx, &inv.MoveStockRequest{RequestId: fmt.Sprint(from, to), TransferId: "t", Moves: []*inv.Move{{
			From: &inv.Place{WarehouseId: "east", Bucket: from}, To: &inv.Place{WarehouseId: "east", Bucket: to}, Items: []*inv.Move_Item{{Sku: "MUG", Quantity: quantity}},
		}}}))
	}
	ok(t, move(inv.Bucket_BUCKET_FREE, inv.Bucket_BUCKET_RESERVED, 1))

	wantReason(t, move(inv.Bucket_BUCKET_RESERVED, inv.Bucket_BUCKET_EXPORT, 2), "QUANTITY_EXCEEDED")
	wantInvalid(t, move(inv.Bucket_BUCKET_OUTSIDE, inv.Bucket_BUCKET_FREE, 1), "moves")
	wantInvalid(t, move(inv.Bucket_BUCKET_OUTSIDE, inv.Bucket_BUCKET_RESERVED, 1), "moves")
	s.wantStock("MUG", "5/4/1")
}
