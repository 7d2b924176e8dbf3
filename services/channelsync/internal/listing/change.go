package listing

import "slices"

// Change is what being live does to a listing. It is a name of the proto's Change, and is stored.
type Change string

const (
	Raised      Change = "raised"
	Lowered     Change = "lowered"
	Zeroed      Change = "zeroed"
	Unchanged   Change = "unchanged"
	Unmapped    Change = "unmapped"
	NotWritable Change = "not_writable"
	Unread      Change = "unread"
	// Overwritten is for a shop that cannot be asked what it shows.
	Overwritten Change = "overwritten"
)

// Change goes by the total over the listing's locations. It is empty for a deleted listing that is off sale.
func (l *Listing) Change() Change {
	refusedZero := slices.ContainsFunc(l.Slots, func(s Slot) bool { return s.NeedsWrite() && s.Refused })
	zeroing := slices.ContainsFunc(l.Slots, func(s Slot) bool { return s.NeedsWrite() && s.maySell() })
	switch {
	case l.Deleted && !l.SellsUnmanaged():
		return ""
	case l.PlatformFulfilled, l.Unwritable, refusedZero:
		return NotWritable
	case len(l.Figures) > 0:
		return l.figuresChange()
	case zeroing:
		return Zeroed
	default:
		return Unmapped
	}
}

func (l *Listing) figuresChange() Change {
	var shown, target int64
	known, differs := true, false
	for _, f := range l.Figures {
		shown += f.Shown
		target += f.Target()
		known = known && f.Known
		differs = differs || f.Shown != f.Target()
	}
	for _, s := range l.Slots {
		if s.Care == Zeroing && s.Shown > s.Floor {
			shown += s.Shown
			target += s.Floor
			differs = true
		}
	}
	switch {
	case !known && (!l.Due.IsZero() || l.Visited.IsZero()):
		return Unread
	case !known && target > 0:
		return Overwritten
	case !known, target == 0 && shown > 0:
		return Zeroed
	case !differs:
		return Unchanged
	case target > shown:
		return Raised
	default:
		return Lowered
	}
}
