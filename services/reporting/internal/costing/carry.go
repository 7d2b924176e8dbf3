package costing

// Pool is a SKU's units in one warehouse, whatever their state. Its JSON form is stored.
type Pool struct {
	Goods
	// Last is the costed units before the latest departure, whose average outlasts them.
	Last Goods `json:"last,omitzero"`
}

// carry values a flow and books it, as far as its goods are there.
func (r *Replay) carry(f flow) {
	if f.units == 0 {
		return
	}
	switch f.from.side {
	case inWarehouse, inCargo:
		r.carryFromBooks(f)
	case withSupplier:
		r.deliver(f, r.buy(f))
	case withBuyer:
		r.takeBack(f)
	case inAssembly:
		r.deliver(f, r.make(f))
	default:
		r.deliver(f, r.found(f))
	}
}

func (r *Replay) carryFromBooks(f flow) {
	if f.kind == Regraded {
		r.regrade(f, f.from, f.fromState, f.toState, f.units)
		return
	}
	r.makeUpForLent(f)
	r.wait(f)
}

// held is what a warehouse or a cargo has.
func (r *Replay) held(s spot) Goods {
	if s.side == inCargo {
		return r.inbound(s).Cargo
	}
	return r.books.Pools[s.warehouse].Goods
}

func (r *Replay) add(s spot, goods Goods) {
	if s.side == inCargo {
		inbound := r.inbound(s)
		inbound.Cargo = inbound.Cargo.Plus(goods)
		return
	}
	pool := r.books.Pools[s.warehouse]
	if goods.Units < 0 && pool.costed().Units > 0 {
		pool.Last = pool.costed()
	}
	pool.Goods = pool.Plus(goods)
	r.books.Pools[s.warehouse] = pool
}

// send takes goods off the books at a flow's start, and delivers them. Its document, if any, has them as declared.
func (r *Replay) send(f flow, goods, declared Goods) {
	r.add(f.from, goods.negated())
	key := f.key(f.from, f.fromState)
	if f.joinsDocument() {
		r.parts = append(r.parts, Part{Document: f.to.document, OccurredAt: f.at, Goods: declared})
	}
	if f.to.side == inAssembly {
		r.postings.add(key, declared.negated())
		key.Kind = Adjusted
		r.postings.add(key, declared.Minus(goods))
		return
	}
	r.postings.add(key, goods.negated())
	r.deliver(f, goods)
}

// deliver books goods at a flow's end.
func (r *Replay) deliver(f flow, goods Goods) {
	r.traceShares(f)
	charges := r.receiveCharges(f, goods)
	if f.to.side == withBuyer {
		r.noteShipped(f.to.order, goods)
	}
	if !f.to.isOnBooks() {
		return
	}
	key := f.key(f.to, f.toState)
	r.postings.add(key, goods)
	if charges != (Goods{}) {
		key.Kind = Charged
		r.postings.add(key, charges)
	}
	r.add(f.to, goods.Plus(charges))
	r.serve(f.to)
}

func (r *Replay) buy(f flow) Goods {
	prices := r.facts.Prices[f.from.document]
	price, hasItsOwn := prices.Receipts[f.receipt]
	if !hasItsOwn {
		price = prices.Price
	}
	return atPrice(price, f.units, r.facts.Currency)
}

func (r *Replay) noteShipped(order Order, goods Goods) {
	had, mayComeBack := r.facts.Shipped[order]
	if mayComeBack {
		r.facts.Shipped[order] = had.Plus(goods)
	}
}

// takeBack brings units back at the cost that they left with.
func (r *Replay) takeBack(f flow) {
	had := r.facts.Shipped[f.from.order]
	onRecord := min(f.units, max(0, had.Units))
	if onRecord > 0 {
		goods := had.first(onRecord)
		r.noteShipped(f.from.order, goods.negated())
		r.deliver(f, goods)
	}
	if onRecord < f.units {
		f.from.order.ID = "" // so that they do not count against a later shipment of the order
		r.deliver(f, r.estimate(f.to.warehouse, f.units-onRecord))
	}
}

// found values units that came from nowhere.
func (r *Replay) found(f flow) Goods {
	if f.to.side == inCargo {
		return r.foundInCargo(f)
	}
	opening, hasOpening := r.facts.Openings[f.to.warehouse]
	if hasOpening && opening.CountedAt.Equal(f.at) {
		return atPrice(opening.Price, f.units, r.facts.Currency)
	}
	return r.estimate(f.to.warehouse, f.units)
}

// foundInCargo values extra units like the rest of their cargo, and a cargo that was already under way like its origin's stock.
func (r *Replay) foundInCargo(f flow) Goods {
	if f.origin != "" {
		goods := r.estimate(f.origin, f.units)
		if goods.Uncosted == 0 {
			return goods
		}
	}
	goods, isKnown := r.held(f.to).like(f.units)
	if isKnown {
		return goods
	}
	return r.estimate(f.to.warehouse, f.units)
}

// estimate goes by a warehouse's average, or the last that it had, or its opening cost.
func (r *Replay) estimate(warehouse WarehouseID, units int64) Goods {
	pool := r.books.Pools[warehouse]
	for _, sample := range []Goods{pool.Goods, pool.Last} {
		goods, isKnown := sample.like(units)
		if isKnown {
			return goods
		}
	}
	return atPrice(r.facts.Openings[warehouse].Price, units, r.facts.Currency)
}
