package stock

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/etag"
)

type (
	WarehouseID   string
	ChannelID     string
	WarehouseKind string
)

// Platform is a marketplace's own warehouse, which no channel sells from through us. The other
// kinds make no difference to the rules.
const Platform WarehouseKind = "platform"

// Warehouse is a place that holds stock.
type Warehouse struct {
	ID      WarehouseID
	Kind    WarehouseKind
	Country string
	Name    string
	// TimeZone is an IANA name, or empty for the country's zone.
	TimeZone string
	// MinShelfLifeDays is how many days a lot must have left to be sold from here.
	MinShelfLifeDays int
	// CreatedWith is what a repeat of CreateWarehouse is compared with, whatever was edited since.
	CreatedWith WarehouseSettings
	Revision    etag.Revision
}

// Channel is one shop on one platform.
type Channel struct {
	ID ChannelID
	// Warehouses are in order of preference.
	Warehouses                 []WarehouseID
	AllowSplit                 bool
	SafetyBuffer               int64
	Priority                   int32
	AllowCrossBorderRelocation bool
	// WarehousesByCountry has, for some buyers' countries, the only warehouses that serve them.
	WarehousesByCountry Routes
	Revision            etag.Revision
}

// SameSettings reports whether two channels differ at most in their revisions.
func (c Channel) SameSettings(other Channel) bool {
	return c.ID == other.ID && slices.Equal(c.Warehouses, other.Warehouses) &&
		c.AllowSplit == other.AllowSplit && c.SafetyBuffer == other.SafetyBuffer && c.Priority == other.Priority &&
		c.AllowCrossBorderRelocation == other.AllowCrossBorderRelocation && c.WarehousesByCountry.equal(other.WarehousesByCountry)
}

// Network holds warehouses and channels by id.
type Network struct {
	Warehouses map[WarehouseID]Warehouse
	Channels   map[ChannelID]Channel
	Stamp      Stamp
}

// Stamp changes with each edit of the network.
type Stamp string

// Warehouse looks up a warehouse.
func (n Network) Warehouse(id WarehouseID) (Warehouse, error) {
	warehouse, ok := n.Warehouses[id]
	if !ok {
		return warehouse, &apierr.NotFoundError{Kind: "warehouse", ID: string(id)}
	}
	return warehouse, nil
}

// Channel looks up a channel.
func (n Network) Channel(id ChannelID) (Channel, error) {
	channel, ok := n.Channels[id]
	if !ok {
		return channel, &apierr.NotFoundError{Kind: "channel", ID: string(id)}
	}
	return channel, nil
}

// CheckChannel refuses a channel that could not sell.
func (n Network) CheckChannel(channel Channel) error {
	if len(channel.Warehouses) == 0 {
		return apierr.Invalid("channel.warehouse_ids", "must name at least one warehouse")
	}
	for _, id := range channel.Warehouses {
		if err := n.checkSellable(id, "channel.warehouse_ids"); err != nil {
			return err
		}
	}
	return channel.checkRoutes()
}

func (n Network) checkSellable(id WarehouseID, field string) error {
	warehouse, err := n.Warehouse(id)
	if err == nil && warehouse.Kind == Platform {
		return apierr.Invalid(field, "warehouse %q is run by a platform, which sells its stock itself", id)
	}
	return err
}

func (n Network) checkSellsFrom(channel Channel, id WarehouseID) error {
	if err := n.checkSellable(id, "warehouse_id"); err != nil {
		return err
	}
	if !slices.Contains(channel.Warehouses, id) {
		return apierr.Invalid("warehouse_id", "channel %q does not sell from warehouse %q: add it with SetChannel", channel.ID, id)
	}
	return nil
}
