package imports

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sku"
)

// maxRereads is how often a row is read again because units moved while its lots were read.
const maxRereads = 100

var stockHeader = []string{
	"warehouse", "sku", "quantity", "reserved", "available", "shortfall", "counted at",
	"blocked", "set aside", "lot", "expiry", "lot state", "block reason",
}

// ExportStock writes a file for Stock.
type ExportStock struct {
	File            string `arg:"" optional:"" help:"A .csv or .xlsx file; standard output by default."`
	Warehouse       string `placeholder:"ID" help:"Only this warehouse."`
	operator.Remote `embed:""`
}

func (e *ExportStock) Run(ctx context.Context) error {
	c, err := e.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	return export(e.File, stockHeader, shelves(ctx, c, e.Warehouse, func(string) bool { return true }), shelf.rows)
}

// A shelf is a stock row and its lots as they were at one moment, from which an edited row is rolled forward.
type shelf struct {
	stock  *inventoryv1.Stock
	lots   []*inventoryv1.Lot
	readAt string
}

// shelves yields the wanted rows of a warehouse or, with none named, of all.
func shelves(ctx context.Context, c *client.Client, warehouse string, wanted func(master string) bool) iter.Seq2[shelf, error] {
	var lots rowLots
	var lotsAsOf int64
	var page *inventoryv1.ListStockResponse
	stocks := client.All(func(token string) (_ *inventoryv1.ListStockResponse, err error) {
		if token == "" {
			lots, lotsAsOf, err = lotsAndSequence(ctx, c, warehouse)
		}
		if err != nil {
			return nil, err
		}
		page, err = c.Inventory.ListStock(ctx, &inventoryv1.ListStockRequest{WarehouseId: warehouse, PageSize: operator.PageSize, PageToken: token})
		return page, err
	}, (*inventoryv1.ListStockResponse).GetStocks)

	return func(yield func(shelf, error) bool) {
		for stock, err := range stocks {
			if err == nil && !wanted(stock.GetSku()) {
				continue
			}
			s := shelf{stock: stock, lots: lots[keyOfStock(stock)], readAt: moment(page.GetReadTime())}
			if err == nil && len(s.lots) > 0 && page.GetAsOfSequence() != lotsAsOf {
				s, err = s.withOwnLots(ctx, c)
			}
			if !yield(s, err) {
				return
			}
		}
	}
}

func keyOfStock(s *inventoryv1.Stock) rowKey {
	return rowKey{s.GetWarehouseId(), sku.Master(s.GetSku())}
}

// lotsAndSequence also returns the feed's place from before the lots were read.
func lotsAndSequence(ctx context.Context, c *client.Client, warehouse string) (rowLots, int64, error) {
	first, err := c.Inventory.ListLots(ctx, &inventoryv1.ListLotsRequest{WarehouseId: warehouse, PageSize: 1})
	if err != nil {
		return nil, 0, err
	}
	lots, err := lotsByRow(ctx, c, warehouse)
	return lots, first.GetAsOfSequence(), err
}

// withOwnLots reads a row's lots between two readings of the row, until those agree.
func (s shelf) withOwnLots(ctx context.Context, c *client.Client) (shelf, error) {
	warehouse, master := s.stock.GetWarehouseId(), s.stock.GetSku()
	for range maxRereads {
		lots, err := client.Collect(operator.Lots(ctx, c, &inventoryv1.ListLotsRequest{WarehouseId: warehouse, Sku: master}))
		if err != nil {
			return s, err
		}
		page, err := c.Inventory.ListStock(ctx, &inventoryv1.ListStockRequest{WarehouseId: warehouse, Sku: master})
		if err != nil || len(page.GetStocks()) == 0 {
			return s, err
		}
		before, after := s.stock, page.GetStocks()[0]
		s = shelf{stock: after, lots: lots, readAt: moment(page.GetReadTime())}
		if before.GetPhysical() == after.GetPhysical() && before.GetBlocked() == after.GetBlocked() && before.GetSetAside() == after.GetSetAside() {
			return s, nil
		}
	}
	return s, fmt.Errorf("%s in %s did not stop moving for long enough to read its lots: try again", master, warehouse)
}

// parts returns the lots that are on the shelf, in the order in which they ship: the first to expire first, and last the units that have no lot.
func (s shelf) parts() []*inventoryv1.Lot {
	rest := &inventoryv1.Lot{Quantity: s.stock.GetPhysical(), Blocked: s.stock.GetBlocked(), SetAside: s.stock.GetSetAside()}
	var parts []*inventoryv1.Lot
	for _, l := range slices.SortedFunc(slices.Values(s.lots), byExpiry) {
		rest.Quantity -= l.GetQuantity()
		rest.Blocked -= l.GetBlocked()
		rest.SetAside -= l.GetSetAside()
		if l.GetQuantity()+l.GetBlocked() > 0 {
			parts = append(parts, l)
		}
	}
	if len(parts) == 0 || rest.GetQuantity()+rest.GetBlocked() > 0 {
		return append(parts, rest)
	}
	return parts
}

// rows has one for each part. Orders hold a SKU and not a lot, but reserved is shared out, so that
// each column adds up and an import can tell which rows were edited.
func (s shelf) rows() (rows [][]table.Cell) {
	held, short := s.stock.GetReserved()-s.stock.GetShortfall(), s.stock.GetShortfall()
	for _, part := range s.parts() {
		share := min(held, part.GetQuantity())
		state := ""
		if part.GetLot() != "" {
			state = operator.LotState(part)
		}
		rows = append(rows, slices.Concat(
			texts(s.stock.GetWarehouseId(), s.stock.GetSku()),
			numbers(part.GetQuantity()+stopped(part), share+short, part.GetQuantity()-share, short),
			texts(s.readAt),
			numbers(part.GetBlocked(), part.GetSetAside()),
			texts(part.GetLot(), part.GetExpiryDate(), state, part.GetBlock().GetReason()),
		))
		held, short = held-share, 0
	}
	return rows
}

// byExpiry puts first the lot that expires first, and last those with no date.
func byExpiry(a, b *inventoryv1.Lot) int {
	const never = "~" // after any date
	return cmp.Or(cmp.Compare(cmp.Or(a.GetExpiryDate(), never), cmp.Or(b.GetExpiryDate(), never)), cmp.Compare(a.GetLot(), b.GetLot()))
}
