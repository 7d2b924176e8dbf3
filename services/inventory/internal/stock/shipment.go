package stock

import (
	"cmp"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
)

// These keep an order's shipments within the room that maxOrderBytes leaves in its events.
const (
	maxShipments     = 100
	maxShipmentItems = 500
)

// Shipment is what left one warehouse under one tracking number.
type Shipment struct {
	Warehouse WarehouseID `json:"warehouse"`
	Tracking
	Time  time.Time  `json:"time"`
	Items []sku.Item `json:"items,omitzero"`
	// ItemsOmitted is set if they would have taken the order past maxShipmentItems.
	ItemsOmitted bool `json:"items_omitted,omitzero"`
}

func (s Shipment) equal(other Shipment) bool {
	return s.Warehouse == other.Warehouse && s.Tracking == other.Tracking && s.ItemsOmitted == other.ItemsOmitted && slices.Equal(s.Items, other.Items)
}

// sameParcel goes by the number alone, since reporters spell a carrier in their own ways. Reports
// with no number are one parcel only if they have the same time.
func (s Shipment) sameParcel(other Shipment) bool {
	if s.Warehouse != other.Warehouse || s.Number != other.Number {
		return false
	}
	return s.Number != "" || s.Carrier == other.Carrier && s.Time.Equal(other.Time)
}

// shipmentList is a working copy of an order's shipments.
type shipmentList struct {
	entries []*listedShipment
	// units is how many of each row the shipments have.
	units map[RowKey]int64
	// complete is false once the limits may have left some units out.
	complete bool
}

type listedShipment struct {
	Shipment
	contents sku.Totals
}

func newShipmentList(shipments []Shipment) *shipmentList {
	list := &shipmentList{units: map[RowKey]int64{}, complete: len(shipments) < maxShipments}
	for _, s := range shipments {
		entry := &listedShipment{Shipment: s, contents: sku.Totals{}}
		list.entries = append(list.entries, entry)
		list.complete = list.complete && !s.ItemsOmitted
		for _, item := range s.Items {
			list.change(entry, item.SKU, item.Quantity)
		}
	}
	return list
}

func (l *shipmentList) change(entry *listedShipment, master sku.Master, delta int64) {
	l.units[RowKey{entry.Warehouse, master}] += delta
	entry.contents[master] += delta
	if entry.contents[master] == 0 {
		delete(entry.contents, master)
	}
}

// entry returns a parcel's entry, adding it if it is new.
func (l *shipmentList) entry(parcel Shipment) *listedShipment {
	for _, entry := range l.entries {
		if entry.sameParcel(parcel) {
			entry.Carrier = cmp.Or(entry.Carrier, parcel.Carrier)
			return entry
		}
	}
	entry := &listedShipment{Shipment: parcel, contents: sku.Totals{}}
	l.entries = append(l.entries, entry)
	return entry
}

// add puts units in a parcel.
func (l *shipmentList) add(parcel Shipment, item sku.Item) {
	l.change(l.entry(parcel), item.SKU, item.Quantity)
}

// note keeps the tracking of a report about rows whose units are all listed. It completes a shipment
// that lacks it, and is otherwise a further label for the same goods.
func (l *shipmentList) note(parcel Shipment, rows []portion) {
	var unnumbered *listedShipment
	for _, entry := range l.entries {
		inRows := slices.ContainsFunc(rows, func(p portion) bool { return p.Warehouse == entry.Warehouse })
		switch {
		case !inRows:
		case parcel.Number == "" || parcel.Number == entry.Number:
			entry.Carrier = cmp.Or(entry.Carrier, parcel.Carrier)
			return
		case entry.Number == "" && entry.Time.Equal(parcel.Time):
			unnumbered = entry
		case entry.Number == "":
			unnumbered = cmp.Or(unnumbered, entry)
		}
	}
	if unnumbered != nil {
		unnumbered.Tracking = Tracking{Carrier: cmp.Or(parcel.Carrier, unnumbered.Carrier), Number: parcel.Number}
		return
	}
	parcel.Warehouse = rows[0].Warehouse
	l.entry(parcel)
}

// followCorrections moves listed units to the warehouse that they turned out to have left.
func (l *shipmentList) followCorrections(r *Reservation) {
	index := r.index()
	unlisted := func(a *Allocation) int64 { return a.Shipped - l.units[a.RowKey] }
	var emptied []*listedShipment
	for _, entry := range slices.Clone(l.entries) {
		for _, item := range entry.contents.Items() {
			key := RowKey{entry.Warehouse, item.SKU}
			misplaced := min(item.Quantity, -sum(index.matching(key), unlisted))
			spread(index.matching(RowKey{SKU: item.SKU}), misplaced, unlisted, func(a *Allocation, share int64) {
				l.change(entry, item.SKU, -share)
				l.add(Shipment{Warehouse: a.Warehouse, Tracking: entry.Tracking, Time: entry.Time}, sku.Item{SKU: item.SKU, Quantity: share})
			})
			if len(entry.contents) == 0 {
				emptied = append(emptied, entry)
			}
		}
	}
	l.entries = slices.DeleteFunc(l.entries, func(entry *listedShipment) bool {
		return slices.Contains(emptied, entry) && len(entry.contents) == 0
	})
}

// bounded returns the latest shipments, with the items of as many as there is room for.
func (l *shipmentList) bounded() (shipments []Shipment) {
	room := maxShipmentItems
	for _, entry := range l.entries[max(0, len(l.entries)-maxShipments):] {
		s := entry.Shipment
		s.Items, s.ItemsOmitted = nil, s.ItemsOmitted || len(entry.contents) > room
		if !s.ItemsOmitted && len(entry.contents) > 0 {
			s.Items = entry.contents.Items()
			room -= len(s.Items)
		}
		shipments = append(shipments, s)
	}
	return shipments
}
