package books

import (
	"testing"
	"time"
	_ "time/tzdata"
)

func zoneNamed(t *testing.T, name string) *time.Location {
	t.Helper()
	zone, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return zone
}

func TestAMonthEndsAtTheFirstMomentOfTheNextInItsZone(t *testing.T) {
	for _, c := range []struct{ month, zone, want string }{
		{"2026-12", "UTC", "2027-01-01T00:00:00Z"},
		{"2026-11", "Asia/Shanghai", "2026-11-30T16:00:00Z"},
		{"2026-03", "America/Los_Angeles", "2026-04-01T07:00:00Z"},
		{"2023-09", "America/Asuncion", "2023-10-01T04:00:00Z"}, // that day began at 01:00
	} {
		month, err := ParseMonth(c.month)
		if err != nil {
			t.Fatal(err)
		}
		got := month.End(zoneNamed(t, c.zone)).Format(time.RFC3339)
		if got != c.want {
			t.Errorf("%s in %s ends at %s, want %s", c.month, c.zone, got, c.want)
		}
	}
}

func TestOnlyAYearAndAMonthAreAMonth(t *testing.T) {
	for _, text := range []string{"", "2026", "2026-13", "2026-1", "2026-11-30", "0001-01", " 2026-11"} {
		_, err := ParseMonth(text)
		if err == nil {
			t.Errorf("%q is taken", text)
		}
	}
}

func TestClosedMonthsAllowOnlyAZoneInWhichTheyAllBeginAlike(t *testing.T) {
	closing := Closing{Until: time.Date(2026, time.December, 1, 0, 0, 0, 0, time.UTC), TimeZone: "UTC"}
	for zone, isAllowed := range map[string]bool{"UTC": true, "Africa/Abidjan": true, "Europe/London": false, "Asia/Shanghai": false} {
		settings := Settings{Zone: zoneNamed(t, zone)}
		err := settings.CheckZone(closing)
		if (err == nil) != isAllowed {
			t.Errorf("%s: %v", zone, err)
		}
		err = settings.CheckZone(Closing{TimeZone: "UTC"})
		if err != nil {
			t.Errorf("%s with no month closed: %v", zone, err)
		}
	}
}
