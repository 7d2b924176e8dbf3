package purchase

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
)

const (
	// maxBackdating allows for an order that is entered after its first goods came.
	maxBackdating = 7 * 24 * time.Hour
	// maxLines bounds an order that receipts add SKUs to.
	maxLines = 4000
)

// Plan is a step that the rules allow: what inventory must book, and the order after it.
type Plan struct {
	Request Request `json:"request"`
	Moves   []Move  `json:"moves,omitzero"`
	Next    Order   `json:"next"`
	Entry   Entry   `json:"entry"`
	// Prices go to the journal of costs with the order. They are nil if none has changed.
	Prices PriceList `json:"prices,omitzero"`
	// PricesAhead go there before inventory books the step, so that no ledger entry is ever seen without
	// its price. They add only the step's own booking, and so stay true if it is refused.
	PricesAhead PriceList `json:"-"`
}

// planner is one step being worked out, on its own copy of the order.
type planner struct {
	order   Order
	lines   map[sku.Master]Line
	moves   []Move
	receipt []Item
	number  int
	notes   []string
	// pricing means that a price or a rate has changed.
	pricing bool
}

// Decide works out a step, or refuses it.
func (o Order) Decide(r Request, now time.Time) (Plan, error) {
	c := r.Command
	err := o.admit(c, now)
	if err != nil {
		return Plan{}, err
	}
	p := newPlanner(o)
	err = p.take(r)
	if err != nil {
		return Plan{}, err
	}
	if len(p.lines) > maxLines {
		return Plan{}, apierr.Invalid("lines", "would bring the order to more than %d SKUs", maxLines)
	}
	err = p.settlePrices(c, r.ReportingCurrency)
	if err != nil {
		return Plan{}, err
	}
	var pricingReason string
	switch {
	case p.pricing:
		pricingReason = c.Reason
	case c.Reason != "":
		p.note("%s", c.Reason)
	}

	next := p.order
	next.Lines = slices.SortedFunc(maps.Values(p.lines), func(a, b Line) int { return cmp.Compare(a.SKU, b.SKU) })
	next.State = stateOf(next.Lines, c.Step == Close || o.State.ended())
	next.Stuck = o.Stuck && next.State == Open && next.ETA.Equal(o.ETA)
	next.CreateTime, next.UpdateTime = cmp.Or(o.CreateTime, now), now
	entry := Entry{
		Step: c.Step, RequestID: r.ID, Caller: r.Caller, OccurredAt: cmp.Or(c.OccurredAt, now), RecordTime: now,
		State: next.State, Note: strings.Join(p.notes, "; "), PricingReason: pricingReason, Receipt: p.receipt, Number: p.number, Replaces: c.Replaces,
	}
	err = next.checkTotals(r.ReportingCurrency)
	if err != nil {
		return Plan{}, err
	}
	return Plan{Request: r, Moves: p.moves, Next: next, Entry: entry}, nil
}

func newPlanner(o Order) *planner {
	p := &planner{order: o, lines: make(map[sku.Master]Line, len(o.Lines))}
	for _, l := range o.Lines {
		p.lines[l.SKU] = l
	}
	p.order.EarlierPrices, p.order.Rates = map[sku.Master][]EarlierPrice{}, map[string]money.Rate{}
	maps.Copy(p.order.EarlierPrices, o.EarlierPrices)
	maps.Copy(p.order.Rates, o.Rates)
	return p
}

func (p *planner) take(r Request) error {
	switch r.Command.Step {
	case Create:
		return p.create(r.Command)
	case Amend:
		return p.amend(r.Command)
	case Receive:
		return p.receive(r.Command, r.Replaced)
	case Close:
		p.close()
		return nil
	default:
		return fmt.Errorf("no request takes the step %q", r.Command.Step)
	}
}

// admit refuses a command that is out of order, or whose time cannot be right.
func (o Order) admit(c Command, now time.Time) error {
	pricesWhatCame := o.State == Closed && c.Step == Amend && c.prices()
	switch {
	case o.State == "" && c.Step != Create:
		return o.ID.NotFound()
	case o.State != "" && c.Step == Create:
		return &apierr.ExistsError{Kind: kind, ID: string(o.ID)}
	case o.State.ended() && !c.AfterClosing && c.Replaces == "" && !pricesWhatCame:
		return &EndedError{Order: o.ID, State: o.State, Step: c.Step}
	case !c.Seen.IsZero() && !c.Seen.Equal(o.UpdateTime):
		return &apierr.StaleError{Field: "seen_update_time", Seen: c.Seen.UTC().Format(time.RFC3339Nano), Current: o.UpdateTime.UTC().Format(time.RFC3339Nano)}
	case c.OccurredAt.After(now.Add(stamp.MaxSkew)):
		return apierr.Invalid("occurred_at", "is in the future: it is now %s", shown(now))
	// A mistyped year would put the receipt before the shelf's last count, and its units would vanish.
	case !c.OccurredAt.IsZero() && c.OccurredAt.Before(o.CreateTime.Add(-maxBackdating)) && !c.DateConfirmed:
		return apierr.Invalid("occurred_at", "is more than a week before the order was created, at %s: correct it or, if it is right, say date_confirmed", shown(o.CreateTime))
	default:
		return nil
	}
}

// Flag marks an order that is past its ETA as stuck. It reports false if there is nothing to mark.
func (o Order) Flag(now time.Time) (Order, Entry, bool) {
	if o.State != Open || o.Stuck || o.ETA.After(now) {
		return o, Entry{}, false
	}
	o.Stuck = true
	return o, Entry{
		Step: FlagStuck, Caller: caller.System, OccurredAt: o.ETA, RecordTime: now, State: o.State,
		Note: "receive the goods (ReceivePurchaseOrder), give a new ETA (AmendPurchaseOrder), or close it (ClosePurchaseOrder)",
	}, true
}

// line is empty for a SKU that the order does not have.
func (p *planner) line(master sku.Master) Line { return cmp.Or(p.lines[master], Line{SKU: master}) }

// keep stores a line, unless nothing of it is ordered or has come.
func (p *planner) keep(l Line) {
	p.lines[l.SKU] = l
	if l.Ordered == 0 && l.Received == 0 {
		delete(p.lines, l.SKU)
	}
}

func (p *planner) note(format string, args ...any) {
	p.notes = append(p.notes, fmt.Sprintf(format, args...))
}

func (p *planner) notePricing(words string) {
	p.pricing = true
	p.note("%s", words)
}

func shown(t time.Time) string { return t.UTC().Format(time.RFC3339) }
