package table

import (
	"strconv"
	"strings"
	"time"
)

// Cell is what is written to one place of a row. The zero Cell is empty. With four fields in 32
// bytes it stays in registers, which a report of millions of rows shows.
type Cell struct {
	text string
	// number is a moment's microseconds since 1970, by the clocks of its zone.
	number int64
	// scale is how many of a number's digits follow the decimal mark, or how many seconds a moment's zone is ahead of UTC.
	scale int32
	holds holding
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
	return Cell{holds: holdsNumber, number: n, scale: int32(places)}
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
	return Cell{holds: holdsDay, number: day.UnixMicro(), text: text}
}

// Moment is a time, which is shown in its own zone.
func Moment(at time.Time) Cell {
	_, offset := at.Zone()
	return Cell{holds: holdsMoment, number: at.UnixMicro() + int64(offset)*1e6, scale: int32(offset)}
}

func (c Cell) isEmpty() bool { return c.holds == holdsText && c.text == "" }

// clock is what the clocks of a moment's zone show, as if that were UTC.
func (c Cell) clock() time.Time { return time.UnixMicro(c.number).UTC() }

// String is the cell as a person reads it.
func (c Cell) String() string { return string(c.appendPlain(nil)) }

func (c Cell) appendPlain(to []byte) []byte {
	switch c.holds {
	case holdsNumber:
		return c.appendNumber(to)
	case holdsMoment:
		start := len(to)
		to = c.clock().AppendFormat(to, time.RFC3339) // twice as quick as any other layout
		to[start+len(time.DateOnly)] = ' '
		return to[:len(to)-len("Z")]
	default:
		return append(to, c.text...)
	}
}

// appendExact writes a moment in RFC 3339.
func (c Cell) appendExact(to []byte) []byte {
	to = c.clock().AppendFormat(to, time.RFC3339Nano)
	if c.scale == 0 {
		return to
	}
	sign, minutes := byte('+'), c.scale/60
	if minutes < 0 {
		sign, minutes = '-', -minutes
	}
	h, m := byte(minutes/60), byte(minutes%60)
	return append(to[:len(to)-len("Z")], sign, '0'+h/10, '0'+h%10, ':', '0'+m/10, '0'+m%10)
}

func (c Cell) appendNumber(to []byte) []byte {
	if c.scale == 0 {
		return strconv.AppendInt(to, c.number, 10)
	}
	size := uint64(c.number)
	if c.number < 0 {
		to, size = append(to, '-'), -size
	}
	var room [20]byte
	digits := strconv.AppendUint(room[:0], size, 10)
	whole := len(digits) - int(c.scale)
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
