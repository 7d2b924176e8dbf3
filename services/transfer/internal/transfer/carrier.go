package transfer

import (
	"fmt"
	"strings"

	"github.com/tallyport/tallyport/pkg/caller"
)

// Tracking is where a transfer stands with its carrier's events. Each step clears it, so that they
// are read again, if need be by another replica after a crash.
type Tracking struct {
	// Through is the id of the last event that has had all its effect.
	Through int64 `json:"through,omitzero"`
	Waiting
}

// Waiting says why an actual event has not taken its step.
type Waiting struct {
	Note string `json:"note,omitzero"`
	// Lacks has the fields of the evidence that would let it.
	Lacks []string `json:"lacks,omitzero"`
}

const carrierPrefix = "carrier-event/"

// CarrierRequest asks for the step that an event calls for. It holds only for the transfer as it
// is now, and replicas that see the same make the same request.
func (h Head) CarrierRequest(event string, by caller.ID, c Command) (Request, error) {
	// An ETA may return to what it was. Other steps happen once, and must keep their id if they are
	// taken again after this database is restored, since inventory has booked them under it.
	if c.Step == UpdateETA || c.Step == FileEvidence {
		c.Verdict.Seen = h.UpdateTime
	}
	request, err := NewRequest(h.ID, "", by, c)
	request.Command.Verdict.Seen = h.UpdateTime
	request.ID = RequestID(fmt.Sprintf("%s%s/%.6x", carrierPrefix, event, request.Hash))
	return request, err
}

// CarrierEvent returns the event that a request was made for, if it was.
func (id RequestID) CarrierEvent() (event string, found bool) {
	rest, found := strings.CutPrefix(string(id), carrierPrefix)
	event, _, _ = strings.Cut(rest, "/")
	return event, found
}
