package listing

import (
	"slices"
	"testing"
	"time"
)

func read(shown, wanted int64) Figure { return Figure{Shown: shown, Wanted: wanted, Known: true} }

func TestAFloorKeepsAsFewUnitsOnSaleAsItCan(t *testing.T) {
	for name, c := range map[string]struct {
		figures  []Figure
		floor    int64
		targets  []int64
		exposure int64
	}{
		"below the stock":          {[]Figure{read(10, 6)}, 4, []int64{6}, 0},
		"above the stock":          {[]Figure{read(10, 1)}, 4, []int64{4}, 3},
		"above what is shown":      {[]Figure{read(2, 0)}, 4, []int64{2}, 2},
		"met by another location":  {[]Figure{read(5, 0), read(5, 5)}, 4, []int64{0, 5}, 0},
		"partly met by another":    {[]Figure{read(5, 0), read(5, 3)}, 4, []int64{1, 3}, 1},
		"not met by a later raise": {[]Figure{read(5, 0), read(1, 9)}, 4, []int64{3, 9}, 3},
	} {
		l := Listing{Figures: c.figures}
		l.SetFloor(IDs{}, c.floor)
		var targets []int64
		for _, f := range l.Figures {
			targets = append(targets, f.Target())
		}
		if !slices.Equal(targets, c.targets) || l.Exposure() != c.exposure {
			t.Errorf("%s: targets %v, and %d exposed", name, targets, l.Exposure())
		}
	}
}

func TestAnExposedListingIsReadAgainAtLeastOnceAMinute(t *testing.T) {
	for exposed, wait := range map[time.Duration]time.Duration{0: 2 * time.Second, time.Minute: 15 * time.Second, time.Hour: time.Minute} {
		l := Listing{Figures: []Figure{read(4, 0)}, Exposed: noon.Add(-exposed)}
		l.SetFloor(IDs{}, 4)
		turned := l.FollowFloor(noon)
		if turned || l.Due.Sub(noon) != wait {
			t.Errorf("after %s it is due in %s", exposed, l.Due.Sub(noon))
		}
	}
}
