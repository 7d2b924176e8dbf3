package imports

import (
	"strings"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
)

const day = 24 * time.Hour

// period is the time that a statement covers, up to but not including until.
type period struct{ from, until time.Time }

func (p period) isKnown() bool { return !p.from.IsZero() && !p.until.IsZero() }

// check fails a row that is dated further than slack outside the period, however its date is read.
// One that names no zone is in that of the period.
func (p period) check(row *table.Row, slack time.Duration) {
	if !p.isKnown() || !row.Filled(fieldTime) {
		return
	}
	const otherColumn = "pass --columns time= if that column is not when it was paid"
	readings := p.readings(strings.Trim(row.Text(fieldTime), `'="`))
	if len(readings) == 0 {
		row.Fail("%s, which is not a time such as 2026-06-01T10:00:00+08:00: correct it, or %s", row.Describe(fieldTime), otherColumn)
	}
	for _, earliest := range readings {
		latest := earliest
		if row.DateOnly(fieldTime) {
			latest = earliest.Add(day - time.Nanosecond)
		}
		if earliest.Before(p.until.Add(slack)) && !latest.Before(p.from.Add(-slack)) {
			return
		}
	}
	row.Fail("%s, outside the statement's period from %s until %s: correct --from and --until, or %s",
		row.Describe(fieldTime), p.from.Format(time.RFC3339), p.until.Format(time.RFC3339), otherColumn)
}

// readings has both ends' zones, since summer time may begin between them.
func (p period) readings(text string) (moments []time.Time) {
	for _, zone := range []*time.Location{p.from.Location(), p.until.Location()} {
		for _, clock := range []table.Clock{{Zone: zone, DayFirst: true}, {Zone: zone, MonthFirst: true}} {
			moment, err := clock.Parse(text)
			if err == nil {
				moments = append(moments, moment)
			}
		}
	}
	return moments
}
