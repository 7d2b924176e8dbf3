package stock

import "slices"

// Each row has a queue of the pre-orders that wait, which its lock guards. An arrival only adds to
// the row's Arrived, so it locks no order, however many wait. An order collects its share with its
// next command or the next sweep, and for that needs to know only how many units are ahead of it.

// Ticket is a place in a row's queue: the version that the row got when the wait began.
type Ticket int64

// Wait is units that an order has waited for since one of its commands.
type Wait struct {
	Ticket Ticket `json:"ticket"`
	Units  int64  `json:"units"`
}

func (w Wait) over() bool { return w.Units == 0 }

// WaitKey names a wait.
type WaitKey struct {
	RowKey
	Ticket Ticket
}

// QueueEntry is a wait as its row's queue has it. One with no units is over.
type QueueEntry struct {
	Order OrderKey
	Units int64
}

// addWaits asks for how many units are ahead of each wait of an allocation.
func (n *Needs) addWaits(a Allocation) {
	for _, wait := range a.Waits {
		n.Waits = append(n.Waits, WaitKey{a.RowKey, wait.Ticket})
	}
}

// PutAhead loads how many units of its queue are ahead of a wait.
func (b *Book) PutAhead(key WaitKey, units int64) {
	if b.ahead == nil {
		b.ahead = map[RowKey]map[Ticket]int64{}
	}
	if b.ahead[key.RowKey] == nil {
		b.ahead[key.RowKey] = map[Ticket]int64{}
	}
	b.ahead[key.RowKey][key.Ticket] = units
}

// arrivedFor is how much of a wait is on the shelf. It is 0 if no command has asked for the wait.
func (b *Book) arrivedFor(key RowKey, wait Wait) int64 {
	ahead, loaded := b.ahead[key][wait.Ticket]
	if !loaded {
		return 0
	}
	return min(wait.Units, max(0, b.Row(key).Arrived-ahead))
}

// hasArrivals reports whether an order has units to collect.
func (b *Book) hasArrivals(order OrderKey) bool {
	if len(b.ahead) == 0 || b.Reservations[order] == nil {
		return false
	}
	return slices.ContainsFunc(b.Reservations[order].Allocations, func(a Allocation) bool {
		return slices.ContainsFunc(a.Waits, func(wait Wait) bool { return b.arrivedFor(a.RowKey, wait) > 0 })
	})
}

// Collect gives a pre-order the units that have arrived for it. It is replayed if there are none.
type Collect struct {
	Order OrderKey
}

func (c Collect) Target() Target { return Target{Order: c.Order} }

func (c Collect) needs(b *Book, n *Needs) { n.addAllocated(b.Reservations[c.Order]) }

func (c Collect) apply(s *step) error {
	if !s.hasArrivals(c.Order) {
		s.outcome.Replayed = true
		return nil
	}
	r := s.change(s.Reservations[c.Order], CauseGoodsArrived)
	for i := range r.Allocations {
		s.collect(&r.Allocations[i])
	}
	return nil
}

func (s *step) collect(a *Allocation) {
	waits := slices.Clone(a.Waits)
	var collected int64
	for i, wait := range waits {
		arrived := s.arrivedFor(a.RowKey, wait)
		waits[i].Units -= arrived
		collected += arrived
	}
	if collected > 0 {
		s.edit(a.RowKey).Arrived -= collected
		a.Waits = slices.DeleteFunc(waits, Wait.over)
	}
}

// collectBefore lets a command find its order as the sweep would have left it.
func (b *Book) collectBefore(command Command) {
	_, collects := command.(Collect)
	order := command.Target().Order
	if !collects && b.hasArrivals(order) {
		b.Apply(Job{Command: Collect{Order: order}})
	}
}

// requeue keeps the rows' queues in step with a pre-order's change.
func (s *step) requeue(before, after *Reservation) {
	if !after.PreOrder {
		return
	}
	for i, a := range after.Allocations {
		left := make(map[Ticket]int64, len(a.Waits))
		for _, wait := range a.Waits {
			left[wait.Ticket] = wait.Units
		}
		for _, was := range before.allocation(i).Waits {
			s.shorten(WaitKey{a.RowKey, was.Ticket}, after.OrderKey, was.Units, left[was.Ticket])
			delete(left, was.Ticket)
		}
		for ticket, units := range left { // at most one, since a step has one ticket for each row
			row := s.Row(a.RowKey)
			s.PutAhead(WaitKey{a.RowKey, ticket}, row.Arrived+row.Waiting-units)
			s.noteWait(WaitKey{a.RowKey, ticket}, QueueEntry{Order: after.OrderKey, Units: units})
		}
	}
}

// shorten moves up those behind a wait that has lost units.
func (b *Book) shorten(key WaitKey, order OrderKey, from, to int64) {
	if from == to {
		return
	}
	queue := b.ahead[key.RowKey]
	for ticket := range queue {
		if ticket > key.Ticket {
			queue[ticket] -= from - to
		}
	}
	b.noteWait(key, QueueEntry{Order: order, Units: to})
}

func (b *Book) noteWait(key WaitKey, entry QueueEntry) {
	if b.changes.Waits == nil {
		b.changes.Waits = map[WaitKey]QueueEntry{}
	}
	b.changes.Waits[key] = entry
}
