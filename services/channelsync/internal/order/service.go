package order

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/sku"
)

// AddService adds a line that has a SKU, and of which the platform says that it takes no stock.
func (s *Snapshot) AddService(name sku.Listing, c Charges) {
	s.AddUnstocked(c)
	s.noteServices([]sku.Listing{name})
}

func (s *Snapshot) noteServices(names []sku.Listing) {
	if len(names) > 0 {
		all := slices.Concat(s.Services, names)
		slices.Sort(all)
		s.Services = slices.Compact(all)
	}
}

// KeepGoods settles the lines that may be services: those that are not goods keep only their money.
func (s *Snapshot) KeepGoods(isGoods func(sku.Listing) bool) {
	var kept []Line
	for _, line := range s.Lines {
		if line.MayBeService && !isGoods(line.Listing) {
			s.AddUnstocked(line.Charged)
		} else {
			kept = append(kept, line)
		}
	}
	s.Lines = kept
}

// withoutServices keeps a snapshot that could not tell from undoing one that could.
func (s Snapshot) withoutServices(other Snapshot) Snapshot {
	other.KeepGoods(func(name sku.Listing) bool { return !slices.Contains(s.Services, name) })
	return other
}
