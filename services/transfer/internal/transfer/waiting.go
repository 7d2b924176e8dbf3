package transfer

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

const day = 24 * time.Hour

// Patience is how long a transfer may stay in each state before it counts as stuck.
type Patience map[State]time.Duration

// NewPatience returns the usual limits, with some changed.
func NewPatience(changed map[string]time.Duration) (Patience, error) {
	p := Patience{
		Draft: 7 * day, Dispatched: 7 * day, CustomsHold: 5 * day, PortArrived: 5 * day, Inbound: 3 * day, Available: 14 * day,
		Returning: 45 * day, Returned: 14 * day,
	}
	for name, limit := range changed {
		state := State(strings.ToLower(name))
		if p[state] == 0 || limit <= 0 {
			return nil, fmt.Errorf("%s=%s must be a time above zero for one of %s", name, limit, slices.Sorted(maps.Keys(p)))
		}
		p[state] = limit
	}
	return p, nil
}

// due is the ETA on the main leg. Elsewhere an ETA, or a part that is received, can only put the deadline off.
func (p Patience) due(h Head) time.Time {
	due := h.StateTime.Add(p[h.State])
	switch {
	case !h.Open:
		return time.Time{}
	case h.Parts.Last.After(h.StateTime):
		return h.Parts.Last.Add(p[h.State])
	case h.State == OnOcean, (h.State == CustomsHold || h.State == Returning) && h.ETA.After(due):
		return h.ETA
	default:
		return due
	}
}

// NextStep says what the transfer waits for, which call reports it, and why no carrier's event has.
func (h Head) NextStep() string {
	if h.Tracking.Note == "" {
		return h.nextCall()
	}
	return h.nextCall() + "; " + h.Tracking.Note
}

func (h Head) nextCall() string {
	switch {
	case !h.Open:
		return ""
	case h.State == Draft:
		return "load it (DispatchTransfer), or cancel it (CancelTransfer)"
	case h.State == Dispatched:
		return "report its departure (DepartTransfer)"
	case h.State == OnOcean && h.declaredIn():
		return "clear customs (ClearCustoms), or give a new ETA (UpdateEta)"
	case h.State == OnOcean:
		return "report its arrival (ClearCustoms, with no documents), or give a new ETA (UpdateEta)"
	case h.State == CustomsHold:
		return "report customs' release (ClearCustoms) or rejection (RejectAtCustoms)"
	case h.ReceivingOpen() && h.Ready:
		return "put away what came (PutAway), " + h.Parts.nextStep()
	case h.ReceivingOpen():
		return h.Parts.nextStep()
	case h.State == PortArrived && h.DeliveryTask == "" && h.Scans == 0:
		return "order the truck (IssueDeliveryOrder), then count what came (RecordScans, CompleteTally)"
	case h.State == PortArrived:
		return "count what came (RecordScans), and complete the tally (CompleteTally)"
	case h.State == Returning:
		return "have the origin confirm the return (ConfirmReturn)"
	case h.Ready:
		return "put the goods away (PutAway)"
	default:
		return fmt.Sprintf("resolve its exceptions (ResolveException): %d open", h.Exceptions)
	}
}

func (p Parts) nextStep() string {
	const closing = ", and close the receiving (CompleteTally)"
	if p.Source == FromScans {
		return "scan and book what else comes (RecordScans, ReceiveTransfer)" + closing
	}
	return "book what else comes by its totals (ReceiveTransfer)" + closing
}
