package order

import (
	"errors"
	"time"
)

// Fault says why a snapshot cannot be used, if it cannot.
func (s Snapshot) Fault() error {
	switch {
	case s.Unreadable != nil:
		return s.Unreadable
	case s.Created.IsZero():
		return errors.New("it has no time")
	}
	// Such as milliseconds in place of seconds. Failing to store it would fail its whole page.
	for _, t := range []time.Time{s.Created, s.Updated, s.ShipTime} {
		if _, err := t.MarshalJSON(); err != nil {
			return errors.New("it has a time that is out of range")
		}
	}
	return nil
}
