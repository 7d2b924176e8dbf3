package stock

import (
	"cmp"
	"regexp"
	"sync"
	"time"
	_ "time/tzdata" // a small image has no zone database

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/country"
)

// WarehouseSettings are the fields of a warehouse that can be edited.
type WarehouseSettings struct {
	Name             string `json:"name,omitzero"`
	TimeZone         string `json:"time_zone,omitzero"`
	MinShelfLifeDays int    `json:"min_shelf_life_days,omitzero"`
}

func (w Warehouse) settings() WarehouseSettings {
	return WarehouseSettings{Name: w.Name, TimeZone: w.TimeZone, MinShelfLifeDays: w.MinShelfLifeDays}
}

// Create returns what CreateWarehouse makes of w, whose revision is 0 if it does not exist.
func (w Warehouse) Create(wanted Warehouse) (Warehouse, error) {
	if w.Revision == 0 {
		return w.Set(wanted, "")
	}
	samePlace := wanted.Kind == w.Kind && wanted.Country == w.Country
	sameSettings := wanted.settings() == w.CreatedWith || wanted.settings() == w.settings()
	if !samePlace || !sameSettings {
		return w, &apierr.ExistsError{Kind: "warehouse", ID: string(w.ID)}
	}
	return w, nil
}

// Set returns what SetWarehouse makes of w. The revision rises only if something changes.
func (w Warehouse) Set(wanted Warehouse, seenEtag string) (Warehouse, error) {
	const fixed = "is %s and cannot change, since stock and transfers were booked by it: create another warehouse"
	wanted.CreatedWith, wanted.Revision = w.CreatedWith, w.Revision+1
	switch {
	case w.Revision == 0:
		wanted.CreatedWith = wanted.settings()
	case wanted.Kind != w.Kind:
		return w, apierr.Invalid("warehouse.kind", fixed, w.Kind)
	case wanted.Country != w.Country:
		return w, apierr.Invalid("warehouse.country", fixed, w.Country)
	case wanted.settings() == w.settings():
		return w, nil
	}
	if wanted.TimeZone != "" && loadZone(wanted.TimeZone) == nil {
		return w, apierr.Invalid("warehouse.time_zone", "%q is not an IANA time zone, such as %s", wanted.TimeZone, country.Zone(wanted.Country))
	}
	return wanted, w.Revision.Check(seenEtag)
}

// Today returns now in the warehouse's time zone, whose date says which lots have expired there.
func (w Warehouse) Today(now time.Time) time.Time {
	return now.In(cmp.Or(loadZone(w.TimeZone), loadZone(country.Zone(w.Country)), time.UTC))
}

var (
	// loadedZones has a *time.Location by name, since loading one reads a file.
	loadedZones sync.Map
	// zoneName leaves out the files that only some machines have, such as localtime and posix/Japan.
	zoneName = regexp.MustCompile(`^[A-Z][\w+-]*(/[\w+-]+)*$`)
)

// loadZone returns nil for a name that is not a zone's.
func loadZone(name string) *time.Location {
	loaded, found := loadedZones.Load(name)
	if found {
		return loaded.(*time.Location)
	}
	if name == "Local" || !zoneName.MatchString(name) {
		return nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil
	}
	loadedZones.Store(name, zone)
	return zone
}
