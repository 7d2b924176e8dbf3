package catalogue

import (
	"testing"
	"time"
)

func TestEverythingIsFetchedDailyAndChangesInBetween(t *testing.T) {
	start := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	at := start.Add
	var p Progress
	wantDue := func(after time.Duration, asked Asked, whole, changes bool) {
		t.Helper()
		const poll = 15 * time.Second
		gotWhole, gotChanges := p.IsDue(Whole, asked, poll, at(after)), p.IsDue(Changes, asked, poll, at(after))
		if gotWhole != whole || gotChanges != changes {
			t.Errorf("after %s: everything is due: %t, changes: %t", after, gotWhole, gotChanges)
		}
	}
	wantDue(0, Asked{}, true, false)

	p.Begin(Whole, start)
	p.Advance(Whole, "page 2")
	wantDue(5*time.Second, Asked{}, true, false)
	wantDue(5*time.Second, Asked{Whole: at(time.Second)}, true, true)
	wantDue(time.Minute, Asked{}, true, true) // a long round holds up no news
	p.Begin(Changes, at(time.Minute))
	if from := p.From(Changes); !from.Equal(at(-overlap)) {
		t.Errorf("changes are fetched from %s", from)
	}
	p.Advance(Changes, "")
	if !p.Fetched().IsZero() {
		t.Error("listings count as fetched before the first round has ended")
	}

	p.Begin(Whole, at(time.Minute))
	p.Advance(Whole, "")
	if p.Round != 1 || !p.Fetched().Equal(at(time.Minute)) {
		t.Errorf("round %d is fetched as of %s", p.Round, p.Fetched())
	}
	wantDue(70*time.Second, Asked{}, false, false)
	wantDue(70*time.Second, Asked{Changes: at(65 * time.Second)}, false, true)
	wantDue(61*time.Second, Asked{Changes: at(61 * time.Second)}, false, false)
	wantDue(70*time.Second, Asked{Whole: at(time.Second)}, true, false) // asked while the round was under way
	wantDue(wholeInterval, Asked{}, true, true)

	p = p.For("another shop")
	wantDue(70*time.Second, Asked{}, true, false)
	if p.Round != 1 {
		t.Error("the next round would not miss the former shop's offers")
	}
}
