package listing

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

var noon = time.Date(2026, 12, 1, 12, 0, 0, 0, time.UTC)

// story is a listing on its way through changes of its mapping and its connection.
type story struct {
	Listing
	Scope
	mapped bool
}

func newStory(live bool) *story {
	s := &story{
		Listing: Listing{IDs: IDs{Item: "1", Model: "2"}},
		Scope:   Scope{Addressing: ByModel, Locations: []LocationID{"a"}, Live: live, Readable: true},
		mapped:  true,
	}
	s.plan()
	return s
}

func (s *story) plan() {
	var wanted []Figure
	if s.mapped && !s.Deleted && !s.PlatformFulfilled {
		for _, location := range s.Locations {
			wanted = append(wanted, Figure{Location: location, Wanted: 5})
		}
	}
	s.Want(s.OnEachItem(wanted), noon)
	s.Track(s.Scope, noon)
}

func (s *story) unmanaged() string {
	var all []string
	for _, slot := range s.Slots {
		if slot.Unmanaged() {
			all = append(all, fmt.Sprint(slot.Care, " ", slot.IDs.Model, "@", slot.Location, " ", slot.Cause))
		}
	}
	return strings.Join(all, ", ")
}

func TestWhatIsNoLongerManagedIsZeroed(t *testing.T) {
	type step = func(*story)
	var (
		deleted  = func(s *story) { s.Deleted = true }
		unmapped = func(s *story) { s.mapped = false }
		mapped   = func(s *story) { s.mapped = true }
		live     = func(s *story) { s.Live = true }
		dryRun   = func(s *story) { s.Live = false }
		keep     = func(s *story) { s.KeepUnmanaged = true }
		theirs   = func(s *story) { s.PlatformFulfilled = true }
		byName   = func(s *story) { s.Addressing = ByName }
		ids      = func(ids IDs, more ...IDs) step { return func(s *story) { s.IDs, s.MoreIDs = ids, more } }
		at       = func(locations ...LocationID) step { return func(s *story) { s.Locations = locations } }
		first    = IDs{Item: "1", Model: "2"}
		second   = IDs{Item: "1", Model: "3"}
	)
	for name, c := range map[string]struct {
		steps []step
		want  string
	}{
		"deleted":                       {[]step{live, deleted}, "zeroing 2@a deleted"},
		"unmapped":                      {[]step{live, unmapped}, "zeroing 2@a unmapped"},
		"mapped again":                  {[]step{live, unmapped, mapped}, ""},
		"new ids":                       {[]step{live, ids(second)}, "zeroing 2@a former_ids"},
		"the old ids again":             {[]step{live, ids(second), ids(first)}, "zeroing 3@a former_ids"},
		"ids cleared, then given":       {[]step{live, ids(IDs{}), ids(first)}, ""},
		"an id that plays no part":      {[]step{live, ids(IDs{Item: "1", Model: "2", InventoryItem: "9"})}, ""},
		"ids where the name counts":     {[]step{byName, live, ids(second)}, ""},
		"one of two items dropped":      {[]step{live, ids(first, second), ids(second)}, "zeroing 2@a former_ids"},
		"a location taken off":          {[]step{live, at("a", "b"), at("b")}, "zeroing 2@a former_location"},
		"a location spelt otherwise":    {[]step{at("7"), live, at("gid://shopify/Location/7")}, ""},
		"locations named at last":       {[]step{at(""), live, at("a")}, ""},
		"locations no longer named":     {[]step{live, at("")}, ""},
		"fulfilled by the platform":     {[]step{live, theirs, deleted}, ""},
		"theirs before the zero":        {[]step{live, unmapped, theirs}, ""},
		"the seller keeps it":           {[]step{live, keep, deleted}, "left 2@a deleted"},
		"deleted before it was live":    {[]step{deleted, live}, "left 2@a deleted"},
		"a location that was only read": {[]step{at("b"), live}, ""},
		"deleted in a later dry run":    {[]step{live, dryRun, deleted}, "zeroing 2@a deleted"},
	} {
		s := newStory(false)
		for _, step := range c.steps {
			step(s)
			s.plan()
		}
		if got := s.unmanaged(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func zeroing() (*story, *Slot) {
	s := newStory(true)
	s.Deleted = true
	s.plan()
	return s, &s.Slots[0]
}

func TestAZeroIsHeldUntilItIsReadBackAndThenLeftToTheSeller(t *testing.T) {
	_, slot := zeroing()
	for i, read := range []struct {
		shown, floor int64
		write        bool
	}{
		{0, 0, true},  // an earlier figure may still go live
		{5, 0, true},  // and has
		{5, 3, true},  // a promotion has begun
		{3, 3, false}, // nothing lower is taken
		{3, 0, true},  // it has ended
		{0, 0, false},
		{9, 0, false}, // set by hand
	} {
		slot.Observe(read.shown, read.floor, noon)
		if slot.NeedsWrite() != read.write {
			t.Fatalf("read %d: %+v", i, slot)
		}
		if read.write {
			slot.Wrote(noon, true)
		}
		if slot.Due.IsZero() != (i >= 5) {
			t.Fatalf("read %d leaves it due at %s", i, slot.Due)
		}
	}
}

func TestAListingThatIsGoneFromThePlatformIsNoFailureAndIsForgotten(t *testing.T) {
	s, slot := zeroing()
	for range maxUnreadable {
		if len(s.Slots) == 0 {
			t.Fatal("it was given up too soon")
		}
		slot.ReadRefused(noon, "no such item")
		s.Done(noon, true, false)
		s.FollowSlots()
		if s.Error != "" || !s.Unsent.IsZero() || s.SellsUnmanaged() {
			t.Fatalf("%+v", s.Listing)
		}
	}
	if s.Slots != nil || !s.Due.IsZero() {
		t.Errorf("%+v", s.Listing)
	}
}

func TestARefusedZeroIsAFailureAndIsTriedAgain(t *testing.T) {
	s, slot := zeroing()
	slot.Observe(5, 0, noon)
	slot.WriteRefused(noon, "locked")
	s.Done(noon, true, false)
	s.FollowSlots()
	if s.Error != "locked" || s.Unsent.IsZero() || !s.Due.After(noon) || s.Change() != NotWritable || !s.SellsUnmanaged() {
		t.Errorf("%+v", s.Listing)
	}
}

func TestAQuantityThatAnotherListingHasTakenOverIsNotZeroed(t *testing.T) {
	s := newStory(true)
	s.Locations = []LocationID{"b"}
	s.plan()
	s.Deleted = true
	s.plan()
	s.Yield(ByModel, []string{"1/2"}, false)
	if got, want := s.unmanaged(), "zeroing 2@a former_location"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
