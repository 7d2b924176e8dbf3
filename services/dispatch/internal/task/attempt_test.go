package task

import (
	"testing"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
)

// One replica's return is refused because the warehouse has just booked it. The other looks later,
// and finds nothing left to return.
func TestASuccessAfterAnotherReplicasRefusalAsksForANewAttempt(t *testing.T) {
	key, b := Key{Site: "site", ID: "task"}, NewBoard()
	b.PutSite(Site{ID: key.Site})
	b.Tasks[key.ID] = Task{Key: key, Details: Details{Reservation: Reservation{"shop", "order"}}, State: Failed, Rider: "A", Version: 1}
	attempt := *b.Apply(Request{Task: key, ID: "return", Command: Command{Action: Return, Reporter: "A", Seen: 1}}).Task.Pending
	b.Apply(Settlement{Attempt: attempt, Refusal: &apierr.Told{Reason: commonv1.ErrorReason_ERROR_REASON_QUANTITY_EXCEEDED}})

	late := b.Apply(Settlement{Attempt: attempt})

	if reason := apierr.ReasonOf(late.Err); reason != commonv1.ErrorReason_ERROR_REASON_REQUEST_VOIDED {
		t.Errorf("got %s", reason)
	}
}
