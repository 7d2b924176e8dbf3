package api

import (
	"cmp"
	"context"
	"slices"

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
		moved := moveItems(fields, message, i)
		items += len(moved)
		if items > maxBatchLines {
			return nil, apierr.Invalid("moves", "must have at most %d items in all", maxBatchLines)
		}
		command.Moves = append(command.Moves, stock.Move{From: parsePlace(message.GetFrom()), To: parsePlace(message.GetTo()), Items: moved})
	}
	outcome, err := s.submitOnce(ctx, fields, req.GetRequestId(), items, command)
	return &inventoryv1.MoveStockResponse{Replayed: outcome.Replayed}, err
}

// moveItems adds up equal items and sorts them, so that a request's hash does not depend on how they were written.
func moveItems(fields *apierr.Fields, move *inventoryv1.Move, position int) (items []stock.MoveItem) {
	totals, quantities := sku.Totals{}, map[stock.MoveItem]int64{} // whose keys have no quantity
	for i, message := range move.GetItems() {
		master := fields.Master(message.GetSku(), "moves[%d].items[%d].sku", position, i)
		label := fields.Label(message, "moves[%d].items[%d].", position, i)
		quantities[stock.MoveItem{Item: sku.Item{SKU: master}, Label: label}] += message.GetQuantity()
		totals[master] += message.GetQuantity()
		if totals[master] > sku.MaxQuantity {
			fields.Fail("moves", "come to more than %d of %s", sku.MaxQuantity, master)
		}
	}
	for item, quantity := range quantities {
		item.Quantity = quantity
		items = append(items, item)
	}
	// Those with no lot come last, so that they take what the others leave.
	slices.SortFunc(items, func(a, b stock.MoveItem) int { return cmp.Or(cmp.Compare(a.SKU, b.SKU), b.Compare(a.Label)) })
	return items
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
	var last stock.Holding
	for _, h := range holdings {
		if h.Place != last.Place || h.SKU != last.SKU || h.Lot != last.Lot {
			response.Holdings = append(response.Holdings, &inventoryv1.GetTransferStockResponse_Holding{Place: wire.Place(h.Place), Sku: string(h.SKU), Lot: string(h.Lot)})
		}
		response.Holdings[len(response.Holdings)-1].Quantity += h.Quantity
		last = h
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
