package main

import (
	"fmt"

	"github.com/anishathalye/porcupine"
)

// The models are written from the documentation alone, and share no code with the services.

// action is a call as a model sees it. state is nil before the first.
type action interface {
	apply(state any) (next any, answer string)
}

// unknown stands for the answer to an attempt that got none. Any will do.
const unknown = "?"

var model = porcupine.Model{
	Init: func() any { return nil },
	Step: func(state, input, output any) (bool, any) {
		next, answer := input.(action).apply(state)
		return output == unknown || output == answer, next
	},
}

type verb string

const (
	restock verb = "restock"
	reserve verb = "reserve"
	confirm verb = "confirm"
	release verb = "release"
	ship    verb = "ship"
	look    verb = "look"

	reassign verb = "reassign"
	cancel   verb = "cancel"
	pickUp   verb = "pick up"
	handOver verb = "hand over"
)

// deal is a call on a stock row, or on one of its orders.
type deal struct {
	verb  verb
	order int
	units int64
}

// shelf is a stock row with its orders.
type shelf struct {
	physical, reserved int64
	orders             [maxBuyers * maxOrdersEach]claim
}

type claim struct {
	phase phase
	units int8
}

func (c claim) String() string { return fmt.Sprint(phaseNames[c.phase], " ", c.units) }

type phase int8

const (
	absent phase = iota
	held
	confirmed
	shipped
	released
)

var phaseNames = [...]string{held: "HELD", confirmed: "CONFIRMED", shipped: "SHIPPED", released: "RELEASED"}

func (d deal) apply(state any) (any, string) {
	s, _ := state.(shelf)
	o := &s.orders[d.order]
	switch {
	case d.verb == restock, d.verb == look:
		s.physical += d.units
		return s, figures(s.physical, s.reserved, 0)
	case d.verb == release:
		if o.phase == held || o.phase == confirmed {
			s.reserved -= int64(o.units)
		}
		o.phase = released
	case o.phase == released:
		return s, "RESERVATION_ENDED"
	case d.verb == reserve && o.phase == absent:
		if d.units > s.physical-s.reserved {
			return s, "INSUFFICIENT_STOCK"
		}
		s.reserved, *o = s.reserved+d.units, claim{held, int8(d.units)}
	case o.phase == absent:
		return s, "NOT_FOUND"
	case d.verb == confirm && o.phase == held:
		o.phase = confirmed
	case d.verb == ship && o.phase == confirmed:
		s.physical, s.reserved, o.phase = s.physical-int64(o.units), s.reserved-int64(o.units), shipped
	}
	return s, o.String()
}

// move is a call on a task.
type move struct {
	verb    verb
	rider   string
	version int64
}

// slip is a task.
type slip struct {
	state, rider string
	version      int64
}

func (s slip) String() string { return fmt.Sprintf("%s %s v%d", s.state, s.rider, s.version) }

func (s slip) closed() bool { return s.state == "DELIVERED" || s.state == "CANCELLED" }

func (m move) apply(state any) (any, string) {
	s, begun := state.(slip)
	if !begun {
		s = slip{"ASSIGNED", riders[0], 1}
	}
	switch report := m.verb == pickUp || m.verb == handOver; {
	case m.verb == look:
	case s.closed():
		return s, "TASK_CLOSED"
	case m.version != s.version || report && m.rider != s.rider:
		return s, "STALE_VERSION"
	case m.verb == reassign && m.rider == s.rider:
	case m.verb == reassign:
		s.rider, s.version = m.rider, s.version+1
	case m.verb == cancel && s.state == "ASSIGNED":
		s.state, s.version = "CANCELLED", s.version+1
	case m.verb == pickUp && s.state == "ASSIGNED":
		s.state = "PICKED_UP"
	case m.verb == handOver && s.state == "PICKED_UP":
		s.state = "DELIVERED"
	default:
		return s, "ILLEGAL_TRANSITION"
	}
	return s, s.String()
}
