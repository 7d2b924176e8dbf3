package imports

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/sku"
)

// merge makes one count for each SKU and warehouse. Of rows that cannot be reconciled, none counts.
func (r *stockRun) merge() {
	var keys []rowKey
	byKey := map[rowKey][]*stockRow{}
	for i := range r.rows {
		row := &r.rows[i]
		if row.dropped {
			continue
		}
		if byKey[row.rowKey] == nil {
			keys = append(keys, row.rowKey)
		}
		byKey[row.rowKey] = append(byKey[row.rowKey], row)
	}
	// A bad row may be another bin of a SKU, whose count would then be too low.
	for _, key := range r.spoiled {
		delete(byKey, key)
	}
	for _, key := range keys {
		rows := byKey[key]
		if rows == nil {
			continue
		}
		total := r.total(rows)
		if !slices.ContainsFunc(rows, func(row *stockRow) bool { return row.dropped }) {
			r.counts = append(r.counts, total)
			r.keepCost(rows)
		}
	}
	r.rows = nil
}

// total counts the rows of one SKU. Listings that sell the same SKU each show all of it, so they must agree.
func (r *stockRun) total(rows []*stockRow) count {
	if len(rows) == 1 || r.AddDuplicates {
		return r.addBins(rows)
	}
	var listings []sku.Listing
	byListing := map[sku.Listing][]*stockRow{}
	for _, row := range rows {
		if byListing[row.listing] == nil {
			listings = append(listings, row.listing)
		}
		byListing[row.listing] = append(byListing[row.listing], row)
	}
	first := r.addBins(byListing[listings[0]])
	for _, listing := range listings[1:] {
		other := r.addBins(byListing[listing])
		if other.quantity != first.quantity {
			r.drop(byListing[listing][0], "%s in %s is %d here but %d on line %d: keep one, or pass --add-duplicates",
				first.master, first.warehouse, other.quantity, first.quantity, first.line)
		}
	}
	return first
}

// addBins adds up rows that lie in different bins or lots. Others may as well be one row twice.
func (r *stockRun) addBins(rows []*stockRow) count {
	total := rows[0].count
	total.lots = slices.Clone(total.lots)
	seen := map[spot]*stockRow{rows[0].spot: rows[0]}
	for _, row := range rows[1:] {
		twin := seen[row.spot]
		switch {
		case twin == nil || r.AddDuplicates:
			seen[row.spot] = row
			total.add(row.count)
		case row.listing != "" && row.quantity == twin.quantity: // one seller SKU on two of a platform's items
		default:
			r.drop(row, "%s in %s is %d here and %d on line %d: keep one, or have them added with --add-duplicates or --columns bin=HEADER",
				row.master, row.warehouse, row.quantity, twin.quantity, twin.line)
		}
		if total.quantity > sku.MaxQuantity || total.quantity < -sku.MaxQuantity {
			r.drop(row, "brings %s to more than %d", row.master, sku.MaxQuantity)
			break
		}
		if len(total.lots) > maxLots {
			r.drop(row, "brings %s to more than %d lots", row.master, maxLots)
			break
		}
	}
	return total
}

// add takes the earlier time, so that no shipment between the two is missed.
func (c *count) add(other count) {
	c.quantity += other.quantity
	c.lots = addLots(c.lots, other.lots)
	// An export has a row for each lot, and is news if any of them was edited.
	if other.echo == "" || len(c.lots) == 0 {
		c.echo = ""
	}
	if other.at.Before(c.at) {
		c.at = other.at
	}
}
