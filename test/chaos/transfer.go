package main

import (
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	tra "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

const cargoUnits = 10

// leg is a step of a transfer, and what it leaves behind at each end.
type leg struct {
	state               string
	origin, destination string
	take                func() *tra.Transfer
}

func step[Q any, R interface{ GetTransfer() *tra.Transfer }](d driver, call method[Q, R], request Q) func() *tra.Transfer {
	return func() *tra.Transfer { return must(d, call, request).GetTransfer() }
}

// transfer takes a container abroad, in at most some steps, and returns the warehouse that it left.
func (d driver) transfer(id string, steps int) string {
	origin, t := pick(d.random, warehouses), d.Transfer
	none, coming := figures(0, 0, 0), figures(0, 0, cargoUnits)
	d.receive(origin, id, cargoUnits)
	legs := []leg{
		{"DRAFT", figures(cargoUnits, cargoUnits, 0), none, step(d, t.CreateTransfer, &tra.CreateTransferRequest{
			RequestId: "create", TransferId: id, OriginWarehouseId: origin, DestinationWarehouseId: abroad,
			Mode: tra.TransportMode_TRANSPORT_MODE_OCEAN, Lines: []*tra.Line{{Sku: id, Quantity: cargoUnits}},
		})},
		{"DISPATCHED", none, coming, step(d, t.DispatchTransfer, &tra.DispatchTransferRequest{RequestId: "load", TransferId: id, LooseCargo: true})},
		{"ON_OCEAN", none, coming, step(d, t.DepartTransfer, &tra.DepartTransferRequest{
			RequestId: "sail", TransferId: id, ExportDeclaration: "E", BillOfLading: "B", Eta: timestamppb.New(time.Now().Add(time.Hour)),
		})},
		{"PORT_ARRIVED", none, coming, step(d, t.ClearCustoms, &tra.ClearCustomsRequest{RequestId: "clear", TransferId: id, ReleaseDocument: "R", DutyReceipt: "D"})},
		{"PORT_ARRIVED", none, coming, step(d, t.IssueDeliveryOrder, &tra.IssueDeliveryOrderRequest{RequestId: "truck", TransferId: id})},
		{"WAREHOUSE_INBOUND", none, coming, step(d, t.CompleteTally, &tra.CompleteTallyRequest{
			RequestId: "tally", TransferId: id, Totals: []*tra.Total{{Sku: id, Quantity: cargoUnits}},
		})},
		{"AVAILABLE", none, figures(cargoUnits, 0, 0), step(d, t.PutAway, &tra.PutAwayRequest{RequestId: "shelve", TransferId: id})},
	}
	for _, l := range legs[:min(steps, len(legs))] {
		state := describeTransfer(l.take())
		if state != l.state {
			d.history.surprise("transfer %s is %s after the step to %s", id, state, l.state)
		}
		d.history.expect(transferOf(id), state)
		d.history.expect(stockOf(origin, id), l.origin)
		d.history.expect(stockOf(abroad, id), l.destination)
	}
	return origin
}
