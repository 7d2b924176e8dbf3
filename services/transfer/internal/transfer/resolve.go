package transfer

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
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
	case to == receiving:
		l.Receiving += units
	case to == free:
		l.Returned += units
	case to == outside:
		l.Removed += units
	default:
		l.WrittenOff += units
	}
	if v.Resolution == ReceiveLate && to == receiving {
		l.Received += units
	}
	exception.Open -= units
	p.move(l.SKU, units, Place{p.Receiver(), quarantine}, Place{p.Receiver(), to})
	if exception.Kind != Damaged {
		p.move(l.SKU, l.Undisputed, p.atDestination(quarantine), p.atDestination(receiving))
		l.Receiving, l.Undisputed = l.Receiving+l.Undisputed, 0
	}
	return nil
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
