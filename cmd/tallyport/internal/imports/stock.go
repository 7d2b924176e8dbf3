package imports

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Stock applies a file of counts.
type Stock struct {
	File          string    `arg:"" help:"A file with the columns warehouse, sku and quantity."`
	AsOf          time.Time `placeholder:"TIME" help:"When the counts were taken, such as 2026-06-01T02:00:00+08:00. Movements since then are added to them."`
	Full          bool      `help:"Count as zero every SKU that the file omits, in the warehouses that it names."`
	AddDuplicates bool      `help:"Add up rows for the same SKU and warehouse, as in a file with a row for each bin."`
	Options       `embed:""`
}

type stockSummary struct {
	Counted int `json:"counted"`
	Zeroed  int `json:"zeroed"`
	// Stale rows have a later count, which stands.
	Stale int `json:"stale"`
}

func (s stockSummary) String() string {
	return fmt.Sprintf("Stock rows: %d counted, %d zeroed, %d left with a later count.", s.Counted, s.Zeroed, s.Stale)
}

type rowKey struct {
	warehouse string
	master    sku.Master
}

type count struct {
	rowKey
	quantity int64
	// line is 0 for a row that the file omits.
	line int
}

type stockRun struct {
	*Stock
	*report
	summary stockSummary
	badRows int
	// warehouses has every warehouse there is, and whether the file names it.
	warehouses map[string]bool
	counts     []count
	positions  map[rowKey]int
}

func (s *Stock) Run(ctx context.Context) error {
	c, err := s.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	run := &stockRun{Stock: s, report: newReport(), warehouses: map[string]bool{}, positions: map[rowKey]int{}}
	defer run.flush()
	for warehouse, err := range client.All(func(token string) (*inventoryv1.ListWarehousesResponse, error) {
		return c.Inventory.ListWarehouses(ctx, &inventoryv1.ListWarehousesRequest{PageToken: token})
	}, (*inventoryv1.ListWarehousesResponse).GetWarehouses) {
		if err != nil {
			return err
		}
		run.warehouses[warehouse.GetId()] = false
	}

	if err := s.eachRow(s.File, stockLayouts, run.read); err != nil {
		return err
	}
	switch {
	case run.badRows > 0:
		return fmt.Errorf("bad rows: %d; nothing was applied", run.badRows)
	case len(run.counts) == 0:
		return fmt.Errorf("%s has no counts", s.File)
	case s.Full:
		if err := run.addOmitted(ctx, c); err != nil {
			return err
		}
	}
	if err := run.countAll(ctx, c); err != nil {
		return err
	}
	if err := s.summarise(run.summary); err != nil || run.summary.Counted > 0 {
		return err
	}
	return errors.New("every row of the file has a later count: check --as-of")
}

func (r *stockRun) read(_ *table.Table, row *table.Row) {
	c := count{rowKey: rowKey{row.ID(fieldWarehouse), row.Master(fieldSKU)}, quantity: row.Quantity(fieldQuantity), line: row.Line}
	if _, known := r.warehouses[c.warehouse]; !known {
		row.Fail("warehouse %.40q does not exist", c.warehouse)
	}
	if c.quantity < 0 {
		row.Fail("a count cannot be %d", c.quantity)
	}
	if row.Err() == nil {
		r.add(row, c)
	}
	if err := row.Err(); err != nil {
		r.badRows++
		r.note(row.Place(), "%v", err)
	}
}

func (r *stockRun) add(row *table.Row, c count) {
	position, seen := r.positions[c.rowKey]
	if !seen {
		r.warehouses[c.warehouse], r.positions[c.rowKey], r.counts = true, len(r.counts), append(r.counts, c)
		return
	}
	switch first := &r.counts[position]; {
	case r.AddDuplicates:
		if first.quantity += c.quantity; first.quantity > sku.MaxQuantity {
			row.Fail("brings %s to more than %d", c.master, sku.MaxQuantity)
		}
	case first.quantity != c.quantity:
		row.Fail("%s in %s is %d here but %d on line %d: keep one, or pass --add-duplicates", c.master, c.warehouse, c.quantity, first.quantity, first.line)
	default:
		r.note(row.Place(), "repeats line %d and is counted once; pass --add-duplicates to add it", first.line)
	}
}

func (r *stockRun) addOmitted(ctx context.Context, c *client.Client) error {
	for _, warehouse := range slices.Sorted(maps.Keys(r.warehouses)) {
		if !r.warehouses[warehouse] {
			continue
		}
		for stock, err := range operator.Stock(ctx, c, &inventoryv1.ListStockRequest{WarehouseId: warehouse}) {
			if err != nil {
				return err
			}
			key := rowKey{warehouse, sku.Master(stock.GetSku())}
			if _, listed := r.positions[key]; !listed && stock.GetPhysical() > 0 {
				r.counts = append(r.counts, count{rowKey: key})
			}
		}
	}
	return nil
}

func (r *stockRun) countAll(ctx context.Context, c *client.Client) error {
	// A count is absolute, so running a file again is harmless. An id made from the file would
	// instead ignore tonight's file whenever it equals an earlier one.
	id := "import-" + rand.Text()
	var countedAt *timestamppb.Timestamp
	if !r.AsOf.IsZero() {
		countedAt = timestamppb.New(r.AsOf)
	}
	r.begin("Counting", len(r.counts))
	for counts := range slices.Chunk(r.counts, batchSize) {
		batch := new(inventoryv1.BatchCountStockRequest)
		for _, count := range counts {
			batch.Requests = append(batch.Requests, &inventoryv1.CountStockRequest{
				RequestId: id, WarehouseId: count.warehouse, Sku: string(count.master), Counted: &count.quantity, CountedAt: countedAt,
			})
		}
		response, err := c.Inventory.BatchCountStock(ctx, batch)
		if err != nil {
			return err
		}
		for i, result := range response.GetResults() {
			switch err := status.ErrorProto(result.GetError()); {
			case client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_STALE_COUNT:
				r.summary.Stale++
				r.note(table.Place{Path: r.File, Line: counts[i].line}, "%s", result.GetError().GetMessage())
			case err != nil:
				return err
			case counts[i].line == 0:
				r.summary.Zeroed++
			default:
				r.summary.Counted++
			}
		}
		r.advance(len(counts))
	}
	return nil
}
