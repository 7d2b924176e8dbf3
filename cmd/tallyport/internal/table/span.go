package table

import (
	"fmt"
	"time"
)

// Span reads a flag's time. A date alone is a whole day, and any other time starts and ends at once.
// The clock needs a Zone.
func (c Clock) Span(flag, text string) (start, end time.Time, err error) {
	at, err := time.Parse(time.RFC3339, text) // also before 1970, which a file's clock refuses
	if err == nil {
		return at, at, nil
	}
	day, err := time.Parse(time.DateOnly, text)
	if err == nil {
		return c.StartOf(day), c.StartOf(day.AddDate(0, 0, 1)), nil
	}
	clock := c
	if IsDateOnly(text) {
		clock.Zone = time.UTC // which has every midnight
	}
	at, err = clock.Parse(text)
	switch {
	case err != nil:
		return at, at, fmt.Errorf("%s %q %w", flag, text, err)
	case IsDateOnly(text) && at.Location() == time.UTC:
		return c.StartOf(at), c.StartOf(at.AddDate(0, 0, 1)), nil
	case IsDateOnly(text): // with an offset of its own
		return at, at.AddDate(0, 0, 1), nil
	default:
		return at, at, nil
	}
}

// StartOf is the first moment of a date in the clock's zone, where summer time may skip midnight or repeat it.
func (c Clock) StartOf(date time.Time) time.Time {
	start := time.Date(date.Year(), date.Month(), date.Day(), 0, 0, 0, 0, c.Zone)
	if start.Day() != date.Day() {
		_, start = start.ZoneBounds()
	}
	for start.Add(-time.Hour).Day() == date.Day() {
		start = start.Add(-time.Hour)
	}
	return start
}
