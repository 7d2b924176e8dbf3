package order

import (
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
)

// Undoing is units that were taken to have shipped, until their shipment was cancelled. Its JSON form is stored.
type Undoing struct {
	Listing  sku.Listing `json:"listing"`
	Quantity int64       `json:"quantity"`
	// Left is when they were said to have left.
	Left time.Time `json:"left"`
}

// mergeShipments takes the more that has shipped, unless a shipment has been cancelled between the two
// snapshots. Cancellations cannot be undone, so the one that knows of more is the later.
func (s *Snapshot) mergeShipments(line *Line, theirs Line, isCurrent bool) {
	switch {
	case theirs.Undone < line.Undone:
		return
	case theirs.Undone > line.Undone:
		s.undo(line, theirs)
		isCurrent = true
	}
	line.mergeLocations(theirs, isCurrent)
	line.Shipped = max(line.Shipped, theirs.Shipped)
}

// undo leaves a line with no more shipped than the snapshot has that tells of the cancellation.
func (s *Snapshot) undo(line *Line, theirs Line) {
	deducted := line.Shipped - line.Before
	line.Shipped = max(line.Shipped-(theirs.Undone-line.Undone), min(line.Shipped, theirs.Shipped))
	line.Before = min(line.Before, line.Shipped)
	line.Undone, line.Sent = theirs.Undone, nil

	undoing := Undoing{Listing: line.Listing, Quantity: deducted - (line.Shipped - line.Before), Left: s.Left()}
	if !theirs.UndoneLeft.IsZero() && theirs.UndoneLeft.Before(undoing.Left) {
		undoing.Left = theirs.UndoneLeft
	}
	if undoing.Quantity > 0 {
		s.Undoings = append(slices.Clip(s.Undoings), undoing)
	}
}
