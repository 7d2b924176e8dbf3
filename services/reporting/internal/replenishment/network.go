package replenishment

import "time"

// Network is what holds for all SKUs.
type Network struct {
	Today Day
	// Platforms are the warehouses that a marketplace runs. Nothing is sent from those.
	Platforms  map[WarehouseID]bool
	Deliveries map[Document]Delivery
	Timings    map[Route]*Timings
	// Recipes are those of the kits that are packed, and of the kits inside them. StockedKits are those kits' shelves.
	Recipes     Recipes
	StockedKits map[ShelfKey]bool
}

func NewNetwork(today Day) Network {
	return Network{
		Today: today, Platforms: map[WarehouseID]bool{}, Deliveries: map[Document]Delivery{}, Timings: map[Route]*Timings{},
		Recipes: Recipes{}, StockedKits: map[ShelfKey]bool{},
	}
}

// TimingsOf returns a route's, to be filled in.
func (n Network) TimingsOf(route Route) *Timings {
	if n.Timings[route] == nil {
		n.Timings[route] = &Timings{}
	}
	return n.Timings[route]
}

// AddDelivery takes one that is open. Its ETA is the first hint of how long its route takes.
func (n Network) AddDelivery(document Document, delivery Delivery) {
	n.Deliveries[document] = delivery
	if delivery.ETA > delivery.Start {
		timings := n.TimingsOf(delivery.Route)
		timings.Expected = append(timings.Expected, time.Duration(min(delivery.ETA.Since(delivery.Start), forever))*24*time.Hour)
	}
}
