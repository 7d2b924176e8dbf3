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
	earlier := make(map[Count]Count, len(known))
	for _, scan := range known {
		earlier[Count{Carton: scan.Carton, SKU: scan.SKU}] = scan
	}
	var sorted SortedScans
	for _, scan := range c.Cartons {
		first, seen := earlier[Count{Carton: scan.Carton, SKU: scan.SKU}]
		switch {
		case first == scan || (!seen && scan.Quantity == 0):
			sorted.Repeated++
		case seen && !c.Replace:
			sorted.Repeated, sorted.Conflicting = sorted.Repeated+1, append(sorted.Conflicting, scan.Carton)
		default:
			sorted.Recorded, sorted.ToStore = sorted.Recorded+1, append(sorted.ToStore, scan)
			h.Scans += min(scan.Quantity, 1) - min(first.Quantity, 1)
		}
	}
	sorted.Conflicting = slices.Compact(sorted.Conflicting)
	if h.Scans > maxScans {
		return h, sorted, apierr.Invalid("scans", "would bring the transfer to more than %d pairs of carton and SKU", maxScans)
	}
	return h, sorted, nil
}
