package listing

import "testing"

func TestEachListingHasOneChange(t *testing.T) {
	shows := func(care Care, shown int64) []Slot { return []Slot{{Care: care, Shown: shown, Known: true}} }
	for i, c := range []struct {
		Listing
		want Change
	}{
		{Listing{Figures: []Figure{read(1, 5)}}, Raised},
		{Listing{Figures: []Figure{read(-2, 0)}}, Raised},
		{Listing{Figures: []Figure{read(9, 5)}}, Lowered},
		{Listing{Figures: []Figure{read(3, 0), read(0, 3)}}, Lowered},
		{Listing{Figures: []Figure{read(5, 5)}, Slots: shows(Zeroing, 2)}, Lowered},
		{Listing{Figures: []Figure{{Shown: 9, Known: true, Floor: 4}}}, Lowered},
		{Listing{Figures: []Figure{read(9, 0)}}, Zeroed},
		{Listing{Slots: shows(Zeroing, 2), Deleted: true}, Zeroed},
		{Listing{Figures: []Figure{read(0, 0)}}, Unchanged},
		{Listing{Slots: shows(Left, 0)}, Unmapped},
		{Listing{Slots: shows(Left, 2), Deleted: true}, Unmapped},
		{Listing{Slots: shows(Left, 0), Deleted: true}, ""},
		{Listing{PlatformFulfilled: true}, NotWritable},
		{Listing{Figures: []Figure{{Wanted: 5}}, Unwritable: true}, NotWritable},
		{Listing{Figures: []Figure{{Wanted: 5}}, Due: noon, Visited: noon, Error: "503"}, Unread},
		{Listing{Figures: []Figure{{Wanted: 5}}, Visited: noon}, Overwritten},
	} {
		if got := c.Change(); got != c.want {
			t.Errorf("case %d: got %q, want %q", i, got, c.want)
		}
	}
}
