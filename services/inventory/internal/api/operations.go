package api

import (
	"cmp"
	"context"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/wire"
)

const (
	defaultTrafficSpan = time.Hour
	maxTrafficSpan     = 24 * time.Hour
)

var auditSources = enum.Map[string, inventoryv1.AuditSource]()

func (s *Server) VoidRequest(ctx context.Context, req *inventoryv1.VoidRequestRequest) (*inventoryv1.VoidRequestResponse, error) {
	fields := new(apierr.Fields)
	target := stock.Target{Order: orderKey(req.GetReservation()), Transfer: optionalTransfer(fields, req)}
	if req.GetStock() != nil {
		target.Row = rowKey(fields, req.GetStock())
	}
	outcome, err := s.submit(ctx, fields, 1, stock.Void{Of: target, ID: stock.RequestID(req.GetRequestId())})
	if err != nil {
		return nil, err
	}
	return &inventoryv1.VoidRequestResponse{Applied: outcome.Replayed}, nil
}

func (s *Server) Audit(ctx context.Context, req *inventoryv1.AuditRequest) (*inventoryv1.AuditResponse, error) {
	audit, err := s.Store.Audit(ctx, req.GetFull())
	if err != nil {
		return nil, err
	}
	err = s.Store.MoveCheckpoint(ctx, audit)
	if err != nil { // the audit stands, and may be what an operator with a full disk needs
		s.Log.WarnContext(ctx, "the audit's checkpoint could not be moved", "error", err)
	}
	response := &inventoryv1.AuditResponse{
		DifferenceCount: audit.DifferenceCount, StockRows: audit.Rows, LedgerEntries: audit.Entries,
		OpenReservations: audit.OpenReservations, AsOfSequence: audit.AsOf, CheckpointEntries: audit.CheckpointEntries,
	}
	for _, d := range audit.Differences {
		difference := &inventoryv1.AuditResponse_Difference{
			WarehouseId: string(d.Warehouse), Sku: string(d.SKU), Lot: string(d.Lot),
			Figure: d.Figure, Source: auditSources.Proto(d.Source), Stored: d.Stored, Rebuilt: d.Rebuilt,
		}
		if d.Order.ID != "" {
			difference.Order = &inventoryv1.ReservationKey{ChannelId: string(d.Order.Channel), OrderId: string(d.Order.ID)}
		}
		response.Differences = append(response.Differences, difference)
	}
	return response, nil
}

func (s *Server) RefreshGate(ctx context.Context, req *inventoryv1.RefreshGateRequest) (*inventoryv1.RefreshGateResponse, error) {
	var fields apierr.Fields
	keys := make([]stock.RowKey, len(req.GetStocks()))
	for i, key := range req.GetStocks() {
		keys[i] = stock.RowKey{Warehouse: stock.WarehouseID(key.GetWarehouseId()), SKU: fields.Master(key.GetSku(), "stocks[%d].sku", i)}
	}
	if err := fields.Err(); err != nil {
		return nil, err
	}
	rows, wrong, err := s.Pipeline.CheckGate(ctx, keys, !req.GetValidateOnly())
	if err != nil {
		return nil, err
	}
	response := new(inventoryv1.RefreshGateResponse)
	for _, row := range rows {
		response.Stocks = append(response.Stocks, wire.Stock(row))
	}
	for _, key := range wrong {
		response.Wrong = append(response.Wrong, &inventoryv1.StockKey{WarehouseId: string(key.Warehouse), Sku: string(key.SKU)})
	}
	return response, nil
}

func (s *Server) GetTrafficStats(ctx context.Context, req *inventoryv1.GetTrafficStatsRequest) (*inventoryv1.GetTrafficStatsResponse, error) {
	var fields apierr.Fields
	end := cmp.Or(fields.Time(req.GetEndTime(), "end_time"), time.Now())
	start := cmp.Or(fields.Time(req.GetStartTime(), "start_time"), end.Add(-defaultTrafficSpan))
	if start.After(end) || end.Sub(start) > maxTrafficSpan {
		fields.Fail("start_time", "must be within the day before end_time")
	}
	err, channel := fields.Err(), stock.ChannelID(req.GetChannelId())
	if err == nil && channel != "" {
		_, err = s.Store.Channel(ctx, channel, false)
	}
	if err != nil {
		return nil, err
	}
	if err := s.Traffic.Flush(ctx); err != nil {
		return nil, err
	}
	minutes, err := s.Store.Traffic(ctx, channel, start.Truncate(time.Minute), end)
	if err != nil {
		return nil, err
	}
	response := new(inventoryv1.GetTrafficStatsResponse)
	for _, m := range minutes {
		c := &m.Counts
		response.Stats = append(response.Stats, &inventoryv1.TrafficStats{
			Minute: timestamppb.New(m.Start), ChannelId: string(m.Channel),
			Accepted: c.Accepted, Replayed: c.Replayed, SoldOut: c.SoldOut, Refused: c.Refused, TimedOut: c.TimedOut, Failed: c.Failed,
			MeanLatency: durationpb.New(c.Mean()), P99Latency: durationpb.New(c.P99()),
		})
	}
	return response, nil
}
