package watch

import (
	"strings"
	"testing"
	"time"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

func TestNoBuyerWaitsForALotThatWillBeTooOldWhenItArrives(t *testing.T) {
	const sellable = inventoryv1.LotState_LOT_STATE_SELLABLE
	in := incomingLots{zone: time.FixedZone("", 8*60*60), minShelfLifeDays: 10, lots: []*inventoryv1.Lot{
		{Lot: "recalled", State: inventoryv1.LotState_LOT_STATE_BLOCKED},
		{Lot: "undated", State: sellable},
		{Lot: "june", State: sellable, ExpiryDate: "2026-06-20"},
	}}
	lastHour := time.Date(2026, 6, 10, 15, 0, 0, 0, time.UTC)
	for arrival, want := range map[time.Time]string{lastHour: "recalled", lastHour.Add(time.Hour): "recalled june"} {
		got := strings.Join(in.stoppedBy(arrival), " ")
		if got != want {
			t.Errorf("at %v: got %q, want %q", arrival, got, want)
		}
	}
}
