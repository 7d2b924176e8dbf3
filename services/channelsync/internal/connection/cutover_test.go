package connection

import (
	"testing"
	"time"
)

func TestTheCutOverIsWhenTheStockWasCounted(t *testing.T) {
	daysAgo := func(days int) time.Time { return start.AddDate(0, 0, -days) }
	counted := &Settings{CutOver: daysAgo(2), CutOverFromCounts: true}
	for name, c := range map[string]struct {
		asked      time.Time
		standing   Standing
		want       time.Time
		fromCounts bool
	}{
		"with no count":              {want: start},
		"with a count":               {standing: Standing{OldestCount: daysAgo(2)}, want: daysAgo(2), fromCounts: true},
		"with a very old count":      {standing: Standing{OldestCount: daysAgo(400)}, want: daysAgo(60), fromCounts: true},
		"after a deleted connection": {standing: Standing{OldestCount: daysAgo(2), Resume: daysAgo(1)}, want: daysAgo(1)},
		"as asked":                   {asked: daysAgo(90), standing: Standing{OldestCount: daysAgo(2)}, want: daysAgo(90)},
		"kept by an edit":            {asked: daysAgo(2), standing: Standing{Stored: counted}, want: daysAgo(2), fromCounts: true},
		"changed by an edit":         {asked: daysAgo(3), standing: Standing{Stored: counted}, want: daysAgo(3)},
	} {
		c.standing.Now = start
		got := withCutOver(Settings{CutOver: c.asked, CutOverFromCounts: !c.fromCounts}, c.standing)
		if !got.CutOver.Equal(c.want) || got.CutOverFromCounts != c.fromCounts {
			t.Errorf("%s: got %s, from counts: %t", name, got.CutOver, got.CutOverFromCounts)
		}
	}
}
