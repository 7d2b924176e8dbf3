package poll

import (
	"fmt"
	"testing"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const day = 24 * time.Hour

var (
	cutOver = time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC)
	plain   = Rules{CutOver: cutOver, LookBack: 30 * day, Interval: 15 * time.Second}
	amazon  = Rules{CutOver: cutOver, LookBack: 30 * day, Interval: 15 * time.Second, Limits: platform.Limits{PollGap: 3 * time.Minute, Exact: true, Lateness: day}}
)

// at is a time after the cut-over.
func at(d time.Duration) time.Time { return cutOver.Add(d) }

func describe(w platform.Window) string {
	text := fmt.Sprint(w.From.Sub(cutOver), " to ", w.Until.Sub(cutOver))
	if w.OpenOnly {
		return text + ", open"
	}
	return text
}

func TestTheNextWindow(t *testing.T) {
	steady := func(reached, swept time.Duration) platform.Poll {
		return platform.Poll{OpenUntil: cutOver, Reached: at(reached), Swept: at(swept)}
	}
	elsewhere := amazon
	elsewhere.Limits.Covers = "DE,FR"
	for name, c := range map[string]struct {
		rules      Rules
		state      platform.Poll
		asked, now time.Duration
		want       string
	}{
		"the first is cut to 14 days":    {plain, platform.Poll{OpenUntil: cutOver}, 0, 0, "-720h2m10s to -384h2m10s, open"},
		"but not on Amazon":              {amazon, platform.Poll{OpenUntil: cutOver}, 0, 0, "-720h2m10s to -2m0s, open"},
		"then come all changes":          {plain, platform.Poll{OpenUntil: cutOver, Reached: at(-margin)}, 0, time.Minute, "-2m10s to 59s"},
		"each overlaps the last":         {plain, steady(time.Hour, 58*time.Minute), 0, 61 * time.Minute, "59m50s to 1h0m59s"},
		"now and then one sweeps":        {plain, steady(time.Hour, 54*time.Minute), 0, 61 * time.Minute, "52m0s to 1h0m59s"},
		"or when it is asked to":         {plain, steady(time.Hour, 58*time.Minute), time.Hour, 61 * time.Minute, "56m0s to 1h0m59s"},
		"but not over a week":            {plain, steady(8*day, 0), 0, 8 * day, "191h59m50s to 191h59m59s"},
		"Amazon's sweep is apart":        {amazon, steady(time.Hour, 0), time.Hour, 61 * time.Minute, "59m50s to 1h0m59s"},
		"new marketplaces are looked at": {elsewhere, steady(time.Hour, 0), 0, 61 * time.Minute, "-720h2m10s to 58m0s, open"},
	} {
		got := describe(c.rules.Begin(c.rules.Cover(c.state), at(c.asked), at(c.now)).Window)
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestOrdersAreInOnlyAfterAWholeWindowOfAllChanges(t *testing.T) {
	window := platform.Window{From: at(-time.Minute), Until: at(time.Hour)}
	for name, c := range map[string]struct {
		rules  Rules
		window platform.Window
		page   platform.Page
		want   time.Time
	}{
		"the last page":        {plain, window, platform.Page{}, at(time.Hour)},
		"another to come":      {plain, window, platform.Page{Next: "2"}, time.Time{}},
		"open orders only":     {plain, platform.Window{Until: at(time.Hour), From: cutOver, OpenOnly: true}, platform.Page{}, time.Time{}},
		"cut short":            {plain, platform.Window{From: cutOver, Until: at(maxWindow)}, platform.Page{}, time.Time{}},
		"as far as Amazon say": {amazon, window, platform.Page{Through: at(time.Minute)}, at(time.Minute)},
		"before the cut-over":  {amazon, window, platform.Page{Through: at(-time.Second)}, time.Time{}},
		"on its first page":    {amazon, platform.Window{From: cutOver, Until: at(time.Minute), Token: "2"}, platform.Page{Through: at(time.Hour)}, at(time.Minute)},
	} {
		state, fetched := c.rules.Advance(platform.Poll{Window: c.window}, c.page, at(time.Hour))
		if !fetched.Equal(c.want) || state.CaughtUp.IsZero() != c.want.IsZero() {
			t.Errorf("%s: fetched up to %v and caught up at %v, want %v", name, fetched, state.CaughtUp, c.want)
		}
	}
}

func TestWhenAPollIsDue(t *testing.T) {
	spent := amazon
	spent.Limits.QuotaSpent = 0.1
	for name, c := range map[string]struct {
		rules        Rules
		token        string
		waited       time.Duration
		awaited, due bool
	}{
		"within the interval":     {plain, "", 14 * time.Second, false, false},
		"after it":                {plain, "", 15 * time.Second, false, true},
		"awaited":                 {plain, "", time.Second, true, true},
		"within the rate":         {amazon, "", 2 * time.Minute, true, false},
		"at the rate":             {amazon, "", 3 * time.Minute, false, true},
		"while the quota refills": {spent, "", 3 * time.Minute, true, false},
		"a third later":           {spent, "", 4 * time.Minute, false, true},
		"a further page":          {spent, "2", 0, false, true},
	} {
		state := platform.Poll{Window: platform.Window{Token: c.token}}
		if got := c.rules.Due(state, Demand{Last: cutOver, Awaited: c.awaited}, at(c.waited)); got != c.due {
			t.Errorf("%s: due is %t", name, got)
		}
	}
}

func TestAFailedPollIsRepeatedSoonWhileThereIsQuota(t *testing.T) {
	for spent, due := range map[float64]bool{0.05: true, retryQuota: false} {
		rules := amazon
		rules.Limits.QuotaSpent = spent
		got := rules.Due(platform.Poll{}, Demand{Last: cutOver, Failed: true}, at(time.Second))
		if got != due {
			t.Errorf("with %v of the quota spent, due is %t", spent, got)
		}
	}
}
