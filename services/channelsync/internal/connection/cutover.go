package connection

import (
	"time"

	"github.com/tallyport/tallyport/pkg/stamp"
)

// maxCountAge is how far back a cut-over goes by itself. Shopify shows no older orders to most apps.
const maxCountAge = 60 * 24 * time.Hour

// withCutOver gives settings their cut-over, unless they ask for one.
func withCutOver(s Settings, standing Standing) Settings {
	stored := standing.Stored
	s.CutOverFromCounts = false
	switch {
	case stored != nil && (s.CutOver.IsZero() || s.CutOver.Equal(stored.CutOver)):
		s.CutOver, s.CutOverFromCounts = stored.CutOver, stored.CutOverFromCounts
	case !s.CutOver.IsZero():
	case !standing.Resume.IsZero():
		s.CutOver = standing.Resume.Truncate(time.Second)
	case !standing.OldestCount.IsZero():
		// A later count has seen the shipments before it, and inventory then deducts nothing.
		s.CutOver = stamp.Latest(standing.OldestCount, standing.Now.Add(-maxCountAge)).Truncate(time.Second)
		s.CutOverFromCounts = true
	default:
		s.CutOver = standing.Now.Truncate(time.Second)
	}
	return s
}
