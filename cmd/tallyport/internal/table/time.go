package table

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // a small image has no zone database

	"golang.org/x/text/unicode/norm"
)

// Clock says how to read times that leave something out.
type Clock struct {
	// Zone is for times that name none.
	Zone *time.Location
	// DayFirst and MonthFirst decide what 01/02/2026 is.
	DayFirst, MonthFirst bool
}

// LoadZone finds the zone that --timezone names.
func LoadZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, fmt.Errorf("--timezone %q is unknown: use a name such as Asia/Singapore or UTC", name)
	}
	return zone, nil
}

// An UnclearTimeError marks a time that is well formed, but could be more than one moment.
type UnclearTimeError struct {
	// Flag is what would settle it: --date-order, --timezone, or both with "and" between them.
	Flag string
}

func (e *UnclearTimeError) Error() string { return "could be more than one moment: pass " + e.Flag }

var (
	timeParts = regexp.MustCompile(`^(?P<date>\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{8}|\d\d?[- ][A-Z]{3,9}[- ]\d{4}|\d\d?-[A-Z]{3}-\d\d|[A-Z]{3,9} \d\d?,? \d{4})` +
		`(?:,?[T ] *(?P<clock>\d[\d:.]*(?: ?[AP]M)?))? ?(?P<zone>Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?$`)
	dateMarks = strings.NewReplacer(", ", "/", "-", "/", ".", "/", " ", "/")

	// respellings turn other ways to write a time, in order, into what timeParts knows.
	respellings = []struct {
		from *regexp.Regexp
		to   string
	}{
		{regexp.MustCompile(`\(?(星期|周|週)[一二三四五六日天]\)?`), " "},
		{regexp.MustCompile(`^(\d\d?)([A-Z]{3})(\d{4})`), "$1-$2-$3"},
		{regexp.MustCompile(`^(\d\d) ?年`), "20${1}年"},
		{regexp.MustCompile(`^(\d{4}) ?年 ?(\d\d?) ?月 ?(\d\d?) ?[日号號]?`), "$1-$2-$3 "},
		{regexp.MustCompile(`[时時点點] ?(\d)(分|$)`), "时0${1}分"},
		{regexp.MustCompile(`分 ?(\d)秒`), "分0${1}秒"},
		{regexp.MustCompile(`[时時点點] ?(\d\d)分 ?(\d\d)秒?`), ":$1:$2"},
		{regexp.MustCompile(`[时時点點] ?(\d\d)分?`), ":$1"},
		{regexp.MustCompile(`[时時点點]`), ":00"},
		{regexp.MustCompile(`(?:上午|凌晨|早上) ?([\d:]+)`), " ${1}AM"},
		{regexp.MustCompile(`下午 ?(1[3-9]|2[0-3]):`), " $1:"},
		{regexp.MustCompile(`下午 ?([\d:]+)`), " ${1}PM"},
		{regexp.MustCompile(`([\d:]+) ?上午`), "${1}AM"},
		{regexp.MustCompile(`([\d:]+) ?下午`), "${1}PM"},
		{regexp.MustCompile(`JST$`), "+09:00"},
		{regexp.MustCompile(`\(?(?:UTC|GMT)([+-])(\d)\)?$`), "${1}0$2"},
		{regexp.MustCompile(`\(?(?:UTC|GMT)([+-][\d:]+)\)?$`), "$1"},
	}

	errNotATime = errors.New("is not a time such as 2026-06-01T10:00:00+08:00")
)

// Time returns a cell as a moment; a blank is the zero time. An unclear one is left to the
// caller, and is not the row's fault.
func (r *Row) Time(field Field, clock Clock) (time.Time, *UnclearTimeError) {
	text := r.unmarked(field)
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

// DateOnly reports whether a cell holds a date with no time of day. Time gives the start of that day.
func (r *Row) DateOnly(field Field) bool { return IsDateOnly(r.unmarked(field)) }

// IsDateOnly reports whether text is a date with no time of day.
func IsDateOnly(text string) bool {
	written, ok := splitTime(text)
	return ok && written.clock == ""
}

// writtenTime is the text of a time in its parts. Only the date must be there.
type writtenTime struct{ date, clock, zone string }

func splitTime(text string) (writtenTime, bool) {
	text = strings.ToUpper(oneLine(norm.NFKC.String(text)))
	parts := timeParts.FindStringSubmatch(text)
	if parts == nil {
		for _, respelling := range respellings {
			text = oneLine(respelling.from.ReplaceAllString(text, respelling.to))
		}
		parts = timeParts.FindStringSubmatch(text)
	}
	if parts == nil {
		return writtenTime{}, false
	}
	return writtenTime{date: dateMarks.Replace(parts[1]), clock: strings.ReplaceAll(parts[2], " ", ""), zone: parts[3]}, true
}

// Parse reads a moment, or fails with an UnclearTimeError if the text could be several.
func (c Clock) Parse(text string) (time.Time, error) {
	written, ok := splitTime(text)
	if !ok {
		return time.Time{}, errNotATime
	}
	days := c.days(written.date)
	clocks := readings(written.clock, "", "15:04:05", "15:04", "3:04:05PM", "3:04PM")
	if len(days) == 0 || len(clocks) == 0 {
		return time.Time{}, errNotATime
	}
	zone, err := c.zone(written.zone)
	if err != nil {
		return time.Time{}, err
	}
	var missing []string
	if len(days) > 1 {
		missing = append(missing, "--date-order")
	}
	if zone == nil {
		missing = append(missing, "--timezone")
	}
	if len(missing) > 0 {
		return time.Time{}, &UnclearTimeError{Flag: strings.Join(missing, " and ")}
	}
	day, at := days[0], clocks[0]
	moment := time.Date(day.Year(), day.Month(), day.Day(), at.Hour(), at.Minute(), at.Second(), at.Nanosecond(), zone)
	if moment.Unix() <= 0 { // it would pass for a time that was left out
		return time.Time{}, errors.New("must be later than the start of 1970")
	}
	return moment, nil
}

// days returns the different days that a date could be.
func (c Clock) days(date string) []time.Time {
	orders := []string{"2006/1/2", "20060102", "2/Jan/2006", "2/Jan/06", "2/January/2006", "Jan/2/2006", "January/2/2006"}
	if !c.MonthFirst {
		orders = append(orders, "2/1/2006", "2/1/06")
	}
	if !c.DayFirst {
		orders = append(orders, "1/2/2006", "1/2/06")
	}
	days := readings(date, orders...)
	if len(days) > 0 && !c.DayFirst && !c.MonthFirst { // in China, 26/12/01 is in 2026
		days = append(days, readings(date, "06/1/2")...)
	}
	return slices.CompactFunc(days, time.Time.Equal)
}

// zone returns the zone that is written, or else the clock's, which may be nil.
func (c Clock) zone(written string) (*time.Location, error) {
	if written == "" {
		return c.Zone, nil
	}
	zones := readings(written, "Z07:00", "Z0700", "Z07", "MST")
	if len(zones) == 0 {
		return nil, errNotATime
	}
	_, offset := zones[0].Zone()
	return time.FixedZone("", offset), nil
}

func readings(text string, layouts ...string) (times []time.Time) {
	for _, layout := range layouts {
		t, err := time.Parse(layout, text)
		if err == nil {
			times = append(times, t)
		}
	}
	return times
}
