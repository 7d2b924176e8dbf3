package listing

import "time"

// A floor gives no notice of its end, so an exposed listing is read again, more rarely as it lasts.
const minFloorWait, maxFloorWait = 2 * time.Second, time.Minute

func nextFloorCheck(since, now time.Time) time.Time {
	return now.Add(min(max(now.Sub(since)/4, minFloorWait), maxFloorWait))
}

// SetFloor shares out the least that one item's figures must come to together, just after a read. It
// goes first to the units that are in stock, and it raises no figure.
func (l *Listing) SetFloor(item IDs, total int64) {
	var figures []*Figure
	for i, f := range l.Figures {
		if l.IDsOf(f) == item {
			figures = append(figures, &l.Figures[i])
		}
	}
	for _, f := range figures {
		f.Floor = max(0, min(total, f.Wanted, f.Shown))
		total -= f.Floor
	}
	for _, f := range figures {
		extra := max(0, min(total, f.Shown-f.Floor))
		f.Floor += extra
		total -= extra
	}
}

// Exposure is how many units a floor keeps on sale beyond what is wanted.
func (l *Listing) Exposure() (units int64) {
	for _, f := range l.Figures {
		units += f.Target() - f.Wanted
	}
	for _, s := range l.Slots {
		if s.Care == Zeroing {
			units += s.Floor
		}
	}
	return units
}

// FollowFloor comes after a live visit, and reports whether an exposure has begun or ended.
func (l *Listing) FollowFloor(now time.Time) (turned bool) {
	exposed := l.Exposure() > 0
	turned = exposed == l.Exposed.IsZero()
	switch {
	case !exposed:
		l.Exposed = time.Time{}
	case turned:
		l.Exposed = now
	}
	if exposed && l.Error == "" {
		l.visitBy(nextFloorCheck(l.Exposed, now), BulkZero)
	}
	return turned
}
