package transfer

func (l Line) ready() Lots { return l.Lots.Ready.of(l.Receiving) }

// waitingGood is the good units that wait for the tally.
func (l Line) waitingGood() Lots { return l.Lots.Quarantined.Good.of(l.Waiting - l.Damaged) }

// book moves the difference between what a line has counted and all that came. Afterwards clean good
// units are ready or put away, and the others that came wait in quarantine. It returns those that it made ready.
func (p *planner) book(l *Line, came Count, clean int64) Lots {
	before := l.counted()
	goodBack, damagedBack := before.good().minus(came.good()), before.damaged().minus(came.damaged())
	good, damaged := came.good().minus(before.good()), came.damaged().minus(before.damaged())

	unshelved := p.takeBack(l, goodBack, damagedBack)
	waiting := l.waitingGood()
	l.Lots.Counted.Good = before.good().minus(goodBack).plus(good).named()
	l.Lots.Counted.Damaged = before.damaged().minus(damagedBack).plus(damaged).named()
	p.bookExtras(l, before, came)

	candidates := waiting.plus(good)
	held := l.extras(candidates, candidates.total()-(clean-l.Receiving-l.PutAway))
	released := candidates.minus(held)
	freed := released.within(waiting)
	direct := good.within(released.minus(freed))
	p.moveLots(l.SKU, freed.undated(), p.atDestination(quarantine), p.atDestination(receiving))
	p.moveLots(l.SKU, direct, p.place(), p.atDestination(receiving))
	p.moveLots(l.SKU, good.minus(direct).plus(damaged), p.place(), p.atDestination(quarantine))

	l.Received, l.Damaged = came.Quantity, came.Damaged
	l.Underway = max(0, l.sent()-came.Quantity)
	l.Waiting = held.total() + came.Damaged
	l.Lots.Quarantined = CountedLots{Good: held.named(), Damaged: l.Lots.Counted.Damaged}
	l.makeReady(released)

	// Units that left the shelf only to be booked under another lot are still on it.
	relabelled := released.first(max(0, unshelved-damaged.total()))
	p.shelve(l, relabelled)
	return released.minus(relabelled)
}

// takeBack returns units that were booked by mistake to the pool, and says how many left the shelf.
func (p *planner) takeBack(l *Line, good, damaged Lots) (unshelved int64) {
	waiting := good.within(l.waitingGood())
	ready := good.minus(waiting).within(l.ready())
	shelved := good.minus(waiting).minus(ready)
	p.moveLots(l.SKU, waiting.plus(damaged).undated(), p.atDestination(quarantine), p.place())
	p.moveLots(l.SKU, ready.undated(), p.atDestination(receiving), p.place())
	p.moveLots(l.SKU, shelved.undated(), p.atDestination(free), p.place())
	l.Lots.Quarantined.Good = l.Lots.Quarantined.Good.minus(waiting)
	l.Lots.Ready = l.Lots.Ready.minus(ready)
	l.Waiting -= waiting.total()
	l.Receiving -= ready.total()
	l.PutAway -= shelved.total()
	return shelved.total()
}

// bookExtras has the units beyond those that were sent enter the pool from outside, or leave it again.
func (p *planner) bookExtras(l *Line, before, came Count) {
	more := max(0, came.Quantity-l.sent()) - max(0, before.Quantity-l.sent())
	if more < 0 {
		p.moveLots(l.SKU, before.all().minus(came.all()).first(-more).undated(), p.place(), p.atDestination(outside))
		return
	}
	extras := came.all().minus(before.all()).within(l.surplus())
	p.moveLots(l.SKU, extras.of(more), p.atDestination(outside), p.place())
}

func (l *Line) makeReady(units Lots) {
	l.Lots.Ready = l.Lots.Ready.plus(units.named())
	l.Receiving += units.total()
}

// shelve puts away units that are ready.
func (p *planner) shelve(l *Line, units Lots) {
	p.moveLots(l.SKU, units.undated(), p.atDestination(receiving), p.atDestination(free))
	l.Lots.Ready = l.Lots.Ready.minus(units)
	l.Receiving -= units.total()
	l.PutAway += units.total()
}

func (p *planner) putAway() error {
	chosen, err := p.chosen("put away", func(l *Line) int64 { return l.Receiving })
	if err != nil {
		return err
	}
	for i := range p.Lines {
		l := &p.Lines[i]
		count := chosen[l.SKU]
		units, rest, err := l.ready().take(count.Lots.Good, count.Quantity, "lines")
		if err != nil {
			return err
		}
		p.moveLots(l.SKU, units, p.atDestination(receiving), p.atDestination(free))
		l.Lots.Ready = rest.named()
		l.Receiving -= count.Quantity
		l.PutAway += count.Quantity
	}
	return nil
}
