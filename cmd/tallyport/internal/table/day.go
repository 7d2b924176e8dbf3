package table

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

var (
	// dayNumber is how a spreadsheet keeps the days from 2009 to 2091, and shows them once their format is lost.
	dayNumber = regexp.MustCompile(`^[4-6]\d{4}$`)
	// sixDigitMonth leaves out dates such as 270301, whose order is not known.
	sixDigitMonth = regexp.MustCompile(`^20\d{4}$`)
	// shortenedMonth is January, or what a spreadsheet leaves of October.
	shortenedMonth = regexp.MustCompile(`^\d{4}\.1$`)
	monthMarks     = strings.NewReplacer(" ", "", ",", "", "-", "/", ".", "/", "年", "/", "月", "")

	// dateOrders are the ways to read a date that starts with neither a month's name nor a year in full.
	dateOrders = []dateOrder{{"2/1/2006", "2/1/06"}, {"1/2/2006", "1/2/06"}, {"06/1/2"}}

	errNotADay = errors.New("is not a date such as 2027-03-01")
)

// A dateOrder is the layouts of the dates that have their day, month and year in one order.
type dateOrder []string

// LastDay returns the day on which a cell's date ends, at midnight UTC: a month alone is its last day.
// What 03/04/2027 means is settled by the clock, or else by the other dates of its column.
func (r *Row) LastDay(field Field, clock Clock) time.Time {
	day, err := r.lastDay(field, clock)
	r.check(field, err)
	return day
}

func (r *Row) lastDay(field Field, clock Clock) (time.Time, error) {
	text := norm.NFKC.String(r.unmarked(field))
	if shortenedMonth.MatchString(text) {
		return time.Time{}, errors.New("could be January, or October with its zero dropped: write the month in two digits, as in 2027-01")
	}
	if dayNumber.MatchString(text) {
		days, err := strconv.Atoi(text)
		return dayZero.AddDate(0, 0, days), err
	}
	written, isDate := splitTime(text)
	if !isDate {
		return endOfWrittenMonth(text)
	}
	days := clock.days(written.date)
	if len(days) > 1 {
		days = r.table.daysByColumn(field, written.date, days)
	}
	switch c := r.cell(field); {
	case len(days) == 0:
		return time.Time{}, errNotADay
	case len(days) > 1:
		return time.Time{}, errors.New("could be more than one day: pass --date-order, or write the year first and in full")
	case c.kind == dateCell && c.format.monthOnly && days[0].Day() == 1: // a spreadsheet keeps a month as its first day
		return endOfMonth(days[0]), nil
	default:
		return days[0], nil
	}
}

func endOfWrittenMonth(text string) (time.Time, error) {
	layouts := []string{"2006/1", "1/2006", "Jan2006", "January2006", "Jan/2006", "January/2006", "2006/Jan", "Jan/06"}
	if sixDigitMonth.MatchString(text) {
		layouts = []string{"200601"}
	}
	months := readings(monthMarks.Replace(text), layouts...)
	if len(months) == 0 {
		return time.Time{}, errNotADay
	}
	return endOfMonth(months[0]), nil
}

func endOfMonth(first time.Time) time.Time { return first.AddDate(0, 1, -1) }

// daysByColumn narrows the days that a date could be to those in an order that fits its whole column.
func (t *Table) daysByColumn(field Field, date string, days []time.Time) []time.Time {
	fitting := readings(date, slices.Concat(t.ordersOf(field)...)...)
	if len(fitting) == 0 { // the column mixes its orders
		return days
	}
	return slices.CompactFunc(fitting, time.Time.Equal)
}

// ordersOf returns the orders in which all of a column's dates can be read. It reads the column once.
func (t *Table) ordersOf(field Field) []dateOrder {
	orders, known := t.dateOrders[field]
	if known {
		return orders
	}
	orders = slices.Clone(dateOrders)
	anyOrder := slices.Concat(dateOrders...)
	for row := range t.readAgain() {
		written, _ := splitTime(row.unmarked(field))
		if len(readings(written.date, anyOrder...)) > 0 {
			orders = slices.DeleteFunc(orders, func(order dateOrder) bool { return len(readings(written.date, order...)) == 0 })
		}
	}
	t.dateOrders[field] = orders
	return orders
}
