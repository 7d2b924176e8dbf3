package transfer

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// maxScans is the most pairs of carton and SKU that one transfer takes.
const maxScans = 200_000

// ScanResult says what became of one call's scans.
type ScanResult struct {
	Recorded    int32      `json:"recorded"`
	Repeated    int32      `json:"repeated"`
	Conflicting []CartonID `json:"conflicting,omitzero"`
}

// SortedScans are a call's scans, sorted out.
type SortedScans struct {
	ScanResult
	ToStore []Count
}

// Scan compares a command's scans with those that are known of the same cartons.
func (h Head) Scan(c Command, known []Count) (Head, SortedScans, error) {
	earlier := make(map[slot]Count, len(known))
	for _, scan := range known {
		earlier[scan.slot()] = scan
	}
	var sorted SortedScans
	for _, scan := range c.Cartons {
		first, seen := earlier[scan.slot()]
		kept, agrees := scan, true
		if seen && !c.Replace {
			kept, agrees = first.rescanned(scan)
		}
		if !agrees {
			sorted.Conflicting = append(sorted.Conflicting, scan.Carton)
		}
		if kept.same(first) {
			sorted.Repeated++
			continue
		}
		sorted.Recorded++
		sorted.ToStore = append(sorted.ToStore, kept)
		h.Scans += min(kept.Quantity, 1) - min(first.Quantity, 1)
	}
	sorted.Conflicting = slices.Compact(sorted.Conflicting)
	if h.Scans > maxScans {
		return h, sorted, apierr.Invalid("scans", "would bring the transfer to more than %d pairs of carton and SKU", maxScans)
	}
	return h, sorted, nil
}

func (c Count) same(other Count) bool {
	return slices.Equal(c.good(), other.good()) && slices.Equal(c.damaged(), other.damaged())
}

// rescanned is what stands after a later scan of the same carton and SKU, and whether the two agree.
// The first stands, but if both name all their lots, the later may add another.
func (c Count) rescanned(later Count) (kept Count, agrees bool) {
	if c.all().unnamedUnits() > 0 || later.all().unnamedUnits() > 0 {
		onlyCounted := later.Lots.All() == nil && later.Quantity == c.Quantity && later.Damaged == c.Damaged
		return c, onlyCounted || later.same(c)
	}
	known, _ := c.split(later.all())
	again, added := later.split(c.all())
	return together(c, added), again.same(known)
}

// split divides a count whose lots are all named into the lots that are among others, and the rest.
func (c Count) split(others Lots) (among, rest Count) {
	known := others.ByLot()
	isKnown := func(p Portion) bool { return known[p.Lot.Folded()] > 0 }
	isNew := func(p Portion) bool { return !isKnown(p) }
	without := func(drop func(Portion) bool) Count {
		good := slices.DeleteFunc(c.good(), drop)
		damaged := slices.DeleteFunc(c.damaged(), drop)
		return Count{Quantity: good.total() + damaged.total(), Damaged: damaged.total(), Lots: CountedLots{good, damaged}}
	}
	return without(isNew), without(isKnown)
}

// Scanned is the scans of a SKU in one carton that has lots, or in all the others.
type Scanned struct {
	Count
	// Packed is what the packing list has in the carton, and PackedLots its named lots.
	Packed     int64
	PackedLots Lots
}

// labelled takes the lots of a scan that names none from the packing list, where that leaves no doubt.
func (s Scanned) labelled() Count {
	packed := s.PackedLots.undated().of(s.Packed)
	switch {
	case s.Lots.All() != nil:
	case len(packed) == 1:
		return s.Labelled(packed[0].Label)
	case s.Quantity == s.Packed && s.Damaged == 0:
		s.Lots.Good = packed.named()
	}
	return s.Count
}

// sumScans adds up the scans of each SKU. A line whose scans were all taken back has none.
func (p *planner) sumScans() ([]Count, error) {
	var counts []Count
	for _, scan := range p.Scanned {
		counts = append(counts, scan.labelled())
	}
	err := checkDates("scans", counts) // while they still name their cartons
	if err != nil {
		return nil, err
	}
	for i := range counts {
		counts[i].Carton = ""
	}
	for _, l := range p.Lines {
		counts = append(counts, Count{SKU: l.SKU})
	}
	return Merge("scans", counts)
}

// ScansBeside reports whether scans may be stored while a step is under way. A part that is booked from
// scans leaves later ones to the next.
func (h Head) ScansBeside(begun Step) bool {
	return begun == IssueDeliveryOrder || begun == PutAway || begun == Receive && h.Scans > 0
}
