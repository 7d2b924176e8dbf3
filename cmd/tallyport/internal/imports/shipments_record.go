package imports

import (
	"maps"
	"slices"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
)

// record is what a reservation says of one parcel's warehouse.
type record struct {
	// listed is the parcel's own entry, if it has been reported before.
	listed *inventoryv1.Shipment
	// own and others are the units of that entry and of the rest. Some shipped units may be in neither.
	own, others sku.Totals
	// shipped and part are in this warehouse, and ordered in all.
	shipped, part, ordered sku.Totals
	// named has the lots that were not assumed.
	named []content
}

func recordOf(p *parcel, r *inventoryv1.Reservation) record {
	rec := record{own: sku.Totals{}, others: sku.Totals{}, shipped: sku.Totals{}, part: sku.Totals{}, ordered: sku.Totals{}}
	for _, a := range r.GetAllocations() {
		master := sku.Master(a.GetSku())
		rec.ordered[master] += partOf(r, a)
		if a.GetWarehouseId() != p.warehouse {
			continue
		}
		rec.shipped[master], rec.part[master] = a.GetShipped(), partOf(r, a)
		for _, l := range a.GetLots() {
			if !l.GetAssumed() {
				rec.named = append(rec.named, content{master, lot.Label{Lot: lot.ID(l.GetLot())}, l.GetQuantity()})
			}
		}
	}
	if p.isAnonymous() { // it may be any of the order's parcels
		return rec
	}
	here := filter(r.GetShipments(), func(s *inventoryv1.Shipment) bool { return s.GetWarehouseId() == p.warehouse })
	rec.listed = rec.entryOf(p, here)
	for _, s := range here {
		units := rec.others
		if s == rec.listed {
			units = rec.own
		}
		for _, item := range s.GetItems() {
			units[sku.Master(item.GetSku())] += item.GetQuantity()
		}
	}
	if rec.listed == nil && slices.ContainsFunc(here, (*inventoryv1.Shipment).GetItemsOmitted) {
		rec.others = maps.Clone(rec.shipped)
	}
	return rec
}

func (p *parcel) isAnonymous() bool { return p.tracking == "" && p.when.at.IsZero() }

// entryOf finds a parcel by its number or, where either has none, by its time.
func (rec record) entryOf(p *parcel, shipments []*inventoryv1.Shipment) *inventoryv1.Shipment {
	for _, s := range shipments {
		if p.tracking != "" && sameNumber(p.tracking, s.GetTrackingNumber()) {
			return s
		}
	}
	before := p.before()
	predatesPickList := func(item *inventoryv1.Shipment_Item) bool {
		master := sku.Master(item.GetSku())
		return rec.shipped[master]-item.GetQuantity() < before[master]
	}
	for _, s := range shipments {
		oneLacksNumber := p.tracking == "" || s.GetTrackingNumber() == ""
		sameTime := p.when.at.IsZero() || p.when.includes(s.GetShipTime().AsTime())
		if oneLacksNumber && sameTime && !slices.ContainsFunc(s.GetItems(), predatesPickList) {
			return s
		}
	}
	return nil
}
