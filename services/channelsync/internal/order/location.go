package order

import (
	"cmp"
	"slices"

	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

// Portion is some units of a line at one of the platform's locations. Its JSON form is stored.
type Portion struct {
	Location listing.LocationID `json:"location"`
	Quantity int64              `json:"quantity"`
}

func unitsOf(portions []Portion) (units int64) {
	for _, portion := range portions {
		units += portion.Quantity
	}
	return units
}

// sent is where the line's parcels left from, the earliest first, as far as the platform says.
func (l Line) sent() (portions []Portion) {
	byTime := func(a, b Parcel) int { return a.Time.Compare(b.Time) }
	for _, parcel := range slices.SortedStableFunc(slices.Values(l.Parcels), byTime) {
		if parcel.Location != "" && parcel.Quantity > 0 {
			portions = append(portions, Portion{parcel.Location, parcel.Quantity})
		}
	}
	return portions
}

// mergeLocations keeps what is known where the other snapshot is silent, as a webhook is.
func (l *Line) mergeLocations(theirs Line, isCurrent bool) {
	if isCurrent && theirs.Assigned != nil {
		l.Assigned = theirs.Assigned
	}
	sent := theirs.sent()
	gained := unitsOf(sent) - unitsOf(l.Sent)
	if gained > 0 || gained == 0 && isCurrent {
		l.Sent = sent
	}
}

// Part is what one location has of a line. Its Location is empty if the platform names none.
type Part struct {
	Location listing.LocationID
	// Quantity includes Shipped.
	Quantity, Shipped int64
	// Unlisted means that none of our warehouses stands behind the location.
	Unlisted bool
}

// Parts divides a line among its locations, and leaves out what left before the cut-over. A parcel's
// location counts first, then the one that a unit is assigned to, then the order's.
func (s Snapshot) Parts(line Line) (parts []Part) {
	rest, toShip, toSkip := line.Quantity, line.Shipped, line.Before
	add := func(location listing.LocationID, units int64) {
		units = max(0, min(units, rest))
		shipped := min(units, toShip)
		skipped := min(shipped, toSkip)
		rest, toShip, toSkip = rest-units, toShip-shipped, toSkip-skipped
		if units == skipped {
			return
		}
		i := slices.IndexFunc(parts, func(p Part) bool { return p.Location == location })
		if i < 0 {
			i = len(parts)
			parts = append(parts, Part{Location: location, Unlisted: slices.Contains(s.Unlisted, location)})
		}
		parts[i].Quantity += units - skipped
		parts[i].Shipped += shipped - skipped
	}

	gone := map[listing.LocationID]int64{}
	for _, portion := range line.Sent {
		add(portion.Location, min(portion.Quantity, toShip))
		gone[portion.Location] += portion.Quantity
	}
	for _, portion := range line.Assigned {
		counted := min(portion.Quantity, gone[portion.Location])
		gone[portion.Location] -= counted
		add(portion.Location, portion.Quantity-counted)
	}
	add(s.Location, rest)
	return parts
}

// elsewhere adds up the parts of a line that are at unlisted locations.
func (s Snapshot) elsewhere(line Line) (quantity, shipped int64) {
	if len(s.Unlisted) == 0 {
		return 0, 0
	}
	for _, part := range s.Parts(line) {
		if part.Unlisted {
			quantity += part.Quantity
			shipped += part.Shipped
		}
	}
	return quantity, shipped
}

// Relist notes which of the order's locations the connection does not list. One that has shipped
// stays as it was in the earlier snapshot: its parcel has been deducted, or never will be. A connection
// that lists none sells from all of the channel's warehouses, whatever the location.
func (s Snapshot) Relist(listed []listing.LocationID, earlier Snapshot) Snapshot {
	wasUnlisted := map[listing.LocationID]bool{}
	for _, line := range earlier.Lines {
		for _, part := range earlier.Parts(line) {
			if part.Shipped > 0 {
				wasUnlisted[part.Location] = part.Unlisted
			}
		}
	}
	var unlisted []listing.LocationID
	for _, line := range s.Lines {
		for _, part := range s.Parts(line) {
			isUnlisted, hasShipped := wasUnlisted[part.Location]
			if !hasShipped {
				isUnlisted = part.Location != "" && len(listed) > 0 && !slices.Contains(listed, part.Location)
			}
			if isUnlisted && !line.PlatformFulfilled {
				unlisted = append(unlisted, part.Location)
			}
		}
	}
	slices.SortFunc(unlisted, cmp.Compare)
	s.Unlisted = slices.Compact(unlisted)
	return s
}
