package operator

import (
	"context"
	"iter"
	"os"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// ListStock prints stock rows.
type ListStock struct {
	Remote    `embed:""`
	Warehouse string `placeholder:"ID" help:"Only this warehouse."`
	SKU       string `placeholder:"SKU" help:"Only this master SKU."`
	JSON      bool   `help:"Print one JSON object a line."`
}

// stockLine has numbers and zeros where protobuf's JSON would have strings and gaps.
type stockLine struct {
	WarehouseID string `json:"warehouseId"`
	SKU         string `json:"sku"`
	Physical    int64  `json:"physical"`
	Reserved    int64  `json:"reserved"`
	Available   int64  `json:"available"`
	Shortfall   int64  `json:"shortfall"`
	Incoming    int64  `json:"incoming"`
	Damaged     int64  `json:"damaged"`
	PreOrdered  int64  `json:"preOrdered"`
	Blocked     int64  `json:"blocked"`
	SetAside    int64  `json:"setAside"`
}

func stockLineOf(s *inventoryv1.Stock) stockLine {
	return stockLine{
		WarehouseID: s.GetWarehouseId(), SKU: s.GetSku(),
		Physical: s.GetPhysical(), Reserved: s.GetReserved(), Available: s.GetAvailable(), Shortfall: s.GetShortfall(),
		Incoming: s.GetIncoming(), Damaged: s.GetDamaged(), PreOrdered: s.GetPreOrdered(), Blocked: s.GetBlocked(), SetAside: s.GetSetAside(),
	}
}

func (s stockLine) cells() []any {
	return []any{s.WarehouseID, s.SKU, s.Physical, s.Reserved, s.Available, s.Shortfall, s.Incoming, s.Damaged, s.PreOrdered, s.Blocked}
}

func (l *ListStock) Run(ctx context.Context) error {
	c, err := l.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	return printStock(Stock(ctx, c, &inventoryv1.ListStockRequest{WarehouseId: l.Warehouse, Sku: l.SKU}), l.JSON)
}

func printStock(rows iter.Seq2[*inventoryv1.Stock, error], asJSON bool) error {
	header := []any{"WAREHOUSE", "SKU", "PHYSICAL", "RESERVED", "AVAILABLE", "SHORTFALL", "INCOMING", "DAMAGED", "PRE-ORDERED", "BLOCKED"}
	return printList(os.Stdout, header, rows, stockLineOf, asJSON)
}

// Stock yields every row that matches the request.
func Stock(ctx context.Context, c *client.Client, request *inventoryv1.ListStockRequest) iter.Seq2[*inventoryv1.Stock, error] {
	return client.All(func(token string) (*inventoryv1.ListStockResponse, error) {
		request.PageSize, request.PageToken = PageSize, token
		return c.Inventory.ListStock(ctx, request)
	}, (*inventoryv1.ListStockResponse).GetStocks)
}
