package api

import (
	"context"
	"errors"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/batch"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

func (s *Server) CountPlatformStock(ctx context.Context, req *inventoryv1.CountPlatformStockRequest) (*inventoryv1.CountPlatformStockResponse, error) {
	commands, err := parsePlatformCounts(req)
	if err != nil {
		return nil, err
	}
	response := new(inventoryv1.CountPlatformStockResponse)
	for _, result := range s.Pipeline.Submit(ctx, len(commands), commands...) {
		stale, isStale := errors.AsType[*stock.StaleCountError](result.Err)
		switch {
		case isStale:
			response.StaleSkus = append(response.StaleSkus, string(stale.Row.SKU))
		case result.Err != nil:
			return nil, result.Err
		}
	}
	return response, nil
}

func parsePlatformCounts(req *inventoryv1.CountPlatformStockRequest) (commands []stock.Command, err error) {
	fields := new(apierr.Fields)
	at := fields.Time(req.GetCountedAt(), "counted_at")
	seen := map[sku.Master]bool{}
	for i, count := range req.GetCounts() {
		master := fields.Master(count.GetSku(), "counts[%d].sku", i)
		if seen[master] {
			fields.Fail("counts", "have %s twice", master)
		}
		seen[master] = true
		commands = append(commands, stock.PlatformCount{
			Row: stock.RowKey{Warehouse: stock.WarehouseID(req.GetWarehouseId()), SKU: master}, Channel: stock.ChannelID(req.GetChannelId()), At: at,
			Fulfillable: count.GetFulfillable(), Reserved: count.GetReserved(), Unfulfillable: count.GetUnfulfillable(),
			Researching: count.GetResearching(), Inbound: count.GetInbound(), Reason: req.GetReason(),
		})
	}
	return commands, fields.Err()
}

func (s *Server) RecordPlatformSales(ctx context.Context, req *inventoryv1.RecordPlatformSalesRequest) (*inventoryv1.RecordPlatformSalesResponse, error) {
	items := 0
	for _, sale := range req.GetSales() {
		items += len(sale.GetItems())
	}
	if items > maxBatchLines {
		return nil, apierr.Invalid("sales", "must have at most %d items in all", maxBatchLines)
	}
	results := batch.Each(req.GetSales(), parsePlatformSale, func(lines int, commands []stock.Command) []stock.Result {
		return s.Pipeline.Submit(ctx, lines, commands...)
	})
	response := new(inventoryv1.RecordPlatformSalesResponse)
	for _, result := range results {
		each := &inventoryv1.RecordPlatformSalesResponse_Result{Replayed: result.Replayed}
		if result.Err != nil {
			each.Error = apierr.Status(ctx, s.Log, result.Err).Proto()
		}
		response.Results = append(response.Results, each)
	}
	return response, nil
}

func parsePlatformSale(sale *inventoryv1.PlatformSale) (command stock.Command, lines int, err error) {
	fields := new(apierr.Fields)
	units := sku.Totals{}
	for i, item := range sale.GetItems() {
		master := fields.Master(item.GetSku(), "items[%d].sku", i)
		if units[master] > 0 {
			fields.Fail("items", "have %s twice", master)
		}
		units[master] = item.GetQuantity()
	}
	command, err = once(fields, sale.GetRequestId(), stock.PlatformSale{
		Order: orderKey(sale), Warehouse: stock.WarehouseID(sale.GetWarehouseId()),
		Items: units.Items(), OccurredAt: fields.Time(sale.GetOccurredAt(), "occurred_at"),
	})
	return command, len(units), err
}
