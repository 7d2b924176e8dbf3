package main

import "testing"

func TestOnlyTheLastUnitsMayBeSharedAndThenExactly(t *testing.T) {
	for name, c := range map[string]struct {
		shown []int64
		left  int64
		right bool
	}{
		"ample everywhere":     {[]int64{990, 990, 990, 990}, 990, true},
		"ample, one behind":    {[]int64{990, 991, 990, 990}, 990, false},
		"ample, but shared":    {[]int64{900, 30, 30, 30}, 990, false},
		"sold out":             {[]int64{0, 0, 0, 0}, 0, true},
		"sold out, but one":    {[]int64{0, 1, 0, 0}, 0, false},
		"sold out, in sum":     {[]int64{0, 1, -1, 0}, 0, false},
		"scarce everywhere":    {[]int64{3, 3, 3, 3}, 3, true},
		"scarce and shared":    {[]int64{2, 0, 1, 0}, 3, true},
		"a share too many":     {[]int64{2, 1, 1, 0}, 3, false},
		"a unit on no channel": {[]int64{1, 0, 1, 0}, 3, false},
		"one stuck at zero":    {[]int64{3, 0, 3, 3}, 3, false},
	} {
		got := showsRightly(c.shown, c.left)
		if got != c.right {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
