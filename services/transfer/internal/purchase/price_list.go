package purchase

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

// maxReceiptPrices keeps a price list within one message.
const maxReceiptPrices = 20_000

// PriceList is all of an order's prices, as the journal of costs has them. A SKU that is left out has none.
type PriceList map[sku.Master]LinePrices

// LinePrices are the prices of one SKU.
type LinePrices struct {
	Price money.Price `json:"price,omitzero"`
	// Receipts has those that came at another price.
	Receipts map[Booking]money.Price `json:"receipts,omitempty"`
}

// priceList needs the timeline only for the receipts that came at an earlier price.
func (o Order) priceList(timeline []Entry) PriceList {
	list := PriceList{}
	for _, l := range o.Lines {
		if l.Cost.Currency != "" {
			list[l.SKU] = LinePrices{Price: o.Price(l)}
		}
	}
	standing := map[int][]Item{}
	for _, e := range timeline {
		if e.Step != Receive {
			continue
		}
		// A correction also books what it takes back.
		for _, item := range slices.Concat(standing[e.Number], e.Receipt) {
			list.addReceipt(item.SKU, e.Booking, o.PriceIn(e.Number, item.SKU))
		}
		standing[e.Number] = e.Receipt
	}
	return list
}

func (list PriceList) addReceipt(master sku.Master, booking Booking, price money.Price) {
	line := list[master]
	if booking == "" || price == line.Price {
		return
	}
	if line.Receipts == nil {
		line.Receipts = map[Booking]money.Price{}
	}
	line.Receipts[booking] = price
	list[master] = line
}

func (list PriceList) equal(other PriceList) bool {
	return maps.EqualFunc(list, other, func(a, b LinePrices) bool { return a.Price == b.Price && maps.Equal(a.Receipts, b.Receipts) })
}

func (list PriceList) receiptPrices() (count int) {
	for _, line := range list {
		count += len(line.Receipts)
	}
	return count
}

// NeedsTimeline reports whether deciding a command, or listing the prices after it, takes the order's timeline.
func (c Command) NeedsTimeline() bool { return c.Step == Amend || c.Replaces != "" }

// WithPrices completes a plan with what the journal of costs must learn of it. booking is empty
// for a step that moves no stock.
func (plan Plan) WithPrices(before Order, timeline []Entry, booking Booking) (Plan, error) {
	plan.Entry.Booking = booking
	longer := append(slices.Clip(timeline), plan.Entry)
	known, ahead, after := before.priceList(timeline), before.priceList(longer), plan.Next.priceList(longer)
	if after.receiptPrices() > maxReceiptPrices {
		return Plan{}, apierr.Invalid("lines", "would leave more than %d lines of receipts at an earlier price: make a new order for the new prices", maxReceiptPrices)
	}
	if !ahead.equal(known) {
		plan.PricesAhead = ahead
	}
	if plan.Entry.Step == Create || !after.equal(ahead) || !maps.Equal(before.Rates, plan.Next.Rates) {
		plan.Prices = after
	}
	return plan, nil
}

// line is empty for a SKU that the order does not have.
func (o Order) line(master sku.Master) Line {
	i, found := slices.BinarySearchFunc(o.Lines, master, func(l Line, m sku.Master) int { return cmp.Compare(l.SKU, m) })
	if !found {
		return Line{}
	}
	return o.Lines[i]
}
