package books

import (
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
)

const monthLayout = "2006-01"

// Month is a month of the calendar, in no particular zone.
type Month struct {
	// first is its first day, in UTC.
	first time.Time
}

// ParseMonth reads the field "month".
func ParseMonth(text string) (Month, error) {
	first, err := time.Parse(monthLayout, text)
	if err != nil || first.Year() < 1970 {
		return Month{}, apierr.Invalid("month", "%.40q is not a month such as 2026-11", text)
	}
	return Month{first}, nil
}

// MonthOf is the month that a moment is in.
func MonthOf(moment time.Time, zone *time.Location) Month {
	year, month, _ := moment.In(zone).Date()
	return Month{time.Date(year, month, 1, 0, 0, 0, 0, time.UTC)}
}

func (m Month) String() string { return m.first.Format(monthLayout) }

func (m Month) plus(months int) Month { return Month{m.first.AddDate(0, months, 0)} }

// Start is the month's first moment, in UTC.
func (m Month) Start(zone *time.Location) time.Time {
	start := time.Date(m.first.Year(), m.first.Month(), 1, 0, 0, 0, 0, zone)
	if start.Month() != m.first.Month() { // the clocks skipped midnight
		_, start = start.ZoneBounds()
	}
	return start.UTC()
}

// End is the first moment after the month.
func (m Month) End(zone *time.Location) time.Time { return m.plus(1).Start(zone) }
