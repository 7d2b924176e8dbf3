package transfer

import "github.com/tallyport/tallyport/pkg/apierr"

// AttemptID names one try at a step. It is also the id of its call to inventory.
type AttemptID string

// Outcome is how an attempt ended. With no refusal, its request has taken effect.
type Outcome struct {
	Refusal  *apierr.Told `json:"refusal,omitzero"`
	Replayed bool         `json:"replayed,omitzero"`
}
