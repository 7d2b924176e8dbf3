// Package chart works out the geometry of the console's charts. Templates draw them as SVG.
package chart

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The plot's corners, in a view box of 560 by 190.
const (
	left, right = 40.0, 548.0
	top, bottom = 10.0, 164.0
)

// Point is a value at a time.
type Point struct {
	Time  time.Time
	Value float64
}

// Series is one line. Its points are in order of time.
type Series struct {
	Name, Tone string
	Points     []Point
}

// Lines is a chart of values over time.
type Lines struct {
	Paths  []Path
	Levels []Level
	Times  []Moment
}

// Path is a series in the view box. X and Y are its last point.
type Path struct {
	Name, Tone, Line, Area string
	X, Y                   float64
}

// Level and Moment are ticks on the two axes.
type (
	Level struct {
		Y     float64
		Label string
	}
	Moment struct {
		X    float64
		Time time.Time
	}
)

// Over draws series from one time to another. The value axis runs from zero to at least atLeast.
func Over(from, to time.Time, atLeast float64, all ...Series) (c Lines) {
	for _, series := range all {
		for _, p := range series.Points {
			atLeast = max(atLeast, p.Value)
		}
	}
	step := roundUp(atLeast / 4)
	x := func(t time.Time) float64 {
		return tenth(left + (right-left)*float64(t.Sub(from))/float64(to.Sub(from)))
	}
	y := func(value float64) float64 { return tenth(bottom - (bottom-top)*value/(4*step)) }
	for i := range 5 {
		c.Levels = append(c.Levels, Level{Y: y(float64(i) * step), Label: strconv.FormatFloat(float64(i)*step, 'f', -1, 32)})
	}
	every := max(time.Minute, (to.Sub(from) / 6).Round(time.Minute))
	for t := from.Add(every - 1).Truncate(every); !t.After(to); t = t.Add(every) {
		c.Times = append(c.Times, Moment{X: x(t), Time: t})
	}
	for _, series := range all {
		points := slices.DeleteFunc(slices.Clone(series.Points), func(p Point) bool { return p.Time.Before(from) })
		if len(points) == 0 {
			continue
		}
		path := Path{Name: series.Name, Tone: series.Tone}
		var line strings.Builder
		for _, p := range points {
			path.X, path.Y = x(p.Time), y(p.Value)
			fmt.Fprintf(&line, "%g,%g ", path.X, path.Y)
		}
		path.Line = line.String()
		path.Area = fmt.Sprintf("%g,%g %s%g,%[2]g", x(points[0].Time), bottom, path.Line, path.X)
		c.Paths = append(c.Paths, path)
	}
	return c
}

// roundUp returns the next step that reads well on an axis.
func roundUp(value float64) float64 {
	magnitude := math.Pow(10, math.Floor(math.Log10(value)))
	steps := []float64{1, 2, 2.5, 5, 10}
	index, _ := slices.BinarySearch(steps, value/magnitude)
	return steps[min(index, len(steps)-1)] * magnitude
}

func tenth(value float64) float64 { return math.Round(value*10) / 10 }

// Bar is one row of a bar chart.
type Bar struct {
	Label, Link, Text, Tone string
	Value                   float64
	// Percent is the bar's length, which Scale sets.
	Percent float64
}

// Scale sizes bars against the longest, or against atLeast if that is more.
func Scale(bars []Bar, atLeast float64) []Bar {
	for _, bar := range bars {
		atLeast = max(atLeast, bar.Value)
	}
	for i := range bars {
		bars[i].Percent = tenth(100 * bars[i].Value / atLeast)
	}
	return bars
}
