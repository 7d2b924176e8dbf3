package connection

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
)

const (
	defaultLookBack      = 30 * 24 * time.Hour
	defaultPollInterval  = 15 * time.Second
	defaultDriftInterval = 6 * time.Hour
)

// Standing is what a change of settings is checked against.
type Standing struct {
	// Stored is nil for a new connection.
	Stored *Settings
	// HasFetched means that the connection's first orders are in.
	HasFetched bool
	// Resume is where the channel's deleted connection stopped, and OldestCount when its stock was counted, if ever.
	Resume, OldestCount, Now time.Time
	// LastAdjustment is the latest since the default cut-over, if there is one.
	LastAdjustment Adjustment
	// Warehouses are those that the channel sells from.
	Warehouses []string
}

// Settle fills in the defaults of the settings that someone asks for, and checks them.
func Settle(s Settings, standing Standing) (Settings, error) {
	var fields apierr.Fields
	stored := standing.Stored
	s = withCutOver(s, standing)
	s.Mode = cmp.Or(s.Mode, DryRun)
	s.LookBack = cmp.Or(s.LookBack, defaultLookBack)
	s.PollInterval = cmp.Or(s.PollInterval, defaultPollInterval)
	s.DriftInterval = cmp.Or(s.DriftInterval, defaultDriftInterval)
	if s.Platform == nil {
		return s, apierr.Invalid("connection.platform", "must be one of amazon, shopify, shopee, tiktok_shop and own_shop")
	}
	s.Platform = s.Platform.settled(&fields, s.Locations)
	checkLocations(&fields, s.Locations, standing.Warehouses)
	s.LocationsLimitOrders = s.hasOptionalLocations() && (stored == nil || stored.LocationsLimitOrders || !sameIDs(s.Locations, stored.Locations))

	switch {
	case stored == nil && s.Mode == Live:
		fields.Fail("connection.mode", "cannot be live at first: start with a dry run, and look at PreviewChannel")
	case stored == nil:
	case stored.Platform == nil || s.Platform.Kind() != stored.Platform.Kind():
		fields.Fail("connection.platform", "cannot change its kind: delete the connection first")
	case standing.HasFetched && !s.CutOver.Equal(stored.CutOver):
		fields.Fail("connection.cut_over_time", "is fixed, since orders have been fetched")
	}
	return s, fields.Err()
}

func sameIDs(a, b []Location) bool {
	return slices.EqualFunc(a, b, func(x, y Location) bool { return x.ID == y.ID })
}

func checkLocations(fields *apierr.Fields, locations []Location, soldFrom []string) {
	seen := map[string]bool{}
	for i, location := range locations {
		field := fmt.Sprintf("connection.locations[%d]", i)
		if slices.ContainsFunc(locations[:i], func(earlier Location) bool { return earlier.ID == location.ID }) {
			fields.Fail(field+".id", "is there twice")
		}
		for _, warehouse := range location.Warehouses {
			if !slices.Contains(soldFrom, warehouse) {
				fields.Fail(field+".warehouse_ids", "has %q, which the channel does not sell from", warehouse)
			} else if seen[warehouse] {
				fields.Fail(field+".warehouse_ids", "has %q again, whose stock would then be offered twice", warehouse)
			}
			seen[warehouse] = true
		}
	}
}
