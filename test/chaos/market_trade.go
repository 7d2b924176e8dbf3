package main

import (
	"fmt"
	"sync/atomic"
	"time"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

const (
	// A trade cannot bring ampleStock near to selling out.
	ampleStock  = 1000
	scarceStock = 16
	tradeSteps  = 16
)

// marketOrders numbers the orders of all marketplaces, whose own ids would overlap.
var marketOrders atomic.Int64

// trade is one SKU of the pool, sold on every marketplace and directly. It keeps its own books, which
// are the model: nothing in them comes from channel sync.
type trade struct {
	driver
	sku string
	// stock is all that came in, and untouched the part that no order has ever had. Only that is sold,
	// since a cancellation and a sale of its units may reach inventory in either order.
	stock, untouched int64
	sales            []*marketSale
	// direct is what the direct orders hold.
	direct int64
}

// marketSale is an order on a marketplace.
type marketSale struct {
	market *market
	id     string
	units  int64
	stage  saleStage
	// returned says that its goods are back, and restocked that they are on sale again.
	returned, restocked bool
}

// saleStage is named for the state that the order's reservation must have.
type saleStage string

const (
	saleUnpaid    saleStage = "HELD"
	salePaid      saleStage = "CONFIRMED"
	saleShipped   saleStage = "SHIPPED"
	saleCancelled saleStage = "RELEASED"
)

// trade never waits for channel sync, so faults find its work at every stage.
func (d driver) trade(sku string) {
	t := d.openTrade(sku, pick(d.random, []int64{ampleStock, scarceStock, scarceStock, scarceStock}))
	mayCancel := t.random.IntN(2) == 0
	for step := range tradeSteps {
		sleep(t.ctx, t.beat)
		switch roll := t.random.IntN(8); {
		case roll == 0:
			t.buyDirectly(step, min(t.untouched, 1+t.random.Int64N(maxUnits)))
		case roll < 4 || len(t.sales) == 0:
			t.buyOn(pick(t.random, t.markets))
		default:
			t.advance(pick(t.random, t.sales), mayCancel)
		}
	}
	if t.stock == scarceStock {
		t.sellOut()
	}
	t.closeBooks()
}

func (d driver) openTrade(sku string, stock int64) *trade {
	t := &trade{driver: d, sku: sku, stock: stock, untouched: stock}
	t.receive(poolWarehouse, sku, stock)
	for _, m := range t.markets {
		t.listOn(m)
	}
	return t
}

func (t *trade) listOn(m *market) {
	must(t.driver, t.SKUMapping.SetListing, &mapping.SetListingRequest{Listing: &mapping.Listing{
		ChannelId: m.channel, ListingSku: t.sku, PlatformIds: m.List(t.sku, t.stock),
		Components: []*mapping.Component{{Part: &mapping.Component_Sku{Sku: t.sku}, Quantity: 1}},
	}})
}

func (t *trade) buyOn(m *market) {
	sale := &marketSale{market: m, units: min(t.untouched, 1+t.random.Int64N(2)), stage: pick(t.random, []saleStage{saleUnpaid, salePaid})}
	if sale.units == 0 {
		return
	}
	sale.id = m.Sell(simulator.Order{
		ID: fmt.Sprint(marketOrders.Add(1)), Paid: sale.stage == salePaid, Lines: []simulator.Line{{SKU: t.sku, Quantity: sale.units}},
	})
	if sale.id == "" { // the marketplace shows too few
		return
	}
	t.untouched -= sale.units
	t.sales = append(t.sales, sale)
}

// advance takes an order one step on.
func (t *trade) advance(sale *marketSale, mayCancel bool) {
	switch {
	case sale.stage == saleCancelled:
	case sale.stage == saleShipped:
		t.sendBack(sale)
	case mayCancel && t.random.IntN(2) == 0:
		sale.stage = saleCancelled
		sale.market.Change(sale.id, func(o *simulator.Order) { o.Cancelled = true })
	case sale.stage == saleUnpaid:
		sale.stage = salePaid
		sale.market.Change(sale.id, func(o *simulator.Order) { o.Paid = true })
	default:
		sale.stage = saleShipped
		sale.market.Change(sale.id, (*simulator.Order).Ship)
	}
}

// sendBack leaves out Amazon, whose returns come in a report that is fetched only every two minutes here.
func (t *trade) sendBack(sale *marketSale) {
	if sale.returned || sale.market.Kind == simulator.Amazon {
		return
	}
	stage := pick(t.random, []simulator.ReturnStage{simulator.Received, simulator.Restocked})
	sale.returned = true
	sale.restocked = stage == simulator.Restocked && sale.market.Kind == simulator.Shopify // no other can say so
	sale.market.SetReturn(sale.id, simulator.Return{ID: sale.id, SKU: t.sku, Quantity: sale.units, Stage: stage, Refunded: true})
}

func (t *trade) directOrder(step int) string { return fmt.Sprint(t.sku, "/", step) }

// buyDirectly cannot be refused, unless a marketplace's order has been reserved more than once.
func (t *trade) buyDirectly(step int, units int64) {
	if units == 0 {
		return
	}
	request := order(poolChannel, t.directOrder(step), t.sku)
	request.Lines[0].Quantity = units
	must(t.driver, t.Inventory.Reserve, request)
	t.history.expect(orderOf(request.GetOrderId()), fmt.Sprint("HELD ", units))
	t.untouched -= units
	t.direct += units
}

// sellOut has a direct order take the rest. Half of the time it is released again, perhaps while
// the zeros are on their way.
func (t *trade) sellOut() {
	t.rest(tradeSteps) // often long enough for the figures to settle
	units := t.untouched
	t.buyDirectly(tradeSteps, units)
	if units == 0 || t.random.IntN(2) == 0 {
		return
	}
	t.rest(tradeSteps / 4)
	t.releaseDirect(tradeSteps, units)
}

func (t *trade) releaseDirect(step int, units int64) {
	id := t.directOrder(step)
	must(t.driver, t.Inventory.ReleaseReservation, &inv.ReleaseReservationRequest{RequestId: "release", ChannelId: poolChannel, OrderId: id})
	t.history.expect(orderOf(id), fmt.Sprint("RELEASED ", units))
	t.direct -= units
}

func (t *trade) rest(maxBeats int) { sleep(t.ctx, time.Duration(t.random.IntN(maxBeats))*t.beat) }

// closeBooks says what inventory and the marketplaces must have in the end.
func (t *trade) closeBooks() {
	h, pool := t.history, row{physical: t.stock, reserved: t.direct}
	for _, sale := range t.sales {
		held := sale.holding()
		pool.physical -= held.shipped
		pool.reserved += held.reserved
		if sale.restocked {
			pool.physical += held.returned
		} else {
			pool.setAside += held.returned
			pool.blocked += held.returned
		}
		h.locked(func() { h.markets.placed[marketOrder{sale.market.channel, sale.id}] = held })
	}
	h.expect(stockOf(poolWarehouse, t.sku), pool.String())
	h.locked(func() { h.markets.left[t.sku] = pool.physical - pool.reserved })
}

// holding is what the order's reservation must have.
func (s *marketSale) holding() holding {
	held := holding{state: string(s.stage)}
	switch s.stage {
	case saleUnpaid, salePaid:
		held.reserved = s.units
	case saleShipped:
		held.shipped = s.units
	case saleCancelled:
	}
	if s.returned {
		held.returned = s.units
	}
	return held
}
