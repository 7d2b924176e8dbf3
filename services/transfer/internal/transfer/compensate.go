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
	back, err := p.chosen("return", underway)
	if err != nil {
		return err
	}
	for i := range p.Lines {
		l := &p.Lines[i]
		came := back[l.SKU]
		l.Returned = came.Quantity - came.Damaged
		p.move(l.SKU, l.Returned, p.place(), p.atOrigin(free))
		p.move(l.SKU, came.Damaged, p.place(), p.atOrigin(damaged))
		p.move(l.SKU, l.Underway-came.Quantity, p.place(), p.atOrigin(lost))
		l.WrittenOff, l.Underway = l.WrittenOff+l.Underway-l.Returned, 0
	}
	p.State = Returned
	return nil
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
		p.move(l.SKU, units, p.place(), Place{p.place().Warehouse, lost})
		l.Underway, l.WrittenOff = l.Underway-units, l.WrittenOff+units
	}
	return nil
}
