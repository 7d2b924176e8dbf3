package transfer

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/sku"
)

const maxUnexpectedLines = 1000

// Source is how a warehouse reports what came. It keeps to one, since the two could overlap.
type Source string

const (
	FromScans  Source = "scans"
	FromTotals Source = "totals"
)

// Parts is a receiving that is open: some goods are booked, and the tally is still to come.
type Parts struct {
	Source Source `json:"source"`
	// Last is when the latest part came.
	Last time.Time `json:"last"`
}

// ReceivingOpen reports whether parts have been booked, and not yet tallied.
func (h Head) ReceivingOpen() bool { return h.Parts.Source != "" }

// sent is what set out and was not lost on the way. It holds until the tally.
func (l Line) sent() int64 { return l.Loaded - l.WrittenOff }

// counted is what has been booked as come. It holds until the tally.
func (l Line) counted() Count {
	return Count{SKU: l.SKU, Quantity: l.Received, Damaged: l.Damaged, Lots: l.Lots.Counted}
}

// receive books a part, and judges nothing.
func (p *planner) receive() error {
	came, source, err := p.cameInAll()
	if err != nil {
		return err
	}
	var received, sent int64
	for i := range p.Lines {
		l := &p.Lines[i]
		count, reported := came[l.SKU]
		if reported {
			p.receiveLine(l, count)
		}
		received += l.Received
		sent += l.sent()
	}
	p.dropEmptyLines()
	p.remark = fmt.Sprintf("%d of %d units so far", received, sent)
	p.Parts.Source = source
	when := cmp.Or(p.c.OccurredAt, p.Now)
	// A report with nothing new in it must not put the deadline off.
	if len(p.Moves) > 0 && when.After(p.Parts.Last) {
		p.Parts.Last = when
	}
	if received == 0 {
		p.Parts = Parts{}
	}
	return nil
}

func (p *planner) receiveLine(l *Line, came Count) {
	released := p.book(l, came, l.due(came))
	switch {
	case p.c.Shelve && p.c.Increment:
		p.shelve(l, released)
	case p.c.Shelve:
		p.shelve(l, l.ready())
	}
}

// due is how many of the units that came can be sold before the tally: the good ones, up to what was sent.
func (l Line) due(came Count) int64 { return min(came.Quantity-came.Damaged, l.sent()) }

// cameInAll returns all that has come of each SKU that the step reports, and gives each a line.
func (p *planner) cameInAll() (map[sku.Master]Count, Source, error) {
	source, field := FromTotals, "totals"
	if p.c.Increment {
		field = "lines"
	}
	byScans := len(p.Scanned) > 0 || p.Parts.Source == FromScans
	var counts []Count
	var err error
	switch {
	case byScans && len(p.c.Counts) > 0:
		err = apierr.Invalid(field, "cannot be given as well as scans: leave them out, and correct the scans if need be")
	case byScans:
		source, field = FromScans, "scans"
		counts, err = p.sumScans()
	case len(p.c.Counts) == 0 && (p.c.Step == Receive || !p.ReceivingOpen()):
		err = apierr.Invalid(field, "are needed, since nothing was scanned: give them, or call RecordScans first")
	default:
		counts, err = p.sumTotals(field)
	}
	if err != nil {
		return nil, source, err
	}
	came := make(map[sku.Master]Count, len(counts))
	for _, count := range counts {
		came[count.SKU] = count
	}
	return came, source, p.addUnexpected(counts, field)
}

// sumTotals brings the command's counts together with the parts that came before.
func (p *planner) sumTotals(field string) ([]Count, error) {
	counts := slices.Clone(p.c.Counts)
	for i, count := range counts {
		l := p.line(count.SKU)
		switch {
		case l == nil || p.c.Replace:
		case p.c.Increment:
			counts[i] = together(l.counted(), count)
		case count.lacks(l.counted()):
			return nil, apierr.Invalid(field, "are all that has come, but lack some of the %d of %s that were received, %d of them damaged%s: "+
				"if that was wrong, correct it (ReceiveTransfer with replace)", l.Received, l.SKU, l.Damaged, l.Lots.Counted.All().shown())
		default:
			counts[i].Lots.Good = count.good().following(l.counted().good()).named()
			counts[i].Lots.Damaged = count.damaged().following(l.counted().damaged()).named()
		}
	}
	return Merge(field, counts)
}

// lacks reports whether a running total has less than an earlier one, as a stale report does.
func (c Count) lacks(earlier Count) bool {
	return c.Damaged < earlier.Damaged || earlier.all().minus(c.all().following(earlier.all())) != nil
}

// following reads a running total in the light of an earlier one, where only one of them names lots.
// The units that both have keep the name, or the lack of one, that they were booked under.
func (ls Lots) following(earlier Lots) Lots {
	dropped, added := earlier.minus(ls), ls.minus(earlier)
	nameless := dropped.named().first(added.unnamedUnits())
	assumed := added.named().first(dropped.unnamedUnits())
	return ls.minus(unnamed(nameless.total())).plus(nameless).minus(assumed).plus(unnamed(assumed.total()))
}

// shown puts the first few lots in words, for the end of a clause.
func (ls Lots) shown() (text string) {
	const few = 5
	for _, portion := range ls[:min(len(ls), few)] {
		text += fmt.Sprintf(", %d of lot %s", portion.Quantity, portion.Lot)
	}
	return text
}

// addUnexpected gives a line to each SKU that came and was not sent.
func (p *planner) addUnexpected(counts []Count, field string) error {
	var added []Line
	for _, count := range counts {
		if count.Quantity > 0 && p.line(count.SKU) == nil {
			added = append(added, Line{SKU: count.SKU})
		}
	}
	p.Lines = append(p.Lines, added...)
	slices.SortFunc(p.Lines, func(a, b Line) int { return cmp.Compare(a.SKU, b.SKU) })
	unexpected := 0
	for _, l := range p.Lines {
		if l.Planned == 0 {
			unexpected++
		}
	}
	if unexpected > maxUnexpectedLines {
		return apierr.Invalid(field, "have %d SKUs that were not sent, and may have %d: check that this is the right transfer, and correct them", unexpected, maxUnexpectedLines)
	}
	return nil
}

// dropEmptyLines forgets the SKUs that were not sent and, after a correction, did not come.
func (p *planner) dropEmptyLines() {
	p.Lines = slices.DeleteFunc(p.Lines, func(l Line) bool { return l.Planned == 0 && l.Received == 0 })
}
