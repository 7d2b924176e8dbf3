package remedy

import (
	"slices"
	"time"

	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

// Report joins a source's events to their orders.
type Report struct {
	Events []order.Event

	// Fates say what became of each event.
	Fates []Fate
}

// Fate is what became of an event.
type Fate int

const (
	Added Fate = iota
	// BeganOrder is Added, for the first line of an order.
	BeganOrder
	Repeated
	// TooMany means that its order takes no more.
	TooMany
)

func (c *Report) needs(n *Needs) {
	for _, e := range c.Events {
		n.Orders = append(n.Orders, e.Order)
	}
	n.Waiting = true
}

func (c *Report) apply(b *Book) error {
	c.Fates = make([]Fate, len(c.Events))
	for i, e := range c.Events {
		c.Fates[i] = b.add(e)
	}
	return nil
}

func (b *Book) add(e order.Event) Fate {
	o := b.Orders[e.Order]
	if len(o.Events) >= order.MaxEvents {
		return TooMany
	}
	first := e.Type == order.Created && !slices.ContainsFunc(o.Events, func(e order.Event) bool { return e.Type == order.Created })
	added := o.Add(e)
	if !added {
		return Repeated
	}
	// Its source owes the stream from now on, though no watermark vouches for anything yet.
	if stream, marks := e.Type.Stream(), b.Marks[e.Order.Channel]; stream != "" && marks != nil {
		if mark, owed := marks[stream]; !owed || e.Time.Before(mark.Since) {
			marks[stream] = order.Mark{Since: e.Time, Watermark: mark.Watermark}
		}
	}
	if first {
		return BeganOrder
	}
	return Added
}

// Observe takes an order's reservation as inventory's feed has it or, if not FromFeed, as a look-up found it.
type Observe struct {
	Order       finding.OrderKey
	Reservation order.Reservation
	FromFeed    bool
}

func (c Observe) needs(n *Needs) { n.Orders, n.Waiting = append(n.Orders, c.Order), true }

func (c Observe) apply(b *Book) error {
	b.Orders[c.Order].Reserve(c.Reservation, c.FromFeed)
	return nil
}

// Review looks at an order again, since time has passed or the policy has changed.
type Review struct {
	Order finding.OrderKey
}

func (c Review) needs(n *Needs)  { n.Orders, n.Waiting = append(n.Orders, c.Order), true }
func (Review) apply(*Book) error { return nil }

// Shortage is how a shortfall bears on one order.
type Shortage struct {
	Goods Goods
	// Missing is the order's share of what is not there.
	Missing []Hold
	// Expected is when goods on their way should have covered all of that. It is zero if they will not.
	Expected time.Time
}

func (s Shortage) writeTo(c *Compensation) {
	c.Goods, c.Missing, c.Expected = s.Goods, s.Missing, s.Expected
}

// Choose has an order give way to a shortfall, unless it has a compensation already.
type Choose struct {
	Order  finding.OrderKey
	Reason string
	Shortage
}

func (c Choose) needs(n *Needs) { n.Orders, n.Waiting = append(n.Orders, c.Order), true }

func (c Choose) apply(b *Book) error {
	if b.live(c.Order) == nil {
		compensation := &Compensation{State: Chosen, Plan: Refund, Reason: c.Reason}
		c.writeTo(compensation)
		b.open(c.Order, finding.Shortfall, compensation)
	}
	return nil
}

// Reassess tells a compensation how its order's stock stands now, or that the order is not needed.
type Reassess struct {
	Ticket int64
	Order  finding.OrderKey
	Spare  bool
	Shortage
}

func (c Reassess) needs(n *Needs) { n.addTicket(c.Ticket, c.Order) }

func (c Reassess) apply(b *Book) error {
	t, err := b.ticket(c.Ticket, c.Order)
	if err != nil || !t.Compensation.HoldsStock() {
		return err
	}
	if c.Spare {
		b.casework(t).letGo(spared)
	} else {
		c.writeTo(t.Compensation)
	}
	return nil
}
