package costing

import (
	"maps"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
)

// stretchEntries is how many entries lie between two checkpoints, at least. A late report replays about as many.
const stretchEntries = 100

// Facts are what a SKU's replay needs beside its entries.
type Facts struct {
	Currency string
	// Start is where the entries begin. The zero one is before them all.
	Start    Checkpoint
	Openings map[WarehouseID]OpeningCost
	// Prices and Shares are the SKU's, for the documents of its entries and of Start.Inbound.
	Prices map[Document]PurchasePrice
	Shares map[Document]Share
	// Counts are those of the entries that have CauseCounted, in the same order.
	Counts []Entry
	// Shipped has each order with an entry that ComesBack, and what the buyer had at Start: the order's
	// Sold and Returned postings before it, added up and negated. The replay changes it.
	Shipped map[Order]Goods
}

// OpeningCost is for the units that a warehouse gains before it has an average, or by the count of CountedAt.
type OpeningCost struct {
	Price     money.Price
	CountedAt time.Time
}

// PurchasePrice is a SKU's on one order. Receipts has those that came at another.
type PurchasePrice struct {
	Price    money.Price
	Receipts map[RequestID]money.Price
}

// Checkpoint is all that a replay carries past a moment, before that moment's entries. Its JSON form is stored.
type Checkpoint struct {
	At      time.Time            `json:"at"`
	Pools   map[WarehouseID]Pool `json:"pools,omitzero"`
	Inbound []Inbound            `json:"inbound,omitzero"`
	// Ahead is the units that have come ahead of their receipt, less their offsets.
	Ahead map[WarehouseID]int64 `json:"ahead,omitempty"`
}

func (c Checkpoint) clone() Checkpoint {
	pools, ahead := map[WarehouseID]Pool{}, map[WarehouseID]int64{}
	maps.Copy(pools, c.Pools)
	maps.Copy(ahead, c.Ahead)
	return Checkpoint{c.At, pools, slices.Clone(c.Inbound), ahead}
}

// Stretch is all that comes of the entries from one checkpoint up to the next.
type Stretch struct {
	From     time.Time
	Postings []Posting
	Parts    []Part
	// End is nil for the last stretch, which has no end.
	End *Checkpoint
}

// Replay values one SKU's entries.
type Replay struct {
	facts Facts
	books Checkpoint
	// moment has the entries of the latest time, which are valued together.
	moment []Entry
	// postponed has corrections by the time of their count, and waiting the flows whose goods have yet to come.
	postponed   map[time.Time][]Entry
	waiting     map[spot][]waiter
	latestShare map[spot]time.Time

	// These are of the stretch that is under way.
	entries  int
	postings postings
	parts    []Part
}

// NewReplay starts at facts.Start.
func NewReplay(facts Facts) *Replay {
	return &Replay{
		facts: facts, books: facts.Start.clone(),
		postponed: map[time.Time][]Entry{}, waiting: map[spot][]waiter{}, latestShare: map[spot]time.Time{},
	}
}

// Add takes the next entry, by time and then id. Now and then that ends a stretch, which it returns.
func (r *Replay) Add(e Entry) (ended *Stretch) {
	if !e.AffectsCost() {
		return nil
	}
	e.OccurredAt = e.OccurredAt.UTC()
	if len(r.moment) > 0 && e.OccurredAt.After(r.moment[0].OccurredAt) {
		r.valueMoment()
		isSettled := len(r.waiting) == 0 && len(r.postponed) == 0
		if isSettled && r.entries >= stretchEntries {
			ended = r.endStretch(e.OccurredAt)
		}
	}
	r.moment = append(r.moment, e)
	r.entries++
	return ended
}

// Finish returns the last stretch.
func (r *Replay) Finish() Stretch {
	r.valueMoment()
	for _, at := range slices.SortedFunc(maps.Keys(r.postponed), time.Time.Compare) { // whose count was not among the entries
		r.value(r.postponed[at])
	}
	r.stopWaiting()
	return Stretch{From: r.books.At, Postings: r.postings.sums(), Parts: r.parts}
}

func (r *Replay) endStretch(at time.Time) *Stretch {
	stretch := &Stretch{From: r.books.At, Postings: r.postings.sums(), Parts: r.parts}
	r.books.At = at
	stretch.End = new(r.books.clone())
	r.entries, r.postings, r.parts = 0, postings{}, nil
	clear(r.latestShare) // all are before any flow that is still to come
	return stretch
}

func (r *Replay) valueMoment() {
	if len(r.moment) == 0 {
		return
	}
	now := r.moment[0].OccurredAt
	var due []Entry
	for _, e := range r.atTrueTimes(r.moment) {
		if e.OccurredAt.After(now) {
			r.postponed[e.OccurredAt] = append(r.postponed[e.OccurredAt], e)
			continue
		}
		due = append(due, e)
	}
	due = append(due, r.postponed[now]...)
	delete(r.postponed, now)
	r.moment = r.moment[:0]
	r.value(due)
}

// value takes the entries of one moment.
func (r *Replay) value(entries []Entry) {
	if slices.ContainsFunc(entries, func(e Entry) bool { return e.AheadOfReceipt }) {
		entries = r.pairAhead(entries)
	}
	var flows []flow
	for _, e := range entries {
		r.noteOrdered(e)
		f, isFlow := flowOf(e)
		if isFlow {
			flows = append(flows, f)
		}
	}
	flows = r.net(flows)
	if slices.ContainsFunc(flows, func(f flow) bool { return f.isAhead }) {
		flows = r.net(r.traceAhead(flows))
	}
	for _, f := range flows {
		r.carry(f)
	}
	r.books.Inbound = slices.DeleteFunc(r.books.Inbound, r.isDone)
}
