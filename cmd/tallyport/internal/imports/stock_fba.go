package imports

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/fba"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// fbaFile is a report of all that Amazon holds.
type fbaFile struct {
	holdings []fba.Holding
	lines    map[sku.Listing]int
}

func (r *stockRun) readFBA(row *table.Row) error {
	if r.Channel == "" {
		return errors.New("it names listings: pass --channel, so that they can be turned into master SKUs")
	}
	if r.fba == nil {
		r.fba = &fbaFile{lines: map[sku.Listing]int{}}
	}
	if table.Among(row.Text(fieldPlatform), []string{"no"}) && !row.Filled(fieldFulfillable) {
		r.skip(row.Place(), row.Describe(fieldPlatform))
		return nil
	}
	// Amazon leaves a figure blank where it has none.
	optional := func(field table.Field) int64 {
		if !row.Filled(field) {
			return 0
		}
		return row.Quantity(field)
	}
	holding := fba.Holding{Listing: row.Listing(fieldListing), FNSKU: row.Label(fieldFNSKU), Units: fba.Units{
		Fulfillable:   row.Quantity(fieldFulfillable),
		Reserved:      optional(fieldReserved) + optional(fieldTransshipped),
		Unfulfillable: optional(fieldUnfulfillable),
		Researching:   optional(fieldResearching),
		Inbound:       optional(fieldInboundShipped) + optional(fieldInboundReceiving),
	}}
	if r.good(row) {
		r.fba.holdings = append(r.fba.holdings, holding)
		r.fba.lines[holding.Listing] = row.Line
	}
	return nil
}

// followFBA sets a platform's warehouse to the file.
func (r *stockRun) followFBA(ctx context.Context, c *client.Client) error {
	if r.badRows > 0 {
		return fmt.Errorf("bad rows: %d; nothing was applied, since a SKU that is left out of such a file goes to 0", r.badRows)
	}
	id, err := platformWarehouse(ctx, c, r.Warehouse)
	if err != nil {
		return err
	}
	_, err = c.Inventory.GetChannel(ctx, &inventoryv1.GetChannelRequest{ChannelId: r.Channel})
	if err != nil {
		return err
	}
	warehouse := fba.Warehouse{Services: c, ID: id, Channel: r.Channel}
	plan, err := warehouse.Plan(ctx, r.fba.holdings)
	if err != nil {
		return err
	}
	for _, listing := range plan.Unmapped {
		r.skip(r.place(r.fba.lines[listing]), fmt.Sprintf("listing %q is not mapped: map it from the queue, and import the file again", listing))
	}
	err = r.checkFBA(id, plan.Counts)
	if err != nil {
		return fmt.Errorf("nothing was applied: %w", err)
	}
	var stale []sku.Master
	if !r.DryRun {
		stale, err = r.applyFBA(ctx, warehouse, plan)
	}
	if err != nil {
		return err
	}
	return r.concludeFBA(id, plan.Counts, stale)
}

// platformWarehouse returns the one that is named, or else the only one there is.
func platformWarehouse(ctx context.Context, c *client.Client, named string) (string, error) {
	var ids []string
	for w, err := range warehouses(ctx, c) {
		if err != nil {
			return "", err
		}
		if w.GetKind() == inventoryv1.WarehouseKind_WAREHOUSE_KIND_PLATFORM {
			ids = append(ids, w.GetId())
		}
	}
	switch {
	case slices.Contains(ids, named):
		return named, nil
	case named != "":
		return "", fmt.Errorf("the file has stock that Amazon holds, and %q is no platform warehouse: name one, or create one with `tallyport warehouse set ID --kind platform --country CODE`", named)
	case len(ids) == 0:
		return "", errors.New("the file has stock that Amazon holds: create a warehouse for it with `tallyport warehouse set ID --kind platform --country CODE`")
	case len(ids) > 1:
		return "", fmt.Errorf("pass --warehouse, to say whether the file is of %s", strings.Join(ids, " or "))
	default:
		return ids[0], nil
	}
}

// checkFBA stops a file that may be older than the books, or that looks cut off.
func (r *stockRun) checkFBA(warehouse string, counts []fba.Count) error {
	var stocked, zeroed, overwritten int
	for _, c := range counts {
		if c.Before.OnHand() > 0 {
			stocked++
		}
		if c.OnHand() == 0 {
			zeroed++
		}
		if c.Changes() && (c.Before.Counted || c.Before.OnHand() > 0) {
			overwritten++
		}
	}
	switch {
	case r.AsOf == "" && overwritten > 0:
		return fmt.Errorf("the file does not give the time of its figures, and they could undo what has moved or been counted since (rows: %d). "+
			"Pass --as-of with the time at which Amazon made it, or --as-of now if that was just now", overwritten)
	case tooManyZeroed(zeroed, stocked) && !r.ConfirmZeroing:
		return fmt.Errorf("it would zero %d of the %d stocked SKUs in %s. Check that the file is whole; if it is right, pass --confirm-zeroing", zeroed, stocked, warehouse)
	default:
		return nil
	}
}

func (r *stockRun) applyFBA(ctx context.Context, warehouse fba.Warehouse, plan fba.Plan) (stale []sku.Master, err error) {
	at := r.asOf
	if r.AsOf == "" || isNow(r.AsOf) {
		at, err = inventoryTime(ctx, warehouse.Services, warehouse.ID)
	}
	if err != nil {
		return nil, err
	}
	counts := plan.Counts
	if r.AsOf == "" { // a row that agrees keeps the time of its last count
		counts = slices.DeleteFunc(slices.Clone(counts), func(c fba.Count) bool { return !c.Changes() })
	}
	stale, err = warehouse.Count(ctx, counts, at)
	if err != nil {
		return nil, err
	}
	return stale, warehouse.Queue(ctx, plan.Unmapped)
}

// inventoryTime is now, by the clock that dates the movements.
func inventoryTime(ctx context.Context, c *client.Client, warehouse string) (time.Time, error) {
	page, err := c.Inventory.ListStock(ctx, &inventoryv1.ListStockRequest{WarehouseId: warehouse, PageSize: 1})
	return stamp.Time(page.GetReadTime()), err
}

func (r *stockRun) concludeFBA(warehouse string, counts []fba.Count, stale []sku.Master) error {
	for _, c := range counts {
		_, isStale := slices.BinarySearch(stale, c.SKU)
		switch {
		case isStale:
			r.summary.Stale++
		case c.OnHand() == 0:
			r.summary.Zeroed++
		default:
			r.summary.Counted++
		}
		if r.DryRun && c.Changes() {
			r.note(r.place(0), "%s in %s is %s, and is counted as %s", c.SKU, warehouse, describeUnits(c.Before.Units), describeUnits(c.Units))
		}
	}
	err := r.summarise(r.report, r.summary)
	if err == nil && len(stale) > 0 && r.summary.Counted == 0 {
		return errors.New("every row of the file has a later count: check --as-of")
	}
	return err
}

func describeUnits(u fba.Units) string {
	return fmt.Sprintf("%d available, %d reserved, %d damaged and %d set aside", u.Fulfillable, u.Reserved, u.Unfulfillable, u.Researching)
}
