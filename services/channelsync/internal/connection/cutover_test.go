package connection

import (
	"errors"
	"strings"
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
		"after stock was taken off":  {standing: Standing{OldestCount: daysAgo(2), LastAdjustment: Adjustment{Time: daysAgo(1)}}, want: daysAgo(1)},
		"as asked":                   {asked: daysAgo(90), standing: Standing{OldestCount: daysAgo(2)}, want: daysAgo(90)},
		"asked as the default is":    {asked: daysAgo(2), standing: Standing{OldestCount: daysAgo(2)}, want: daysAgo(2), fromCounts: true},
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

func TestAPersonChoosesTheCutOverIfSalesMayHaveBeenBookedByHand(t *testing.T) {
	counted := Standing{Now: start, OldestCount: start.Add(-2 * time.Hour)}
	adjusted := counted
	adjusted.LastAdjustment = Adjustment{Time: start.Add(-time.Hour), Warehouse: "east", SKU: "MUG", Units: 3}

	err := CheckCutOver(Settings{}, adjusted)

	for _, want := range []string{`3 of "MUG" in east`, adjusted.LastAdjustment.Time.UTC().Format(time.RFC3339), counted.OldestCount.UTC().Format(time.RFC3339)} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v lacks %s", err, want)
		}
	}
	err = errors.Join(CheckCutOver(Settings{}, counted), CheckCutOver(Settings{CutOver: start}, adjusted))
	if err != nil {
		t.Error(err)
	}
}
