package main

import "strings"

const (
	preOrder verb = "pre-order"
	takeIn   verb = "take in"
	amend    verb = "amend"
	closeOut verb = "close"
	// lookUp reads what a race is about, where that is not a stock row.
	lookUp verb = "look up"
)

// buying is a call on a purchase order, on its stock row, or on one of the row's orders.
type buying struct {
	verb           verb
	order          int
	units, damaged int64
}

// pipeline is a purchase order with its stock row and that row's orders.
type pipeline struct {
	ordered, received, damaged int64
	closed                     bool
	// promised is all that open orders hold or wait for.
	physical, promised int64
	// queue has a letter for each unit that an order waits for, the oldest first.
	queue  string
	orders [racingOrders]claim
}

func (b buying) apply(state any) (any, string) {
	p, begun := state.(pipeline)
	if !begun {
		p.ordered = firstOrdered
	}
	var answer string
	switch b.verb {
	case look:
		answer = p.row().String()
	case lookUp:
		answer = p.line().String()
	case takeIn, amend, closeOut:
		answer = p.takeStep(b)
	default:
		answer = p.changeOrder(b)
	}
	p.serveQueue()
	return p, answer
}

func (p *pipeline) takeStep(b buying) string {
	switch {
	case p.closed:
		return "ILLEGAL_TRANSITION"
	case b.verb == takeIn:
		p.received += b.units
		p.damaged += b.damaged
		p.physical += b.units - b.damaged
	case b.verb == amend:
		p.ordered = b.units
	default:
		p.closed = true
	}
	return p.line().String()
}

func (p *pipeline) changeOrder(b buying) string {
	o, letter := &p.orders[b.order], string(rune('a'+b.order))
	switch {
	case b.verb == release:
		if o.phase == confirmed {
			p.promised -= int64(o.units)
		}
		p.queue = strings.ReplaceAll(p.queue, letter, "")
		o.phase = released
	case o.phase == released:
		return "RESERVATION_ENDED"
	case b.verb == ship && strings.Contains(p.queue, letter):
		return "AWAITING_GOODS"
	case b.verb == ship && o.phase == confirmed:
		p.physical -= int64(o.units)
		p.promised -= int64(o.units)
		o.phase = shipped
	case b.verb != ship && o.phase == absent:
		room := p.physical - p.promised
		if b.verb == preOrder {
			room += p.line().incoming
		}
		if b.units > room {
			return "INSUFFICIENT_STOCK"
		}
		p.promised += b.units
		p.queue += strings.Repeat(letter, int(b.units))
		*o = claim{confirmed, int8(b.units)}
	}
	return o.String()
}

// serveQueue gives the shelf to the front of the queue, so that only what it lacks is waited for.
func (p *pipeline) serveQueue() {
	lacking := int(max(0, p.promised-p.physical))
	p.queue = p.queue[max(0, len(p.queue)-lacking):]
}

func (p *pipeline) row() row {
	incoming, waiting := p.line().incoming, int64(len(p.queue))
	preOrdered := min(waiting, incoming)
	return row{physical: p.physical, reserved: p.promised - preOrdered, incoming: incoming, preOrdered: preOrdered, waiting: waiting, damaged: p.damaged}
}

func (p *pipeline) line() purchaseLine {
	l := purchaseLine{ordered: p.ordered, received: p.received, damaged: p.damaged, over: max(0, p.received-p.ordered)}
	outstanding := max(0, p.ordered-p.received)
	switch {
	case p.closed:
		l.state, l.short = "CLOSED", outstanding
	case outstanding > 0:
		l.state, l.incoming = "OPEN", outstanding
	default:
		l.state = "RECEIVED"
	}
	return l
}
