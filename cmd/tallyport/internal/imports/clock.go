package imports

import (
	"fmt"
	"strings"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// Dates is the flag that completes a file's dates.
type Dates struct {
	DateOrder string `enum:",day-first,month-first" default:"" placeholder:"ORDER" help:"How to read 01/02/2026: day-first or month-first."`
}

// Calendar is a clock for dates alone.
func (d Dates) Calendar() table.Clock {
	return table.Clock{DayFirst: d.DateOrder == "day-first", MonthFirst: d.DateOrder == "month-first"}
}

// Times are the flags that complete a file's times.
type Times struct {
	Timezone string `placeholder:"ZONE" help:"The zone of times that name none, such as Asia/Singapore."`
	Dates    `embed:""`
}

func (t Times) clock() (clock table.Clock, err error) {
	clock = t.Calendar()
	if t.Timezone == "" {
		return clock, nil
	}
	clock.Zone, err = table.LoadZone(t.Timezone)
	return clock, err
}

// parseMoment reads a flag's time. Left out, it is the zero time.
func parseMoment(flag, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	at, err := table.Clock{}.Parse(text)
	if err != nil {
		return at, fmt.Errorf("%s %q is not a time with its zone, such as 2026-06-01T02:00:00+08:00", flag, text)
	}
	return at, nil
}

func isNow(text string) bool { return strings.EqualFold(text, "now") }

// parsePast reads a flag that says at what moment something happened. Left out, it is the zero time.
func parsePast(flag, text string, clock table.Clock) (time.Time, error) {
	switch {
	case text == "":
		return time.Time{}, nil
	case isNow(text):
		return time.Now(), nil
	}
	at, err := clock.Parse(text)
	switch {
	case err != nil || table.IsDateOnly(text):
		return at, fmt.Errorf("%s %q is neither now nor a time of day with its zone, such as 2026-06-01T02:00:00+08:00", flag, text)
	case time.Until(at) > stamp.MaxSkew:
		return at, fmt.Errorf("%s %s is in the future", flag, text)
	default:
		return at, nil
	}
}
