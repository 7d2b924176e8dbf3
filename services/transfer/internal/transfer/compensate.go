package transfer

import "time"

func (p *planner) cancel() error {
	for i := range p.Lines {
		l := &p.Lines[i]
		p.move(l.SKU, l.Underway, p.place(), p.atOrigin(free))
		l.Underway = 0
	}
	p.State = Cancelled
	return nil
}

// recall books the units as on their way to the origin, where they are incoming and not sellable.
func (p *planner) recall() error {
	p.ETA = time.Time{}
	p.advance(Returning)
	return nil
}

func (p *planner) confirmReturn() error {
	err := p.c.Documents.checkReturn(p.Head)
	if err != nil {
		return err
	}
	back, err := p.chosen("return", underway)
	if err != nil {
		return err
	}
	var shortages []shortage
	for _, l := range p.Lines {
		came, counted := back[l.SKU]
		if counted {
			shortages = append(shortages, shortage{l.SKU, l.Worth(l.Underway - came.Quantity)})
		}
	}
	tooDear := p.WriteOffLimits.exceededBy(shortages)
	for i := range p.Lines {
		l := &p.Lines[i]
		came, counted := back[l.SKU]
		// A SKU that the totals leave out may only have been forgotten.
		p.returnLine(l, came, tooDear[l.SKU] || !counted)
	}
	p.State = Returned
	return nil
}

// returnLine books what came back. The missing units are lost or, if disputed, an exception.
func (p *planner) returnLine(l *Line, came Count, disputed bool) {
	missing := l.Underway - came.Quantity
	l.Underway = 0
	l.Returned = came.Quantity - came.Damaged
	l.WrittenOff += came.Damaged
	l.Lots.Counted = came.Lots
	p.moveLots(l.SKU, came.good(), p.place(), p.atOrigin(free))
	p.moveLots(l.SKU, came.damaged(), p.place(), p.atOrigin(damaged))
	switch {
	case missing == 0:
	case disputed:
		l.Discrepancies = []Discrepancy{{Kind: Short, Quantity: missing, Open: missing}}
		p.move(l.SKU, missing, p.place(), p.atOrigin(quarantine))
	default:
		l.Discrepancies = []Discrepancy{{Kind: Short, Quantity: missing, WithinTolerance: true}}
		l.WrittenOff += missing
		p.move(l.SKU, missing, p.place(), p.atOrigin(lost))
	}
}

func (p *planner) holdAtCustoms() error {
	p.advance(CustomsHold)
	return nil
}

func (p *planner) rejectAtCustoms() error {
	if p.c.Forfeited {
		return p.reportLoss()
	}
	return p.recall()
}

func (p *planner) reportLoss() error {
	gone, err := p.chosen("write off", underway)
	if err != nil {
		return err
	}
	for i := range p.Lines {
		l := &p.Lines[i]
		units := gone[l.SKU].Quantity
		p.moveLots(l.SKU, gone[l.SKU].all(), p.place(), Place{p.place().Warehouse, lost})
		l.Underway, l.WrittenOff = l.Underway-units, l.WrittenOff+units
	}
	return nil
}
