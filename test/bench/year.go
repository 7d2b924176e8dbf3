package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"
)

// A made-up year of a seller who buys into a hub, ships from there to two warehouses, and sells from those.

const (
	hub           = "shenzhen"
	entriesPerSKU = 50
	yearDays      = 365
	day           = 24 * time.Hour
	// abroadEvery says which SKUs are sold abroad too: every third.
	abroadEvery = 3
)

var homeChannels, abroadChannels = []string{channel, "amazon-us", "tiktok-us"}, []string{"amazon-de"}

type place struct{ warehouse, bucket string }

// entry is a row of the ledger.
type entry struct {
	sku      int
	units    int64
	from, to place
	cause    string
	at       time.Time
	// order is a reservation's id, and document that of a transfer or purchase order. Either may be missing.
	order             int64
	channel, document string
}

// shelf is a SKU in a warehouse.
type shelf struct {
	warehouse      string
	sku            int
	free, incoming int64
	// perDay is how many units it can expect to give out.
	perDay float64
}

// year writes its entries day by day.
type year struct {
	skus, entries int
	start         time.Time
	random        *rand.Rand
	write         func(entry)

	written int
	today   time.Time
	// atHub and atHome have each SKU's shelf. In atAbroad, most are nil.
	atHub, atHome, atAbroad []*shelf
	// due is what is still to happen on each day.
	due               map[time.Time][]func()
	orders, documents int64
}

// newYear ends at the last midnight, with about so many entries.
func newYear(entries int) *year {
	y := &year{
		skus: entries / entriesPerSKU, entries: entries, start: time.Now().UTC().Truncate(day).Add(-yearDays * day),
		random: rand.New(rand.NewPCG(3, 3)), due: map[time.Time][]func(){},
	}
	y.atHub, y.atHome, y.atAbroad = make([]*shelf, y.skus), make([]*shelf, y.skus), make([]*shelf, y.skus)
	unitsPerDay := 0.5 * float64(entries) / yearDays
	for n := range y.skus {
		perDay := unitsPerDay * math.Log(float64(n+2)/float64(n+1)) / math.Log(float64(y.skus+1)) // see pickSKU
		y.atHub[n], y.atHome[n] = &shelf{warehouse: hub, sku: n, perDay: perDay}, &shelf{warehouse: warehouse, sku: n, perDay: perDay}
		if n%abroadEvery == 0 {
			y.atAbroad[n] = &shelf{warehouse: abroad, sku: n, perDay: perDay / 2}
		}
	}
	return y
}

// pickSKU gives the nth SKU about 1/n of the first one's sales.
func (y *year) pickSKU() int { return int(math.Pow(float64(y.skus+1), y.random.Float64())) - 1 }

func (y *year) shelves() (all []*shelf) {
	for n := range y.skus {
		all = append(all, y.atHub[n], y.atHome[n])
		if y.atAbroad[n] != nil {
			all = append(all, y.atAbroad[n])
		}
	}
	return all
}

// run calls write with every entry.
func (y *year) run(write func(entry)) {
	y.write = write
	shelves := y.shelves()
	for _, s := range shelves {
		y.move(s, s.lot(), "outside", "free", entry{cause: "counted", at: y.start})
	}
	opening := y.written
	for n := range yearDays {
		y.today = y.start.Add(time.Duration(n) * day)
		y.reorder(n)
		y.count(shelves)
		for _, work := range y.due[y.today] {
			work()
		}
		delete(y.due, y.today)
		// Orders take the entries that the rest leaves. The last day has none, so that all are shipped.
		if n < yearDays-1 {
			y.sell((opening + (y.entries-opening)*(n+1)/(yearDays-1) - y.written) / 2)
		}
	}
}

// later has work done some days from today, at an hour before that day's orders.
func (y *year) later(days, hour int, work func(at time.Time)) {
	date := y.today.Add(time.Duration(days) * day)
	y.due[date] = append(y.due[date], func() { work(date.Add(time.Duration(hour) * time.Hour)) })
}

// move books units between two buckets of a shelf.
func (y *year) move(s *shelf, units int64, from, to string, e entry) {
	e.sku, e.units, e.from, e.to = s.sku, units, place{s.warehouse, from}, place{s.warehouse, to}
	if from == "free" {
		s.free -= units
	}
	if to == "free" {
		s.free += units
	}
	y.add(e)
}

func (y *year) add(e entry) {
	y.written++
	y.write(e)
}

// count finds a unit too many or too few on some shelves: on each about once in five years.
func (y *year) count(shelves []*shelf) {
	e := entry{cause: "counted", at: y.today.Add(2 * time.Hour)}
	for range 1 + len(shelves)/(5*yearDays) {
		s := shelves[y.random.IntN(len(shelves))]
		if s.free > 0 && y.random.IntN(3) > 0 {
			y.move(s, 1, "free", "outside", e)
		} else {
			y.move(s, 1, "outside", "free", e)
		}
	}
}

// sell spreads so many order lines over the day from 8:00. An order has one line or two.
func (y *year) sell(lines int) {
	for line := 0; line < lines; {
		y.orders++
		e := entry{order: y.orders, at: y.today.Add(8*time.Hour + 16*time.Hour/time.Duration(lines)*time.Duration(line))}
		first := y.pickSKU()
		shelves, channels, second := y.atHome, homeChannels, (first+abroadEvery)%y.skus
		if y.atAbroad[first] != nil && y.random.IntN(3) == 0 {
			shelves, channels = y.atAbroad, abroadChannels
		}
		e.channel = channels[y.random.IntN(len(channels))]
		fate := y.random.IntN(100)
		for _, n := range []int{first, second}[:1+y.random.IntN(5)/4] {
			y.sellLine(shelves[n], e, fate)
			line++
		}
	}
}

// sellLine holds units now. By its fate of 100, 3 orders are cancelled, 4 come back whole and 1 damaged.
func (y *year) sellLine(s *shelf, order entry, fate int) {
	units := 1 + y.random.Int64N(4)/3
	if s == nil || s.free < units {
		return
	}
	step := func(from, to, cause string) func(time.Time) {
		return func(at time.Time) {
			y.move(s, units, from, to, entry{order: order.order, channel: order.channel, cause: cause, at: at})
		}
	}
	step("free", "reserved", "reserved")(order.at)
	// Each parcel leaves at a moment of its own, from 4:00 to 8:00.
	leaving := order.at.Sub(y.today.Add(8*time.Hour)) / 4
	if fate < 3 {
		y.later(1, 4, func(at time.Time) { step("reserved", "free", "released")(at.Add(leaving)) })
		return
	}
	y.later(1, 4, func(at time.Time) { step("reserved", "shipped", "shipped")(at.Add(leaving)) })
	switch {
	case fate < 7:
		y.later(12, 3, step("shipped", "free", "returned"))
	case fate < 8:
		y.later(12, 3, step("shipped", "damaged", "returned"))
	}
}

func (y *year) nextDocument(prefix string) string {
	y.documents++
	return fmt.Sprintf("%s%06d", prefix, y.documents)
}
