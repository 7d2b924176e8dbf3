package transfer

import (
	"cmp"
	"slices"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/sku"
)

const maxUnexpectedLines = 1000

// Kind is how what came differs from what was sent.
type Kind string

const (
	Short      Kind = "short"
	Over       Kind = "over"
	Damaged    Kind = "damaged"
	Unexpected Kind = "unexpected"
)

// Discrepancy is one such difference in a line. While any of it is Open it is an exception.
type Discrepancy struct {
	Kind     Kind  `json:"kind"`
	Quantity int64 `json:"quantity"`
	Open     int64 `json:"open,omitzero"`
	// WithinTolerance means that it was booked without an exception.
	WithinTolerance bool `json:"within_tolerance,omitzero"`
}

func (p *planner) tally() error {
	counts, field := p.Scanned, "scans"
	switch {
	case len(counts) == 0 && len(p.c.Counts) == 0:
		return apierr.Invalid("totals", "are needed, since nothing was scanned: give them, or call RecordScans first")
	case len(counts) == 0:
		counts, field = p.c.Counts, "totals"
	case len(p.c.Counts) > 0:
		return apierr.Invalid("totals", "cannot be given as well as scans: leave them out, and correct the scans if need be")
	}
	came := map[sku.Master]Count{}
	var unexpected []Line
	for _, count := range counts {
		came[count.SKU] = count
		if count.Quantity > sku.MaxQuantity {
			return apierr.Invalid(field, "come to more than %d of %s: correct them", sku.MaxQuantity, count.SKU)
		}
		if count.Quantity > 0 && p.line(count.SKU) == nil {
			unexpected = append(unexpected, Line{SKU: count.SKU})
		}
	}
	if len(unexpected) > maxUnexpectedLines {
		return apierr.Invalid(field, "have %d SKUs that were not sent, and may have %d: check that this is the right transfer, and correct them", len(unexpected), maxUnexpectedLines)
	}
	p.Lines = append(p.Lines, unexpected...)
	slices.SortFunc(p.Lines, func(a, b Line) int { return cmp.Compare(a.SKU, b.SKU) })
	for _, l := range p.Lines { // first, so that the pool has every unit that leaves it
		p.move(l.SKU, max(0, came[l.SKU].Quantity-l.Underway), p.atDestination(outside), p.place())
	}
	var tolerated []shortage
	for _, l := range p.Lines {
		missing := l.Underway - came[l.SKU].Quantity
		if missing > 0 && p.tolerates(missing, l.Underway) {
			tolerated = append(tolerated, shortage{l.SKU, l.Worth(missing)})
		}
	}
	tooDear := p.WriteOffLimits.exceededBy(tolerated)
	for i := range p.Lines {
		l := &p.Lines[i]
		p.tallyLine(l, came[l.SKU], tooDear[l.SKU])
	}
	p.State = Inbound
	return nil
}

func (t Terms) tolerates(difference, sent int64) bool { return difference*10_000 <= sent*t.Tolerance }

// tallyLine judges the line's count against the tolerance. Damaged units, and missing ones that
// are too dear to write off, are exceptions that hold back no others.
func (p *planner) tallyLine(l *Line, came Count, tooDear bool) {
	sent, good := l.Underway, came.Quantity-came.Damaged
	miscount := Discrepancy{Kind: Over, Quantity: came.Quantity - sent, Open: min(came.Quantity-sent, good)}
	switch {
	case came.Quantity < sent:
		miscount = Discrepancy{Kind: Short, Quantity: sent - came.Quantity, Open: sent - came.Quantity}
	case l.Loaded == 0:
		miscount.Kind = Unexpected
	}
	switch {
	case tooDear:
		l.Receiving = good
	case p.tolerates(miscount.Quantity, sent):
		miscount.Open, miscount.WithinTolerance, l.Receiving = 0, true, good
		missing := max(0, sent-came.Quantity)
		p.move(l.SKU, missing, p.place(), p.atDestination(lost))
		l.WrittenOff += missing
	case miscount.Kind == Short:
		l.Undisputed = good
	default:
		l.Undisputed = good - miscount.Open
	}
	l.Discrepancies = slices.DeleteFunc([]Discrepancy{miscount, {Kind: Damaged, Quantity: came.Damaged, Open: came.Damaged}},
		func(d Discrepancy) bool { return d.Quantity == 0 })
	l.Received, l.Underway = came.Quantity, 0
	p.move(l.SKU, l.Receiving, p.place(), p.atDestination(receiving))
	p.move(l.SKU, l.Quarantined(), p.place(), p.atDestination(quarantine))
}

func (p *planner) putAway() error {
	shelved, err := p.chosen("put away", func(l *Line) int64 { return l.Receiving })
	if err != nil {
		return err
	}
	for i := range p.Lines {
		l := &p.Lines[i]
		units := shelved[l.SKU].Quantity
		p.move(l.SKU, units, p.atDestination(receiving), p.atDestination(free))
		l.Receiving, l.PutAway = l.Receiving-units, l.PutAway+units
	}
	return nil
}

// CartonCount is what was packed and what was scanned of one SKU in one carton.
type CartonCount struct {
	Carton                   CartonID
	SKU                      sku.Master
	Packed, Scanned, Damaged int64
	// Expected means that the packing list has it or, if that has no cartons of the SKU, that it was loaded.
	Expected bool
}

// Kinds are the ways in which the carton is not as it should be.
func (c CartonCount) Kinds() (kinds []Kind) {
	switch {
	case !c.Expected:
		kinds = append(kinds, Unexpected)
	case c.Scanned < c.Packed:
		kinds = append(kinds, Short)
	case c.Scanned > c.Packed && c.Packed > 0:
		kinds = append(kinds, Over)
	}
	if c.Damaged > 0 {
		kinds = append(kinds, Damaged)
	}
	return kinds
}
