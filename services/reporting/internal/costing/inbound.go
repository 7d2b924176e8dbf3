package costing

import "slices"

// Inbound is what one transfer or purchase order has yet to bring to a warehouse. Its JSON form is stored.
type Inbound struct {
	Document  Document    `json:"document"`
	Warehouse WarehouseID `json:"warehouse"`
	// Cargo is a transfer's, and OnOrder a purchase order's.
	Cargo   Goods `json:"cargo,omitzero"`
	OnOrder int64 `json:"on_order,omitzero"`
	// Lent is the units that have gone to the shelf ahead of their receipt.
	Lent int64 `json:"lent,omitzero"`
	// Charged is how many units have had their part of the line's charges.
	Charged int64 `json:"charged,omitzero"`
}

func (in Inbound) spot() spot {
	if in.Document.Kind == Purchase {
		return spot{side: withSupplier, warehouse: in.Warehouse, document: in.Document}
	}
	return spot{side: inCargo, warehouse: in.Warehouse, document: in.Document}
}

// inbound finds or adds a spot's. The pointer is good until the next call.
func (r *Replay) inbound(s spot) *Inbound {
	i := slices.IndexFunc(r.books.Inbound, func(in Inbound) bool { return in.Document == s.document && in.Warehouse == s.warehouse })
	if i < 0 {
		i = len(r.books.Inbound)
		r.books.Inbound = append(r.books.Inbound, Inbound{Document: s.document, Warehouse: s.warehouse})
	}
	return &r.books.Inbound[i]
}

func (r *Replay) isDone(in Inbound) bool {
	isPartlyCharged := 0 < in.Charged && in.Charged < r.facts.Shares[in.Document].Units
	return in.Cargo == Goods{} && in.OnOrder == 0 && in.Lent == 0 && !isPartlyCharged
}

func (r *Replay) noteOrdered(e Entry) {
	units := e.ordered()
	if units == 0 {
		return
	}
	r.inbound(spot{warehouse: e.To.Warehouse, document: e.Document}).OnOrder += units
	r.parts = append(r.parts, Part{Document: e.Document, OccurredAt: e.OccurredAt, Incoming: units})
}

// traceAhead says where units that are ahead of their receipt really come from. Taken for a count's
// gain, they would be on the shelf and in transit at once, and at a cost that is not theirs.
func (r *Replay) traceAhead(flows []flow) (traced []flow) {
	for _, f := range flows {
		switch {
		case !f.isAhead:
			traced = append(traced, f)
		case f.from.side == unexplained:
			traced = append(traced, r.borrow(f)...)
		default:
			traced = append(traced, r.giveBack(f)...)
		}
	}
	return traced
}

// borrow takes a gain from the oldest cargoes, and then from the oldest purchase orders.
func (r *Replay) borrow(gain flow) (flows []flow) {
	for _, kind := range lendersOf(gain) {
		for i, in := range r.books.Inbound {
			spare := in.Cargo.Units
			if kind == Purchase {
				spare = in.OnOrder - in.Lent
			}
			units := min(gain.units, spare)
			if units <= 0 || in.Document.Kind != kind || in.Warehouse != gain.to.warehouse {
				continue
			}
			gain.units -= units
			flows = append(flows, r.lend(i, gain, units))
		}
	}
	return append(flows, gain)
}

// lendersOf keeps units that no receipt will offset from being bought twice.
func lendersOf(gain flow) []DocumentKind {
	if gain.hidArrival {
		return []DocumentKind{Transfer}
	}
	return []DocumentKind{Transfer, Purchase}
}

// giveBack returns an offset's units to their lenders, and first to the one whose receipt it stands beside.
func (r *Replay) giveBack(offset flow) (flows []flow) {
	for _, ownOnly := range []bool{true, false} {
		for i, in := range r.books.Inbound {
			units := min(offset.units, in.Lent)
			if units <= 0 || in.Warehouse != offset.from.warehouse || ownOnly && in.Document != offset.offsets {
				continue
			}
			offset.units -= units
			flows = append(flows, r.lend(i, offset, -units))
		}
	}
	return append(flows, offset)
}

// lend returns the flow from a lender to the shelf or, for negative units, back.
func (r *Replay) lend(lender int, like flow, units int64) flow {
	in := &r.books.Inbound[lender]
	in.Lent += units
	shelf := spot{side: inWarehouse, warehouse: in.Warehouse}
	f := flow{route: route{in.spot(), shelf, PutAway}, fromState: InTransit, toState: like.toState, units: units, at: like.at}
	if in.Document.Kind == Purchase {
		f.kind, f.fromState = Bought, ""
		r.parts = append(r.parts, Part{Document: in.Document, OccurredAt: like.at, Incoming: -units})
	}
	if units < 0 {
		f.route, f.fromState, f.toState, f.units = f.reversed(), like.fromState, f.fromState, -units
	}
	return f
}

// makeUpForLent is for a cargo that is wanted whole although it has lent units. Those were a gain after all.
func (r *Replay) makeUpForLent(f flow) {
	if f.from.side != inCargo {
		return
	}
	in := r.inbound(f.from)
	units := min(in.Lent, f.units-in.Cargo.Units)
	if units <= 0 {
		return
	}
	in.Lent -= units
	r.carry(flow{route: route{spot{side: unexplained}, f.from, Adjusted}, toState: InTransit, units: units, at: f.at})
}
