// Package platformtest holds what the fuzz tests of every platform's orders ask.
package platformtest

import (
	"encoding/json"
	"testing"

	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// FuzzOrders checks whatever an adapter makes of an order on a page.
func FuzzOrders[T any](f *testing.F, convert func(T) order.Snapshot, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var page []platform.Lenient[T]
		if err := json.Unmarshal([]byte("["+text+"]"), &page); err != nil && json.Valid([]byte(text)) {
			t.Fatalf("one order fails its page: %v", err)
		}
		Check(t, platform.Snapshots(page, convert))
	})
}

// Check fails unless each snapshot is set aside as unreadable, or can be stored, billed and seen again.
func Check(t *testing.T, snapshots []order.Snapshot) {
	for _, s := range snapshots {
		if s.Fault() != nil {
			continue
		}
		kept := order.First(s, order.CutOver{})
		if _, err := json.Marshal(kept); err != nil {
			t.Fatalf("it cannot be stored, which fails its whole page: %v", err)
		}
		for _, event := range order.Events(order.Snapshot{}, kept, 1) {
			if event.Amount < 0 || event.Quantity < 0 {
				t.Fatalf("%+v is reported as %+v", s, event)
			}
		}
		if events := order.Events(kept, kept.Merge(s), 2); len(events) > 0 {
			t.Fatalf("%+v, seen again, is reported as %+v", s, events)
		}
	}
}
