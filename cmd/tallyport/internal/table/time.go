package table

import (
	"errors"
	"regexp"
	"strings"
	"time"
)

// Clock says how to read times that leave something out.
type Clock struct {
	// Zone is for times that name none.
	Zone *time.Location
	// DayFirst and MonthFirst decide what 01/02/2026 is.
	DayFirst, MonthFirst bool
}

// An UnclearTimeError marks a time that is well formed, but could be more than one moment.
type UnclearTimeError struct {
	// Flag is what would settle it.
	Flag string
}

func (e *UnclearTimeError) Error() string { return "could be more than one moment: pass " + e.Flag }

var (
	timeParts = regexp.MustCompile(`^(\d{1,4})[-/.](\d{1,2})[-/.](\d{1,4})(?:,?[T ] *(\d[\d:.]*(?: ?[AP]M)?))? ?(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?$`)

	errNotATime = errors.New("is not a time such as 2026-06-01T10:00:00+08:00")
)

// Time returns a cell as a moment; a blank is the zero time. An unclear one is left to the
// caller, and is not the row's fault.
func (r *Row) Time(field Field, clock Clock) (time.Time, *UnclearTimeError) {
	text := strings.TrimPrefix(r.Text(field), "'")
	if text == "" {
		return time.Time{}, nil
	}
	t, err := clock.Parse(text)
	if unclear, ok := errors.AsType[*UnclearTimeError](err); ok {
		return time.Time{}, unclear
	}
	r.check(field, err)
	return t, nil
}

// Parse reads a moment, or fails with an UnclearTimeError if the text could be several.
func (c Clock) Parse(text string) (time.Time, error) {
	parts := timeParts.FindStringSubmatch(strings.ToUpper(strings.Join(strings.Fields(text), " ")))
	if parts == nil {
		return time.Time{}, errNotATime
	}
	date, zone := strings.Join(parts[1:4], "/"), c.Zone
	orders := []string{"2006/1/2"}
	if !c.MonthFirst {
		orders = append(orders, "2/1/2006", "2/1/06")
	}
	if !c.DayFirst {
		orders = append(orders, "1/2/2006", "1/2/06")
	}
	days := readings(date, orders...)
	clocks := readings(strings.ReplaceAll(parts[4], " ", ""), "", "15:04:05", "15:04", "3:04:05PM", "3:04PM")
	if parts[5] != "" {
		zones := readings(parts[5], "Z07:00", "Z0700", "Z07", "MST")
		if len(zones) == 0 {
			return time.Time{}, errNotATime
		}
		_, offset := zones[0].Zone()
		zone = time.FixedZone("", offset)
	}
	switch {
	case len(days) == 0 || len(clocks) == 0:
		return time.Time{}, errNotATime
	case !days[0].Equal(days[len(days)-1]):
		return time.Time{}, &UnclearTimeError{Flag: "--date-order and --timezone"}
	case zone == nil:
		return time.Time{}, &UnclearTimeError{Flag: "--timezone"}
	}
	day, at := days[0], clocks[0]
	moment := time.Date(day.Year(), day.Month(), day.Day(), at.Hour(), at.Minute(), at.Second(), at.Nanosecond(), zone)
	if moment.Unix() <= 0 { // it would pass for a time that was left out
		return time.Time{}, errors.New("must be later than the start of 1970")
	}
	return moment, nil
}

func readings(text string, layouts ...string) (times []time.Time) {
	for _, layout := range layouts {
		if t, err := time.Parse(layout, text); err == nil {
			times = append(times, t)
		}
	}
	return times
}
