package costing

import (
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
)

// Part is something that a SKU adds to its line of a document. A SKU can have several at one time.
type Part struct {
	Document   Document
	OccurredAt time.Time
	// Goods were loaded, received or used up. Those that were made are here at the warehouse's average.
	Goods Goods
	// Incoming is units that were ordered or, if negative, are no longer to come.
	Incoming int64
	// Made is the units that packing or unpacking gave.
	Made int64
}

// Line is the sum of one SKU's parts of a document.
type Line struct {
	SKU            sku.Master
	Goods          Goods
	Incoming, Made int64
}

// Share is what a line gets from its document as a whole: its charges or, if it was made, its cost. Units is the line's.
type Share = Goods

func (f flow) isLoad() bool {
	return f.to.side == inCargo && (f.from.side == inWarehouse && f.kind == Transferred || f.origin != "")
}

// joinsDocument reports whether what the flow takes off a shelf bears on other SKUs' costs.
func (f flow) joinsDocument() bool {
	return f.from.side == inWarehouse && (f.isLoad() || f.to.side == inAssembly)
}

// receiveCharges returns the charges that a flow's goods bear, and notes those of them that came from no shelf as their document's.
func (r *Replay) receiveCharges(f flow, goods Goods) (charges Goods) {
	switch {
	case f.joinsDocument():
		return r.chargesOn(f.to, goods)
	case f.isLoad():
		r.parts = append(r.parts, Part{Document: f.to.document, OccurredAt: f.at, Goods: goods})
		return r.chargesOn(f.to, goods)
	case f.from.side == withSupplier:
		r.parts = append(r.parts, Part{Document: f.from.document, OccurredAt: f.at, Goods: goods})
		return r.chargesOn(f.from, goods)
	case f.to.side == withSupplier:
		unbought := atPrice(r.facts.Prices[f.to.document].Price, goods.Units, r.facts.Currency)
		r.parts = append(r.parts, Part{Document: f.to.document, OccurredAt: f.at, Goods: unbought.negated()})
	}
	return Goods{}
}

// chargesOn divides a line's share among its deliveries, so that the last has what rounding has left.
func (r *Replay) chargesOn(s spot, goods Goods) Goods {
	share, hasCharges := r.facts.Shares[s.document]
	if !hasCharges {
		return Goods{}
	}
	in := r.inbound(s)
	before := fraction(share.Value, in.Charged, share.Units)
	in.Charged = min(share.Units, in.Charged+goods.Units)
	return goods.charge(fraction(share.Value, in.Charged, share.Units) - before)
}

// make values what packing or unpacking gave. Until the other SKUs have been replayed, that is not known.
func (r *Replay) make(f flow) Goods {
	r.parts = append(r.parts, Part{Document: f.from.document, OccurredAt: f.at, Goods: r.estimate(f.to.warehouse, f.units), Made: f.units})
	share := r.facts.Shares[f.from.document]
	if share.Units != f.units {
		return uncosted(f.units)
	}
	return share
}
