package stock

import (
	"fmt"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/apierr"
)

const defaultAllotment = time.Hour

// AllotmentID names a sale.
type AllotmentID string

// AllotmentKey names one row's share of a sale. The row's lock guards it.
type AllotmentKey struct {
	RowKey
	ID AllotmentID `json:"id"`
}

func (k AllotmentKey) String() string { return fmt.Sprintf("%s/%s/%s", k.ID, k.Warehouse, k.SKU) }

// Allotment is stock set aside for one channel's sale.
type Allotment struct {
	AllotmentKey
	Channel                   ChannelID
	Active                    bool
	Quantity, Remaining, Sold int64
	ExpireTime                time.Time
}

func (r *shelf) allotment(id AllotmentID) *Allotment {
	for i := range r.allotments {
		if r.allotments[i].ID == id {
			return &r.allotments[i]
		}
	}
	return nil
}

func (r *shelf) activeAllotment(channel ChannelID) *Allotment {
	for i := range r.allotments {
		if a := &r.allotments[i]; a.Active && a.Channel == channel {
			return a
		}
	}
	return nil
}

func (r *shelf) allottedTo(channel ChannelID) int64 {
	if a := r.activeAllotment(channel); a != nil {
		return a.Remaining
	}
	return 0
}

// reallot changes what an allotment of an edited row holds.
func (s *step) reallot(a *Allotment, delta int64, cause Cause) {
	entry := within(a.RowKey, Free, Reserved, delta, Owner{Allotment: a.ID})
	entry.Cause = cause
	s.move(entry)
	a.Remaining += delta
}

// consumeAllotments covers a shortfall with unsold allotments: an order outranks a hope of one.
func (s *step) consumeAllotments(row *shelf) (events []Event) {
	for i := range row.allotments {
		a := &row.allotments[i]
		if taken := min(row.missing(), a.Remaining); taken > 0 {
			s.reallot(a, -taken, CauseShortfall)
			events = append(events, Event{Caller: s.caller, Payload: AllotmentChanged{Cause: CauseShortfall, Allotment: *a}})
		}
	}
	return events
}

// Allot sets available stock aside for a channel.
type Allot struct {
	Key      AllotmentKey
	Channel  ChannelID
	Quantity int64
	Expiry   Expiry
}

func (c Allot) Target() Target          { return Target{Row: c.Key.RowKey} }
func (c Allot) needs(_ *Book, n *Needs) { n.Allotments = append(n.Allotments, c.Key) }

func (c Allot) apply(s *step) error {
	s.allotment, s.cause = c.Key, CauseAllotted
	row := s.shelf(c.Key.RowKey)
	if a := row.allotment(c.Key.ID); a != nil {
		if a.Channel != c.Channel || a.Quantity != c.Quantity {
			return &apierr.ExistsError{Kind: "allotment", ID: c.Key.String()}
		}
		s.outcome.Replayed = true
		return nil
	}
	channel, err := s.Channel(c.Channel)
	if err != nil {
		return err
	}
	if err := s.checkSellsFrom(channel, c.Key.Warehouse); err != nil {
		return err
	}
	if a := row.activeAllotment(c.Channel); a != nil {
		return &apierr.ExistsError{Kind: "the channel's active allotment", ID: a.String()}
	}
	deadline, err := s.deadline(c.Expiry, defaultAllotment)
	if err != nil {
		return err
	}
	if c.Quantity > row.Available() {
		return &InsufficientError{SKU: c.Key.SKU, Requested: c.Quantity, Available: row.Available(), Hint: "nothing was set aside"}
	}
	row = s.edit(c.Key.RowKey)
	row.allotments = append(row.allotments, Allotment{AllotmentKey: c.Key, Channel: c.Channel, Active: true, Quantity: c.Quantity, ExpireTime: deadline})
	s.reallot(row.allotment(c.Key.ID), c.Quantity, s.cause)
	return nil
}

// EndAllotment returns what is left of an allotment.
type EndAllotment struct {
	Key AllotmentKey
	// Expired says that its deadline ended it. A deadline never moves, so it needs no second look.
	Expired bool
}

func (c EndAllotment) Target() Target          { return Target{Row: c.Key.RowKey} }
func (c EndAllotment) needs(_ *Book, n *Needs) { n.Allotments = append(n.Allotments, c.Key) }

func (c EndAllotment) apply(s *step) error {
	s.allotment, s.cause = c.Key, CauseReleased
	if c.Expired {
		s.cause = CauseExpired
	}
	switch a := s.shelf(c.Key.RowKey).allotment(c.Key.ID); {
	case a == nil:
		return &apierr.NotFoundError{Kind: "allotment", ID: c.Key.String()}
	case !s.scope.Allows(access.ByChannel, string(a.Channel)):
		return s.scope.Refuse(access.ByChannel, "the allotment is another channel's")
	case !a.Active:
		s.outcome.Replayed = true
	default:
		a = s.edit(c.Key.RowKey).allotment(c.Key.ID)
		a.Active = false
		s.reallot(a, -a.Remaining, s.cause)
	}
	return nil
}
