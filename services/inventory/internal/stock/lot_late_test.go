package stock

import (
	"testing"
	"time"
)

func TestWhatACountOfOneLotHasMissedIsDeductedOnce(t *testing.T) {
	finds := func(units int64) Count { return Count{Row: eastA, Counted: units, Label: label("SOON")} }
	lostAt := func(at time.Time, units int64) Adjust { return Adjust{Row: eastA, Delta: -units, OccurredAt: at} }
	late := left()
	late.OccurredAt = minute(3)
	tellLotStories(t, map[string]lotStory{
		"a parcel emptied the lot": {story(paid(5, "east"), finds(0), late), "OK, LATE=5, got 5 SOON?"},
		"or took most of it":       {story(paid(3, "east"), finds(2), late), "OK, LATE=5, SOON=2, got 3 SOON?"},
		"or more":                  {story(paid(7, "east"), finds(0), late), "OK, LATE=3, got 5 SOON?, got 2 LATE?"},
		"a loss emptied it":        {story(finds(0), lostAt(minute(2), 5)), "OK, LATE=5"},
		"the rest is reserved":     {story(paid(5, "east"), finds(0), lostAt(minute(2), 5)), "OK, LATE=5"},
		"and stays so":             {story(paid(5, "east"), finds(0), lostAt(minute(2), 6)), "INSUFFICIENT_STOCK, LATE=5"},
		"it is explained once":     {story(finds(0), lostAt(minute(2), 4), lostAt(minute(2), 3)), "OK, LATE=3"},
		"a loss after the count":   {story(finds(0), lostAt(minute(4), 2)), "OK, LATE=3"},
	})
}
