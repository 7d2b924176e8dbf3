// Package connection is how a channel is kept in step with its platform, and the rules for setting that.
package connection

import (
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

// Mode is a name of the proto's Mode.
type Mode string

const (
	DryRun Mode = "dry_run"
	Live   Mode = "live"
	Paused Mode = "paused"
)

// Settings are all of a connection but its credentials.
type Settings struct {
	Channel listing.ChannelID
	Mode    Mode
	// Platform is nil if it was stored by a later release, and is of a kind that this one does not know.
	Platform  Platform
	Locations []Location
	// LocationsLimitOrders means that a marketplace's locations were chosen in the knowledge that orders from others take no stock.
	LocationsLimitOrders bool
	// Cap is the highest figure, unless it is 0.
	Cap      int64
	LowStock LowStockRule
	// ShowsAllUnits keeps the channel out of the sharing of last units.
	ShowsAllUnits bool
	// CutOver is from when inventory keeps the channel's shipments.
	CutOver time.Time
	// CutOverFromCounts means that nobody chose it, and that it is the time of the oldest count.
	CutOverFromCounts bool
	// LookBack is how long before the cut-over an open order may have changed last.
	LookBack time.Duration
	// PollInterval is how often orders are fetched, and DriftInterval how often every figure is read back.
	PollInterval, DriftInterval time.Duration
	// KeepUnmanaged leaves a figure that is no longer managed as it is, and Closed makes every figure 0.
	KeepUnmanaged, Closed bool
}

// Location is one of the platform's places for stock, and the warehouses that stand behind it.
type Location struct {
	ID         listing.LocationID
	Warehouses []string
}

// LowStockRule leaves a listing's last units to one channel. The zero one does nothing.
type LowStockRule struct {
	Threshold int64
	Keeper    listing.ChannelID
}

// Places are where a listing has a figure. A connection without locations has one place, which
// names no warehouses and stands for all of the channel's.
func (s Settings) Places() []Location {
	if len(s.Locations) == 0 {
		return []Location{{}}
	}
	return s.Locations
}

// WarehousesBehind returns none for a location that the connection does not list.
func (s Settings) WarehousesBehind(id listing.LocationID) []string {
	i := slices.IndexFunc(s.Locations, func(l Location) bool { return l.idOnOrders() == Location{ID: id}.idOnOrders() })
	if i < 0 {
		return nil
	}
	return s.Locations[i].Warehouses
}

// SharesLastUnits reports whether the channel shows only a part of a SKU that is about to sell out.
// An own shop need not, since its Reserve is refused when nothing is left.
func (s Settings) SharesLastUnits() bool {
	_, isOwnShop := s.Platform.(OwnShop)
	return s.Mode == Live && !isOwnShop && !s.ShowsAllUnits
}

// LocationIDs are those whose orders take stock, in the form in which orders name them. With none, all do.
func (s Settings) LocationIDs() (ids []listing.LocationID) {
	if s.hasOptionalLocations() && !s.LocationsLimitOrders {
		return nil
	}
	for _, l := range s.Locations {
		ids = append(ids, l.idOnOrders())
	}
	return ids
}

func (s Settings) hasOptionalLocations() bool {
	switch s.Platform.(type) {
	case Shopee, TikTokShop:
		return len(s.Locations) > 0
	default:
		return false
	}
}

// idOnOrders is the number alone, for a Shopify location that was given by its whole id.
func (l Location) idOnOrders() listing.LocationID {
	return listing.LocationID(strings.TrimPrefix(string(l.ID), "gid://shopify/Location/"))
}

// Display is what the settings make of the units that are available.
func (s Settings) Display() listing.Display {
	display := listing.Display{Closed: s.Closed, Cap: s.Cap}
	if s.LowStock.Keeper != s.Channel {
		display.HideAt = s.LowStock.Threshold
	}
	return display
}
