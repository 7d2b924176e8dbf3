package connection

import (
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// maxCountAge is how far back a cut-over goes by itself. Shopify shows no older orders to most apps.
const maxCountAge = 60 * 24 * time.Hour

// Adjustment is stock that was taken off the books by hand, and that no count has replaced since.
type Adjustment struct {
	Time           time.Time
	Warehouse, SKU string
	Units          int64
}

// DefaultCutOver is the cut-over of a new connection that asks for none.
func (s Standing) DefaultCutOver() (cutOver time.Time, fromCounts bool) {
	switch {
	case !s.Resume.IsZero():
		return s.Resume.Truncate(time.Second), false
	case !s.OldestCount.IsZero():
		// A later count has seen the shipments before it, and inventory then deducts nothing.
		return stamp.Latest(s.OldestCount, s.Now.Add(-maxCountAge)).Truncate(time.Second), true
	default:
		return s.Now.Truncate(time.Second), false
	}
}

// withCutOver gives settings their cut-over, unless they ask for one.
func withCutOver(s Settings, standing Standing) Settings {
	stored := standing.Stored
	usual, fromCounts := standing.DefaultCutOver()
	s.CutOverFromCounts = false
	switch {
	case stored != nil && (s.CutOver.IsZero() || s.CutOver.Equal(stored.CutOver)):
		s.CutOver, s.CutOverFromCounts = stored.CutOver, stored.CutOverFromCounts
	case s.CutOver.IsZero() && !standing.LastAdjustment.Time.IsZero(): // the books were being kept by hand until then
		s.CutOver = standing.LastAdjustment.Time.Truncate(time.Second)
	case s.CutOver.IsZero(), s.CutOver.Equal(usual):
		s.CutOver, s.CutOverFromCounts = usual, fromCounts
	}
	return s
}

// CheckCutOver has a person choose the cut-over when the shipments since the count may have been booked by hand. Nothing
// tells such an adjustment from a breakage: deducting again would hide stock, and not deducting would oversell.
func CheckCutOver(asked Settings, standing Standing) error {
	last := standing.LastAdjustment
	if standing.Stored != nil || !asked.CutOver.IsZero() || last.Time.IsZero() {
		return nil
	}
	usual, _ := standing.DefaultCutOver()
	return apierr.Invalid("connection.cut_over_time",
		"must be given, since adjustments have taken stock off (the last took %d of %q in %s), and may have stood for this shop's sales. "+
			"If they did, give %s, so that those are not deducted again. If they did not, give %s",
		last.Units, last.SKU, last.Warehouse, last.Time.UTC().Format(time.RFC3339), usual.UTC().Format(time.RFC3339))
}
