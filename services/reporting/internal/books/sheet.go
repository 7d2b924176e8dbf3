package books

import (
	"fmt"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
)

// Sheet is all that a document's shares are worked out from, and what they came to last time.
type Sheet struct {
	Document costing.Document
	// Sums are its parts, added up for each SKU, and Since is the time of each SKU's first.
	Sums    []costing.Line
	Since   map[sku.Master]time.Time
	Prices  map[sku.Master]money.Price
	Charges []costing.Charge

	Lines       []Line
	Allocations []costing.Allocation
}

// Line is a SKU's goods in a document, and what they get from it.
type Line struct {
	SKU   sku.Master
	Goods costing.Goods
	Share costing.Share
}

// Respread is what must be written for a document to be right.
type Respread struct {
	Document                       costing.Document
	OldLines, NewLines             []Line
	OldAllocations, NewAllocations []costing.Allocation
	// Affected has the SKUs whose share has changed, and from when.
	Affected map[sku.Master]time.Time
}

// Respread works the shares out again. With ignoresCost they do not depend on what any line cost, which ends
// a circle: charges go by quantity in place of cost, and what an assembly made is uncosted.
func (s Sheet) Respread(currency string, ignoresCost bool) (r Respread, err error) {
	defer blame(fmt.Sprintf("%s %q", s.Document.Kind, s.Document.ID), &err)
	sums := slices.Clone(s.Sums)
	for i, sum := range sums {
		sums[i] = sum.WithIncoming(s.Prices[sum.SKU], currency)
	}
	allocations, shares := s.share(sums, ignoresCost)
	var lines []Line
	for _, sum := range sums {
		if sum.Goods.Units > 0 {
			goods := costing.Goods{Units: sum.Goods.Units, Uncosted: sum.Goods.Uncosted, Value: sum.Goods.Value}
			lines = append(lines, Line{SKU: sum.SKU, Goods: goods, Share: shares[sum.SKU]})
		}
	}
	return Respread{
		Document: s.Document,
		OldLines: without(s.Lines, lines), NewLines: without(lines, s.Lines),
		OldAllocations: without(s.Allocations, allocations), NewAllocations: without(allocations, s.Allocations),
		Affected: s.affectedBy(shares),
	}, nil
}

func (s Sheet) share(sums []costing.Line, ignoresCost bool) ([]costing.Allocation, map[sku.Master]costing.Share) {
	switch {
	case s.Document.Kind == costing.Assembly && ignoresCost:
		return nil, nil
	case s.Document.Kind == costing.Assembly:
		return nil, costing.ShareAssembly(sums)
	}
	charges := slices.Clone(s.Charges)
	for i, charge := range charges {
		if ignoresCost && charge.Spread == costing.ByCost {
			charges[i].Spread = costing.ByQuantity
		}
	}
	return costing.SpreadCharges(sums, charges)
}

func (s Sheet) affectedBy(shares map[sku.Master]costing.Share) map[sku.Master]time.Time {
	before := map[sku.Master]costing.Share{}
	for _, line := range s.Lines {
		before[line.SKU] = line.Share
	}
	affected := map[sku.Master]time.Time{}
	for id, since := range s.Since {
		if shares[id] != before[id] {
			affected[id] = since
		}
	}
	return affected
}

// AffectedByAll gives each SKU that a respread affects, and the earliest time from which one does.
func AffectedByAll(respreads []Respread) map[sku.Master]time.Time {
	since := map[sku.Master]time.Time{}
	for _, r := range respreads {
		for id, at := range r.Affected {
			noteEarliest(since, id, at)
		}
	}
	return since
}
