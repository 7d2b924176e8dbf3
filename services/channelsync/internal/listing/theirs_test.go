package listing

import (
	"testing"
	"time"
)

func TestWhatThePlatformFulfilsNeedsNoWorkUntilItIsMarked(t *testing.T) {
	now := time.Now()
	l := &Listing{}
	l.Want([]Figure{{Wanted: 0}}, now)
	l.FoundTheirs(now)
	if !l.IsTheirs() || !l.Due.IsZero() || l.Error != "" || l.Change() != NotWritable {
		t.Errorf("once found: %+v", l)
	}
	l.Want([]Figure{{Wanted: 0}}, now)
	if l.Due.IsZero() || l.SkipsRead() {
		t.Errorf("once marked: %+v", l)
	}

	unmapped := &Listing{Slots: []Slot{{Care: Zeroing, Cause: NoMapping, Due: now}}}
	unmapped.Slots[0].FoundTheirs()
	unmapped.FollowSlots()
	if unmapped.Slots[0].NeedsWrite() || unmapped.SellsUnmanaged() || !unmapped.Due.IsZero() {
		t.Errorf("an unmapped one: %+v", unmapped)
	}
}
