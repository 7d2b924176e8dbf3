package imports

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// Stock applies a file of counts.
type Stock struct {
	File          string            `arg:"" help:"A file with the columns warehouse, sku and quantity, or a platform's export."`
	AsOf          string            `placeholder:"TIME" help:"When the counts were taken, such as 2026-06-01T02:00:00+08:00. Movements since then are added to them."`
	Full          bool              `help:"Count as zero every SKU that the file omits, in the warehouses that it names."`
	AddDuplicates bool              `help:"Add up rows for the same SKU and warehouse, as in a file with a row for each bin."`
	Warehouse     string            `placeholder:"ID" help:"The warehouse of a file that is all about one."`
	Locations     map[string]string `mapsep:"," placeholder:"NAME=ID,..." help:"The warehouses that the file's own locations stand for."`
	Channel       string            `placeholder:"ID" help:"The channel that a platform's export comes from."`
	KnownOnly     bool              `help:"A code that matches no product is a bad row."`
	SkipInvalid   bool              `help:"Apply the good rows of a file that has bad ones."`
	Options       `embed:""`
}

type stockSummary struct {
	Counted int `json:"counted"`
	Zeroed  int `json:"zeroed"`
	// Stale rows have a later count, which stands.
	Stale int `json:"stale"`
	// Replayed rows were applied by an earlier run of the same file.
	Replayed    int `json:"replayed"`
	SkippedRows int `json:"skippedRows"`
}

func (s stockSummary) String() string {
	return fmt.Sprintf("Stock rows: %d counted, %d zeroed, %d left with a later count, %d applied before. Rows skipped: %d.",
		s.Counted, s.Zeroed, s.Stale, s.Replayed, s.SkippedRows)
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
	summary   stockSummary
	countedAt time.Time
	// firstRun is when an earlier run counted this file, if one did.
	firstRun time.Time
	// warehouses has every warehouse there is, and whether the file names it.
	warehouses map[string]bool
	// onlyLocation is the one that --warehouse stands for.
	onlyLocation string
	rows         []stockRow
	counts       []count
	positions    map[rowKey]int
}

func (s *Stock) Run(ctx context.Context) error {
	c, err := s.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	run := &stockRun{Stock: s, report: newReport(), warehouses: map[string]bool{}, positions: map[rowKey]int{}}
	defer run.flush()
	if run.countedAt, err = parseMoment("--as-of", s.AsOf); err != nil {
		return err
	}
	if time.Until(run.countedAt) > stamp.MaxSkew {
		return fmt.Errorf("--as-of %s is in the future", s.AsOf)
	}
	for warehouse, err := range client.All(func(token string) (*inventoryv1.ListWarehousesResponse, error) {
		return c.Inventory.ListWarehouses(ctx, &inventoryv1.ListWarehousesRequest{PageToken: token})
	}, (*inventoryv1.ListWarehousesResponse).GetWarehouses) {
		if err != nil {
			return err
		}
		run.warehouses[warehouse.GetId()] = false
	}

	if err := run.plan(ctx, c); err != nil {
		return err
	}
	apply := run.countAll
	if s.DryRun {
		apply = run.rehearse
	}
	if err := apply(ctx, c); err != nil {
		return err
	}
	if run.summary.Replayed > 0 {
		run.note(run.place(0), "an earlier run applied this file, and what has moved since stands; to count it anew, pass another --as-of")
	}
	if err := s.summarise(run.report, run.summary); err != nil || run.summary.Counted+run.summary.Replayed > 0 {
		return err
	}
	return errors.New("every row of the file has a later count: check --as-of")
}

// plan turns the file into counts.
func (r *stockRun) plan(ctx context.Context, c *client.Client) error {
	if err := r.eachRow(r.File, stockLayouts, r.report, r.read); err != nil {
		return err
	}
	if err := r.resolveListings(ctx, c); err != nil {
		return err
	}
	if err := r.identify(ctx, c); err != nil {
		return err
	}
	r.merge()
	r.summary.SkippedRows += r.badRows
	if err := r.requireGood(r.SkipInvalid); err != nil {
		return err
	}
	switch {
	case len(r.counts) == 0:
		return fmt.Errorf("%s has no counts", r.File)
	case r.Full && r.badRows > 0:
		return fmt.Errorf("bad rows: %d; nothing was applied, since --full would zero what they count", r.badRows)
	case r.Full:
		return r.addOmitted(ctx, c)
	default:
		return nil
	}
}

// rehearse shows each count that differs from the books.
func (r *stockRun) rehearse(ctx context.Context, c *client.Client) error {
	physical := map[rowKey]int64{}
	err := r.eachStock(ctx, c, func(key rowKey, stock *inventoryv1.Stock) { physical[key] = stock.GetPhysical() })
	for _, count := range r.counts {
		r.tally(count)
		if now := physical[count.rowKey]; err == nil && now != count.quantity {
			r.note(r.place(count.line), "%s in %s is %d, and is counted as %d", count.master, count.warehouse, now, count.quantity)
		}
	}
	return err
}

func (r *stockRun) tally(c count) {
	if c.line == 0 {
		r.summary.Zeroed++
	} else {
		r.summary.Counted++
	}
}

func (r *stockRun) addOmitted(ctx context.Context, c *client.Client) error {
	return r.eachStock(ctx, c, func(key rowKey, stock *inventoryv1.Stock) {
		if _, listed := r.positions[key]; !listed && stock.GetPhysical() > 0 {
			r.counts = append(r.counts, count{rowKey: key})
		}
	})
}

// eachStock goes through the warehouses that the file names.
func (r *stockRun) eachStock(ctx context.Context, c *client.Client, use func(rowKey, *inventoryv1.Stock)) error {
	for _, warehouse := range slices.Sorted(maps.Keys(r.warehouses)) {
		if !r.warehouses[warehouse] {
			continue
		}
		for stock, err := range operator.Stock(ctx, c, &inventoryv1.ListStockRequest{WarehouseId: warehouse}) {
			if err != nil {
				return err
			}
			use(rowKey{warehouse, sku.Master(stock.GetSku())}, stock)
		}
	}
	return nil
}

// requestID is the same for each run of one file, so that a second run does not bring back what
// has shipped since the first. The time of saving tells tonight's file from an equal earlier one.
func (r *stockRun) requestID() (string, error) {
	file, err := os.Stat(r.File)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	fmt.Fprintln(hash, file.ModTime().UnixNano(), r.countedAt.UnixMicro())
	for _, count := range r.counts {
		if count.line > 0 {
			fmt.Fprintln(hash, count)
		}
	}
	return fmt.Sprintf("import-%.16x", hash.Sum(nil)), nil
}

func (r *stockRun) countAll(ctx context.Context, c *client.Client) error {
	id, err := r.requestID()
	if err != nil {
		return err
	}
	r.begin("Counting", len(r.counts))
	listed := slices.DeleteFunc(slices.Clone(r.counts), func(c count) bool { return c.line == 0 })
	if err := r.send(ctx, c, listed, id, r.countedAt); err != nil {
		return err
	}
	omitted := r.counts[len(listed):]
	if r.countedAt.IsZero() && !r.firstRun.IsZero() { // what has arrived since then is not the file's to zero
		return r.send(ctx, c, omitted, id+"-again", r.firstRun)
	}
	return r.send(ctx, c, omitted, id, r.countedAt)
}

func (r *stockRun) send(ctx context.Context, c *client.Client, all []count, id string, at time.Time) error {
	for counts := range slices.Chunk(all, batchSize) {
		batch := new(inventoryv1.BatchCountStockRequest)
		for _, count := range counts {
			batch.Requests = append(batch.Requests, &inventoryv1.CountStockRequest{
				RequestId: id, WarehouseId: count.warehouse, Sku: string(count.master), Counted: &count.quantity, CountedAt: stamp.Proto(at),
			})
		}
		response, err := c.Inventory.BatchCountStock(ctx, batch)
		if err != nil {
			return err
		}
		for i, result := range response.GetResults() {
			switch err := client.ResultError(result.GetError()); {
			case client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_STALE_COUNT:
				r.summary.Stale++
				r.note(r.place(counts[i].line), "%s", result.GetError().GetMessage())
			case err != nil:
				return err
			case result.GetResponse().GetReplayed():
				r.summary.Replayed++
				r.firstRun = cmp.Or(r.firstRun, stamp.Time(result.GetResponse().GetStock().GetCountedAt()))
			default:
				r.tally(counts[i])
			}
		}
		r.advance(len(counts))
	}
	return nil
}
