package api

import (
	"context"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/access"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/wire"
)

func (s *Server) GetReservation(ctx context.Context, req *inventoryv1.GetReservationRequest) (*inventoryv1.GetReservationResponse, error) {
	reservation, err := s.readReservation(ctx, orderKey(req))
	if err != nil {
		return nil, err
	}
	if err := reservation.CheckVisible(access.ScopeFrom(ctx)); err != nil {
		return nil, err
	}
	return &inventoryv1.GetReservationResponse{Reservation: wire.Reservation(reservation.SeenBy(access.ScopeFrom(ctx)))}, nil
}

func (s *Server) BatchGetReservations(ctx context.Context, req *inventoryv1.BatchGetReservationsRequest) (*inventoryv1.BatchGetReservationsResponse, error) {
	ids := req.GetOrderIds()
	keys := make([]stock.OrderKey, len(ids))
	for i, id := range ids {
		keys[i] = stock.OrderKey{Channel: stock.ChannelID(req.GetChannelId()), ID: stock.OrderID(id)}
	}
	found, read, err := s.readFirstReservations(ctx, keys)
	if err != nil {
		return nil, err
	}
	response, size := &inventoryv1.BatchGetReservationsResponse{RemainingOrderIds: ids[read:]}, 0
	for i, key := range keys[:read] {
		if found[key] == nil || found[key].CheckVisible(access.ScopeFrom(ctx)) != nil {
			continue
		}
		reservation := wire.Reservation(found[key].SeenBy(access.ScopeFrom(ctx)))
		size += proto.Size(reservation)
		if size > page.MaxBytes && len(response.Reservations) > 0 {
			response.RemainingOrderIds = ids[i:]
			break
		}
		response.Reservations = append(response.Reservations, reservation)
	}
	return response, nil
}

func (s *Server) ConfirmReservation(ctx context.Context, req *inventoryv1.ConfirmReservationRequest) (*inventoryv1.ConfirmReservationResponse, error) {
	outcome, err := s.submit(ctx, new(apierr.Fields), 1, stock.Confirm{Order: orderKey(req), AcceptShortfall: req.GetAcceptShortfall()})
	if err != nil {
		return nil, err
	}
	return &inventoryv1.ConfirmReservationResponse{Reservation: wire.Reservation(outcome.Reservation), Replayed: outcome.Replayed}, nil
}

func (s *Server) AmendReservation(ctx context.Context, req *inventoryv1.AmendReservationRequest) (*inventoryv1.AmendReservationResponse, error) {
	fields := new(apierr.Fields)
	lines, err := orderLines(fields, req.GetLines())
	if err != nil {
		return nil, err
	}
	// New listings are resolved as of the order's time, which only the reservation knows.
	current, err := s.readReservation(ctx, orderKey(req))
	if err != nil {
		return nil, err
	}
	lines = lines.KeepRecipes(current.Lines)
	outcome, err := s.submit(ctx, fields, len(lines), stock.Amend{
		Order:           current.OrderKey,
		Lines:           lines,
		Unexpanded:      s.Recipes.Expand(ctx, current.Channel, current.OrderTime, lines),
		SourceVersion:   req.GetSourceVersion(),
		AcceptShortfall: req.GetAcceptShortfall(),
		OnlyIfNew:       req.GetOnlyIfNew(),
	})
	if err != nil {
		return nil, err
	}
	return &inventoryv1.AmendReservationResponse{Reservation: wire.Reservation(outcome.Reservation), Replayed: outcome.Replayed}, nil
}

func (s *Server) ReleaseReservation(ctx context.Context, req *inventoryv1.ReleaseReservationRequest) (*inventoryv1.ReleaseReservationResponse, error) {
	fields := new(apierr.Fields)
	release := stock.Release{
		Order:       orderKey(req),
		Lines:       partialLines(fields, req.GetLines(), "lines"),
		Reason:      req.GetReason(),
		OnlyIfShort: req.GetOnlyIfShort(),
	}
	if slices.ContainsFunc(release.Lines, stock.PartialLine.NamesLot) {
		fields.Fail("lines", "must name no lot: an order holds its units by SKU")
	}
	weight := len(req.GetLines())
	if req.GetUnreserved() != nil {
		unreserved, err := s.unreserved(ctx, release.Order.Channel, req.GetUnreserved())
		if err != nil {
			return nil, err
		}
		release.Unreserved = unreserved
		weight += len(unreserved.Demand)
	}
	outcome, err := s.submitOnce(ctx, fields, req.GetRequestId(), weight, release)
	if err != nil {
		return nil, err
	}
	return &inventoryv1.ReleaseReservationResponse{Reservation: wire.Reservation(outcome.Reservation), Replayed: outcome.Replayed}, nil
}

func (s *Server) ShipReservation(ctx context.Context, req *inventoryv1.ShipReservationRequest) (*inventoryv1.ShipReservationResponse, error) {
	fields := new(apierr.Fields)
	if len(req.GetLines()) > 0 && len(req.GetWarehouseIds()) > 0 {
		fields.Fail("warehouse_ids", "must be empty with lines, which name their own warehouses")
	}
	var from []stock.WarehouseID
	for _, id := range slices.Sorted(slices.Values(req.GetWarehouseIds())) {
		from = append(from, stock.WarehouseID(id))
	}
	outcome, err := s.submitOnce(ctx, fields, req.GetRequestId(), len(req.GetLines()), stock.Ship{
		From:           from,
		Order:          orderKey(req),
		Lines:          partialLines(fields, req.GetLines(), "lines"),
		Cumulative:     req.GetCumulative(),
		AlreadyShipped: req.GetAlreadyShipped(),
		OccurredAt:     fields.Time(req.GetOccurredAt(), "occurred_at"),
		OccurredAfter:  fields.Time(req.GetOccurredAfter(), "occurred_after"),
		Tracking:       stock.Tracking{Carrier: req.GetCarrier(), Number: req.GetTrackingNumber()},
	})
	if err != nil {
		return nil, err
	}
	return &inventoryv1.ShipReservationResponse{Reservation: wire.Reservation(outcome.Reservation), Replayed: outcome.Replayed}, nil
}

func (s *Server) ReturnReservation(ctx context.Context, req *inventoryv1.ReturnReservationRequest) (*inventoryv1.ReturnReservationResponse, error) {
	fields := new(apierr.Fields)
	command, err := returnCommand(fields, req)
	if err != nil {
		return nil, err
	}
	size := len(req.GetLines()) + len(req.GetDamagedLines()) + len(req.GetUninspectedLines())
	outcome, err := s.submitOnce(ctx, fields, req.GetRequestId(), size, command)
	if err != nil {
		return nil, err
	}
	return &inventoryv1.ReturnReservationResponse{Reservation: wire.Reservation(outcome.Reservation), Replayed: outcome.Replayed}, nil
}

func (s *Server) FreezeReservation(ctx context.Context, req *inventoryv1.FreezeReservationRequest) (*inventoryv1.FreezeReservationResponse, error) {
	outcome, err := s.submitOnce(ctx, new(apierr.Fields), req.GetRequestId(), 1, stock.Freeze{
		Order: orderKey(req), Frozen: true, Owner: stock.FreezeOwner(req.GetOwner()), Reason: req.GetReason(), OnlyIfShort: req.GetOnlyIfShort(),
	})
	if err != nil {
		return nil, err
	}
	return &inventoryv1.FreezeReservationResponse{Reservation: wire.Reservation(outcome.Reservation), Replayed: outcome.Replayed}, nil
}

func (s *Server) UnfreezeReservation(ctx context.Context, req *inventoryv1.UnfreezeReservationRequest) (*inventoryv1.UnfreezeReservationResponse, error) {
	outcome, err := s.submitOnce(ctx, new(apierr.Fields), req.GetRequestId(), 1, stock.Freeze{
		Order: orderKey(req), Owner: stock.FreezeOwner(req.GetOwner()), Reason: req.GetReason(),
	})
	if err != nil {
		return nil, err
	}
	return &inventoryv1.UnfreezeReservationResponse{
		Reservation: wire.Reservation(outcome.Reservation), Replayed: outcome.Replayed, StillFrozen: outcome.Reservation.Frozen,
	}, nil
}

func (s *Server) RelocateReservation(ctx context.Context, req *inventoryv1.RelocateReservationRequest) (*inventoryv1.RelocateReservationResponse, error) {
	fields := new(apierr.Fields)
	placed, lines := placements(fields, req)
	relocate := stock.Relocate{Order: orderKey(req), To: stock.WarehouseID(req.GetWarehouseId()), Placements: placed}
	outcome, err := s.submitOnce(ctx, fields, req.GetRequestId(), max(1, lines), relocate)
	if err != nil {
		return nil, err
	}
	return &inventoryv1.RelocateReservationResponse{Reservation: wire.Reservation(outcome.Reservation), Replayed: outcome.Replayed}, nil
}
