package chart

import (
	"fmt"
	"testing"
	"time"
)

func TestLinesFitTheirAxes(t *testing.T) {
	from := time.Date(2026, 11, 11, 0, 0, 30, 0, time.UTC)
	at := func(minutes int, value float64) Point {
		return Point{from.Add(time.Duration(minutes) * time.Minute), value}
	}

	c := Over(from, from.Add(30*time.Minute), 1, Series{Points: []Point{at(-1, 3), at(0, 0), at(15, 5), at(30, 9)}}, Series{})

	got := fmt.Sprint(len(c.Paths), " ", c.Paths[0].Line, c.Levels[1], c.Levels[4], len(c.Times), c.Times[0].Time.Format(" 15:04"))
	if want := "1 40,164 294,87 548,25.4 {125.5 2.5} {10 10} 6 00:05"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
