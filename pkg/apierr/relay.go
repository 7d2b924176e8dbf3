package apierr

import (
	"google.golang.org/grpc/status"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// Told is a refusal as its caller hears it. It can be stored, or passed on from another service.
type Told struct {
	Reason   commonv1.ErrorReason `json:"reason"`
	Message  string               `json:"message"`
	Metadata Metadata             `json:"metadata,omitzero"`
}

// Tell returns what a caller would hear of err.
func Tell(err error) *Told {
	reason, message, metadata := describe(err)
	return &Told{Reason: reason, Message: message, Metadata: metadata}
}

func (t *Told) Error() string { return t.Message }

func (t *Told) Refusal() (commonv1.ErrorReason, Metadata) { return t.Reason, t.Metadata }

// Proto is the refusal as histories show it; nil for nil.
func (t *Told) Proto() *commonv1.Refusal {
	if t == nil {
		return nil
	}
	return &commonv1.Refusal{Reason: t.Reason, Message: t.Message}
}

// Relay turns the error of a call to another service into this service's: a *Told if that service
// refused, and an *UnavailableError if the call may yet take effect.
func Relay(server string, err error) error {
	switch {
	case err == nil:
		return nil
	case client.Undecided(err),
		client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_UNSPECIFIED: // a newer release's reason has no code here
		return &UnavailableError{Server: server, Cause: err}
	default:
		return &Told{Reason: client.Reason(err), Message: status.Convert(err).Message(), Metadata: client.Metadata(err)}
	}
}
