package poll

import (
	"testing"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

func TestASweepReachesADayBehindTheLast(t *testing.T) {
	brief := amazon
	brief.LookBack = time.Hour
	for name, c := range map[string]struct {
		rules Rules
		last  time.Time
		now   time.Duration
		want  string
	}{
		"the first":            {amazon, time.Time{}, time.Hour, "-23h0m0s to 1h0m0s"},
		"within the look-back": {brief, time.Time{}, time.Hour, "-1h2m0s to 1h0m0s"},
		"after two days down":  {amazon, at(3 * day), 5 * day, "48h0m0s to 120h0m0s"},
		"after a month down":   {amazon, at(0), 30 * day, "528h0m0s to 720h0m0s"},
	} {
		if got := describe(c.rules.BeginSweep(platform.LongSweep{Through: c.last}, at(c.now)).Window); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestWhenASweepIsDue(t *testing.T) {
	spent := amazon
	spent.Limits.QuotaSpent = 0.5
	for name, c := range map[string]struct {
		rules      Rules
		asked, now time.Duration
		due        bool
	}{
		"at rest":                {amazon, 0, 29 * time.Minute, false},
		"rested":                 {amazon, 0, 30 * time.Minute, true},
		"asked for":              {amazon, time.Second, time.Second, true},
		"the polls need the lot": {spent, time.Second, day, false},
		"no order is so late":    {plain, time.Second, day, false},
	} {
		state := platform.Poll{CaughtUp: cutOver, LongSweep: platform.LongSweep{Through: cutOver}}
		if got := c.rules.SweepDue(state, at(c.asked), at(c.now)); got != c.due {
			t.Errorf("%s: due is %t", name, got)
		}
	}
}

// A week at Amazon's published rate, for sellers whose orders come evenly.
func TestSweepsLeaveThePollsTheirQuota(t *testing.T) {
	const rate, burst, step = 0.0056, 20.0, 5 * time.Second
	for perDay, sweptWithin := range map[int]time.Duration{50: 31 * time.Minute, 1000: 150 * time.Minute, 5000: 18 * time.Hour} {
		rules, state, tokens := amazon, platform.Poll{CaughtUp: cutOver}, burst
		rules.Limits.PollGap = 179 * time.Second
		var pagesLeft int
		var longestPoll, longestSweep time.Duration
		polled, swept := cutOver, cutOver
		for now := cutOver; now.Before(at(7 * day)); now = now.Add(step) {
			tokens = min(burst, tokens+rate*step.Seconds())
			rules.Limits.QuotaSpent = 1 - tokens/burst
			switch {
			case rules.Due(state, Demand{Last: polled}, now):
				tokens--
				longestPoll, polled = max(longestPoll, now.Sub(polled)), now
			case rules.SweepDue(state, time.Time{}, now):
				tokens--
				if pagesLeft == 0 {
					state.LongSweep = rules.BeginSweep(state.LongSweep, now)
					pagesLeft = 1 + int(float64(perDay)*now.Sub(state.LongSweep.Window.From).Hours()/24/100)
					longestSweep, swept = max(longestSweep, now.Sub(swept)), now
				}
				pagesLeft--
				state.LongSweep = AdvanceSweep(state.LongSweep, platform.Page{Next: map[bool]string{true: "more"}[pagesLeft > 0]})
			}
			if tokens < burst/2-2 {
				t.Fatalf("%d orders a day leave only %.1f calls for the polls' pages", perDay, tokens)
			}
		}
		t.Logf("%d orders a day: a poll every %s and a sweep every %s at most", perDay, longestPoll, longestSweep)
		if longestPoll > 4*time.Minute || longestSweep == 0 || longestSweep > sweptWithin {
			t.Errorf("%d orders a day: %s between polls, %s between sweeps", perDay, longestPoll, longestSweep)
		}
	}
}
