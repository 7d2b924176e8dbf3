package stock

import (
	"math"

	"github.com/tallyport/tallyport/pkg/sku"
)

// Level is what it takes to say how much of a row a channel can have.
type Level struct {
	Physical, Reserved, Version int64
	Allotted                    []Allotted
}

// Allotted is what is left of a channel's allotment.
type Allotted struct {
	Channel  ChannelID
	Quantity int64
}

// Room is how many units an order of the channel could take.
func (l Level) Room(channel ChannelID) int64 {
	room := max(0, l.Physical-l.Reserved)
	for _, a := range l.Allotted {
		if a.Channel == channel {
			room += a.Quantity
		}
	}
	return room
}

// Levels holds levels by row. A row that is missing has nothing.
type Levels map[RowKey]Level

// Offer is how many of an item a channel may show.
type Offer struct {
	// Available is the most that one order could reserve, less the safety buffer.
	Available int64
	// ByWarehouse is what each of the channel's warehouses could supply alone, in their order.
	ByWarehouse []int64
}

// Offer works out the figure for an item that is made of parts.
func (l Levels) Offer(channel Channel, parts []sku.Item) Offer {
	var offer Offer
	for _, warehouse := range channel.Warehouses {
		alone := l.wholeUnits(channel.ID, parts, warehouse)
		offer.ByWarehouse, offer.Available = append(offer.ByWarehouse, alone), max(offer.Available, alone)
	}
	if channel.AllowSplit {
		offer.Available = l.wholeUnits(channel.ID, parts, channel.Warehouses...)
	}
	offer.Available = max(0, offer.Available-channel.SafetyBuffer)
	return offer
}

func (l Levels) wholeUnits(channel ChannelID, parts []sku.Item, warehouses ...WarehouseID) int64 {
	units := int64(math.MaxInt64)
	for _, part := range parts {
		var room int64
		for _, warehouse := range warehouses {
			room += l[RowKey{warehouse, part.SKU}].Room(channel)
		}
		units = min(units, room/part.Quantity)
	}
	return units
}

// Look is a command that only reads rows, so that a book can be loaded with them.
type Look struct {
	Row RowKey
}

func (c Look) Target() Target    { return Target{Row: c.Row} }
func (Look) needs(*Book, *Needs) {}
func (Look) apply(*step) error   { return nil }
