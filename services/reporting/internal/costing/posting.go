package costing

import "time"

// State is a column of the stock report. A warehouse has one average for all but what is in transit,
// so the values of the other three mean something only together.
type State string

const (
	Physical  State = "physical"
	Blocked   State = "blocked"
	Damaged   State = "damaged"
	InTransit State = "in_transit"
)

// Kind is a column of the movements report.
type Kind string

const (
	Bought      Kind = "bought"
	Charged     Kind = "charged"
	Transferred Kind = "transferred"
	Assembled   Kind = "assembled"
	Sold        Kind = "sold"
	Returned    Kind = "returned"
	Adjusted    Kind = "adjusted"
	Lost        Kind = "lost"
	// PutAway and Regraded change only the state of a warehouse's units, so each adds up to nothing there.
	PutAway  Kind = "put_away"
	Regraded Kind = "regraded"
)

// PostingKey is what a SKU has at most one posting for in each month that it was booked in.
type PostingKey struct {
	// OccurredAt is in UTC.
	OccurredAt time.Time
	Warehouse  WarehouseID
	State      State
	Kind       Kind
	// Order has only its channel for units that came back with no shipment on record.
	Order    Order
	Document Document
}

// Posting is what a SKU gained or, if negative, lost. Every report is a sum of these.
type Posting struct {
	PostingKey
	Goods
	// BookedAt is the time that reports go by. Book sets it.
	BookedAt time.Time
}

// postings adds up by key, and keeps the order in which the keys came.
type postings struct {
	all   []Posting
	index map[PostingKey]int
}

func (p *postings) add(key PostingKey, goods Goods) {
	key.OccurredAt = key.OccurredAt.UTC()
	i, isKnown := p.index[key]
	if isKnown {
		p.all[i].Goods = p.all[i].Plus(goods)
		return
	}
	if p.index == nil {
		p.index = map[PostingKey]int{}
	}
	p.index[key] = len(p.all)
	p.all = append(p.all, Posting{PostingKey: key, Goods: goods})
}

// sums leaves out the keys that came to nothing.
func (p *postings) sums() []Posting {
	sums := make([]Posting, 0, len(p.all))
	for _, posting := range p.all {
		if posting.Goods != (Goods{}) {
			sums = append(sums, posting)
		}
	}
	return sums
}

// BookingTime is when something counts that is learnt of now. closedUntil is the first moment that is open.
// What belongs before it comes just after, so that the stock as of that very moment does not change either.
func BookingTime(occurredAt, closedUntil time.Time) time.Time {
	if occurredAt.Before(closedUntil) {
		return closedUntil.Add(time.Microsecond)
	}
	return occurredAt
}

// Book returns what the open months must have of a stretch, so that with those of its postings which
// were booked in closed months it comes to what really happened.
func Book(actual, closed []Posting, closedUntil time.Time) []Posting {
	var open postings
	for _, p := range actual {
		open.add(p.PostingKey, p.Goods)
	}
	for _, p := range closed {
		open.add(p.PostingKey, p.negated())
	}
	booked := open.sums()
	for i := range booked {
		booked[i].BookedAt = BookingTime(booked[i].OccurredAt, closedUntil)
	}
	return booked
}
