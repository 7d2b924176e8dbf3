package order

import (
	"maps"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
)

// edit is what an amendment or a cancellation has replaced.
type edit struct {
	position int
	before   Event
	time     time.Time
}

// version is an order's lines as they were at some time. An order system reports the lines that
// Tallyport has asked it to cancel like any others, so a loss is priced on a version from before that.
type version struct {
	*story
	lines []Event
	// edits are those that led to it, and units and total what its lines take and come to.
	edits []edit
	units sku.Totals
	total int64
	// nextGoods is when the goods were next edited, if they were.
	nextGoods time.Time
}

func (s *story) latest() *version {
	return &version{story: s, lines: slices.Clone(s.lines), edits: s.edits, units: s.ordered(), total: sum(s.lines)}
}

// undo takes back the last edit.
func (v *version) undo() {
	last := v.edits[len(v.edits)-1]
	after := v.lines[last.position]
	v.units.Add(v.parts(after), -after.Quantity)
	v.units.Add(v.parts(last.before), last.before.Quantity)
	if after.kind().IsGoods() {
		v.nextGoods = last.time
	}
	v.total += last.before.Money.Amount - after.Money.Amount
	v.lines[last.position], v.edits = last.before, v.edits[:len(v.edits)-1]
}

// undoUntil goes back to the latest version that is wanted, and reports whether there is one.
func (v *version) undoUntil(isWanted func() bool) bool {
	for !isWanted() {
		if len(v.edits) == 0 {
			return false
		}
		v.undo()
	}
	return true
}

// has reports whether the lines take some units, beside others of the same SKUs.
func (v *version) has(units, beside sku.Totals) bool {
	for master, wanted := range units {
		if v.units[master] < wanted+beside[master] {
			return false
		}
	}
	return true
}

func (v *version) isOfGoods(e edit) bool { return v.lines[e.position].kind().IsGoods() }

// stepBack takes back the last edit of goods, or else the last edits of one instant that are of none.
func (v *version) stepBack() {
	last := v.edits[len(v.edits)-1]
	v.undo()
	for len(v.edits) > 0 && !v.isOfGoods(last) {
		next := v.edits[len(v.edits)-1]
		if v.isOfGoods(next) || !next.time.Equal(last.time) {
			return
		}
		v.undo()
	}
}

// isHalfEdited reports whether the last edit is of postage, tax or a discount, and belongs with the
// next edit of goods: it is nearer to that than to the one before.
func (v *version) isHalfEdited() bool {
	if len(v.edits) == 0 || v.nextGoods.IsZero() {
		return false
	}
	last := v.edits[len(v.edits)-1].time
	ahead := v.nextGoods.Sub(last)
	for _, e := range slices.Backward(v.edits) {
		if last.Sub(e.time) > ahead {
			break
		}
		if v.isOfGoods(e) {
			return false
		}
	}
	return ahead <= Lateness
}

// rewound returns the version from before a half-made edit, and leaves this one as it is.
func (v *version) rewound() *version {
	earlier := *v
	earlier.lines, earlier.units = slices.Clone(v.lines), maps.Clone(v.units)
	for earlier.isHalfEdited() {
		earlier.stepBack()
	}
	return &earlier
}
