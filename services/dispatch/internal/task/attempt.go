package task

import (
	"cmp"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/idempotency"
)

// AttemptID is the request id under which an attempt calls inventory. Each attempt has its own,
// so that voiding one does not bar the next.
type AttemptID string

// AttemptPrefix begins every AttemptID.
const AttemptPrefix = "dispatch-"

// Move is what an attempt asks of inventory.
type Move string

const (
	Ship Move = "ship"
	// ShipAsFact records a parcel that a supervisor says was delivered.
	ShipAsFact Move = "ship_as_fact"
	TakeBack   Move = "take_back"
)

// Attempt is a request that the rules have allowed, and that waits for inventory. Until it is
// settled the task takes no other, so stock never moves for a task that was cancelled meanwhile.
type Attempt struct {
	ID        AttemptID `json:"id"`
	Move      Move      `json:"move"`
	To        State     `json:"to"`
	Request   Request   `json:"request"`
	StartTime time.Time `json:"start_time"`
	// Sources are the warehouses that the task or its site named when the attempt began.
	Sources []WarehouseID `json:"sources,omitzero"`
}

// moveFor is what inventory must do before the task can enter a state, if anything.
func (t Task) moveFor(next State, scope access.Scope) Move {
	switch {
	case t.Reservation == Reservation{}:
		return ""
	case next == Returned:
		return TakeBack
	case t.State.carried():
		return ""
	case next == PickedUp:
		return Ship
	case next == Delivered && ByItsSiteAlone(scope):
		return Ship // a site has no say over a freeze or an unpaid order
	case next == Delivered:
		return ShipAsFact
	default:
		return ""
	}
}

// Settlement ends an attempt. Several replicas may send the same one.
type Settlement struct {
	Attempt Attempt
	// Refusal is nil if inventory moved the stock. Otherwise it never will under this attempt.
	Refusal *apierr.Told
	// From are the warehouses whose part was shipped.
	From []WarehouseID
}

func (s Settlement) request() Request { return s.Attempt.Request }

func (s Settlement) apply(b *Board) Result {
	r := s.Attempt.Request
	t := b.Tasks[r.Task.ID]
	if t.Pending == nil || t.Pending.ID != s.Attempt.ID {
		record, applied := b.Requests[RecordKey(t.ID, r.ID)]
		if !applied || record.Hash != r.Hash {
			// Another replica settled it as refused, even if this one found nothing to refuse.
			return Result{Err: cmp.Or(s.Refusal, apierr.Tell(&idempotency.VoidedError{RequestID: string(s.Attempt.ID)}))}
		}
		first, err := FirstResult(record, t)
		return Result{Task: first, Err: err}
	}
	t.Pending = nil
	if s.Refusal != nil {
		b.put(t)
		return b.refuse(t, r, s.Refusal)
	}
	next := t
	next.State = s.Attempt.To
	if s.Attempt.Move != TakeBack {
		next.ShippedAs, next.ShippedFrom = s.Attempt.ID, s.From
	}
	return b.accept(t, next, r)
}
