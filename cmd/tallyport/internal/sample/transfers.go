package sample

import (
	"fmt"
	"time"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

const (
	cartonsEach, unitsPerCarton = 4, 20

	sea, air, road = transferv1.TransportMode_TRANSPORT_MODE_OCEAN, transferv1.TransportMode_TRANSPORT_MODE_AIR, transferv1.TransportMode_TRANSPORT_MODE_ROAD
)

// voyage is a transfer and the steps behind it. They are dated within the last week, and within
// each state's deadline, so only one that has missed its ETA is stuck.
type voyage struct {
	id, from, to string
	mode         transferv1.TransportMode
	lines        []*transferv1.Line
	steps        []step
}

type step func(script, voyage)

var voyages = []voyage{
	{"TR-101", losAngeles, newJersey, road, cartons(caddy), []step{dispatch, depart(day), arrive, scan, tally, putAway, bill(freight, 6_400)}},
	{"TR-102", shenzhen, losAngeles, air, cartons(teapot, cup, mug), []step{dispatch, depart(day), arrive, scanWithFaults, tally, bill(freight, 36_000), bill(duty, 7_150)}},
	{"TR-103", shenzhen, singapore, sea, cartons(gaiwan, tray), []step{dispatch, depart(day), arrive, bill(freight, 9_000), orderTruck}},
	{"TR-104", shenzhen, newJersey, air, cartons(whisk, infuser), []step{dispatch, depart(day), hold}},
	{"TR-105", shenzhen, singapore, sea, cartons(teapot, caddy), []step{dispatch, depart(-day)}},
	{"TR-106", shenzhen, losAngeles, sea, cartons(kettle, teapot, tray), []step{dispatch, depart(16 * day), orderTruckEarly}},
	{"TR-107", shenzhen, newJersey, sea, cartons(mug, cup), []step{dispatch}},
	{"TR-108", shenzhen, singapore, sea, cartons(infuser), []step{dispatch, recall}},
	{"TR-109", newJersey, fba, road, cartons(mug), []step{cancel}},
}

// cartons is a packing list.
func cartons(goods ...product) (lines []*transferv1.Line) {
	for _, p := range goods {
		for range cartonsEach {
			lines = append(lines, &transferv1.Line{Sku: p.sku, Quantity: unitsPerCarton, CartonId: fmt.Sprintf("C-%02d", len(lines)+1), DeclaredValue: p.declaredValue()})
		}
	}
	return lines
}

func (s script) travel(v voyage) {
	s.do(s.Transfer.CreateTransfer(s.ctx, &transferv1.CreateTransferRequest{
		RequestId: "create", TransferId: v.id, OccurredAt: ago(5*day + 6*time.Hour), OriginWarehouseId: v.from, DestinationWarehouseId: v.to, Mode: v.mode, Lines: v.lines,
	}))
	for _, take := range v.steps {
		take(s, v)
	}
}

// document names a made-up paper of the voyage.
func (v voyage) document(kind string) string { return "SAMPLE-" + kind + "-" + v.id }

func dispatch(s script, v voyage) {
	request := &transferv1.DispatchTransferRequest{RequestId: "load", TransferId: v.id, OccurredAt: ago(5 * day)}
	if v.mode == sea {
		request.Containers = []*transferv1.Container{{Number: "CSQU3054383", Seal: v.document("SEAL")}}
	}
	s.do(s.Transfer.DispatchTransfer(s.ctx, request))
}

func depart(dueIn time.Duration) step {
	return func(s script, v voyage) {
		request := &transferv1.DepartTransferRequest{RequestId: "depart", TransferId: v.id, OccurredAt: ago(4*day + 3*time.Hour), Eta: ago(-dueIn)}
		switch v.mode {
		case sea:
			request.ExportDeclaration, request.BillOfLading = v.document("EXPORT"), v.document("BL")
		case air:
			request.ExportDeclaration, request.AirWaybill = v.document("EXPORT"), "000-12345675"
		default:
			request.ConsignmentNote = v.document("NOTE")
		}
		s.do(s.Transfer.DepartTransfer(s.ctx, request))
	}
}

func hold(s script, v voyage) {
	s.do(s.Transfer.HoldAtCustoms(s.ctx, &transferv1.HoldAtCustomsRequest{RequestId: "hold", TransferId: v.id, OccurredAt: ago(day), Reason: "the bamboo is being inspected"}))
}

func arrive(s script, v voyage) {
	request := &transferv1.ClearCustomsRequest{RequestId: "arrive", TransferId: v.id, OccurredAt: ago(20 * time.Hour)}
	if v.from == shenzhen {
		request.ReleaseDocument, request.DutyReceipt = v.document("RELEASE"), v.document("DUTY")
	}
	s.do(s.Transfer.ClearCustoms(s.ctx, request))
}

func orderTruck(s script, v voyage) {
	s.do(s.Transfer.IssueDeliveryOrder(s.ctx, &transferv1.IssueDeliveryOrderRequest{RequestId: "truck", TransferId: v.id}))
}

func orderTruckEarly(s script, v voyage) {
	s.refused(commonv1.ErrorReason_ERROR_REASON_ILLEGAL_TRANSITION)(s.Transfer.IssueDeliveryOrder(s.ctx, &transferv1.IssueDeliveryOrderRequest{RequestId: "truck", TransferId: v.id}))
}

func (v voyage) scans() (scans []*transferv1.Scan) {
	for _, line := range v.lines {
		scans = append(scans, &transferv1.Scan{CartonId: line.GetCartonId(), Sku: line.GetSku(), Quantity: line.GetQuantity()})
	}
	return scans
}

func (s script) record(v voyage, scans []*transferv1.Scan) {
	s.do(s.Transfer.RecordScans(s.ctx, &transferv1.RecordScansRequest{RequestId: "scan", TransferId: v.id, OccurredAt: ago(3 * time.Hour), Scans: scans}))
}

func scan(s script, v voyage) { s.record(v, v.scans()) }

// scanWithFaults finds a crushed carton, one that is short, and one with something else in it.
func scanWithFaults(s script, v voyage) {
	scans := v.scans()
	scans[1].Damaged = true
	scans[cartonsEach].Quantity -= 6
	scans[len(scans)-1].Sku = caddy.sku
	s.record(v, scans)
}

func tally(s script, v voyage) {
	s.do(s.Transfer.CompleteTally(s.ctx, &transferv1.CompleteTallyRequest{RequestId: "tally", TransferId: v.id, OccurredAt: ago(2 * time.Hour)}))
}

func putAway(s script, v voyage) {
	s.do(s.Transfer.PutAway(s.ctx, &transferv1.PutAwayRequest{RequestId: "shelve", TransferId: v.id}))
}

func recall(s script, v voyage) {
	s.do(s.Transfer.RecallTransfer(s.ctx, &transferv1.RecallTransferRequest{RequestId: "recall", TransferId: v.id, OccurredAt: ago(3 * day), Reason: "the labels are wrong"}))
}

func cancel(s script, v voyage) {
	s.do(s.Transfer.CancelTransfer(s.ctx, &transferv1.CancelTransferRequest{RequestId: "cancel", TransferId: v.id, OccurredAt: ago(4 * day), Reason: "the booking was withdrawn"}))
}
