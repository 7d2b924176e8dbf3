package stock

import (
	"maps"
	"slices"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/country"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Routes has warehouses, in order of preference, by the buyer's country.
type Routes map[string][]WarehouseID

func (r Routes) equal(other Routes) bool { return maps.EqualFunc(r, other, slices.Equal) }

func (c Channel) checkRoutes() error {
	const field = "channel.warehouses_by_country"
	for _, code := range slices.Sorted(maps.Keys(c.WarehousesByCountry)) {
		err := country.Check(code)
		if err != nil {
			return apierr.Invalid(field, "%v", err)
		}
		for _, id := range c.WarehousesByCountry[code] {
			if !slices.Contains(c.Warehouses, id) {
				return apierr.Invalid(field, "names warehouse %q for %s, which is not in the channel's warehouse_ids", id, code)
			}
		}
	}
	return nil
}

// Serving returns the warehouses that an order to a country may take from. The country may be empty.
func (c Channel) Serving(shipTo string) []WarehouseID {
	listed := c.WarehousesByCountry[shipTo]
	if listed != nil {
		return listed
	}
	return c.Warehouses
}

// prefersHome reports whether the warehouses in the buyer's country come first. A channel's own
// list for that country has the last word.
func (c Channel) prefersHome(shipTo string) bool {
	return shipTo != "" && c.WarehousesByCountry[shipTo] == nil
}

// Route is Serving, best first. The caller must not change it.
func (n Network) Route(id ChannelID, shipTo string) []WarehouseID {
	channel := n.Channels[id]
	route := channel.Serving(shipTo)
	if len(route) > 1 && channel.prefersHome(shipTo) {
		route = slices.Clone(route)
		n.putFirst(shipTo, route)
	}
	return route
}

// putFirst moves the warehouses of a country to the front, and otherwise keeps their order.
func (n Network) putFirst(code string, warehouses []WarehouseID) {
	abroad := func(id WarehouseID) int {
		if n.Warehouses[id].Country == code {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(warehouses, func(a, b WarehouseID) int { return abroad(a) - abroad(b) })
}

// keepHome leaves out the sources abroad if those in the buyer's country can fill a split order
// between them: a second parcel is less trouble than a border.
func (s *step) keepHome(r *Reservation, sources []WarehouseID, demand []sku.Item) []WarehouseID {
	channel := s.Channels[r.Channel]
	abroad := func(id WarehouseID) bool { return s.Warehouses[id].Country != r.ShipToCountry }
	if !channel.AllowSplit || !channel.prefersHome(r.ShipToCountry) || abroad(sources[0]) {
		return sources
	}
	home := slices.DeleteFunc(slices.Clone(sources), abroad)
	_, demand = s.preferPacked(r, home, demand)
	room := together(r, home, s.room)
	if slices.ContainsFunc(demand, func(item sku.Item) bool { return room(item.SKU) < item.Quantity }) {
		return sources
	}
	return home
}
