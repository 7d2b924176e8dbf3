package main

import (
	"context"
	"slices"
	"time"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

// settleInterval is how often the marketplaces are looked at, once the faults have stopped.
const settleInterval = 200 * time.Millisecond

// marketRecord is what the trades' books say of the marketplaces, and what was found.
type marketRecord struct {
	// placed is what each order's reservation must hold, and reserved what it does.
	placed, reserved map[marketOrder]holding
	// By SKU: the units that are left to sell, and what each marketplace shows.
	left  map[string]int64
	shown map[string][]int64
	// breaches are, by channel, the calls that broke its contract. A fault may excuse some by their position.
	breaches map[string][]string
	excused  map[breachAt]bool
	// reauthorised counts the times that a seller had to authorise the app again.
	reauthorised int
	// settling is how long channel sync took to catch up in the end.
	settling time.Duration
}

type marketOrder struct{ channel, id string }

type holding struct {
	state                       string
	reserved, shipped, returned int64
}

type breachAt struct {
	channel  string
	position int
}

func newMarketRecord() marketRecord {
	return marketRecord{
		placed: map[marketOrder]holding{}, left: map[string]int64{}, shown: map[string][]int64{},
		breaches: map[string][]string{}, excused: map[breachAt]bool{},
	}
}

// settleMarkets gives channel sync time to catch up, and notes what is there when it has, or has not.
func (d driver) settleMarkets() {
	ctx, cancel := context.WithTimeout(d.ctx, patience)
	defer cancel()
	record, start := &d.history.markets, time.Now()
	for ctx.Err() == nil {
		d.readMarkets()
		if record.agrees() {
			break
		}
		sleep(ctx, settleInterval)
	}
	record.settling = time.Since(start)
}

func (d driver) readMarkets() {
	record := &d.history.markets
	record.reserved = map[marketOrder]holding{}
	clear(record.shown)
	for _, m := range d.markets {
		for _, r := range list(d, d.Inventory.ListReservations, (*inv.ListReservationsResponse).GetReservations, func(token string) *inv.ListReservationsRequest {
			return &inv.ListReservationsRequest{ChannelId: m.channel, PageSize: pageSize, PageToken: token}
		}) {
			record.reserved[marketOrder{m.channel, r.GetOrderId()}] = holdingOf(r)
		}
		for sku := range record.left {
			record.shown[sku] = append(record.shown[sku], m.Shown(sku, simulator.Location))
		}
		record.breaches[m.channel] = m.Breaches()
	}
}

// holdingOf leaves out released units: an order that was cancelled before it was fetched never had any.
func holdingOf(r *inv.Reservation) holding {
	held := holding{state: short(r.GetState(), "RESERVATION_STATE_")}
	for _, a := range r.GetAllocations() {
		held.reserved += a.GetReserved()
		held.shipped += a.GetShipped()
		held.returned += a.GetReturned()
	}
	return held
}

func (r *marketRecord) returns() (orders int) {
	for _, held := range r.placed {
		if held.returned > 0 {
			orders++
		}
	}
	return orders
}

func (d driver) isMarket(channel string) bool {
	return slices.ContainsFunc(d.markets, func(m *market) bool { return m.channel == channel })
}

func (r *marketRecord) agrees() bool {
	agrees := true
	differ := func(string, ...any) { agrees = false }
	r.checkOrders(differ)
	r.checkFigures(differ)
	return agrees
}

func (r *marketRecord) checkOrders(complain complain) {
	for order, want := range r.placed {
		if got := r.reserved[order]; got != want {
			complain("order %s of %s has %+v, and should have %+v", order.id, order.channel, got, want)
		}
	}
	for order, got := range r.reserved {
		if _, placed := r.placed[order]; !placed {
			complain("order %s of %s has %+v, and nobody placed it", order.id, order.channel, got)
		}
	}
}

func (r *marketRecord) checkFigures(complain complain) {
	for sku, left := range r.left {
		if !showsRightly(r.shown[sku], left) {
			complain("%v show %v of %s, of which %d are left", simulator.Kinds, r.shown[sku], sku, left)
		}
	}
}

// showsRightly wants every marketplace to show what is left. Only the last units may be shared out instead.
func showsRightly(shown []int64, left int64) bool {
	least, most := slices.Min(shown), slices.Max(shown)
	var together int64
	for _, figure := range shown {
		together += figure
	}
	everywhere := least == left && most == left
	shared := left <= scarceStock && least >= 0 && together == left
	return everywhere || shared
}

func (r *marketRecord) checkContracts(complain complain) {
	for channel, breaches := range r.breaches {
		for position, breach := range breaches {
			if !r.excused[breachAt{channel, position}] {
				complain("on %s, %s", channel, breach)
			}
		}
	}
}
