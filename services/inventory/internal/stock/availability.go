package stock

import (
	"math"
	"slices"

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

// Offer works out the figure for a line's item.
func (l Levels) Offer(channel Channel, line Line) Offer {
	var offer Offer
	for _, warehouse := range channel.Warehouses {
		alone := l.wholeUnits(channel.ID, line, warehouse)
		offer.ByWarehouse, offer.Available = append(offer.ByWarehouse, alone), max(offer.Available, alone)
	}
	if channel.AllowSplit {
		offer.Available = l.wholeUnits(channel.ID, line, channel.Warehouses...)
	}
	offer.Available = max(0, offer.Available-channel.SafetyBuffer)
	return offer
}

// OfferEverywhere is Offer, lowered to what the buyers in each country that has a list could get.
// A country that none of the channel's warehouses serves has no say: the caller has narrowed those.
func (l Levels) OfferEverywhere(channel Channel, line Line) Offer {
	offer := l.Offer(channel, line)
	elsewhere := func(id WarehouseID) bool { return !slices.Contains(channel.Warehouses, id) }
	for _, listed := range channel.WarehousesByCountry {
		narrowed := channel
		narrowed.Warehouses = slices.DeleteFunc(slices.Clone(listed), elsewhere)
		if len(narrowed.Warehouses) > 0 {
			offer.Available = min(offer.Available, l.Offer(narrowed, line).Available)
		}
	}
	return offer
}

func (l Levels) wholeUnits(channel ChannelID, line Line, warehouses ...WarehouseID) int64 {
	room := func(master sku.Master) (units int64) {
		for _, warehouse := range warehouses {
			units += l[RowKey{warehouse, master}].Room(channel)
		}
		return units
	}
	loose := int64(math.MaxInt64)
	for _, part := range line.Parts() {
		loose = min(loose, room(part.SKU)/part.Quantity)
	}
	return line.withPacked(loose, room)
}

// Look is a command that only reads rows, so that a book can be loaded with them.
type Look struct {
	Row RowKey
}

func (c Look) Target() Target    { return Target{Row: c.Row} }
func (Look) needs(*Book, *Needs) {}
func (Look) apply(*step) error   { return nil }
