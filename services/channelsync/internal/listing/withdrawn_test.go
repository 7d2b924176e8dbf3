package listing

import (
	"testing"
	"time"
)

func TestASellOutThatIsTakenBackMayHaveBeenWritten(t *testing.T) {
	now := time.Unix(100, 0)
	// plan gives a listing that shows 5 some figures in turn, with no visit on record.
	plan := func(readable bool, figures ...int64) *Listing {
		l := &Listing{Figures: []Figure{{Available: 5, Wanted: 5, Shown: 5, Sent: 5, Known: true}}}
		for _, figure := range figures {
			l.Want([]Figure{{Available: figure, Wanted: figure}}, now)
			l.DoubtWithdrawn(now, readable)
		}
		return l
	}

	market := plan(true, 0, 5)
	if market.Due.IsZero() || market.SkipsRead() || market.Verify.IsZero() {
		t.Errorf("a marketplace must be read now, and again later: %+v", market)
	}
	ownShop := plan(false, 0, 5)
	quantity, write := ownShop.Figures[0].Blind(true, now)
	if ownShop.Due.IsZero() || !write || quantity != 5 {
		t.Errorf("an own shop must be sent its figure again: %+v", ownShop)
	}
	unchanged := plan(true, 5)
	if !unchanged.Due.IsZero() || !unchanged.Verify.IsZero() {
		t.Errorf("with no change there is nothing to doubt: %+v", unchanged)
	}
}
