package imports

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/sale"
	"github.com/tallyport/tallyport/pkg/sku"
)

// A parcel is reported as totals: its own units, and those of the order's other parcels from that
// warehouse. Inventory deducts only what a total adds. So units that a marketplace has reported already
// are not deducted again, while a parcel under a new tracking number is.

// Excess says what becomes of units that an order does not have, or no longer has to ship.
type Excess string

const (
	refuseExcess Excess = ""
	deductExcess Excess = "deduct"
	ignoreExcess Excess = "ignore"
)

// plan is what is to be told of a parcel.
type plan struct {
	contents []content
	// totals is what the warehouse has shipped with the parcel, by SKU and lot.
	totals []content
	// tracked is less than totals if some earlier units have no tracking number. They are not to get this one.
	tracked []content
	// deducts is how many units it adds to those on record.
	deducts int64
	// known means that the reservation has all that the parcel says.
	known bool
	// absorbed is how many of its units are taken to be those that were reported with no tracking number,
	// although the order has as many again to ship.
	absorbed int64
}

// planParcel works out a parcel's totals. earlier has the units of the file's parcels before it, from that warehouse.
func planParcel(p *parcel, r *inventoryv1.Reservation, earlier sku.Totals, excess Excess) (plan, error) {
	rec := recordOf(p, r)
	contents, err := p.contents(r, rec)
	if err != nil {
		return plan{}, err
	}
	if repacked, is := rec.inOtherForm(contents, sale.Kits(r)); is {
		return repacked, nil
	}
	if len(contents) == 0 || rec.listed != nil && len(rec.own) == 0 && rec.exceeded(totalsOf(contents)) {
		return rec.furtherLabel(p), nil
	}
	result := plan{contents: contents, known: rec.listed != nil && !rec.lacksNumber(p)}
	units, before := totalsOf(contents), p.before()
	isNew := rec.isBeyondUntracked(units)
	for _, item := range units.Items() {
		master, others := item.SKU, rec.others[item.SKU]
		quantity, err := rec.allowed(p, item, excess)
		if err != nil {
			return plan{}, err
		}
		base := others
		switch {
		case before[master] > 0:
			base = max(others, before[master]+earlier[master])
		case rec.own[master] > 0:
		case isNew:
			base = max(others, rec.shipped[master])
		case !p.isPicked() && rec.shipped[master]-others >= quantity && rec.part[master]-rec.shipped[master] >= quantity:
			result.absorbed += quantity
		}
		mine := filter(contents, func(c content) bool { return c.master == master })
		result.totals = append(result.totals, rec.byLot(mine, base, quantity)...)
		if others+quantity > 0 {
			result.tracked = append(result.tracked, content{master: master, quantity: others + quantity})
		}
		result.deducts += max(0, base+quantity-rec.shipped[master])
		result.known = result.known && quantity <= rec.own[master] && rec.hasLots(mine)
	}
	nothingToAdd := p.isAnonymous() && result.deducts == 0 && !slices.ContainsFunc(contents, func(c content) bool { return c.Lot != "" })
	result.known = result.known || nothingToAdd || len(result.totals) == 0
	return result, nil
}

// contents says what is in the parcel. A row with no quantity has all that the order's other parcels have not.
func (p *parcel) contents(r *inventoryv1.Reservation, rec record) (contents []content, err error) {
	whole := maps.Clone(rec.part)
	if !slices.Contains(warehousesOf(r), p.warehouse) { // it was held in another
		whole = maps.Clone(rec.ordered)
	}
	for master, quantity := range rec.others {
		whole[master] -= quantity
	}
	if rec.listed != nil && !slices.ContainsFunc(p.rows, func(row *shipmentRow) bool { return row.quantity > 0 }) {
		whole = maps.Clone(rec.own) // the order may have grown since
	}
	for _, row := range p.rows {
		more, err := contentsOf(&row.goods, r, whole)
		if err != nil {
			return nil, err
		}
		contents = append(contents, more...)
	}
	slices.SortFunc(contents, content.compare)
	return contents, nil
}

// isPicked reports whether the parcel is from a pick list, which says what had shipped before.
func (p *parcel) isPicked() bool { return !p.listedAt.IsZero() }

func (p *parcel) before() sku.Totals {
	before := sku.Totals{}
	for _, row := range p.rows {
		before[row.master()] = max(before[row.master()], row.shippedBefore)
	}
	return before
}

func (rec record) lacksNumber(p *parcel) bool {
	return p.tracking != "" && rec.listed.GetTrackingNumber() == ""
}

// furtherLabel is the plan for a parcel whose goods are all in others, as for an order in two boxes.
func (rec record) furtherLabel(p *parcel) plan {
	var totals []content
	for _, item := range rec.others.Items() {
		totals = append(totals, content{master: item.SKU, quantity: item.Quantity})
	}
	return plan{totals: totals, tracked: totals, known: len(totals) == 0 || p.tracking == "" || rec.listed != nil && !rec.lacksNumber(p)}
}

// exceeded reports whether the other parcels leave the order too few for these units.
func (rec record) exceeded(units sku.Totals) bool {
	return rec.listed.GetItemsOmitted() || !fit(units, rec.others, rec.ordered)
}

// isBeyondUntracked reports whether the units that were reported with no tracking number are another parcel's.
// They are if they are too few to be this one, which would have been reported whole, and the order has room for both.
func (rec record) isBeyondUntracked(units sku.Totals) bool {
	tooFew, room := false, true
	for master, quantity := range units {
		tooFew = tooFew || rec.shipped[master]-rec.others[master] < quantity
		room = room && rec.shipped[master]+quantity <= rec.part[master]
	}
	return tooFew && room
}

// allowed is how many of a SKU to book. More than the order has is a fact too, but is refused where it
// may be the same goods reported again, or a code that is misread.
func (rec record) allowed(p *parcel, item sku.Item, excess Excess) (int64, error) {
	ordered, others := rec.ordered[item.SKU], rec.others[item.SKU]
	room := max(rec.own[item.SKU], ordered-others)
	var doubt string
	switch {
	case item.Quantity <= room, excess == deductExcess:
		return item.Quantity, nil
	case excess == ignoreExcess:
		return room, nil
	case ordered == 0:
		doubt = fmt.Sprintf("it has no %s", item.SKU)
	case others > 0:
		doubt = fmt.Sprintf("it has %d of %s, of which %d left in other parcels, and this one has %d", ordered, item.SKU, others, item.Quantity)
	case p.repeatsARow():
		doubt = fmt.Sprintf("it has %d of %s, and rows that are alike come to %d", ordered, item.SKU, item.Quantity)
	default:
		return item.Quantity, nil
	}
	return 0, fmt.Errorf("%s: pass --excess deduct if the rest left too, as a replacement or a gift does, or --excess ignore if it did not, as with a new label", doubt)
}

func (p *parcel) repeatsARow() bool {
	seen := map[content]bool{}
	for _, row := range p.rows {
		c := content{row.master(), row.label, row.quantity}
		if seen[c] {
			return true
		}
		seen[c] = true
	}
	return false
}

// requestID is the same whenever a parcel is reported with the same contents, in whichever file.
func (p *parcel) requestID(contents []content) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q %v\n", p.warehouse, cmp.Or(p.tracking, fmt.Sprint(p.when.at.Unix())), p.before().Items())
	for _, c := range contents {
		fmt.Fprintf(hash, "%q %q %d\n", c.master, c.Lot.Folded(), c.quantity)
	}
	return fmt.Sprintf("parcel-%.16x", hash.Sum(nil))
}
