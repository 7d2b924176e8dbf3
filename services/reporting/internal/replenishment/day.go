package replenishment

import "time"

const secondsInDay = 24 * 60 * 60

// Day is a date, counted from 1970-01-01. The zero Day stands for none.
type Day int32

// DayOf returns the date that a zone has at some moment.
func DayOf(t time.Time, zone *time.Location) Day {
	year, month, day := t.In(zone).Date()
	return Day(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsInDay)
}

// Plus returns the date some days later.
func (d Day) Plus(days int) Day { return d + Day(days) }

// Since is how many days d is after an earlier date.
func (d Day) Since(earlier Day) int { return int(d - earlier) }

// String is YYYY-MM-DD, or empty for none.
func (d Day) String() string {
	if d == 0 {
		return ""
	}
	return time.Unix(int64(d)*secondsInDay, 0).UTC().Format(time.DateOnly)
}
