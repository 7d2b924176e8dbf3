package order

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

// ReturnID is a platform's name for a return, a refund, or a parcel that came back.
type ReturnID string

// Return is what has come of one return so far: goods, money, or both. Its JSON form is stored.
type Return struct {
	ID ReturnID `json:"id"`
	// Goods are those that have reached the seller. A mere request has none.
	Goods []Returned `json:"goods,omitzero"`
	// Refund is what the platform has paid back for it, unless the order's own amounts have that.
	Refund   int64  `json:"refund,omitzero"`
	Currency string `json:"currency,omitzero"`
	// Covers names other returns that are of the same goods.
	Covers []ReturnID `json:"covers,omitzero"`
	// MayRepeat means that the platform did not show the returns that could cover this one.
	MayRepeat bool `json:"may_repeat,omitzero"`
}

// Returned is units of one listing that came back together. Its JSON form is stored.
type Returned struct {
	Listing  sku.Listing `json:"listing"`
	Quantity int64       `json:"quantity"`
	// Formerly is as in Line.
	Formerly sku.Listing `json:"formerly,omitzero"`
	// Restocked means that the platform says that they are fit to sell again.
	Restocked bool               `json:"restocked,omitzero"`
	Location  listing.LocationID `json:"location,omitzero"`
	// Time is when they arrived. If the platform gives only a day, that is from Time until By.
	Time time.Time `json:"time"`
	By   time.Time `json:"by,omitzero"`
	// Before means that they arrived before the cut-over.
	Before bool `json:"before,omitzero"`
	// ByHand means that they arrived while returns were not followed, so the seller has booked them.
	ByHand bool `json:"by_hand,omitzero"`
}

// Add adds goods that have arrived. What cannot be stored is made harmless, since it would fail a whole page.
func (r *Return) Add(goods Returned) {
	goods.Listing = sku.Listing(strings.TrimSpace(string(goods.Listing)))
	goods.Quantity = min(goods.Quantity, sku.MaxQuantity)
	_, err := goods.Time.MarshalJSON()
	if err != nil {
		goods.Time, goods.By = time.Time{}, time.Time{}
	}
	i := slices.IndexFunc(r.Goods, goods.isLike)
	switch {
	case goods.Quantity <= 0:
	case i < 0:
		r.Goods = append(r.Goods, goods)
	default:
		r.Goods[i].Quantity += goods.Quantity
	}
}

func (g Returned) isLike(other Returned) bool {
	return g.Listing == other.Listing && g.Restocked == other.Restocked && g.Location == other.Location && g.Time.Equal(other.Time)
}

// IsEmpty reports whether nothing has come of the return yet.
func (r Return) IsEmpty() bool { return len(r.Goods) == 0 && r.refund() == 0 }

func (r Return) refund() int64 {
	if r.Refund < 0 || r.Refund > money.MaxAmount {
		return 0
	}
	return r.Refund
}

// progress rises with each unit that arrives, and again when it is restocked.
func (r Return) progress() (steps int64) {
	for _, goods := range r.Goods {
		steps += goods.Quantity
		if goods.Restocked {
			steps += goods.Quantity
		}
	}
	return steps
}

// merge keeps the account that has come further. Of two that agree, the first has the better time of arrival.
func (r Return) merge(other Return) Return {
	if other.progress() > r.progress() {
		r.Goods = other.Goods
	}
	if other.refund() > r.Refund {
		r.Refund, r.Currency = other.refund(), other.Currency
	}
	if len(other.Covers) > len(r.Covers) {
		r.Covers = other.Covers
	}
	r.MayRepeat = r.MayRepeat && other.MayRepeat
	return r
}

// WithReturns adds what a platform says of the order's returns. That may repeat, and come in any sequence.
func (s Snapshot) WithReturns(returns []Return, cut CutOver) Snapshot {
	s.Returns = slices.Clone(s.Returns)
	for _, r := range returns {
		isCertain := func(known Return) bool { return !known.MayRepeat }
		if r.IsEmpty() || r.MayRepeat && slices.ContainsFunc(s.Returns, isCertain) {
			continue
		}
		i := slices.IndexFunc(s.Returns, func(known Return) bool { return known.ID == r.ID })
		if i < 0 {
			i = len(s.Returns)
			s.Returns = append(s.Returns, Return{ID: r.ID, MayRepeat: r.MayRepeat})
		}
		s.Returns[i] = s.Returns[i].merge(r.against(cut))
	}
	var covered []ReturnID
	for _, r := range s.Returns {
		covered = append(covered, r.Covers...)
	}
	s.Returns = slices.DeleteFunc(s.Returns, func(r Return) bool { return slices.Contains(covered, r.ID) })
	return s
}

// against says which goods were back before the cut-over. That is settled once, since a later
// connection has a later cut-over.
func (r Return) against(cut CutOver) Return {
	r.Goods = slices.Clone(r.Goods)
	for i := range r.Goods {
		goods := &r.Goods[i]
		latest := cmp.Or(goods.By, goods.Time)
		goods.Before = !latest.IsZero() && latest.Before(cut.Time.Truncate(time.Second))
		goods.ByHand = !latest.IsZero() && latest.Before(cut.ReturnsFrom)
		if !goods.Before && !goods.Time.IsZero() {
			goods.Time = stamp.Latest(goods.Time, cut.Time.Add(time.Millisecond))
		}
	}
	return r
}

// IsKnown is false for an order of which only returns have been seen: it was over before the
// cut-over, or so long ago that its record was pruned.
func (s Snapshot) IsKnown() bool { return !s.Created.IsZero() }
