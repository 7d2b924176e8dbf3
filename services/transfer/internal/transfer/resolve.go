package transfer

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Resolution is what becomes of an exception's units.
type Resolution string

const (
	Accept      Resolution = "accept"
	WriteOff    Resolution = "write_off"
	ReceiveLate Resolution = "receive_late"
	KeepWaiting Resolution = "keep_waiting"
)

// Verdict resolves one exception. Kind may be empty, and a Quantity of 0 is all that is open.
type Verdict struct {
	SKU        sku.Master `json:"sku"`
	Kind       Kind       `json:"kind,omitzero"`
	Resolution Resolution `json:"resolution"`
	Quantity   int64      `json:"quantity,omitzero"`
	Label      lot.Label  `json:"label,omitzero"`
	// Seen is the UpdateTime of the transfer that the verdict was reached on, if the caller gave it.
	Seen time.Time `json:"seen,omitzero"`
}

// goesTo is where each resolution takes each kind of exception's units.
var goesTo = map[Kind]map[Resolution]Bucket{
	Short:      {Accept: outside, WriteOff: lost, ReceiveLate: receiving, KeepWaiting: quarantine},
	Over:       {Accept: receiving, WriteOff: outside, KeepWaiting: quarantine},
	Unexpected: {Accept: receiving, WriteOff: outside},
	Damaged:    {Accept: receiving, WriteOff: damaged},
}

func (p *planner) resolve() error {
	v, l := p.c.Verdict, p.line(p.c.Verdict.SKU)
	exception, err := v.exceptionOf(l)
	if err != nil {
		return err
	}
	to, units := goesTo[exception.Kind][v.Resolution], cmp.Or(v.Quantity, exception.Open)
	if p.State == Returned && to == receiving { // a return has no put-away
		to = free
	}
	switch {
	case to == "":
		return apierr.Invalid("resolution", "does not apply to %s units: accept them, or write them off", exception.Kind)
	case units > exception.Open:
		return &apierr.ExceededError{Holder: "transfer", Action: "resolve", SKU: l.SKU, Requested: units, Limit: exception.Open}
	case to == quarantine:
		units = 0
	}
	settled, err := p.settle(l, *exception, units)
	if err != nil {
		return err
	}
	switch to {
	case receiving:
		l.makeReady(settled)
	case free:
		l.Returned += units
	case outside:
		l.Removed += units
	default:
		l.WrittenOff += units
	}
	if v.Resolution == ReceiveLate && to == receiving {
		l.Received += units
		l.Lots.Counted.Good = l.Lots.Counted.Good.plus(settled.named())
	}
	exception.Open -= units
	p.moveLots(l.SKU, settled, Place{p.Receiver(), quarantine}, Place{p.Receiver(), to})
	if exception.Kind != Damaged {
		p.freeUndisputed(l, *exception)
	}
	return nil
}

// settle picks the lots of the units that a verdict is about, and takes them off the line's quarantine.
func (p *planner) settle(l *Line, exception Discrepancy, units int64) (Lots, error) {
	asked := Count{Quantity: units}.Labelled(p.c.Verdict.Label).Lots.Good
	held := &l.Lots.Quarantined
	switch exception.Kind {
	case Short:
		if asked != nil {
			return asked, nil
		}
		return l.missingLots(p.quarantined).of(units), nil
	case Damaged:
		settled, rest, err := held.Damaged.of(exception.Open).take(asked, units, "lot")
		held.Damaged = rest.named()
		return settled, err
	default:
		good := held.Good.of(l.Undisputed + exception.Open)
		if asked == nil {
			asked = l.extras(good, units).named().undated()
			held.Good = held.Good.minus(asked)
			return asked.of(units), nil
		}
		settled, rest, err := good.take(asked, units, "lot")
		held.Good = rest.named()
		return settled, err
	}
}

// MixesLots reports whether missing units of a SKU share the quarantine with damaged ones of a named
// lot. Left to assume which are missing, inventory could take those.
func (t Transfer) MixesLots(master sku.Master) bool {
	l := t.line(master)
	short := func(d Discrepancy) bool { return d.Kind == Short && d.Open > 0 }
	return l != nil && l.Lots.Quarantined.Damaged != nil && slices.ContainsFunc(l.Discrepancies, short)
}

// missingLots are those that inventory has in quarantine and nobody has counted, unless its figures are stale.
func (l Line) missingLots(booked Lots) Lots {
	if booked.total() != l.Quarantined() {
		return nil
	}
	return booked.minus(l.Lots.Quarantined.All()).named()
}

// freeUndisputed readies the units that waited only for a word on their line's count.
func (p *planner) freeUndisputed(l *Line, miscount Discrepancy) {
	var extra int64
	if miscount.Kind != Short {
		extra = miscount.Open
	}
	good := l.Lots.Quarantined.Good.of(l.Undisputed + extra)
	disputed := l.extras(good, extra)
	undisputed := good.minus(disputed)
	p.moveLots(l.SKU, undisputed.undated(), p.atDestination(quarantine), p.atDestination(receiving))
	l.makeReady(undisputed)
	l.Lots.Quarantined.Good = disputed.named()
	l.Undisputed = 0
}

// exceptionOf returns the exception that the verdict is about, for changing.
func (v Verdict) exceptionOf(l *Line) (found *Discrepancy, err error) {
	if l != nil {
		l.Discrepancies = slices.Clone(l.Discrepancies)
		for i, d := range l.Discrepancies {
			if d.Open == 0 || (v.Kind != "" && v.Kind != d.Kind) {
				continue
			}
			if found != nil {
				return nil, apierr.Invalid("kind", "is needed, since %s is both %s and %s", v.SKU, found.Kind, d.Kind)
			}
			found = &l.Discrepancies[i]
		}
	}
	if found == nil {
		return nil, &apierr.NotFoundError{Kind: "open exception", ID: strings.TrimSpace(string(v.Kind) + " " + string(v.SKU))}
	}
	return found, nil
}
