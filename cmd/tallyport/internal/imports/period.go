package imports

import (
	"cmp"
	"fmt"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
)

// period reads --from and --until as a report does. One that is left out is the zero time.
func (t Times) period(fromText, untilText string) (from, until time.Time, err error) {
	clock, err := t.clock()
	if err != nil {
		return from, until, err
	}
	from, _, fromErr := flagSpan(clock, "--from", fromText)
	_, until, untilErr := flagSpan(clock, "--until", untilText)
	err = cmp.Or(fromErr, untilErr)
	if err == nil && !until.IsZero() && until.Before(from) {
		err = fmt.Errorf("--from %s is after --until %s", fromText, untilText)
	}
	return from, until, err
}

// flagSpan guesses no zone: without --timezone, the text must name its own.
func flagSpan(clock table.Clock, flag, text string) (start, end time.Time, err error) {
	switch {
	case text == "":
		return start, end, nil
	case isNow(text):
		return time.Now(), time.Now(), nil
	case clock.Zone == nil:
		_, err = clock.Parse(text)
		if err != nil {
			return start, end, fmt.Errorf("%s %q %w", flag, text, err)
		}
		clock.Zone = time.UTC
	}
	return clock.Span(flag, text)
}
