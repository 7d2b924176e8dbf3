package books

import (
	"fmt"
	"runtime/debug"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
)

// endOfTime is after every entry.
var endOfTime = time.Date(10_000, time.January, 1, 0, 0, 0, 0, time.UTC)

// History is a SKU's entries from a checkpoint on, with all that their replay needs.
type History struct {
	SKU     sku.Master
	Facts   costing.Facts
	Entries []costing.Entry
	// IsCut means that more entries follow, for which there was no room.
	IsCut bool
}

// Documents are those whose prices and shares the replay may ask for.
func (h History) Documents() map[costing.Document]bool {
	documents := map[costing.Document]bool{}
	for _, inbound := range h.Facts.Start.Inbound {
		documents[inbound.Document] = true
	}
	for _, e := range h.Entries {
		documents[e.Document] = true
	}
	delete(documents, costing.Document{})
	return documents
}

// ReturningOrders are those from which units come back, at the cost that they left with.
func (h History) ReturningOrders() map[costing.Order]bool {
	orders := map[costing.Order]bool{}
	for _, e := range h.Entries {
		if e.Order.ID != "" && e.ComesBack() {
			orders[e.Order] = true
		}
	}
	return orders
}

// Valuation is what a SKU has from one moment up to another.
type Valuation struct {
	SKU         sku.Master
	From, Until time.Time
	Postings    []costing.Posting
	Parts       []costing.Part
	// Checkpoints are those after From.
	Checkpoints []costing.Checkpoint
}

// IsEmpty reports a history that was cut before its first checkpoint, of which nothing is certain.
func (v Valuation) IsEmpty() bool { return v.Until.Equal(v.From) }

// IsWhole reports whether no entry is left for another replay.
func (v Valuation) IsWhole() bool { return v.Until.Equal(endOfTime) }

// Replay values a history, or one that is cut up to its last checkpoint.
func (h History) Replay() (v Valuation, err error) {
	defer blame("SKU "+string(h.SKU), &err)
	v = Valuation{SKU: h.SKU, From: h.Facts.Start.At, Until: h.Facts.Start.At}
	replay := costing.NewReplay(h.Facts)
	for _, e := range h.Entries {
		ended := replay.Add(e)
		if ended != nil {
			v.add(*ended)
		}
	}
	if !h.IsCut {
		v.add(replay.Finish())
	}
	return v, nil
}

func (v *Valuation) add(stretch costing.Stretch) {
	v.Postings = append(v.Postings, stretch.Postings...)
	v.Parts = append(v.Parts, stretch.Parts...)
	v.Until = endOfTime
	if stretch.End != nil {
		v.Until = stretch.End.At
		v.Checkpoints = append(v.Checkpoints, *stretch.End)
	}
}

// blame turns a panic of the rules into an error that names what they were given. The process may also be taking orders.
func blame(subject string, err *error) {
	fault := recover()
	if fault != nil {
		*err = &BehindError{Why: subject + " cannot be valued: the log has the cause", Cause: fmt.Errorf("%v\n%s", fault, debug.Stack())}
	}
}

// Revision is what must be written for a new valuation to take the place of the stored one.
type Revision struct {
	Valuation
	PostingChanges Changes[costing.Posting]
	PartChanges    Changes[costing.Part]
	// Documents are those whose parts change. One may come more than once.
	Documents []costing.Document
}

// Changes replace rows that have no key, and so are removed by their time.
type Changes[T any] struct {
	Cleared []time.Time
	Added   []T
}

// Revise compares a valuation with what is stored for its time. It leaves the closed months as they are.
func (v Valuation) Revise(postings []costing.Posting, parts []costing.Part, closedUntil time.Time) Revision {
	var closed, open []costing.Posting
	for _, p := range postings {
		if p.BookedAt.Before(closedUntil) {
			closed = append(closed, p)
		} else {
			open = append(open, p)
		}
	}
	r := Revision{Valuation: v}
	booked := costing.Book(v.Postings, closed, closedUntil)
	r.PostingChanges = changesByMoment(open, booked, func(p costing.Posting) time.Time { return p.OccurredAt })
	r.PartChanges = changesByMoment(parts, v.Parts, func(p costing.Part) time.Time { return p.OccurredAt })
	for _, changed := range [][]costing.Part{without(parts, v.Parts), without(v.Parts, parts)} {
		for _, part := range changed {
			r.Documents = append(r.Documents, part.Document)
		}
	}
	return r
}

// changesByMoment clears each moment that has a wrong row, and adds what is then missing.
func changesByMoment[T comparable](stored, wanted []T, momentOf func(T) time.Time) Changes[T] {
	var changes Changes[T]
	isCleared := map[time.Time]bool{}
	for _, row := range without(stored, wanted) {
		moment := momentOf(row)
		if !isCleared[moment] {
			changes.Cleared = append(changes.Cleared, moment)
		}
		isCleared[moment] = true
	}
	var kept []T
	for _, row := range stored {
		if !isCleared[momentOf(row)] {
			kept = append(kept, row)
		}
	}
	changes.Added = without(wanted, kept)
	return changes
}

// without takes one row away for each of the others that equals it.
func without[T comparable](rows, others []T) []T {
	if len(rows) == 0 || len(others) == 0 {
		return rows
	}
	count := make(map[T]int, len(others))
	for _, other := range others {
		count[other]++
	}
	var left []T
	for _, row := range rows {
		if count[row] > 0 {
			count[row]--
			continue
		}
		left = append(left, row)
	}
	return left
}
