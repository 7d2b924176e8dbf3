package transfer

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tallyport/tallyport/pkg/apierr"
)

const (
	maxLines = 5000
	// maxValue keeps any sum of declared values far from overflowing.
	maxValue = 1e14
)

func (p *planner) create() error {
	p.Terms, p.State, p.Repacked = p.c.Terms, Draft, true
	switch {
	case p.Origin == p.Destination:
		return apierr.Invalid("destination_warehouse_id", "must differ from the origin")
	case len(p.c.Counts) > maxLines:
		return apierr.Invalid("lines", "must have at most %d different SKUs, not %d", maxLines, len(p.c.Counts))
	}
	for _, count := range p.c.Counts {
		p.Lines = append(p.Lines, Line{SKU: count.SKU, Value: count.Value, Planned: count.Quantity, Underway: count.Quantity, Lots: LineLots{Packed: count.Lots.Good}})
		p.move(count.SKU, count.Quantity, p.atOrigin(free), p.place())
	}
	if p.c.Underway == "" {
		return nil
	}
	return p.enterUnderway()
}

// enterUnderway takes the steps that the goods have behind them, for their evidence. The units
// come from outside, since the origin's count no longer has them. The entry still names the origin, whose cost they carry.
func (p *planner) enterUnderway() error {
	if p.c.Underway == PortArrived {
		p.c.ETA = cmp.Or(p.c.ETA, p.Now)
	}
	for _, step := range []func() error{p.dispatch, p.depart, p.clearCustoms} {
		if p.State == p.c.Underway {
			break
		}
		if err := step(); err != nil {
			if invalid, ok := errors.AsType[*apierr.InvalidError](err); ok {
				invalid.Field = "underway." + underwayField(invalid.Field)
			}
			return err
		}
	}
	// What was given for the steps ahead is on file.
	p.Documents, p.ETA = p.c.Documents, p.c.ETA
	p.Moves = nil
	for _, l := range p.Lines {
		p.moveLots(l.SKU, l.Lots.Packed.of(l.Underway), p.atOrigin(outside), p.place())
	}
	return nil
}

func underwayField(field string) string {
	if slices.ContainsFunc(new(Documents).named(), func(d document) bool { return d.field == field }) {
		return "documents." + field
	}
	return field
}

func (p *planner) dispatch() error {
	p.Containers = p.containersWith(p.c.Containers)
	// Loose cargo may have filed the box that it shares, whose seal is not its own.
	if !p.c.LooseCargo || len(p.c.Containers) > 0 {
		err := checkContainers(p.Containers, p.Mode == Ocean)
		if err != nil {
			return err
		}
	}
	loaded, err := p.chosen("load", underway)
	if err != nil {
		return err
	}
	p.Repacked = p.Repacked || len(p.c.Cartons) > 0
	for i := range p.Lines {
		l := &p.Lines[i]
		l.Loaded = loaded[l.SKU].Quantity
		l.Value = cmp.Or(loaded[l.SKU].Value, l.Value)
		p.move(l.SKU, l.Underway-l.Loaded, p.place(), p.atOrigin(free))
		planned := l.Lots.Packed
		l.Lots.Packed = l.loadedLots(loaded[l.SKU])
		otherLots := planned != nil && !planned.sameUnits(l.Lots.Packed)
		// Nobody has said which of its cartons stayed behind or changed, and they would show as wrong.
		if (l.Loaded < l.Underway || otherLots) && !p.Repacked {
			p.Unpacked = append(p.Unpacked, l.SKU)
		}
		l.Underway = l.Loaded
	}
	p.advance(Dispatched)
	return nil
}

// loadedLots are those that the loading names, or else those that were planned. If some of several
// stayed behind, nobody knows which.
func (l Line) loadedLots(loaded Count) Lots {
	switch {
	case loaded.Lots.Good != nil:
		return loaded.Lots.Good
	case loaded.Quantity == l.Planned, len(l.Lots.Packed.of(l.Planned)) == 1:
		return l.Lots.Packed.first(loaded.Quantity)
	default:
		return nil
	}
}

func (p *planner) depart() error {
	p.Documents = p.Documents.with(p.c.Documents)
	err := p.Documents.checkDeparture(p.Terms)
	if err != nil {
		return err
	}
	p.advance(OnOcean)
	return p.setETA()
}

func (p *planner) clearCustoms() error {
	p.Documents = p.Documents.with(p.c.Documents)
	err := p.Documents.checkRelease(p.Terms)
	if err != nil {
		return err
	}
	p.advance(PortArrived)
	return nil
}

func (p *planner) issueDeliveryOrder() error {
	p.DeliveryTask, p.Truck = "transfer/"+string(p.ID), OrderTruck
	return nil
}
