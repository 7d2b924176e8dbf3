package main

import (
	"fmt"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
)

const (
	partsInKit = 2
	// looseParts make too few kits for the orders.
	looseParts = 12 * partsInKit
	assemblies = 6
)

func partOf(kit string) string { return kit + "-PART" }

// packKits has buyers race for a kit's listing, while the warehouse packs and unpacks that kit.
func (d driver) packKits(kit string) {
	r := race{d, kit}
	must(d, d.SKUMapping.CreateProduct, &mapping.CreateProductRequest{Product: &mapping.Product{
		Sku: kit, Components: []*mapping.Item{{Sku: partOf(kit), Quantity: partsInKit}},
	}})
	d.listAsItself(worldChannel, kit)
	d.receive(hamburg, partOf(kit), looseParts)
	r.assemble(0, 3)
	r.together(append(buyers(race.orderKits), func(r race) {
		for job := 1; job < assemblies; job++ {
			r.assemble(job, pick(r.random, []int64{-1, 1, 2}))
		}
	})...)
	r.look(packing{verb: look}, hamburg, kit)
	r.look(packing{verb: lookAtParts}, hamburg, partOf(kit))
}

func (r race) orderKits(order int) {
	kits := 1 + r.random.Int64N(2)
	request := r.paidOrder(order, kits)
	request.WarehouseId = hamburg
	request.Lines[0].Item = &inv.OrderLine_ListingSku{ListingSku: r.sku}
	held, e := ask(r.driver, r.Inventory.Reserve, request)
	r.noteOrder(packing{verb: reserve, number: order, kits: kits}, held.GetReservation(), "", e)

	switch refused := e.refusal != ""; {
	case refused && !e.repeated:
	case refused || r.oneIn(3):
		r.release(packing{verb: release, number: order}, order)
	default:
		shipped, e := r.ship("ship", order)
		r.noteOrder(packing{verb: ship, number: order}, shipped, "", e)
	}
}

// assemble packs some kits or, below zero, unpacks them.
func (r race) assemble(job int, kits int64) {
	request := fmt.Sprint("job-", job)
	assembled, e := ask(r.driver, r.Inventory.AssembleKit, &inv.AssembleKitRequest{RequestId: request, WarehouseId: hamburg, Sku: r.sku, Quantity: kits})
	r.note(packing{verb: assemble, number: job, kits: kits}, describeStock(assembled.GetStock()), e)
	applied := e.refusal == ""
	if !applied && e.repeated { // an earlier attempt may still be on its way
		voided, e := ask(r.driver, r.Inventory.VoidRequest, &inv.VoidRequestRequest{
			RequestId: request, Target: &inv.VoidRequestRequest_Stock{Stock: &inv.StockKey{WarehouseId: hamburg, Sku: r.sku}},
		})
		applied = voided.GetApplied()
		r.note(packing{verb: void, number: job}, fmt.Sprint(applied), e)
	}
	if applied {
		r.history.supply(r.sku, kits)
		r.history.supply(partOf(r.sku), -kits*partsInKit)
	}
}
