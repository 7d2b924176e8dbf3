// Package platformtest holds what the tests of every platform's orders ask.
package platformtest

import (
	"encoding/json"
	"fmt"
	"strings"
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

// WantBill fails unless an order, as its platform writes it, is reported as the lines given.
func WantBill[T any](t *testing.T, convert func(T) order.Snapshot, text, want string) {
	t.Helper()
	var written T
	if err := json.Unmarshal([]byte(text), &written); err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, event := range order.Events(order.Snapshot{}, order.First(convert(written), order.CutOver{}), 1) {
		lines = append(lines, fmt.Sprint(event.Line, " ", event.Amount))
	}
	if got := strings.Join(lines, ", "); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
