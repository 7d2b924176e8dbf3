package api

import (
	"context"
	"slices"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/wire"
)

func returnCommand(fields *apierr.Fields, req *inventoryv1.ReturnReservationRequest) (stock.Unkeyed, error) {
	good := partialLines(fields, req.GetLines(), "lines")
	damaged := partialLines(fields, req.GetDamagedLines(), "damaged_lines")
	uninspected := partialLines(fields, req.GetUninspectedLines(), "uninspected_lines")
	arrival := stock.Arrival{
		To: stock.WarehouseID(req.GetWarehouseId()), OccurredAt: fields.Time(req.GetOccurredAt(), "occurred_at"), Reason: req.GetReason(),
	}
	switch {
	case !req.GetCumulative() && (len(uninspected) > 0 || req.GetAcceptUnrecorded()):
		return nil, apierr.Invalid("cumulative", "is needed with uninspected_lines and accept_unrecorded")
	case !req.GetCumulative():
		return stock.Return{Order: orderKey(req), Good: good, Damaged: damaged, Arrival: arrival, AwaitInspection: req.GetAwaitInspection()}, nil
	case len(damaged) > 0:
		return nil, apierr.Invalid("damaged_lines", "cannot be cumulative: report damaged units as a return of their own")
	case len(good)+len(uninspected) == 0:
		return nil, apierr.Invalid("lines", "or uninspected_lines are needed with cumulative")
	case req.GetAwaitInspection():
		good, uninspected = nil, slices.Concat(good, uninspected)
	}
	return stock.ReturnTotals{Order: orderKey(req), Good: good, Uninspected: uninspected, Arrival: arrival, AcceptUnrecorded: req.GetAcceptUnrecorded()}, nil
}

func (s *Server) UndoShipment(ctx context.Context, req *inventoryv1.UndoShipmentRequest) (*inventoryv1.UndoShipmentResponse, error) {
	fields := new(apierr.Fields)
	lines := partialLines(fields, req.GetLines(), "lines")
	if slices.ContainsFunc(lines, stock.PartialLine.NamesLot) {
		return nil, apierr.Invalid("lines", "cannot name a lot: the units are of the lots that the order got")
	}
	outcome, err := s.submitOnce(ctx, fields, req.GetRequestId(), len(lines), stock.UndoShipment{
		Order: orderKey(req), Lines: lines, ShippedAt: fields.Time(req.GetShippedAt(), "shipped_at"), Reason: req.GetReason(),
	})
	if err != nil {
		return nil, err
	}
	return &inventoryv1.UndoShipmentResponse{Reservation: wire.Reservation(outcome.Reservation), Replayed: outcome.Replayed}, nil
}
