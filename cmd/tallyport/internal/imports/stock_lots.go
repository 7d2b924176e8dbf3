package imports

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
)

// maxLots is the most that one count takes.
const maxLots = 1000

// withheld are the conditions that a warehouse gives to goods whose lot may not be sold.
var withheld = table.NewWordSet(withheldWords...)

// countedLot is one lot's part of a count.
type countedLot struct {
	lot.Label
	quantity int64
}

// lotKey names a lot, in any warehouse and in any letter case.
type lotKey struct {
	master sku.Master
	folded lot.ID
}

func keyOfLot(l *inventoryv1.Lot) lotKey {
	return lotKey{sku.Master(l.GetSku()), lot.ID(l.GetLot()).Folded()}
}

func (s *stockRow) lotKey() lotKey { return lotKey{s.master, s.label.Lot.Folded()} }

// addLots returns the sum of two lists, in the order of the lots' numbers.
func addLots(lots, more []countedLot) []countedLot {
	for _, next := range more {
		i, found := slices.BinarySearchFunc(lots, next.Lot.Folded(), func(l countedLot, folded lot.ID) int { return cmp.Compare(l.Lot.Folded(), folded) })
		if !found {
			lots = slices.Insert(lots, i, next)
			continue
		}
		lots[i].quantity += next.quantity
		lots[i].Expiry = cmp.Or(lots[i].Expiry, next.Expiry)
	}
	return lots
}

// stockLabel reads a row's lot. Tallyport's own export is believed, whatever the lot is called.
func (r *stockRun) stockLabel(row *table.Row) lot.Label {
	if row.Layout() == ownStockExport {
		return lot.NewLabel(lotOf(row), expiryOf(row, r.clock))
	}
	return labelOf(row, r.clock)
}

// checkExpiries drops a row that gives its lot a second date.
func (r *stockRun) checkExpiries() {
	first := map[lotKey]*stockRow{}
	for i := range r.rows {
		row := &r.rows[i]
		if row.dropped || row.label.Expiry == "" {
			continue
		}
		other := cmp.Or(first[row.lotKey()], row)
		first[row.lotKey()] = other
		if other.label.Expiry != row.label.Expiry {
			r.drop(row, "lot %q of %s expires on %s here, but on %s on line %d", row.label.Lot, row.master, row.label.Expiry, other.label.Expiry, other.line)
			r.spoiled = append(r.spoiled, row.rowKey, other.rowKey)
		}
	}
}

// settleWithheld keeps an unsellable row in its count if its lot will stay blocked, since the count
// would otherwise take those units off the books. Any other is left out, or it would go on sale.
func (r *stockRun) settleWithheld(ctx context.Context, c *client.Client) error {
	for i := range r.rows {
		row := &r.rows[i]
		if row.dropped || row.withheld == "" {
			continue
		}
		lots, err := r.lots.of(ctx, c, row.rowKey)
		if err != nil {
			return err
		}
		isStopped := func(l *inventoryv1.Lot) bool {
			return keyOfLot(l) == row.lotKey() && l.GetState() != inventoryv1.LotState_LOT_STATE_SELLABLE
		}
		if !endedEverywhere(row.label.Expiry) && !slices.ContainsFunc(lots, isStopped) {
			row.dropped = true
			r.skip(r.place(row.line), row.withheld)
		}
	}
	return nil
}

// endedEverywhere reports whether a day is over in the last time zone too.
func endedEverywhere(day lot.Date) bool {
	return day != "" && day < lot.DateOf(time.Now().UTC().Add(-12*time.Hour))
}

// checkLotNumbers drops a row whose lot a spreadsheet has respelled.
func (r *stockRun) checkLotNumbers(ctx context.Context, c *client.Client) error {
	for i := range r.rows {
		row := &r.rows[i]
		if row.dropped {
			continue
		}
		why, err := r.lots.lostZeros(ctx, c, row.rowKey, row.label.Lot, nil)
		if err != nil {
			return err
		}
		if why != "" {
			r.drop(row, "%s", why)
			r.spoiled = append(r.spoiled, row.rowKey)
		}
	}
	return nil
}

// stopped is the units of expired or blocked lots: the part of blocked that a count includes.
func stopped[F interface {
	GetBlocked() int64
	GetSetAside() int64
}](figures F) int64 {
	return figures.GetBlocked() - figures.GetSetAside()
}

// emptyLots counts as zero the stopped lots of a row that a file omits. A count that named none would leave them.
func (r *stockRun) emptyLots(ctx context.Context, c *client.Client, key rowKey) (empty []countedLot, err error) {
	lots, err := r.lots.of(ctx, c, key)
	for _, l := range lots {
		if stopped(l) > 0 && len(empty) < maxLots {
			empty = append(empty, countedLot{Label: lot.Label{Lot: lot.ID(l.GetLot())}})
		}
	}
	return empty, err
}

// noteStopped says what a count does to the units that may not be sold.
func (r *stockRun) noteStopped(o outcome) {
	before := stopped(r.books[o.rowKey])
	switch {
	case o.stopped > before:
		r.note(r.place(o.line), "%s in %s has %d units that may not be sold, up from %d: their lot has expired, is near to it, or is blocked", o.master, o.warehouse, o.stopped, before)
	case o.stopped < before:
		r.note(r.place(o.line), "%s in %s had %d units of expired or blocked lots, and is counted with %d", o.master, o.warehouse, before, o.stopped)
	}
}

// noteSetAside explains why a count may have raised physical by less than the file suggests.
func (r *stockRun) noteSetAside(o outcome) {
	setAside := r.books[o.rowKey].GetSetAside()
	if setAside > 0 && o.quantity > o.physical+o.stopped {
		r.note(r.place(o.line), "%s in %s has %d units set aside, which the count may include: only `tallyport stock regrade` puts them on sale", o.master, o.warehouse, setAside)
	}
}

// exportedBlocks returns a row of each lot that an export shows as blocked.
func (r *stockRun) exportedBlocks() map[lotKey]*stockRow {
	blocks := map[lotKey]*stockRow{}
	for _, row := range r.rows {
		if !row.dropped && row.block != nil {
			blocks[row.lotKey()] = &row
		}
	}
	return blocks
}

// restoreBlocks blocks an export's blocked lots in an installation that has never had them, before
// they can go on sale. One that has had them knows better than the file.
func (r *stockRun) restoreBlocks(ctx context.Context, c *client.Client) error {
	byLine := func(a, b *stockRow) int { return cmp.Compare(a.line, b.line) }
	for _, row := range slices.SortedFunc(maps.Values(r.blocks), byLine) {
		master, id := string(row.master), string(row.label.Lot)
		history, err := c.Inventory.ListLedgerEntries(ctx, &inventoryv1.ListLedgerEntriesRequest{Sku: master, Lot: id, PageSize: 1})
		if err != nil {
			return err
		}
		if len(history.GetEntries()) > 0 {
			continue
		}
		r.note(r.place(row.line), "lot %q of %s is blocked, as it was when it was exported", id, master)
		if r.DryRun {
			continue
		}
		_, err = c.Inventory.BlockLot(ctx, &inventoryv1.BlockLotRequest{RequestId: client.NewRequestID(), Sku: master, Lot: id, Reason: row.block.reason})
		if err != nil {
			return err
		}
	}
	return nil
}
