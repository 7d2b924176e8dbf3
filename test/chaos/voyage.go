package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	tra "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

const (
	// Two doors each receive one part of each lot.
	suspectPart, soundPart   = 3, 2
	suspectCargo, soundCargo = 2 * suspectPart, 2 * soundPart
	// voyageSteps are what the timeline must have, each once, beside the carrier's events themselves.
	voyageSteps = "CREATE FILE_EVIDENCE DISPATCH DEPART CLEAR_CUSTOMS RECEIVE RECEIVE COMPLETE_TALLY"
)

// voyage sends two lots to hamburg. The carrier's events take them to the port, one lot is recalled
// on the way, and they are received in parts. The transfer and its SKU have the same id.
func (d driver) voyage(id string) {
	r, origin := race{d, id}, pick(d.random, warehouses)
	d.loadLots(origin, id)

	now := time.Now()
	events := []*structpb.Struct{
		d.vesselEvent(id, "DEPA", "USNYC", now),
		d.vesselEvent(id, "ARRI", "NLRTM", now.Add(time.Second)), // a transshipment
		d.vesselEvent(id, "ARRI", "DEHAM", now.Add(2*time.Second)),
	}
	report := func(r race) {
		for _, i := range r.random.Perm(len(events)) {
			must(r.driver, r.Transfer.IngestCarrierEvents, &tra.IngestCarrierEventsRequest{Events: events[i : i+1]})
		}
	}
	r.together(report, report, func(r race) {
		must(r.driver, r.Inventory.BlockLot, &inv.BlockLotRequest{RequestId: "recall", Sku: id, Lot: suspectLot})
	})
	d.await("the carrier's events bring "+id+" to the port", func() bool {
		return describeTransfer(d.readTransfer(id).GetTransfer()) == "PORT_ARRIVED"
	})
	atPort := must(d, d.Inventory.GetStock, &inv.GetStockRequest{WarehouseId: hamburg, Sku: id})
	d.want("the stock of "+id+" at the port", describeStock(atPort.GetStock()), row{incoming: suspectCargo + soundCargo, incomingBlocked: suspectCargo}.String())

	r.together(func(r race) { r.receivePart("door-1") }, func(r race) { r.receivePart("door-2") })
	must(d, d.Transfer.CompleteTally, &tra.CompleteTallyRequest{RequestId: "tally", TransferId: id})
	d.want("the timeline of "+id, stepsOf(d.readTransfer(id).GetTimeline()), voyageSteps)
	d.history.expect(transferOf(id), "AVAILABLE")
	d.history.expect(stockOf(hamburg, id), row{physical: soundCargo, blocked: suspectCargo}.String())
	d.history.expect(lotsOf(id), lotRows{{hamburg, suspectLot}: {blocked: suspectCargo}, {hamburg, soundLot}: {physical: soundCargo}}.String())
}

// loadLots dispatches a transfer with all its evidence on file.
func (d driver) loadLots(origin, id string) {
	d.receiveLot(origin, id, suspectLot, inDays(100), suspectCargo)
	d.receiveLot(origin, id, soundLot, inDays(200), soundCargo)
	must(d, d.Transfer.CreateTransfer, &tra.CreateTransferRequest{
		RequestId: "create", TransferId: id, OriginWarehouseId: origin, DestinationWarehouseId: hamburg, Mode: tra.TransportMode_TRANSPORT_MODE_OCEAN,
		Lines: []*tra.Line{{Sku: id, Quantity: suspectCargo, Lot: suspectLot}, {Sku: id, Quantity: soundCargo, Lot: soundLot}},
	})
	must(d, d.Transfer.FileEvidence, &tra.FileEvidenceRequest{
		RequestId: "papers", TransferId: id, Eta: timestamppb.New(time.Now().Add(time.Hour)), PortOfLoading: "USNYC", PortOfDischarge: "DEHAM",
		ExportDeclaration: "E", BillOfLading: billOf(id), ReleaseDocument: "R", DutyReceipt: "D",
	})
	must(d, d.Transfer.DispatchTransfer, &tra.DispatchTransferRequest{RequestId: "load", TransferId: id, LooseCargo: true})
}

// billOf keeps ids apart, though hyphens do not count in a bill of lading.
func billOf(id string) string { return strings.ReplaceAll(id, "-", "X") }

// actualEvent is a transport event of DCSA Track & Trace 2.2.
const actualEvent = `{
	"eventType": "TRANSPORT", "eventClassifierCode": "ACT", "transportEventTypeCode": %[1]q,
	"eventDateTime": %[2]q, "eventCreatedDateTime": %[2]q,
	"transportCall": {"transportCallID": %[3]q, "modeOfTransport": "VESSEL", "UNLocationCode": %[3]q},
	"documentReferences": [{"documentReferenceType": "TRD", "documentReferenceValue": %[4]q}]
}`

func (d driver) vesselEvent(id, code, port string, at time.Time) *structpb.Struct {
	event := new(structpb.Struct)
	err := protojson.Unmarshal(fmt.Appendf(nil, actualEvent, code, at.Format(time.RFC3339Nano), port, billOf(id)), event)
	if err != nil {
		d.abort(err)
	}
	return event
}

func (r race) receivePart(door string) {
	must(r.driver, r.Transfer.ReceiveTransfer, &tra.ReceiveTransferRequest{
		RequestId: door, TransferId: r.sku, PutAway: true,
		Lines: []*tra.Total{{Sku: r.sku, Quantity: suspectPart, Lot: suspectLot}, {Sku: r.sku, Quantity: soundPart, Lot: soundLot}},
	})
}

func (d driver) readTransfer(id string) *tra.GetTransferResponse {
	return must(d, d.Transfer.GetTransfer, &tra.GetTransferRequest{TransferId: id})
}

func stepsOf(timeline []*tra.TimelineEntry) string {
	var steps []string
	for _, entry := range timeline {
		steps = append(steps, short(entry.GetStep(), "STEP_"))
	}
	return strings.Join(slices.DeleteFunc(steps, func(step string) bool { return step == "CARRIER_EVENT" }), " ")
}
