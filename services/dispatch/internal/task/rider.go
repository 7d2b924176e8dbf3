package task

import (
	"cmp"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/etag"
)

// RiderKey names a rider.
type RiderKey struct {
	Site SiteID
	ID   RiderID
}

// Profile is the part of a rider that callers set.
type Profile struct {
	Name    string
	OnShift bool
	// Capacity is the most open tasks; 0 is no limit.
	Capacity int32
}

// Rider is a last-mile rider or a truck driver.
type Rider struct {
	RiderKey
	Profile
	// Revision counts the edits of the profile.
	Revision   etag.Revision
	OpenTasks  int32
	LastPush   int64
	AssignTime time.Time
}

func (r *Rider) available() bool { return r.OnShift && (r.Capacity == 0 || r.OpenTasks < r.Capacity) }

// busier breaks a tie in favour of whoever has waited longest, so that quiet hours are shared too.
func (r *Rider) busier(other *Rider) bool {
	return cmp.Or(cmp.Compare(r.OpenTasks, other.OpenTasks), r.AssignTime.Compare(other.AssignTime), cmp.Compare(r.ID, other.ID)) > 0
}

// roster is the loaded riders of one site.
type roster map[RiderID]*Rider

// leastBusy is empty if nobody has room.
func (r roster) leastBusy(except ...RiderID) RiderID {
	var best *Rider
	for _, rider := range r {
		if rider.available() && !slices.Contains(except, rider.ID) && (best == nil || best.busier(rider)) {
			best = rider
		}
	}
	if best == nil {
		return ""
	}
	return best.ID
}
