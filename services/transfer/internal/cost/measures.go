package cost

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/sku"
)

// maxSKUsNamed is how many SKUs a refusal spells out.
const maxSKUsNamed = 10

// Measures has the grams, or the cubic millimetres, of one unit of each SKU.
type Measures map[sku.Master]int64

// SKUs are in order.
func (m Measures) SKUs() []sku.Master { return slices.Sorted(maps.Keys(m)) }

// measure fixes each line's weight or volume, so that a later edit of a product changes no cost.
func (r ChargeRequest) measure(goods Goods) (Measures, error) {
	if !r.Terms.Spread.NeedsMeasures() {
		return nil, nil
	}
	for _, master := range r.Terms.Measures.SKUs() {
		_, hasLine := goods.Bears[master]
		if !hasLine {
			return nil, apierr.Invalid("measures", "name %s, which %s does not have", master, r.Document)
		}
	}
	measures := Measures{}
	var missing []sku.Master
	for master, bears := range goods.Bears {
		size := cmp.Or(r.Terms.Measures[master], r.ProductMeasures[master])
		switch {
		case size > 0:
			measures[master] = size
		case bears:
			missing = append(missing, master)
		}
	}
	if len(missing) > 0 {
		slices.Sort(missing)
		return nil, &UnmeasuredError{Spread: r.Terms.Spread, SKUs: missing, Destination: goods.Destination}
	}
	return measures, nil
}

// UnmeasuredError reports the SKUs whose weight or volume is not known.
type UnmeasuredError struct {
	Spread      Spread
	SKUs        []sku.Master
	Destination WarehouseID
}

func (e *UnmeasuredError) Error() string {
	var names []string
	for _, master := range e.SKUs[:min(len(e.SKUs), maxSKUsNamed)] {
		names = append(names, string(master))
	}
	list := strings.Join(names, ", ")
	if len(e.SKUs) > maxSKUsNamed {
		list += fmt.Sprintf(" and %d more", len(e.SKUs)-maxSKUsNamed)
	}
	field := "weight_grams"
	if e.Spread == ByVolume {
		field = "size"
	}
	return fmt.Sprintf("measures: no %s is known for %s: give it here, or as the product's %s", e.Spread, list, field)
}

func (e *UnmeasuredError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_INVALID_ARGUMENT, apierr.Metadata{"field": "measures"}
}
