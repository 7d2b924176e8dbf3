// Package wire gives transfers' values their public form, for answers and events alike.
package wire

import (
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

var (
	States      = enum.Map[transfer.State, transferv1.TransferState]()
	Modes       = enum.Map[transfer.Mode, transferv1.TransportMode]()
	Steps       = enum.Map[transfer.Step, transferv1.Step]()
	Kinds       = enum.Map[transfer.Kind, transferv1.DiscrepancyKind]()
	Resolutions = enum.Map[transfer.Resolution, transferv1.Resolution]()
	Pools       = enum.Map[transfer.Pool, transferv1.Pool]()
)

func Head(h transfer.Head) *transferv1.Transfer {
	d := h.Documents
	message := &transferv1.Transfer{
		Id: string(h.ID), OriginWarehouseId: string(h.Origin), DestinationWarehouseId: string(h.Destination), Mode: Modes.Proto(h.Mode),
		CrossBorder: h.CrossBorder, ToleranceBasisPoints: int32(h.Tolerance), State: States.Proto(h.State), Open: h.Open,
		NextStep: h.NextStep(), DueTime: stamp.Proto(h.DueTime), Stuck: h.Stuck, Eta: stamp.Proto(h.ETA), DeliveryTaskId: h.DeliveryTask,
		OriginBonded: h.Bonded.Origin, DestinationBonded: h.Bonded.Destination, ReceivingOpen: h.ReceivingOpen(),
		ScanCount: h.Scans, CreateTime: stamp.Proto(h.CreateTime), UpdateTime: stamp.Proto(h.UpdateTime),
		MissingEvidence: h.Tracking.Lacks,
		Documents: &transferv1.Documents{
			ExportDeclaration: d.ExportDeclaration, BillOfLading: d.BillOfLading, AirWaybill: d.AirWaybill, ConsignmentNote: d.ConsignmentNote,
			TrackingNumber: d.TrackingNumber, MasterBillOfLading: d.MasterBillOfLading, PortOfLoading: d.PortOfLoading, PortOfDischarge: d.PortOfDischarge,
			ReleaseDocument: d.Release, DutyReceipt: d.DutyReceipt, DutyExemption: d.DutyExemption,
		},
	}
	for _, c := range h.Containers {
		message.Containers = append(message.Containers, &transferv1.Container{Number: c.Number, Seal: c.Seal})
	}
	return message
}

func Transfer(t transfer.Transfer) *transferv1.Transfer {
	message := Head(t.Head)
	for _, l := range t.Lines {
		message.Lines = append(message.Lines, &transferv1.TransferLine{
			Sku: string(l.SKU), DeclaredValue: l.Value.Proto(), Planned: l.Planned, Loaded: l.Loaded, Received: l.Received, Damaged: l.ReceivedDamaged(), Lots: lineLots(l.Lots),
			Underway: l.Underway, Receiving: l.Receiving, Quarantined: l.Quarantined(), PutAway: l.PutAway, Returned: l.Returned, WrittenOff: l.WrittenOff, Removed: l.Removed,
		})
		for _, d := range l.Discrepancies {
			message.Discrepancies = append(message.Discrepancies, &transferv1.Discrepancy{
				Sku: string(l.SKU), Kind: Kinds.Proto(d.Kind), Quantity: d.Quantity, Open: d.Open, WithinTolerance: d.WithinTolerance,
				TotalValue: l.Worth(d.Quantity).Proto(),
			})
		}
	}
	return message
}

func lineLots(l transfer.LineLots) (messages []*transferv1.LineLot) {
	packed, received, damaged, ready := l.Packed.ByLot(), l.Counted.All().ByLot(), l.Counted.Damaged.ByLot(), l.Ready.ByLot()
	for _, label := range l.Labels() {
		id := label.Lot.Folded()
		messages = append(messages, &transferv1.LineLot{
			Lot: string(label.Lot), ExpiryDate: string(label.Expiry), Packed: packed[id], Received: received[id], Damaged: damaged[id], Receiving: ready[id],
		})
	}
	return messages
}

func Entry(e transfer.Entry) *transferv1.TimelineEntry {
	return &transferv1.TimelineEntry{
		Step: Steps.Proto(e.Step), RequestId: string(e.RequestID), Caller: string(e.Caller), OccurredAt: stamp.Proto(e.OccurredAt),
		RecordTime: stamp.Proto(e.RecordTime), State: States.Proto(e.State), Note: e.Note, Refusal: e.Refusal.Proto(),
	}
}

func Carton(c transfer.CartonCount) *transferv1.CartonDiscrepancy {
	message := &transferv1.CartonDiscrepancy{CartonId: string(c.Carton), Sku: string(c.SKU), Packed: c.Packed, Scanned: c.Scanned, Damaged: c.Damaged}
	for _, kind := range c.Kinds() {
		message.Kinds = append(message.Kinds, Kinds.Proto(kind))
	}
	return message
}

func Event(h transfer.Head, e transfer.Entry) *transferv1.Event {
	return &transferv1.Event{Caller: string(e.Caller), Payload: &transferv1.Event_TransferChanged{
		TransferChanged: &transferv1.TransferChanged{Transfer: Head(h), Entry: Entry(e)},
	}}
}
