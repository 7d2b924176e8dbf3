package order

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

type units = sku.Totals

var recipes = map[sku.Listing][]sku.Item{
	"camera-kit": {{SKU: "BODY", Quantity: 1}, {SKU: "LENS", Quantity: 1}},
	"six-pack":   {{SKU: "CAN", Quantity: 6}},
}

func usd(amount int64) money.Money { return money.Money{Amount: amount, Currency: "USD"} }

// itemOf takes a name in lower case for a listing.
func itemOf(name string) Item {
	if name == strings.ToLower(name) {
		return Item{Listing: sku.Listing(name)}
	}
	return Item{SKU: sku.Master(name)}
}

func goods(quantity int64, name string, amount int64) Event {
	return Event{Type: Created, Line: name, Item: itemOf(name), Quantity: quantity, Money: usd(amount), Recipe: recipes[sku.Listing(name)]}
}

func charge(kind LineKind, amount int64, forLine string) Event {
	return Event{Type: Created, Line: cmp.Or(string(kind), "charge") + forLine, Kind: kind, For: forLine, Money: usd(amount)}
}

func paid(amount int64) Event { return Event{Type: Paid, Money: usd(amount)} }

func refund(amount int64, reference string) Event {
	return Event{Type: Refunded, Money: usd(amount), Refund: reference}
}

// cancel is of the whole order if it names no line.
func cancel(line string, quantity int64) Event {
	return Event{Type: Cancelled, Line: line, Quantity: quantity}
}

func amended(e Event) Event {
	e.Type = Amended
	return e
}

func (e Event) with(change func(*Event)) Event {
	change(&e)
	return e
}

func record(events ...Event) *Order { return new(Order).then(events...) }

// now is a minute after the order's last event.
func (o *Order) now() time.Time { return start.Add(time.Duration(len(o.Events)) * time.Minute) }

func (o *Order) then(events ...Event) *Order {
	for _, e := range events {
		e.Source, e.ID, e.Time = cmp.Or(e.Source, "shop"), fmt.Sprintf("%04d", len(o.Events)), o.now()
		o.Add(e)
	}
	return o
}

// reserved gives the order a reservation that holds or has shipped some units, and has given back others.
func (o *Order) reserved(state ReservationState, demand, released units) *Order {
	o.Reservation = &Reservation{State: state, Demand: demand, Released: released, CreateTime: start, UpdateTime: o.now()}
	return o
}

// refunded has a compensation book a refund for a loss, and end with it in some state.
func (o *Order) refunded(loss Loss, amount int64, state RefundState) *Order {
	loss.Ticket, loss.State = int64(len(o.Losses)+1), LossClosed
	entered := o.Owed(loss).Doubt != ""
	o.Lose(loss)
	o.Book(loss.Ticket, Refund{Key: fmt.Sprint("key-", loss.Ticket), Money: usd(amount), Entered: entered, Time: o.now()})
	o.LossOf(loss.Ticket).Refund.State = state
	return o
}

// ended has a compensation end without a refund.
func (o *Order) ended(loss Loss, state LossState) *Order {
	loss.Ticket, loss.State = int64(len(o.Losses)+1), state
	o.Lose(loss)
	return o
}

// cut is the loss of some of a line, from an order that goes on.
func cut(quantity int64, name string, remaining units) Loss {
	lost := units{sku.Master(name): quantity}
	if recipe := recipes[sku.Listing(name)]; recipe != nil {
		lost = units{}
		lost.Add(recipe, quantity)
	}
	return Loss{Units: lost, Remaining: remaining, Lines: []Line{{Item: itemOf(name), Quantity: quantity}}}
}

// findings are those that stand after every deadline.
func (o *Order) findings() map[finding.Kind]string {
	mark := Mark{Watermark: o.now().Add(time.Hour)}
	found := map[finding.Kind]string{}
	for _, f := range o.Judge(Marks{Orders: mark, Payments: mark, Stock: mark}, 30*time.Minute).Findings {
		found[f.Kind] = f.Summary
	}
	return found
}
