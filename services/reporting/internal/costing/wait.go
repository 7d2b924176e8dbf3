package costing

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tallyport/tallyport/pkg/stamp"
)

// A flow can be dated before the goods that it took, as when a receipt is booked days after they began
// to sell. It then waits, and gets the cost of the next goods to come. It is still booked at its own time.

// waiter is a flow that lacks some of its units.
type waiter struct {
	flow
	// then is what its units would have cost at its own time, if it joins a document.
	then Goods
}

func (r *Replay) wait(f flow) {
	w := waiter{flow: f}
	if f.joinsDocument() {
		w.then = r.estimate(f.from.warehouse, f.units)
	}
	isFirst := len(r.waiting[f.from]) == 0
	there := min(f.units, r.held(f.from).Units)
	if isFirst && there > 0 {
		w.units -= there
		goods := r.held(f.from).first(there)
		r.send(f, goods, goods)
	}
	if w.units > 0 {
		r.waiting[f.from] = append(r.waiting[f.from], w)
		r.serve(f.from)
	}
}

// serve gives what a spot has to the flows that wait for it, oldest first.
func (r *Replay) serve(s spot) {
	for len(r.waiting[s]) > 0 && r.held(s).Units > 0 {
		w := r.waiting[s][0]
		held := r.held(s)
		goods := held.first(min(w.units, held.Units))
		r.shortenWait(s, goods.Units)
		// Goods that were loaded or packed only after the flow may have their cost from its own
		// document. That would never settle, so the document goes by what was known at the time.
		if r.latestShare[s].Before(w.at) {
			r.send(w.flow, goods, goods)
		} else {
			r.send(w.flow, goods, w.asThen(goods))
		}
	}
}

func (w waiter) asThen(goods Goods) Goods {
	if !w.joinsDocument() {
		return goods
	}
	then, isKnown := w.then.like(goods.Units)
	if !isKnown {
		return uncosted(goods.Units)
	}
	return then
}

// traceShares keeps, for each spot, the time of the latest transfer or assembly that its cost may depend on.
func (r *Replay) traceShares(f flow) {
	_, mayComeBack := r.facts.Shipped[f.to.order]
	if !f.to.isOnBooks() && !mayComeBack {
		return
	}
	latest := stamp.Latest(r.latestShare[f.from], r.latestShare[f.to])
	if !f.from.isOnBooks() { // it may be valued like the warehouse's own
		latest = stamp.Latest(latest, r.latestShare[spot{side: inWarehouse, warehouse: f.to.warehouse}])
	}
	if f.isLoad() || f.from.side == inAssembly {
		latest = stamp.Latest(latest, f.at)
	}
	r.latestShare[f.to] = latest
}

// shortenWait notes that the first flow in line has had some of its units.
func (r *Replay) shortenWait(s spot, units int64) {
	line := r.waiting[s]
	line[0].units -= units
	if line[0].units == 0 {
		line = line[1:]
	}
	r.waiting[s] = line
	if len(line) == 0 {
		delete(r.waiting, s)
	}
}

// stopWaiting books at an estimate the flows whose goods never came. That is left when two wait for each other.
func (r *Replay) stopWaiting() {
	for len(r.waiting) > 0 {
		s := slices.MinFunc(slices.Collect(maps.Keys(r.waiting)), func(a, b spot) int {
			return cmp.Or(
				cmp.Compare(a.side, b.side), r.waiting[a][0].at.Compare(r.waiting[b][0].at),
				cmp.Compare(a.warehouse, b.warehouse), cmp.Compare(a.document.ID, b.document.ID),
			)
		})
		w := r.waiting[s][0]
		r.shortenWait(s, w.units)
		goods := r.estimate(s.warehouse, w.units)
		r.send(w.flow, goods, w.asThen(goods))
	}
}
