package imports

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Stock applies a file of counts.
type Stock struct {
	File               string            `arg:"" help:"A file with the columns warehouse, sku and quantity, and perhaps unit cost, or a platform's export."`
	AsOf               string            `placeholder:"TIME" help:"When the counts were taken: now, or a time such as 2026-06-01T02:00:00+08:00. Movements since then are added to them."`
	Full               bool              `help:"Count as zero every SKU that the file omits, in the warehouses that it names."`
	ConfirmZeroing     bool              `help:"Go on even if more than a fifth of a warehouse's stocked SKUs go to zero."`
	AddDuplicates      bool              `help:"Add up rows for the same SKU and warehouse, in a file that does not name their bins."`
	Warehouse          string            `placeholder:"ID" help:"The warehouse of a file that is all about one."`
	Locations          map[string]string `mapsep:"," placeholder:"NAME=ID,..." help:"The warehouses that the file's own locations stand for."`
	Channel            string            `placeholder:"ID" help:"The channel that a platform's export comes from."`
	KnownOnly          bool              `help:"A code that matches no product is a bad row."`
	SkipInvalid        bool              `help:"Apply the good rows of a file that has bad ones."`
	ChannelSyncAddress string            `placeholder:"ADDR" setting:"" help:"Where channel sync listens, if not at --address."`
	Costs              `embed:""`
	Times              `embed:""`
	Options            `embed:""`
}

type stockSummary struct {
	Counted int `json:"counted"`
	Zeroed  int `json:"zeroed"`
	// Stale rows have a later count, which stands.
	Stale int `json:"stale"`
	// Replayed rows were applied by an earlier run of the same file.
	Replayed    int `json:"replayed"`
	SkippedRows int `json:"skippedRows"`
	// Costs is nil unless the file's were read.
	Costs *costSummary `json:"costs,omitempty"`
}

func (s stockSummary) String() string {
	text := fmt.Sprintf("Stock rows: %d counted, %d zeroed, %d left with a later count, %d applied before. Rows skipped: %d.",
		s.Counted, s.Zeroed, s.Stale, s.Replayed, s.SkippedRows)
	if s.Costs != nil {
		text += " " + s.Costs.String()
	}
	return text
}

type rowKey struct {
	warehouse string
	master    sku.Master
}

// count is what a file says of one SKU in one warehouse.
type count struct {
	rowKey
	// quantity is below zero only where a platform has oversold.
	quantity int64
	// lots break quantity down, and the rest of it has no lot.
	lots []countedLot
	// at is zero if nobody has said when it was counted.
	at time.Time
	// leftToSell means that quantity leaves out the units of open orders.
	leftToSell bool
	// echo says why the figure may only repeat what Tallyport once had. It is then no news of the shelf.
	echo string
	// line is 0 for a row that the file omits.
	line int
}

type stockRun struct {
	*Stock
	*report
	summary stockSummary
	clock   table.Clock
	asOf    time.Time
	// warehouses has every warehouse there is.
	warehouses map[string]bool
	locations  locations
	rows       []stockRow
	// spoiled has the SKUs of bad rows, where those could be read.
	spoiled []rowKey
	counts  []count
	// books has the warehouses that the file names, as they are before the import.
	books map[rowKey]*inventoryv1.Stock
	lots  bookedLots
	costs costColumn
	// begun is true from the first row on.
	begun bool
	// blocks has a row of each lot that an export shows as blocked.
	blocks map[lotKey]*stockRow
	// fba is set in place of rows if the file is Amazon's report of what it holds.
	fba *fbaFile
}

func (s *Stock) Run(ctx context.Context) error {
	c, err := s.ConnectSplit(client.Addresses{SKUMapping: s.SKUMappingAddress, Transfer: s.TransferAddress})
	if err != nil {
		return err
	}
	defer c.Close()
	run := &stockRun{Stock: s, report: newReport(), locations: locations{warehouse: s.Warehouse, renamed: s.Locations}, lots: bookedLots{}}
	defer run.flush()
	err = run.readFile(ctx, c)
	if err != nil {
		return err
	}
	if run.fba != nil && s.CostsOnly {
		return errors.New("--costs-only is given, but Amazon's report has no unit costs")
	}
	if run.fba != nil {
		return run.followFBA(ctx, c)
	}
	err = run.plan(ctx, c)
	if err != nil {
		return err
	}
	if s.CostsOnly {
		return run.setOnlyCosts(ctx, c)
	}
	outcomes, err := run.preview(ctx, c)
	if err != nil {
		return err
	}
	err = run.checkConflicts(outcomes)
	if err != nil {
		return err
	}
	err = errors.Join(run.checkZeroing(ctx, c, outcomes), run.checkTimes(outcomes))
	if err != nil {
		return fmt.Errorf("nothing was applied: %w", err)
	}
	err = run.restoreBlocks(ctx, c)
	if err != nil {
		return err
	}
	if !s.DryRun {
		outcomes, err = run.apply(ctx, c)
	}
	if err != nil {
		return err
	}
	err = run.setCosts(ctx, c, outcomes)
	return errors.Join(err, run.conclude(outcomes))
}

func (r *stockRun) readFile(ctx context.Context, c *client.Client) (err error) {
	r.clock, err = r.Times.clock()
	if err != nil {
		return err
	}
	r.warehouses, err = allWarehouses(ctx, c)
	if err != nil {
		return err
	}
	r.asOf, err = parsePast("--as-of", r.AsOf, r.clock)
	if err != nil {
		return err
	}
	err = r.reachCosts(ctx, c)
	if err != nil {
		return err
	}
	return r.reading().eachRow(r.File, stockLayouts, r.report, r.read)
}

// plan turns the file's rows into counts.
func (r *stockRun) plan(ctx context.Context, c *client.Client) error {
	for _, step := range []func(context.Context, *client.Client) error{r.resolveListings, r.identify, r.markEchoes, r.checkLotNumbers, r.settleWithheld} {
		if err := step(ctx, c); err != nil {
			return err
		}
	}
	r.checkExpiries()
	r.blocks = r.exportedBlocks()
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
	}
	err := r.checkCosts()
	if err != nil {
		return err
	}
	if err := r.readBooks(ctx, c); err != nil {
		return err
	}
	if err := r.date(ctx, c); err != nil {
		return err
	}
	if r.Full {
		return r.addOmitted(ctx, c)
	}
	return nil
}

// conclude says what became of the rows, or in a dry run what would.
func (r *stockRun) conclude(outcomes []outcome) error {
	overtaken := 0
	for _, o := range outcomes {
		at, before := r.place(o.line), r.books[o.rowKey].GetPhysical()
		switch {
		case o.verdict == superseded:
			r.summary.Stale++
			r.note(at, "%s", o.why)
		case o.verdict == conflicting:
			r.summary.SkippedRows++
		case o.verdict == hasHistory && o.echo != "":
			r.skip(at, fmt.Sprintf("%s in %s stays at %d, since %s", o.master, o.warehouse, before, o.echo))
		case o.verdict == hasHistory:
			overtaken++
			r.skip(at, o.why)
		case o.verdict == replayed:
			r.summary.Replayed++
		case o.line == 0:
			r.summary.Zeroed++
		default:
			r.summary.Counted++
		}
		switch {
		case o.verdict == replayed && o.physical != before:
			r.note(at, "%s in %s was counted as %d, and has moved to %d since", o.master, o.warehouse, o.physical, before)
		case o.verdict == counted && o.physical != before && r.DryRun:
			r.note(at, "%s in %s is %d, and is counted as %d", o.master, o.warehouse, before, o.physical)
		}
		if o.verdict == counted {
			r.noteStopped(o)
			r.noteSetAside(o)
		}
	}
	if r.summary.Replayed > 0 {
		r.note(r.place(0), "an earlier run applied these counts, and what has moved since stands; if they have been taken again, say when with --as-of")
	}
	if err := r.summarise(r.report, r.summary); err != nil {
		return err
	}
	switch {
	case overtaken > 0:
		return fmt.Errorf("rows that moved during the import: %d; run it again with --as-of", overtaken)
	case r.summary.Costs != nil && r.summary.Costs.Set > 0: // an old count may be all that has the costs
		return nil
	case r.summary.Stale > 0 && r.summary.Counted+r.summary.Replayed == 0:
		return errors.New("every row of the file has a later count: check its time, or --as-of")
	default:
		return nil
	}
}

func (r *stockRun) place(line int) table.Place { return table.Place{Path: r.File, Line: line} }

func (r *stockRun) skip(at table.Place, why string) {
	r.summary.SkippedRows++
	r.note(at, "skipped: %s", why)
}

func warehouses(ctx context.Context, c *client.Client) iter.Seq2[*inventoryv1.Warehouse, error] {
	return client.All(func(token string) (*inventoryv1.ListWarehousesResponse, error) {
		return c.Inventory.ListWarehouses(ctx, &inventoryv1.ListWarehousesRequest{PageToken: token})
	}, (*inventoryv1.ListWarehousesResponse).GetWarehouses)
}

func allWarehouses(ctx context.Context, c *client.Client) (map[string]bool, error) {
	ids := map[string]bool{}
	for warehouse, err := range warehouses(ctx, c) {
		if err != nil {
			return nil, err
		}
		ids[warehouse.GetId()] = true
	}
	return ids, nil
}
