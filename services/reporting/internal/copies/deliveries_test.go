package copies

import (
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

func onDay(day int) *timestamppb.Timestamp {
	return timestamppb.New(time.Date(2026, 6, day, 12, 0, 0, 0, time.UTC))
}

// daysTaken is 0 for a delivery that is not measured.
func daysTaken(d store.Delivery) int {
	if d.ShelfTime.IsZero() {
		return 0
	}
	return int(d.ShelfTime.Sub(d.StartTime).Hours() / 24)
}

func TestATransferIsMeasuredByWhenItsStepsHappened(t *testing.T) {
	type timeline = []*transferv1.TimelineEntry
	step := func(step transferv1.Step, day int) *transferv1.TimelineEntry {
		return &transferv1.TimelineEntry{Step: step, OccurredAt: onDay(day), RecordTime: onDay(30)}
	}
	drafted, underway, refused := step(transferv1.Step_STEP_CREATE, 10), step(transferv1.Step_STEP_CREATE, 10), step(transferv1.Step_STEP_PUT_AWAY, 11)
	drafted.State, underway.State, refused.Refusal = transferv1.TransferState_TRANSFER_STATE_DRAFT, transferv1.TransferState_TRANSFER_STATE_ON_OCEAN, &commonv1.Refusal{}
	putAway := step(transferv1.Step_STEP_PUT_AWAY, 25)
	for name, c := range map[string]struct {
		timeline timeline
		want     int
	}{
		"from its draft":         {timeline{drafted, step(transferv1.Step_STEP_DISPATCH, 12), putAway}, 15},
		"entered after it left":  {timeline{drafted, step(transferv1.Step_STEP_DISPATCH, 2), putAway}, 23},
		"received in parts":      {timeline{drafted, step(transferv1.Step_STEP_RECEIVE, 20), putAway}, 10},
		"with a refused step":    {timeline{drafted, refused, putAway}, 15},
		"entered when under way": {timeline{underway, putAway}, 0},
	} {
		transfer := &transferv1.Transfer{CreateTime: onDay(10), Lines: []*transferv1.TransferLine{{Sku: "MUG", Loaded: 5, PutAway: 5}}}
		if got := daysTaken(transferDelivery(transfer, c.timeline)); got != c.want {
			t.Errorf("%s: got %d days, want %d", name, got, c.want)
		}
	}
}

func TestAPurchaseIsMeasuredByItsReceiptsAsCorrected(t *testing.T) {
	receipt := func(id, replaces string, day int, units int64) *transferv1.PurchaseEntry {
		return &transferv1.PurchaseEntry{
			Step: transferv1.PurchaseStep_PURCHASE_STEP_RECEIVE, RequestId: id, Replaces: replaces, OccurredAt: onDay(day),
			Lines: []*transferv1.ReceiptLine{{Sku: "MUG", Quantity: units}},
		}
	}
	order := &transferv1.PurchaseOrder{CreateTime: onDay(1), Lines: []*transferv1.PurchaseOrderLine{{Sku: "MUG", Received: 100}}}
	timeline := []*transferv1.PurchaseEntry{receipt("a", "", 3, 100), receipt("b", "", 15, 90), receipt("c", "a", 20, 10)}
	if got := daysTaken(purchaseDelivery(order, timeline)); got != 14 {
		t.Errorf("got %d days, want 14", got)
	}
}
