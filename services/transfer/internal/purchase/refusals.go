package purchase

import (
	"fmt"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
)

const kind = "purchase order"

// NotFound is the error for an order that does not exist.
func (id ID) NotFound() error { return &apierr.NotFoundError{Kind: kind, ID: string(id)} }

// EndedError reports a step for an order that is closed or cancelled.
type EndedError struct {
	Order ID
	State State
	Step  Step
}

func (e *EndedError) Error() string {
	advice := "for more goods, create another"
	switch {
	case e.Step == Receive:
		advice = "if these goods do belong to it, say after_closing"
	case e.Step == Amend && e.State == Closed:
		advice = "only its prices and rates can change, with the quantities as ordered or as received; " + advice
	}
	return fmt.Sprintf("purchase order %s is %s, so it takes no step %q: %s", e.Order, e.State.Shown(), e.Step, advice)
}

func (e *EndedError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_ILLEGAL_TRANSITION, apierr.Metadata{"state": e.State.Shown()}
}
