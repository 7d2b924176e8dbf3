package simulator

import (
	"cmp"
	"slices"
	"time"
)

func (l Line) at() string { return cmp.Or(l.Location, Location) }

func (p Parcel) from() string { return cmp.Or(p.Location, Location) }

// locations are those of the order's lines, each once.
func (o *Order) locations() (all []string) {
	for _, line := range o.Lines {
		if !slices.Contains(all, line.at()) {
			all = append(all, line.at())
		}
	}
	return all
}

// pack puts the units that have shipped, and are in no parcel, into one for each location.
func (o *Order) pack(now time.Time) {
	for _, location := range o.locations() {
		parcel := Parcel{Time: now, Units: map[string]int64{}, Location: location}
		for _, line := range o.Lines {
			for _, earlier := range o.Parcels {
				line.Shipped -= earlier.Units[line.SKU]
			}
			if line.Shipped > 0 && line.at() == location {
				parcel.Units[line.SKU] = line.Shipped
			}
		}
		if len(parcel.Units) > 0 {
			o.Parcels, o.ShipTime = append(o.Parcels, parcel), now
		}
	}
}
