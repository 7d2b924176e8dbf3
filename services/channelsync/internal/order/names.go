package order

import (
	"maps"
	"slices"

	"github.com/tallyport/tallyport/pkg/sku"
)

// A line with no SKU is named after its ids. Once an order's line has a name it keeps it, or its
// units would be deducted under both.

// LineID is a platform's id for one line of an order.
type LineID string

// AddNamed adds a line with no SKU under the name that it has been given.
func (s *Snapshot) AddNamed(id LineID, line Line) {
	if s.Names == nil {
		s.Names = map[LineID]sku.Listing{}
	}
	s.Names[id] = line.Listing
	s.Add(line)
}

// AddNameless adds a line that ships and has no SKU, and whose ids the platform has not told.
func (s *Snapshot) AddNameless(id LineID, line Line) {
	if s.nameless == nil {
		s.nameless = map[LineID]Line{}
	}
	s.nameless[id] = line
}

// inOurNames returns the other snapshot with its lines named as this one has them.
func (s Snapshot) inOurNames(other Snapshot) Snapshot {
	lines := other.Lines
	other.Lines = nil
	for _, line := range lines {
		if line.Formerly != "" && s.line(line.Listing) == nil && s.line(line.Formerly) != nil {
			line.Listing = line.Formerly
		}
		other.Add(line)
	}
	for _, id := range slices.Sorted(maps.Keys(other.nameless)) {
		line := other.nameless[id]
		line.Listing = s.Names[id]
		if line.Listing != "" {
			other.Add(line)
			other.Extras.Unnamed = max(0, other.Extras.Unnamed-line.Charged.Total())
		}
	}
	return other
}

func (s Snapshot) namesWith(other Snapshot) map[LineID]sku.Listing {
	if len(other.Names) == 0 {
		return s.Names
	}
	names := maps.Clone(other.Names)
	maps.Copy(names, s.Names)
	return names
}
