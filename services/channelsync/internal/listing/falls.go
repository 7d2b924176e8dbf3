package listing

import (
	"slices"
	"time"
)

// maxFalls bounds what is stored while a channel's orders are held up.
const maxFalls = 32

// Falls is what reading a figure has shown of the platform's sales. A platform lowers its figure as
// it sells, minutes before the order can be fetched. Its JSON form is stored.
type Falls struct {
	// Total is every unit that the figure has been seen to fall by.
	Total int64 `json:"total,omitzero"`
	// Recent are those whose orders may not be in yet, oldest first.
	Recent []Fall `json:"recent,omitzero"`
	// Read is when the figure was last read.
	Read time.Time `json:"read,omitzero"`
	// Missed is the last moment at which a sale may have gone by unseen.
	Missed time.Time `json:"missed,omitzero"`
	// RaisedFrom is the figure before a raise that has not been read back yet.
	RaisedFrom *int64 `json:"raised_from,omitzero"`
}

// Fall is by how much a figure fell between two reads.
type Fall struct {
	From  time.Time `json:"from"`
	Until time.Time `json:"until"`
	Units int64     `json:"units"`
}

// After returns the falls that orders up to a time do not account for.
func (s Falls) After(ordersIn time.Time) []Fall {
	first := slices.IndexFunc(s.Recent, func(fall Fall) bool { return fall.Until.After(ordersIn) })
	if first < 0 {
		return nil
	}
	return s.Recent[first:]
}

// Complete reports whether every sale since the orders that are in has been seen as a fall.
func (s Falls) Complete(ordersIn time.Time) bool { return !s.Missed.After(ordersIn) }

// noteFall takes a read, before the figure does.
func (f *Figure) noteFall(shown int64, now time.Time) {
	falls := &f.Falls
	switch {
	case !f.Known && shown < f.Wanted: // the gap may be sales
		falls.Missed = now
	case !f.Known:
	case falls.RaisedFrom != nil && shown == *falls.RaisedFrom: // either the raise is sold, or it is not live yet
		falls.Missed = now
	case shown < f.Shown:
		falls.add(Fall{From: falls.Read, Until: now, Units: f.Shown - shown})
	}
	falls.Read, falls.RaisedFrom = now, nil
}

func (s *Falls) add(fall Fall) {
	s.Total += fall.Units
	s.Recent = append(slices.Clone(s.Recent), fall)
	if len(s.Recent) > maxFalls {
		oldest := s.Recent[0]
		s.Recent = s.Recent[1:]
		s.Recent[0].From = oldest.From
		s.Recent[0].Units += oldest.Units
	}
}
