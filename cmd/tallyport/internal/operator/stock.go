package operator

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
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
}

func (l *ListStock) Run(ctx context.Context) (err error) {
	c, err := l.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	out := bufio.NewWriter(os.Stdout)
	lines, columns := json.NewEncoder(out), newColumns(out)
	if !l.JSON {
		columns.row("WAREHOUSE", "SKU", "PHYSICAL", "RESERVED", "AVAILABLE", "SHORTFALL", "INCOMING", "DAMAGED", "PRE-ORDERED")
	}
	for s, err := range Stock(ctx, c, &inventoryv1.ListStockRequest{WarehouseId: l.Warehouse, Sku: l.SKU}) {
		if err != nil {
			return err
		}
		row := stockLine{s.GetWarehouseId(), s.GetSku(), s.GetPhysical(), s.GetReserved(), s.GetAvailable(), s.GetShortfall(), s.GetIncoming(), s.GetDamaged(), s.GetPreOrdered()}
		if !l.JSON {
			columns.row(row.WarehouseID, row.SKU, row.Physical, row.Reserved, row.Available, row.Shortfall, row.Incoming, row.Damaged, row.PreOrdered)
		} else if err := lines.Encode(row); err != nil {
			return err
		}
	}
	return errors.Join(columns.Flush(), out.Flush())
}

// Stock yields every row that matches the request.
func Stock(ctx context.Context, c *client.Client, request *inventoryv1.ListStockRequest) iter.Seq2[*inventoryv1.Stock, error] {
	return client.All(func(token string) (*inventoryv1.ListStockResponse, error) {
		request.PageSize, request.PageToken = PageSize, token
		return c.Inventory.ListStock(ctx, request)
	}, (*inventoryv1.ListStockResponse).GetStocks)
}
