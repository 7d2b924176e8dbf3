package api

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/batch"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/wire"
)

const (
	maxOrderLines = 5000
	maxBatchLines = 20_000
	// maxBatchDemand bounds a batch once its kits are expanded.
	maxBatchDemand = 100_000
)

func (s *Server) Reserve(ctx context.Context, req *inventoryv1.ReserveRequest) (*inventoryv1.ReserveResponse, error) {
	started := time.Now()
	command, err := s.parseReserve(ctx, req, s.Recipes.Expand)
	if err != nil {
		return nil, err
	}
	result := s.Pipeline.Reserve(ctx, command)
	s.count(req, result, started)
	if result.Err != nil {
		return nil, result.Err
	}
	return reserveResponse(ctx, result.Outcome), nil
}

func (s *Server) BatchReserve(ctx context.Context, req *inventoryv1.BatchReserveRequest) (*inventoryv1.BatchReserveResponse, error) {
	started, lines, demand := time.Now(), 0, 0
	for _, request := range req.GetRequests() {
		if len(request.GetLines()) <= maxOrderLines { // a longer one fails alone
			lines += len(request.GetLines())
		}
	}
	if lines > maxBatchLines {
		return nil, apierr.Invalid("requests", "must have at most %d lines in all, not %d", maxBatchLines, lines)
	}
	expand := s.Recipes.Expand
	if req.GetJoined() {
		expand = s.expandJoined
	}
	parse := func(request *inventoryv1.ReserveRequest) (stock.Command, int, error) {
		command, err := s.parseReserve(ctx, request, expand)
		if err != nil {
			return nil, 0, err
		}
		if demand += len(command.Demand); demand > maxBatchDemand {
			return nil, 0, &apierr.FullError{What: "this batch, with its kits expanded,"}
		}
		return command, len(command.Demand), nil
	}
	results := batch.Each(req.GetRequests(), parse, func(_ int, commands []stock.Command) []stock.Result {
		return s.Pipeline.ReserveAll(ctx, commands, req.GetSkipLocked())
	})

	response := new(inventoryv1.BatchReserveResponse)
	for i, result := range results {
		if req.GetJoined() && goesAlone(result.Err) {
			response.Results = append(response.Results, sendAlone())
			continue
		}
		s.count(req.GetRequests()[i], result, started)
		each := new(inventoryv1.BatchReserveResponse_Result)
		if result.Err != nil {
			each.Result = &inventoryv1.BatchReserveResponse_Result_Error{Error: apierr.Status(ctx, s.Log, result.Err).Proto()}
		} else {
			each.Result = &inventoryv1.BatchReserveResponse_Result_Response{Response: reserveResponse(ctx, result.Outcome)}
		}
		response.Results = append(response.Results, each)
	}
	return response, nil
}

// expander gives listing lines their recipes.
type expander func(ctx context.Context, channel stock.ChannelID, orderTime time.Time, lines stock.Lines) error

func (s *Server) parseReserve(ctx context.Context, req *inventoryv1.ReserveRequest, expand expander) (*stock.Reserve, error) {
	fields := new(apierr.Fields)
	command := &stock.Reserve{
		Order:           orderKey(req),
		OrderTime:       fields.Time(req.GetOrderTime(), "order_time"),
		PlacedBy:        fields.Time(req.GetPlacedBy(), "placed_by"),
		Expiry:          expiry(fields, req),
		Confirmed:       req.GetConfirmed(),
		AcceptShortfall: req.GetAcceptShortfall(),
		PreOrder:        req.GetPreOrder(),
		Pinned:          stock.WarehouseID(req.GetWarehouseId()),
		Placements:      firstPlacements(fields, req),
		ShipToCountry:   fields.OptionalCountry(req.GetShipToCountry(), "ship_to_country"),
		SourceVersion:   req.GetSourceVersion(),
		Shipped:         firstShipment(fields, req),
	}
	command.Expiry.Never = req.GetNoExpiry()
	lines, err := orderLines(fields, req.GetLines())
	if err != nil {
		return nil, err
	}
	command.Lines = lines
	command.Unexpanded = expand(ctx, command.Order.Channel, cmp.Or(command.OrderTime, command.PlacedBy), command.Lines)
	if errors.Is(command.Unexpanded, errGoesAlone) {
		return nil, command.Unexpanded
	}
	if command.Unexpanded == nil {
		command.Lines.AgreeOnKits(nil)
		command.Demand, command.Unexpanded = command.Lines.Demand()
	}
	return command, nil
}

func firstShipment(fields *apierr.Fields, req *inventoryv1.ReserveRequest) *stock.Ship {
	shipped := req.GetShipped()
	if shipped == nil {
		return nil
	}
	if !req.GetConfirmed() || !req.GetAcceptShortfall() {
		fields.Fail("shipped", "needs confirmed and accept_shortfall")
	}
	return &stock.Ship{
		Order:          orderKey(req),
		Lines:          partialLines(fields, shipped.GetLines(), "shipped.lines"),
		AlreadyShipped: true,
		OccurredAt:     fields.Time(shipped.GetOccurredAt(), "shipped.occurred_at"),
		OccurredAfter:  fields.Time(shipped.GetOccurredAfter(), "shipped.occurred_after"),
		Tracking:       stock.Tracking{Carrier: shipped.GetCarrier(), Number: shipped.GetTrackingNumber()},
	}
}

func reserveResponse(ctx context.Context, outcome stock.Outcome) *inventoryv1.ReserveResponse {
	reservation := outcome.Reservation.SeenBy(access.ScopeFrom(ctx))
	return &inventoryv1.ReserveResponse{Reservation: wire.Reservation(reservation), Replayed: outcome.Replayed}
}

// count records an order of a known channel; made-up ones would grow the table without bound.
func (s *Server) count(req *inventoryv1.ReserveRequest, result stock.Result, started time.Time) {
	channel := stock.ChannelID(req.GetChannelId())
	if _, known := s.Store.LastNetwork().Channels[channel]; known || result.Err == nil {
		s.Traffic.Record(channel, result, started)
	}
}

// unreserved passes over listings that are not mapped, since they are no reason to refuse a cancellation.
func (s *Server) unreserved(ctx context.Context, channel stock.ChannelID, message *inventoryv1.ReleaseReservationRequest_Unreserved) (*stock.Unreserved, error) {
	fields := new(apierr.Fields)
	order := &stock.Unreserved{
		Placed:    fields.Time(message.GetOrderTime(), "unreserved.order_time"),
		Cancelled: fields.Time(message.GetCancelTime(), "unreserved.cancel_time"),
	}
	lines, err := orderLines(fields, message.GetLines())
	if err != nil {
		return nil, err
	}
	err = s.Recipes.PeekAt(ctx, channel, order.Placed, lines)
	if err != nil {
		return nil, err
	}
	order.Demand, err = lines.Demand()
	return order, err
}
