package wire

import (
	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

var (
	// Changes converts what being live does to a listing.
	Changes = enum.Map[listing.Change, channelsyncv1.Change]()
	causes  = enum.Map[listing.Cause, channelsyncv1.UnmanagedCause]()
)

func unmanagedFigure(s listing.Slot) *channelsyncv1.UnmanagedFigure {
	m := &channelsyncv1.UnmanagedFigure{
		LocationId: string(s.Location), Cause: causes.Proto(s.Cause), SinceTime: stamp.Proto(s.Since),
		Zeroing: s.Care == listing.Zeroing, Floor: s.Floor, Error: s.Error,
	}
	if s.Known {
		m.Shown = &s.Shown
	}
	if s.Cause == listing.FormerIDs {
		m.ItemId, m.ModelId, m.InventoryItemId = s.IDs.Item, s.IDs.Model, s.IDs.InventoryItem
	}
	return m
}
