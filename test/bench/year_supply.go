package main

import (
	"slices"
	"time"
)

const (
	linesPerDocument = 200
	supplierDays     = 21
	voyageDays       = 28
	// coverDays of sales are the least that a shelf has or awaits, and also what it is sent at once.
	coverDays = 60
	// purchaseMark is how inventory tells a purchase order's id from a transfer's.
	purchaseMark = "purchase\t"
)

type supplyLine struct {
	to    *shelf
	units int64
}

// lot is how many units a shelf starts with, and is sent.
func (s *shelf) lot() int64 { return 4 + int64(coverDays*s.perDay) }

func (s *shelf) runsLow() bool { return s.free+s.incoming < s.lot()-2 }

// reorder looks at each warehouse on one day of the week.
func (y *year) reorder(dayOfYear int) {
	switch dayOfYear % 7 {
	case 1:
		y.restock(y.atHome, y.send)
	case 2:
		y.restock(y.atAbroad, y.send)
	case 3:
		y.restock(y.atHub, y.buy)
	}
}

func (y *year) restock(shelves []*shelf, order func([]supplyLine)) {
	var lines []supplyLine
	for _, s := range shelves {
		if s == nil || !s.runsLow() {
			continue
		}
		units := 2 * s.lot()
		if s.warehouse != hub {
			units = min(s.lot(), y.atHub[s.sku].free)
		}
		if units > 0 {
			lines = append(lines, supplyLine{to: s, units: units})
			s.incoming += units
		}
	}
	for some := range slices.Chunk(lines, linesPerDocument) {
		order(some)
	}
}

func (y *year) buy(lines []supplyLine) {
	id := purchaseMark + y.nextDocument("PO-")
	y.later(0, 1, y.advance(lines, "outside", "on_order", entry{cause: "purchased", document: id}))
	y.later(supplierDays+y.random.IntN(7), 1, y.advance(lines, "on_order", "free", entry{cause: "purchased", document: id}))
}

func (y *year) send(lines []supplyLine) {
	e := entry{cause: "transferred", document: y.nextDocument("TR-"), at: y.today.Add(time.Hour)}
	for _, l := range lines {
		y.move(y.atHub[l.to.sku], l.units, "free", "reserved", e)
	}
	e.at = e.at.Add(time.Minute)
	for _, l := range lines {
		e.sku, e.units, e.from, e.to = l.to.sku, l.units, place{hub, "reserved"}, place{l.to.warehouse, "export"}
		y.add(e)
	}
	arrival := voyageDays + y.random.IntN(7)
	y.later(2, 1, y.advance(lines, "export", "in_transit", e))
	y.later(arrival-3, 1, y.advance(lines, "in_transit", "port", e))
	y.later(arrival-1, 1, y.advance(lines, "port", "receiving", e))
	y.later(arrival, 1, y.advance(lines, "receiving", "free", e))
}

// advance returns a step of a transfer or purchase order.
func (y *year) advance(lines []supplyLine, from, to string, e entry) func(time.Time) {
	return func(at time.Time) {
		e.at = at
		for _, l := range lines {
			y.move(l.to, l.units, from, to, e)
			if to == "free" {
				l.to.incoming -= l.units
			}
		}
	}
}
