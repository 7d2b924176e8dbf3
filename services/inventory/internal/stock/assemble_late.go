package stock

import (
	"maps"
	"slices"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Work that is reported late took from the shelf as it was then. What counts have taken off the books
// since may be just what it used.

func (c Assemble) needsHistory(n *Needs) {
	if c.OccurredAt.IsZero() {
		return
	}
	if c.Quantity < 0 {
		n.LotLosses = append(n.LotLosses, CountKey{c.Row, c.OccurredAt})
		return
	}
	for _, master := range c.components() {
		n.LotLosses = append(n.LotLosses, CountKey{c.rowOf(master), c.OccurredAt})
	}
	for _, inner := range c.Recipe.Inner {
		key := CountKey{c.rowOf(inner.SKU), c.OccurredAt}
		n.Counts = append(n.Counts, key)
		n.Losses = append(n.Losses, key)
	}
}

// innerKits is how many packed kits of a kind there were to take, and have not been taken since.
func (c Assemble) innerKits(s *step, k kit.Kit) int64 {
	row := s.shelf(c.rowOf(k.SKU))
	onlyPacked := s.onlyComesPacked(k, []WarehouseID{row.Warehouse})
	switch {
	case c.OccurredAt.IsZero():
		return row.Available()
	case onlyPacked && row.countedSince(c.OccurredAt):
		return sku.MaxQuantity
	}
	uncounted := row.Physical + max(0, s.countedOff(CountKey{row.RowKey, c.OccurredAt}))
	available := max(0, uncounted-row.Reserved)
	if onlyPacked {
		return available
	}
	return min(available, max(0, uncounted-s.movedSince(row, c.OccurredAt)))
}

// countedOff is what counts have taken off a shelf since a time, less what late reports have explained.
func (s *step) countedOff(since CountKey) int64 {
	return s.stillCountedOff(s.LostSince[since], since, func(Entry) bool { return true })
}

// stillCountedOff adds some of this batch's counts and corrections to the units on record.
func (s *step) stillCountedOff(units int64, since CountKey, matters func(Entry) bool) int64 {
	counted := units != 0
	for _, e := range s.changes.Entries {
		if e.SKU != since.SKU || !matters(e) {
			continue
		}
		isCount := e.isCountSince(since)
		counted = counted || isCount
		if isCount || counted && e.Cause == CauseCorrected {
			units += e.takenFrom(since.Warehouse, Free)
		}
	}
	return units
}

// lotsCountedOff are the lots of which counts have found less than the books had, since a time.
func (s *step) lotsCountedOff(since CountKey) []lot.ID {
	lost := breakdown{}
	maps.Copy(lost, s.LotsLostSince[since])
	for _, e := range s.changes.Entries {
		if e.Lot != "" && e.isCountSince(since) {
			lost[e.Lot] += e.takenFrom(since.Warehouse, Free) + e.takenFrom(since.Warehouse, Blocked)
		}
	}
	maps.DeleteFunc(lost, func(_ lot.ID, units int64) bool { return units <= 0 })
	return slices.Sorted(maps.Keys(lost))
}

func (e Entry) isCountSince(since CountKey) bool {
	inRow := e.SKU == since.SKU && e.From.Warehouse == since.Warehouse
	return inRow && e.Cause == CauseCounted && !e.OccurredAt.Before(since.At)
}

// takenFrom is what the entry takes out of a place. It is negative for what it puts in.
func (e Entry) takenFrom(warehouse WarehouseID, bucket Bucket) int64 {
	switch (Place{warehouse, bucket}) {
	case e.From:
		return e.Quantity
	case e.To:
		return -e.Quantity
	default:
		return 0
	}
}

// checkAssumedLot refuses late work that names no lot, unless the lot that it would be assumed to have
// taken is the only one that counts have missed. Kits with a wrong lot inside would escape a recall.
func (s *step) checkAssumedLot(row *shelf, d departure, field string) error {
	if d.Lot != "" || d.OccurredAt.IsZero() {
		return nil
	}
	assumed, missing := row.drawFrom(s.likelySources(row, d), d.Quantity)
	for _, id := range s.lotsCountedOff(CountKey{row.RowKey, d.OccurredAt}) {
		if missing > 0 || len(assumed) > 1 || assumed[0].lot != id {
			return apierr.Invalid(field, "must name the lot of %s, since a later count has taken units of lot %s off the shelf, and the work may have used those", row.SKU, id)
		}
	}
	return nil
}
