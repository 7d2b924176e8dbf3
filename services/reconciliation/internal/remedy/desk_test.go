package remedy

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

var (
	theOrder = finding.OrderKey{Channel: "shop", Order: "1"}
	mugs     = Pool{RowKey: finding.RowKey{Warehouse: "east", SKU: "MUG"}}
)

func usd(amount int64) money.Money { return money.Money{Amount: amount, Currency: "USD"} }

// desk plays the store and the other systems for one order of three mugs at 10.00, of which one is missing.
type desk struct {
	t       *testing.T
	policy  Policy
	now     time.Time
	order   order.Order
	tickets []Ticket
	goods   Goods
	spent   Spent
	// answers are those that differ from Done; calls are what was asked, with the amounts.
	answers map[Step]Outcome
	calls   []string
	// pauseAt stops a run with this step under way.
	pauseAt Step
	refusal error
}

func newDesk(t *testing.T) *desk {
	d := &desk{t: t, policy: DefaultPolicy(), now: time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC), answers: map[Step]Outcome{}}
	d.policy.Coupons = map[finding.ChannelID]money.Money{"shop": usd(300)}
	d.goods = Goods{Holds: []Hold{{mugs, 3}}, Lines: []Line{{Line: order.Line{Item: order.Item{SKU: "MUG"}, Quantity: 3}, Parts: []sku.Item{{SKU: "MUG", Quantity: 1}}}}}
	d.order.Reservation = &order.Reservation{State: order.Confirmed, Demand: sku.Totals{"MUG": 3}}
	d.report(order.Event{Type: order.Created, Item: order.Item{SKU: "MUG"}, Quantity: 3, Money: usd(3000)})
	return d
}

// stored is a value as it comes back from the database.
func stored[T any](t *testing.T, value T) (copied T) {
	text, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(text, &copied)
	}
	if err != nil {
		t.Fatal(err)
	}
	return copied
}

func (d *desk) apply(command Command) error {
	d.now = d.now.Add(time.Second)
	b := NewBook(d.policy, d.now)
	o := stored(d.t, d.order)
	o.Key, b.Orders[theOrder], b.Spent = theOrder, &o, &d.spent
	for i, t := range d.tickets {
		loaded := stored(d.t, t)
		loaded.ID, loaded.UpdateTime = int64(i+1), t.UpdateTime
		b.PutTicket(loaded)
	}
	if err := b.Apply(command); err != nil {
		return err
	}
	changes := b.Changes()
	d.order, d.policy, d.tickets = o, b.Policy, nil
	for _, t := range changes.Tickets {
		d.tickets = append(d.tickets, *t.Ticket)
	}
	for _, t := range changes.Opened {
		t.ID, t.UpdateTime = int64(len(d.tickets)+1), d.now
		d.tickets = append(d.tickets, *t)
	}
	return nil
}

func (d *desk) must(command Command) {
	d.t.Helper()
	if err := d.apply(command); err != nil {
		d.t.Fatal(err)
	}
}

func (d *desk) ticket() *Ticket { return &d.tickets[len(d.tickets)-1] }

func (d *desk) report(e order.Event) {
	e.Order, e.ID, e.Time = theOrder, fmt.Sprint(len(d.order.Events)), d.now
	d.must(&Report{Events: []order.Event{e}})
}

// run takes steps until the ticket must wait.
func (d *desk) run() {
	advance := &Advance{Ticket: d.ticket().ID, Order: theOrder, May: func(Step) bool { return true }}
	for d.must(advance); advance.Begun != "" && advance.Begun != d.pauseAt; d.must(advance) {
		advance.Finished, advance.Outcome = advance.Begun, d.take(advance.Begun)
	}
}

func (d *desk) take(step Step) Outcome {
	c := d.ticket().Compensation
	call := map[Step]string{PayRefund: c.Payout.Refund.String(), GiveCoupon: c.Payout.Coupon.String(), ReleaseStock: fmt.Sprint(unitsOf(c.Taking.Holds))}[step]
	d.calls = append(d.calls, strings.TrimSpace(string(step)+" "+call))
	if outcome, differs := d.answers[step]; differs {
		return outcome
	}
	outcome := Outcome{Result: Done}
	if step == ReleaseStock {
		d.goods.Holds = slices.DeleteFunc(d.goods.without(c.Taking.Holds), func(h Hold) bool { return h.Units == 0 })
		outcome.Released = totalOf(c.Taking.Holds)
		d.order.Reservation.Demand = d.goods.remaining(nil)
	}
	outcome.Goods = d.goods
	return outcome
}

func (d *desk) decide(method Method, decision Decision) {
	d.refusal = d.apply(&Decide{Ticket: d.ticket().ID, Order: theOrder, RequestID: d.now.String(), Person: "ops", Method: method, Decision: decision})
	d.run()
}

// A move is something that happens in a test's story.
type move func(*desk)

func pay(amount int64) move {
	return func(d *desk) { d.report(order.Event{Type: order.Paid, Money: usd(amount), Payment: d.now.String()}) }
}

func refund(amount int64) move {
	return func(d *desk) { d.report(order.Event{Type: order.Refunded, Money: usd(amount)}) }
}

func answer(step Step, outcome Outcome) move { return func(d *desk) { d.answers[step] = outcome } }
func refuses(step Step) move                 { return answer(step, Outcome{Result: Failed, Error: "no"}) }
func pauseAt(step Step) move                 { return func(d *desk) { d.pauseAt = step } }
func choose(plan Plan) move                  { return func(d *desk) { d.decide(ChangePlan, Decision{Plan: plan}) } }
func enter(amount money.Money) move {
	return func(d *desk) { d.decide(ApproveTicket, Decision{Refund: amount}) }
}
func policy(edit func(*Policy)) move { return func(d *desk) { edit(&d.policy) } }

func dueIn(wait time.Duration) move {
	return func(d *desk) {
		d.must(Reassess{Ticket: d.ticket().ID, Order: theOrder, Shortage: Shortage{Goods: d.goods, Missing: []Hold{{mugs, 1}}, Expected: d.now.Add(wait)}})
	}
}

func fallShort(d *desk) {
	d.must(Choose{Order: theOrder, Reason: "short", Shortage: Shortage{Goods: d.goods, Missing: []Hold{{mugs, 1}}}})
	d.run()
}

func restock(d *desk) {
	d.must(Reassess{Ticket: d.ticket().ID, Order: theOrder, Spare: true})
	d.run()
}

func cancel(d *desk) {
	d.report(order.Event{Type: order.Cancelled})
	d.run()
}

func resume(d *desk) {
	d.pauseAt = ""
	clear(d.answers)
	d.run()
}

func noOrderSystem(d *desk) {
	for _, step := range underWay {
		if step.Outside() {
			d.answers[step] = Outcome{Result: ByHand}
		}
	}
}

func automatic(d *desk) { d.policy.Refund, d.policy.GracePeriod = Automatic, 0 }
func approve(d *desk)   { d.decide(ApproveTicket, Decision{}) }
func dismiss(d *desk)   { d.decide(DismissTicket, Decision{}) }

func stockIsNoLongerDue(d *desk) {
	d.must(Reassess{Ticket: d.ticket().ID, Order: theOrder, Shortage: Shortage{Goods: d.goods, Missing: []Hold{{mugs, 1}}}})
}

func cashOnDelivery(d *desk) { d.order.Events[0].CashOnDelivery = true }

// sixPackAndMug makes the order one six-pack of mugs at 50.00, and one loose mug at 10.00.
func sixPackAndMug(d *desk) {
	pack := Line{Line: order.Line{Item: order.Item{Listing: "six"}, Quantity: 1}, Parts: []sku.Item{{SKU: "MUG", Quantity: 6}}}
	d.goods.Lines[0].Quantity = 1
	d.goods = Goods{Holds: []Hold{{mugs, 7}}, Lines: append(d.goods.Lines, pack)}
	d.order = order.Order{Reservation: &order.Reservation{State: order.Confirmed, Demand: sku.Totals{"MUG": 7}}}
	d.report(order.Event{Type: order.Created, Line: "1", Item: order.Item{SKU: "MUG"}, Quantity: 1, Money: usd(1000)})
	d.report(order.Event{Type: order.Created, Line: "2", Item: pack.Item, Recipe: pack.Parts, Quantity: 1, Money: usd(5000)})
}
