package main

const relocate verb = "relocate"

// A site is a place in worldWarehouses.
const (
	inHomeland = iota
	inHamburg
)

// sitesFor has the warehouses that may serve each country, the best first.
var sitesFor = map[string][]int{
	"US":          {inHomeland, inHamburg},
	"DE":          {inHamburg, inHomeland},
	listedCountry: {inHamburg},
	"JP":          {inHomeland, inHamburg},
}

// routing is a call on a SKU that is in two warehouses, or on one of its orders.
type routing struct {
	verb        verb
	order, site int
	units       int64
	country     string
}

// network is a SKU's two stock rows, and its orders.
type network struct {
	reserved [len(worldWarehouses)]int64
	orders   [racingOrders]placement
}

type placement struct {
	claim
	site int
}

func (r routing) apply(state any) (any, string) {
	n, _ := state.(network)
	answer := n.answer(r)
	return n, answer
}

func (n *network) answer(r routing) string {
	o := &n.orders[r.order]
	switch {
	case r.verb == look:
		return figures(routedUnits, n.reserved[r.site], 0)
	case r.verb == release:
		if o.phase == confirmed {
			n.reserved[o.site] -= int64(o.units)
		}
		o.phase = released
		return o.String()
	case o.phase == released:
		return "RESERVATION_ENDED"
	case r.verb == reserve && o.phase == absent:
		return n.place(o, r.units, sitesFor[r.country]...)
	case r.verb == relocate && r.site != o.site:
		return n.place(o, int64(o.units), r.site)
	default:
		return o.where()
	}
}

// place puts an order, new or not, in the first of the sites that has all of its units.
func (n *network) place(o *placement, units int64, sites ...int) string {
	for _, site := range sites {
		if n.reserved[site]+units <= routedUnits {
			n.reserved[o.site] -= int64(o.units)
			n.reserved[site] += units
			*o = placement{claim{confirmed, int8(units)}, site}
			return o.where()
		}
	}
	return "INSUFFICIENT_STOCK"
}

func (p placement) where() string { return p.String() + " in " + worldWarehouses[p.site] }
