package operator

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/enum"
)

var unmanagedCauses = enum.Map[string, channelsyncv1.UnmanagedCause]()

// figureTable has one line for each listing and location.
type figureTable struct{ columns }

func newFigureTable(w io.Writer) figureTable {
	t := figureTable{newColumns(w)}
	t.row("LISTING", "LOCATION", "SHOWN", "WANTED", "NOTE")
	return t
}

func (t figureTable) listing(l *channelsyncv1.ListingFigures) {
	if l.GetPlatformFulfilled() {
		t.row(l.GetListingSku(), "-", "?", "-", "the platform fulfils it")
	}
	if l.GetGone() {
		t.row(l.GetListingSku(), "-", "-", "-", "gone from the platform")
	}
	for _, f := range l.GetFigures() {
		t.row(l.GetListingSku(), cmp.Or(f.GetLocationId(), "-"), shownCell(f.Shown), f.GetWanted(), figureNote(l, f))
	}
	for _, f := range l.GetUnmanagedFigures() {
		wanted := "-"
		if f.GetZeroing() {
			wanted = "0"
		}
		t.row(l.GetListingSku(), cmp.Or(f.GetLocationId(), "-"), shownCell(f.Shown), wanted, unmanagedNote(f))
	}
}

func shownCell(shown *int64) string {
	if shown == nil {
		return "?"
	}
	return fmt.Sprint(*shown)
}

func figureNote(l *channelsyncv1.ListingFigures, f *channelsyncv1.Figure) string {
	var item, share, late, waits, unlimited string
	if f.GetItemId() != "" {
		item = "item " + f.GetItemId()
	}
	if f.SharedUnits != nil {
		share = fmt.Sprintf("its share of the last %d", f.GetSharedUnits())
	}
	if f.GetSoldWithoutOrder() > 0 {
		late = fmt.Sprintf("less %d that sold with no order yet", f.GetSoldWithoutOrder())
	}
	if l.GetWaitsForOrders() {
		waits = "waits for the channel's orders"
	}
	if l.GetUnlimitedCause() != l.GetError() {
		unlimited = l.GetUnlimitedCause()
	}
	return joinNotes("; ", item, share, late, floorNote(f.GetFloor(), f.GetWanted()), unlimited, waits, l.GetError())
}

func unmanagedNote(f *channelsyncv1.UnmanagedFigure) string {
	cause := joinNotes(" ", spaced(unmanagedCauses.Name(f.GetCause())), f.GetItemId(), f.GetModelId(), f.GetInventoryItemId())
	if !f.GetZeroing() {
		return joinNotes("; ", cause, f.GetError())
	}
	return joinNotes("; ", cause, floorNote(f.GetFloor(), 0), f.GetError())
}

func floorNote(floor, wanted int64) string {
	if floor <= wanted {
		return ""
	}
	return fmt.Sprintf("a promotion keeps %d on sale, %d too many", floor, floor-wanted)
}

func joinNotes(separator string, notes ...string) string {
	return strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), separator)
}
