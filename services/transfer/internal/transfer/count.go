package transfer

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Count is some units of a SKU, perhaps in one carton.
type Count struct {
	Carton CartonID   `json:"carton,omitzero"`
	SKU    sku.Master `json:"sku"`
	// Quantity includes Damaged.
	Quantity int64       `json:"quantity"`
	Damaged  int64       `json:"damaged,omitzero"`
	Value    money.Money `json:"value,omitzero"`
	Lots     CountedLots `json:"lots,omitzero"`
}

// Labelled is the count with all its units in one lot, if the label names one.
func (c Count) Labelled(label lot.Label) Count {
	if label.Lot != "" {
		c.Lots.Good = Lots{{label, c.Quantity - c.Damaged}}.first(c.Quantity)
		c.Lots.Damaged = Lots{{label, c.Damaged}}.first(c.Quantity)
	}
	return c
}

func (c Count) good() Lots    { return c.Lots.Good.of(c.Quantity - c.Damaged) }
func (c Count) damaged() Lots { return c.Lots.Damaged.of(c.Damaged) }
func (c Count) all() Lots     { return c.Lots.All().of(c.Quantity) }

// slot is what a list of counts has one of.
type slot struct {
	carton CartonID
	master sku.Master
}

func (c Count) slot() slot { return slot{c.Carton, c.SKU} }

// together adds up counts of one SKU.
func together(counts ...Count) Count {
	sum := Count{Carton: counts[0].Carton, SKU: counts[0].SKU}
	var good, damaged Lots
	for _, c := range counts {
		sum.Quantity += c.Quantity
		sum.Damaged += c.Damaged
		sum.Value = cmp.Or(sum.Value, c.Value)
		good = append(good, c.Lots.Good...)
		damaged = append(damaged, c.Lots.Damaged...)
	}
	sum.Lots = CountedLots{Good: good.plus(nil), Damaged: damaged.plus(nil)}
	return sum
}

// Merge adds up the counts of each carton and SKU, and sorts them, so that a request's hash does
// not depend on how they were written. field names the list in an error.
func Merge(field string, counts []Count) ([]Count, error) {
	err := checkDates(field, counts)
	if err != nil {
		return nil, err
	}
	slots := make(map[slot][]Count, len(counts))
	for _, c := range counts {
		slots[c.slot()] = append(slots[c.slot()], c)
	}
	var merged []Count
	for _, s := range slices.SortedFunc(maps.Keys(slots), compareSlots) {
		sum := together(slots[s]...)
		otherValue := func(c Count) bool { return c.Value.Currency != "" && c.Value != sum.Value }
		switch {
		case slices.ContainsFunc(slots[s], otherValue):
			return nil, apierr.Invalid(field, "give %s two declared values", sum.SKU)
		case sum.Quantity > sku.MaxQuantity:
			return nil, apierr.Invalid(field, "come to more than %d of %s: correct them", sku.MaxQuantity, sum.SKU)
		}
		merged = append(merged, sum)
	}
	return merged, nil
}

func compareSlots(a, b slot) int {
	return cmp.Or(cmp.Compare(a.carton, b.carton), cmp.Compare(a.master, b.master))
}

// checkDates refuses counts that give one lot two expiry dates.
func checkDates(field string, counts []Count) error {
	type lotKey struct {
		master sku.Master
		id     lot.ID
	}
	type sighting struct {
		date   lot.Date
		carton CartonID
	}
	seen := map[lotKey]sighting{}
	for _, c := range counts {
		for _, portion := range slices.Concat(c.Lots.Good, c.Lots.Damaged) {
			key := lotKey{c.SKU, portion.Lot.Folded()}
			first := seen[key]
			switch {
			case first.date == "":
				seen[key] = sighting{portion.Expiry, c.Carton}
			case portion.Expiry != "" && portion.Expiry != first.date:
				return apierr.Invalid(field, "give lot %s of %s two expiry dates, %s%s and %s%s: correct one",
					portion.Lot, c.SKU, first.date, first.carton.shown(), portion.Expiry, c.Carton.shown())
			}
		}
	}
	return nil
}

func (id CartonID) shown() string {
	if id == "" {
		return ""
	}
	return " in carton " + string(id)
}
