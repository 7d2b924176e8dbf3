package transfer

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/sku"
)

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

// tally closes the receiving, and compares all that came with what was sent.
func (p *planner) tally() error {
	came, _, err := p.cameInAll()
	if err != nil {
		return err
	}
	var tolerated []shortage
	for _, l := range p.Lines {
		_, reported := came[l.SKU]
		if !reported {
			came[l.SKU] = l.counted()
		}
		missing := l.sent() - came[l.SKU].Quantity
		if missing > 0 && p.tolerates(missing, l.sent()) {
			tolerated = append(tolerated, shortage{l.SKU, l.Worth(missing)})
		}
	}
	tooDear := p.WriteOffLimits.exceededBy(tolerated)
	for i := range p.Lines {
		l := &p.Lines[i]
		p.tallyLine(l, came[l.SKU], tooDear[l.SKU])
	}
	p.dropEmptyLines()
	p.State, p.Parts = Inbound, Parts{}
	return nil
}

func (t Terms) tolerates(difference, sent int64) bool { return difference*10_000 <= sent*t.Tolerance }

// tallyLine judges the line's count against the tolerance. Damaged units, and missing ones that
// are too dear to write off, are exceptions that hold back no others. Nor does any exception of goods
// that came in parts, since those may have been sold.
func (p *planner) tallyLine(l *Line, came Count, tooDear bool) {
	sent, good := l.sent(), came.Quantity-came.Damaged
	missing, extra := max(0, sent-came.Quantity), max(0, came.Quantity-sent)
	tolerated := !tooDear && p.tolerates(missing+extra, sent)
	var clean int64
	switch {
	case tolerated || tooDear:
		clean = good
	case p.ReceivingOpen():
		clean = l.due(came)
	}
	miscount := Discrepancy{Kind: Over, Quantity: missing + extra, WithinTolerance: tolerated}
	switch {
	case missing > 0:
		miscount.Kind = Short
	case l.Loaded == 0:
		miscount.Kind = Unexpected
	}

	if tolerated {
		p.move(l.SKU, missing, p.place(), p.atDestination(lost))
		p.book(l, came, clean)
		l.WrittenOff += missing
	} else {
		p.book(l, came, clean)
		p.move(l.SKU, missing, p.place(), p.atDestination(quarantine))
		disputed := min(extra, good-clean)
		miscount.Open = missing + disputed
		l.Undisputed = good - clean - disputed
	}
	l.Underway, l.Waiting, l.Damaged = 0, 0, 0
	l.Discrepancies = slices.DeleteFunc([]Discrepancy{miscount, {Kind: Damaged, Quantity: came.Damaged, Open: came.Damaged}},
		func(d Discrepancy) bool { return d.Quantity == 0 })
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
