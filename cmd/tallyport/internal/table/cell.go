package table

import (
	"strconv"
	"strings"
	"time"
)

// Cell is what is written to one place of a row. The zero Cell is empty.
type Cell struct {
	holds holding
	// places is how many of number's digits follow the decimal mark.
	places uint8
	// number is a moment's microseconds since 1970.
	number int64
	text   string
	zone   *time.Location
}

type holding uint8

const (
	holdsText holding = iota
	holdsNumber
	holdsDay
	holdsMoment
)

// Text is a cell that stays text in a spreadsheet.
func Text(text string) Cell { return Cell{text: text} }

// Number is a cell that a spreadsheet can add up.
func Number(n int64) Cell { return Decimal(n, 0) }

// Decimal is a number in units of its last place: 1499 with two places is 14.99.
func Decimal(n int64, places int) Cell {
	return Cell{holds: holdsNumber, number: n, places: uint8(places)}
}

// ParseDecimal makes a number of a text such as "14.99". Any other stays text.
func ParseDecimal(text string) Cell {
	whole, fraction, _ := strings.Cut(text, ".")
	n, err := strconv.ParseInt(whole+fraction, 10, 64)
	if err != nil {
		return Text(text)
	}
	return Decimal(n, len(fraction))
}

// Day makes a date of a text such as "2026-06-01". Any other stays text.
func Day(text string) Cell {
	day, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return Text(text)
	}
	return Cell{holds: holdsDay, number: day.UnixMicro(), text: text, zone: time.UTC}
}

// Moment is a time, which is shown in its own zone.
func Moment(at time.Time) Cell {
	return Cell{holds: holdsMoment, number: at.UnixMicro(), zone: at.Location()}
}

func (c Cell) isEmpty() bool { return c.holds == holdsText && c.text == "" }

func (c Cell) moment() time.Time { return time.UnixMicro(c.number).In(c.zone) }

// String is the cell as a person reads it.
func (c Cell) String() string { return string(c.appendPlain(nil)) }

func (c Cell) appendPlain(to []byte) []byte {
	switch c.holds {
	case holdsNumber:
		return c.appendNumber(to)
	case holdsMoment:
		return c.moment().AppendFormat(to, time.DateTime)
	default:
		return append(to, c.text...)
	}
}

func (c Cell) appendNumber(to []byte) []byte {
	if c.places == 0 {
		return strconv.AppendInt(to, c.number, 10)
	}
	size := uint64(c.number)
	if c.number < 0 {
		to, size = append(to, '-'), -size
	}
	var room [20]byte
	digits := strconv.AppendUint(room[:0], size, 10)
	whole := len(digits) - int(c.places)
	if whole > 0 {
		to = append(to, digits[:whole]...)
		return append(append(to, '.'), digits[whole:]...)
	}
	to = append(to, "0."...)
	for range -whole {
		to = append(to, '0')
	}
	return append(to, digits...)
}
