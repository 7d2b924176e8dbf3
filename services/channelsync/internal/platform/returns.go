package platform

import (
	"context"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/order"
)

// ReturnLister is a marketplace that settles returns and refunds itself, and lists them apart from its orders.
type ReturnLister interface {
	ReturnLimits() ReturnLimits
	// Returns gives a page of those that changed in a window. While the platform prepares the page, Next is the window's token.
	Returns(ctx context.Context, window Window) (ReturnPage, error)
}

// ReturnLimits shape the windows of a ReturnLister.
type ReturnLimits struct {
	// Polls is how many of the connection's poll intervals lie between two windows.
	Polls int
	// Overlap is how far each window goes over the last.
	Overlap, MaxWindow time.Duration
}

// ReturnPage is some of a window's returns.
type ReturnPage struct {
	Returns map[order.ID][]order.Return
	// Awaited are those whose goods have to be asked about.
	Awaited []AwaitedReturn
	// Next is empty on the last page.
	Next string
	// Warning says what was left out.
	Warning error
}

// Add adds a return, if anything has come of it.
func (p *ReturnPage) Add(id order.ID, r order.Return) {
	if r.IsEmpty() {
		return
	}
	if p.Returns == nil {
		p.Returns = map[order.ID][]order.Return{}
	}
	p.Returns[id] = append(p.Returns[id], r)
}

// AwaitedReturn is goods that may be on their way back. With no Return, it is about the order as a whole.
type AwaitedReturn struct {
	Order  order.ID
	Return order.ReturnID
}

// ReturnTracker is a marketplace on which goods can arrive without their order or return counting as changed.
type ReturnTracker interface {
	// TrackReturn says what has come back, and whether more may. What it says beside an error holds.
	TrackReturn(ctx context.Context, awaited AwaitedReturn) (returns []order.Return, isAwaited bool, err error)
}

// ReturnPoll is where the fetching of a channel's returns stands. Its JSON form is stored.
type ReturnPoll struct {
	// Window is the one being paged through, if it has a token.
	Window Window `json:"window,omitzero"`
	// Reached is where the last whole window ended.
	Reached time.Time `json:"reached,omitzero"`
	// RefundsSettled means that no order is left whose cancellation was stored without its refund.
	RefundsSettled bool `json:"refunds_settled,omitzero"`
}

// Next returns the window after the last, which for a new connection starts at earliest.
func (p ReturnPoll) Next(limits ReturnLimits, earliest, until time.Time) Window {
	from := p.Reached.Add(-limits.Overlap)
	if p.Reached.IsZero() {
		from = earliest
	}
	w := Window{From: from.Truncate(time.Second), Until: until.Truncate(time.Second)}
	if w.Until.Sub(w.From) > limits.MaxWindow {
		w.Until = w.From.Add(limits.MaxWindow)
	}
	return w
}
