package order

import (
	"maps"
	"time"

	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

// Setback is what inventory has in place of a reservation that it has lost, as by a restore from a backup.
type Setback struct {
	// State is empty if the reservation has vanished.
	State      ReservationState `json:"state,omitzero"`
	UpdateTime time.Time        `json:"update_time,omitzero"`
}

// Recheck takes what inventory has for the order, which is nil for nothing, and reports whether
// that changed the record. Inventory must have been asked after the record was read: only then is
// an older answer a loss.
func (o *Order) Recheck(found *Reservation) bool {
	known := o.Reservation
	if found != nil && (known == nil || found.UpdateTime.After(known.UpdateTime)) {
		o.Reserve(*found, false)
		return true
	}
	if known == nil {
		return false
	}
	before := known.Setback
	known.Setback = known.setbackTo(found)
	return !before.equal(known.Setback)
}

func (r *Reservation) setbackTo(found *Reservation) *Setback {
	switch {
	case r.State == Released || r.State == Expired:
		return nil
	case found == nil:
		return new(Setback)
	case found.State != r.State || !maps.Equal(found.Demand, r.Demand) || r.ShipTime.After(found.UpdateTime):
		return &Setback{State: found.State, UpdateTime: found.UpdateTime}
	default:
		return nil
	}
}

func (s *Setback) equal(other *Setback) bool {
	if s == nil || other == nil {
		return s == other
	}
	return s.State == other.State && s.UpdateTime.Equal(other.UpdateTime)
}

// setback leaves out an unpaid hold: it was going to run out anyway.
func (j *judge) setback() {
	r := j.Reservation
	switch {
	case r == nil || r.Setback == nil || !j.cancelled.IsZero():
	case r.State == Held && j.kept() <= 0:
	case r.Setback.State == "":
		j.raise(finding.OrderWithoutReservation, "its reservation has vanished from inventory: reserve it again")
	default:
		j.raise(finding.OrderWithoutReservation, "its reservation has gone back to how it was at %s (%s): repeat what was done to it since",
			moment(r.Setback.UpdateTime), r.Setback.State)
	}
}
