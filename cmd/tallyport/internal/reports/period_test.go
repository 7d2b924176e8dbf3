package reports

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func spell(at bound) string {
	if at == nil {
		return "now"
	}
	return at.AsTime().Format(time.RFC3339Nano)
}

func TestAMomentIncludesAllOfItsDayOrMonth(t *testing.T) {
	for _, c := range []struct {
		flags Moment
		want  string
	}{
		{Moment{}, "now"},
		{Moment{AsOf: "now"}, "now"},
		{Moment{AsOf: "2026-11-30"}, "2026-11-30T15:59:59.999999Z"},
		{Moment{AsOf: "2026年11月30日"}, "2026-11-30T15:59:59.999999Z"},
		{Moment{Month: "2026-11"}, "2026-11-30T15:59:59.999999Z"},
		{Moment{AsOf: "2026/11/30 18:00"}, "2026-11-30T10:00:00Z"},
		{Moment{AsOf: "2026-11-30T18:00:00.123456789-05:00"}, "2026-11-30T23:00:00.123456789Z"},
		{Moment{AsOf: "01/02/2026"}, "pass --date-order"},
		{Moment{AsOf: "2026-11-31"}, "is not a time"},
		{Moment{Month: "2026-13"}, "is not a month"},
	} {
		at, err := c.flags.bound(basisIn(t, "Asia/Shanghai"))
		got := spell(at)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s, want %s", c.flags, got, c.want)
		}
	}
}

func TestAPeriodFollowsItsZone(t *testing.T) {
	for _, c := range []struct {
		zone  string
		flags Period
		want  string
	}{
		{"Asia/Shanghai", Period{}, "2026-11-30T16:00:00Z now"},
		{"Asia/Shanghai", Period{Until: "2026-10-31"}, "2026-09-30T16:00:00Z 2026-10-31T16:00:00Z"},
		{"Asia/Shanghai", Period{From: "2026-11-02", Until: "2026-11-02"}, "2026-11-01T16:00:00Z 2026-11-02T16:00:00Z"},
		{"UTC", Period{From: "1970-01-01", Until: "2026-11-02T10:00:00Z"}, "1970-01-01T00:00:00Z 2026-11-02T10:00:00Z"},
		{"America/Los_Angeles", Period{Month: "2026-11"}, "2026-11-01T07:00:00Z 2026-12-01T08:00:00Z"},
		// Summer time skips midnight in Santiago, and repeats it in Havana.
		{"America/Santiago", Period{From: "2026/9/6", Until: "2026/9/6"}, "2026-09-06T04:00:00Z 2026-09-07T03:00:00Z"},
		{"America/Havana", Period{Month: "2026-11"}, "2026-11-01T04:00:00Z 2026-12-01T05:00:00Z"},
		{"UTC", Period{From: "2026-11-05", Until: "2026-11-02"}, "the period ends before that"},
	} {
		from, until, err := c.flags.bounds(basisIn(t, c.zone))
		got := fmt.Sprint(spell(from), " ", spell(until), " ", err)
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v in %s: got %s, want %s", c.flags, c.zone, got, c.want)
		}
	}
}
