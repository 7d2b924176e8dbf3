package main

import "fmt"

const (
	assemble    verb = "assemble"
	void        verb = "void"
	lookAtParts verb = "look at the parts"
)

// packing is a call on a kit, or on one of its listing's orders.
type packing struct {
	verb verb
	// number is that of the order, or of the assembly job.
	number int
	kits   int64
}

// workshop is the stock rows of a kit and of its one component, with their orders.
type workshop struct {
	packed, loose   row
	orders          [racingOrders]kitOrder
	applied, voided [assemblies]bool
}

// kitOrder's units are its packed kits and its loose parts together, so they tell how it was filled.
type kitOrder struct {
	claim
	packed, loose int64
}

func (p packing) apply(state any) (any, string) {
	w, begun := state.(workshop)
	if !begun {
		w.loose.physical = looseParts
	}
	var answer string
	switch p.verb {
	case look:
		answer = w.packed.String()
	case lookAtParts:
		answer = w.loose.String()
	case assemble:
		answer = w.assemble(p.number, p.kits)
	case void:
		w.voided[p.number] = true
		answer = fmt.Sprint(w.applied[p.number])
	default:
		answer = w.changeOrder(p)
	}
	return w, answer
}

func (r row) available() int64 { return r.physical - r.reserved }

func (w *workshop) assemble(job int, kits int64) string {
	switch {
	case w.voided[job]:
		return "REQUEST_VOIDED"
	case kits*partsInKit > w.loose.available(), -kits > w.packed.available():
		return "INSUFFICIENT_STOCK"
	}
	w.packed.physical += kits
	w.loose.physical -= kits * partsInKit
	w.applied[job] = true
	return w.packed.String()
}

func (w *workshop) changeOrder(p packing) string {
	o := &w.orders[p.number]
	switch {
	case p.verb == release:
		w.letGo(o)
		o.phase = released
	case o.phase == released:
		return "RESERVATION_ENDED"
	case p.verb == ship:
		w.packed.physical -= o.packed
		w.loose.physical -= o.loose
		w.letGo(o)
		o.phase = shipped
	case o.phase == absent:
		packed := min(p.kits, w.packed.available())
		loose := (p.kits - packed) * partsInKit
		if loose > w.loose.available() {
			return "INSUFFICIENT_STOCK"
		}
		w.packed.reserved += packed
		w.loose.reserved += loose
		*o = kitOrder{claim{confirmed, int8(packed + loose)}, packed, loose}
	}
	return o.String()
}

func (w *workshop) letGo(o *kitOrder) {
	w.packed.reserved -= o.packed
	w.loose.reserved -= o.loose
	o.packed, o.loose = 0, 0
}
