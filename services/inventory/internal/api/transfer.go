package api

import (
	"context"

	"google.golang.org/protobuf/types/known/wrapperspb"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/wire"
)

func (s *Server) MoveStock(ctx context.Context, req *inventoryv1.MoveStockRequest) (*inventoryv1.MoveStockResponse, error) {
	fields := new(apierr.Fields)
	command := stock.MoveStock{Transfer: transferID(fields, req), OccurredAt: fields.Time(req.GetOccurredAt(), "occurred_at"), Reason: req.GetReason()}
	items := 0
	for i, message := range req.GetMoves() {
		totals := sku.Totals{}
		for j, item := range message.GetItems() {
			if master, ok := totals.Add([]sku.Item{{SKU: fields.Master(item.GetSku(), "moves[%d].items[%d].sku", i, j), Quantity: item.GetQuantity()}}, 1); !ok {
				fields.Fail("moves", "come to more than %d of %s", sku.MaxQuantity, master)
			}
		}
		if items += len(totals); items > maxBatchLines {
			return nil, apierr.Invalid("moves", "must have at most %d items in all", maxBatchLines)
		}
		command.Moves = append(command.Moves, stock.Move{From: parsePlace(message.GetFrom()), To: parsePlace(message.GetTo()), Items: totals.Items()})
	}
	outcome, err := s.submitOnce(ctx, fields, req.GetRequestId(), items, command)
	return &inventoryv1.MoveStockResponse{Replayed: outcome.Replayed}, err
}

func parsePlace(message *inventoryv1.Place) stock.Place {
	return stock.Place{Warehouse: stock.WarehouseID(message.GetWarehouseId()), Bucket: wire.Buckets.Name(message.GetBucket())}
}

func (s *Server) GetTransferStock(ctx context.Context, req *inventoryv1.GetTransferStockRequest) (*inventoryv1.GetTransferStockResponse, error) {
	fields := new(apierr.Fields)
	id := transferID(fields, req)
	if fields.Err() != nil {
		return nil, fields.Err()
	}
	holdings, err := s.Store.Holdings(ctx, id)
	response := new(inventoryv1.GetTransferStockResponse)
	for _, h := range holdings {
		response.Holdings = append(response.Holdings, &inventoryv1.GetTransferStockResponse_Holding{Place: wire.Place(h.Place), Sku: string(h.SKU), Quantity: h.Quantity})
	}
	return response, err
}

func (s *Server) ListTransfersWithStock(ctx context.Context, req *inventoryv1.ListTransfersWithStockRequest) (*inventoryv1.ListTransfersWithStockResponse, error) {
	p, err := page.Parse[string](req)
	if err != nil {
		return nil, err
	}
	listed, err := s.Store.TransfersWithStock(ctx, p)
	if err != nil {
		return nil, err
	}
	response := &inventoryv1.ListTransfersWithStockResponse{AsOfSequence: listed.AsOf}
	ids, next, err := page.Cut(p, listed.Items, func(id string) string { return id }, wrapperspb.String)
	response.NextPageToken = next
	for _, id := range ids {
		transfer, purchase := stock.TransferID(id.GetValue()).Split()
		if purchase != "" {
			response.PurchaseOrderIds = append(response.PurchaseOrderIds, string(purchase))
		} else {
			response.TransferIds = append(response.TransferIds, string(transfer))
		}
	}
	return response, err
}
