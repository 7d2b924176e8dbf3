package listing

import (
	"slices"
	"time"
)

// Share is the part of a SKU's last units that one figure may show. Its JSON form is stored.
type Share struct {
	Figure FigureKey `json:"figure,omitzero"`
	// Ceiling is the Falls.Total at which the share is sold, so a sale uses it up without a new one.
	Ceiling int64 `json:"ceiling"`
}

// ShareOf is a share of some units, counted from the figure's last read.
func (f Figure) ShareOf(units int64) Share {
	return Share{Figure: f.Key(), Ceiling: f.Falls.Total + units}
}

// Left is what the figure has not sold of a share.
func (f Figure) Left(share Share) int64 { return max(0, share.Ceiling-f.Falls.Total) }

// ShareFor returns the share that a figure has been given, or nil.
func (l *Listing) ShareFor(f Figure) *Share {
	i := slices.IndexFunc(l.Shares, func(share Share) bool { return share.Figure == f.Key() })
	if i < 0 {
		return nil
	}
	return new(l.Shares[i])
}

// AdoptShares has the figures go by the shares that they have been given.
func (l *Listing) AdoptShares() {
	for i, f := range l.Figures {
		l.Figures[i].Share = l.ShareFor(f)
	}
}

// IsIdle reports whether no visit is planned, or about to be, but for a read that can wait.
func (l *Listing) IsIdle() bool {
	onlyLater := l.Priority >= BulkZero && l.Unsent.IsZero() && l.Error == ""
	return (l.Due.IsZero() || onlyLater) && l.Mark.Time.IsZero()
}

// withinShare is what the figure is to show of the units that are available.
func (f Figure) withinShare() int64 {
	if f.Share == nil {
		return f.Available
	}
	return min(f.Available, f.Left(*f.Share))
}

// heldBack reports whether the figure is lower than the stock alone would make it.
func (f Figure) heldBack() bool { return f.Wanted < f.Available }

// safeRaise is how high a shared figure can go without waiting for orders. Its sales are known from
// its falls, and waiting would leave the last units on a channel that does not sell them.
func (f Figure) safeRaise(ordersIn time.Time) int64 {
	if f.Share == nil || !f.Falls.Complete(ordersIn) {
		return 0
	}
	unsold := f.Available
	for _, fall := range f.Falls.After(ordersIn) {
		unsold -= fall.Units
	}
	return min(f.Wanted, unsold)
}
