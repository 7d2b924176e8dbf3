package imports

import (
	"strings"
	"testing"
	"time"
)

func TestAnExportsPeriodIsWholeDaysInAStatedZone(t *testing.T) {
	for _, c := range []struct{ zone, from, until, want string }{
		{"Asia/Shanghai", "2026-11-01", "2026-11-30", "2026-10-31 16:00:00 to 2026-11-30 16:00:00"},
		{"", "2026-11-01T00:00:00Z", "2026-11-02T08:00:00+08:00", "2026-11-01 00:00:00 to 2026-11-02 00:00:00"},
		{"UTC", "", "2026-11-30", "0001-01-01 00:00:00 to 2026-12-01 00:00:00"},
		{"", "2026-11-01", "", "pass --timezone"},
		{"UTC", "2026-11-03", "2026-11-01", "is after --until"},
		{"UTC", "soon", "", `--from "soon" is not a time`},
	} {
		from, until, err := Times{Timezone: c.zone}.period(c.from, c.until)
		got := from.UTC().Format(time.DateTime) + " to " + until.UTC().Format(time.DateTime)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
