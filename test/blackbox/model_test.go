package blackbox

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

// model is what inventory should do in one warehouse, written as plainly as possible. Each action
// predicts the answer, updates the model, and has the real service do the same.
type model struct {
	*shop
	db       database
	skus     []string
	physical lines
	allotted lines
	orders   map[string]*modelOrder
	sales    int
}

type modelOrder struct {
	state                         string
	frozen                        bool
	first, open, out, gone, drawn lines
	version                       int64
}

// The rules' own tests judge the answers to many more histories. These show that the store and the API
// keep what the rules decide.
func TestInventoryAgreesWithAModel(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "10", "rapid.steps": "50", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			ok(t, flag.Set(name, value))
		}
	}
	s := newShop(t, nil)
	db, runs := s.database(), 0
	rapid.Check(t, func(rt *rapid.T) {
		runs++
		m := &model{
			shop: s.on(&inv.Channel{Id: fmt.Sprint("run-", runs)}), db: db, skus: []string{fmt.Sprint("A", runs), fmt.Sprint("B", runs)},
			physical: lines{}, allotted: lines{}, orders: map[string]*modelOrder{},
		}
		for _, sku := range m.skus {
			m.physical[sku] = 12
			ok(t, m.adjust(sku, 12))
		}
		rt.Repeat(map[string]func(*rapid.T){
			"reserve": m.doReserve, "reserve again": m.doReserve, "confirm": m.doConfirm, "expire": m.doExpire, "amend": m.doAmend,
			"release": m.doRelease, "ship": m.doShip, "return": m.doReturn, "freeze": m.doFreeze,
			"adjust": m.doAdjust, "count": m.doCount, "allot": m.doAllot, "": m.compare,
		})
	})
}

func (m *model) reserved(sku string) int64 {
	total := m.allotted[sku]
	for _, o := range m.orders {
		if o.state != "EXPIRED" {
			total += o.open[sku]
		}
	}
	return total
}

func (m *model) available(sku string) int64 { return max(0, m.physical[sku]-m.reserved(sku)) }

func (m *model) fits(l lines) bool {
	for sku, n := range l {
		if n > m.available(sku)+m.allotted[sku] {
			return false
		}
	}
	return true
}

func (m *model) take(o *modelOrder, l lines) {
	for sku, n := range l {
		drawn := min(n, m.allotted[sku])
		m.allotted[sku], o.drawn[sku], o.open[sku] = m.allotted[sku]-drawn, o.drawn[sku]+drawn, o.open[sku]+n
	}
}

// refill follows the freeing of n of an order's units.
func (m *model) refill(o *modelOrder, sku string, n int64) {
	back := min(n, o.drawn[sku])
	o.drawn[sku], m.allotted[sku] = o.drawn[sku]-back, m.allotted[sku]+min(back, m.available(sku))
}

func (o *modelOrder) closeIfDone() {
	if total(o.open) == 0 {
		o.state, o.frozen = "RELEASED", false
		if total(o.gone) > 0 {
			o.state = "SHIPPED"
		}
	}
}

func total(l lines) (n int64) {
	for _, units := range l {
		n += units
	}
	return n
}

func (m *model) drawLines(t *rapid.T) lines {
	return rapid.MapOfN(rapid.SampledFrom(m.skus), rapid.Int64Range(1, 5), 1, 2).Draw(t, "lines")
}

func (m *model) drawOrder(t *rapid.T) (string, *modelOrder) {
	id := fmt.Sprint(rapid.IntRange(0, len(m.orders)).Draw(t, "order"))
	return id, m.orders[id]
}

func (m *model) drawPart(t *rapid.T) (string, int64) {
	return rapid.SampledFrom(m.skus).Draw(t, "sku"), rapid.Int64Range(1, 3).Draw(t, "units")
}

func expect(t *rapid.T, err error, want string) bool {
	if got := reasonOf(err); got != want {
		t.Fatalf("got %s (%v), want %s", got, err, want)
	}
	return want == "OK"
}

// first returns the first reason whose condition holds, or "OK".
func first(rules ...rule) string {
	for _, r := range rules {
		if r.holds {
			return r.reason
		}
	}
	return "OK"
}

type rule struct {
	holds  bool
	reason string
}

func (o *modelOrder) ended() rule {
	return rule{o.state == "RELEASED" || o.state == "EXPIRED", "RESERVATION_ENDED"}
}

func (m *model) doReserve(t *rapid.T) {
	id, o := m.drawOrder(t)
	l, paid, fact := m.drawLines(t), rapid.Bool().Draw(t, "paid"), rapid.IntRange(0, 5).Draw(t, "fact") == 5
	if o != nil {
		expect(t, m.reserve(id, l), first(o.ended(), rule{!maps.Equal(l, o.first), "ORDER_CONFLICT"}))
		return
	}
	err := m.reserve(id, l, func(r *inv.ReserveRequest) { r.Confirmed, r.AcceptShortfall = paid, fact })
	if expect(t, err, first(rule{!fact && !m.fits(l), "INSUFFICIENT_STOCK"})) {
		o = &modelOrder{state: map[bool]string{false: "HELD", true: "CONFIRMED"}[paid], first: l, open: lines{}, out: lines{}, gone: lines{}, drawn: lines{}}
		m.orders[id] = o
		m.take(o, l)
	}
}

func (m *model) doConfirm(t *rapid.T) {
	id, o := m.drawOrder(t)
	switch {
	case o == nil:
		expect(t, m.confirm(id), "NOT_FOUND")
		return
	case o.state == "HELD":
		o.state = "CONFIRMED"
	case o.state == "EXPIRED":
		wanted := o.open
		if o.open, o.state = (lines{}), "RELEASED"; m.fits(wanted) {
			o.state = "CONFIRMED"
			m.take(o, wanted)
		}
	}
	expect(t, m.confirm(id), first(o.ended()))
}

func (m *model) doExpire(t *rapid.T) {
	id, o := m.drawOrder(t)
	if o == nil || o.state != "HELD" || o.frozen {
		return
	}
	m.db.exec("UPDATE reservations SET expire_time = now() WHERE channel_id = $1 AND order_id = $2", m.channel, id)
	m.awaitState(id, "EXPIRED")
	o.state = "EXPIRED"
	for sku, n := range o.open {
		m.refill(o, sku, n)
	}
}

func (m *model) doAmend(t *rapid.T) {
	id, o := m.drawOrder(t)
	if o == nil {
		return
	}
	l, more, belowShipped := m.drawLines(t), lines{}, false
	for _, sku := range m.skus {
		more[sku], belowShipped = max(0, l[sku]-o.gone[sku]-o.open[sku]), belowShipped || l[sku] < o.gone[sku]
	}
	o.version++
	if !expect(t, m.amend(id, o.version, l), first(o.ended(), rule{belowShipped, "QUANTITY_EXCEEDED"}, rule{!m.fits(more), "INSUFFICIENT_STOCK"})) {
		return
	}
	for _, sku := range m.skus {
		less := max(0, o.gone[sku]+o.open[sku]-l[sku])
		o.open[sku] -= less
		m.refill(o, sku, less)
	}
	if m.take(o, more); o.state == "SHIPPED" {
		o.state = "CONFIRMED"
	}
	o.closeIfDone()
}

func (m *model) doRelease(t *rapid.T) {
	id, o := m.drawOrder(t)
	if o == nil {
		return
	}
	sku, n := m.drawPart(t)
	if expect(t, m.release(id, lines{sku: n}), first(rule{o.state == "RELEASED", "RESERVATION_ENDED"}, rule{n > o.open[sku], "QUANTITY_EXCEEDED"})) {
		o.open[sku] -= n
		m.refill(o, sku, n)
		o.closeIfDone()
	}
}

func (m *model) doShip(t *rapid.T) {
	id, o := m.drawOrder(t)
	if o == nil {
		return
	}
	sku, n := m.drawPart(t)
	if expect(t, m.ship(id, lines{sku: n}), first(o.ended(), rule{o.frozen, "RESERVATION_FROZEN"}, rule{o.state == "HELD", "RESERVATION_NOT_CONFIRMED"},
		rule{n > o.open[sku], "QUANTITY_EXCEEDED"}, rule{n > m.physical[sku], "INSUFFICIENT_STOCK"})) {
		m.physical[sku], o.open[sku], o.gone[sku], o.out[sku] = m.physical[sku]-n, o.open[sku]-n, o.gone[sku]+n, o.out[sku]+n
		o.drawn[sku] = min(o.drawn[sku], o.open[sku])
		o.closeIfDone()
	}
}

func (m *model) doReturn(t *rapid.T) {
	id, o := m.drawOrder(t)
	sku, n := m.drawPart(t)
	if o != nil && expect(t, m.takeBack(id, lines{sku: n}, nil), first(rule{n > o.out[sku], "QUANTITY_EXCEEDED"})) {
		m.physical[sku], o.out[sku] = m.physical[sku]+n, o.out[sku]-n
	}
}

func (m *model) doFreeze(t *rapid.T) {
	switch id, o := m.drawOrder(t); {
	case o == nil:
	case o.frozen:
		o.frozen = !expect(t, m.unfreeze(id), "OK")
	default:
		o.frozen = expect(t, m.freeze(id), first(o.ended(), rule{o.state == "SHIPPED", "RESERVATION_ENDED"}))
	}
}

func (m *model) doAdjust(t *rapid.T) {
	sku, n := m.drawPart(t)
	n *= rapid.SampledFrom([]int64{2, -1}).Draw(t, "factor")
	if expect(t, m.adjust(sku, n), first(rule{-n > m.available(sku), "INSUFFICIENT_STOCK"})) {
		m.physical[sku] += n
	}
}

func (m *model) doCount(t *rapid.T) {
	sku, _ := m.drawPart(t)
	m.physical[sku] = rapid.Int64Range(0, 20).Draw(t, "counted")
	expect(t, m.count(sku, m.physical[sku]), "OK")
}

// doAllot starts a sale of a SKU, or ends the one that is on.
func (m *model) doAllot(t *rapid.T) {
	sku, n := m.drawPart(t)
	active := must(m.ListAllotments(m.ctx, &inv.ListAllotmentsRequest{Sku: sku, State: inv.AllotmentState_ALLOTMENT_STATE_ACTIVE}))(m.t).GetAllotments()
	if len(active) > 0 {
		expect(t, m.endAllotment(active[0].GetId(), sku), "OK")
		m.allotted[sku] = 0
		for _, o := range m.orders {
			o.drawn[sku] = 0
		}
	} else if m.sales++; expect(t, m.allot(fmt.Sprint(m.sales), sku, 2*n), first(rule{2*n > m.available(sku), "INSUFFICIENT_STOCK"})) {
		m.allotted[sku] = 2 * n
	}
}

func (m *model) compare(t *rapid.T) {
	for _, sku := range m.skus {
		m.allotted[sku] -= min(m.allotted[sku], max(0, m.reserved(sku)-m.physical[sku])) // a shortfall consumes it
		row := m.stock(sku)
		got := fmt.Sprint(figures(row), " short ", row.GetShortfall(), " offered ", m.offered(sku, true))
		want := fmt.Sprintf("%d/%d/%d short %d offered %d",
			m.physical[sku], m.reserved(sku), m.available(sku), max(0, m.reserved(sku)-m.physical[sku]), m.available(sku)+m.allotted[sku])
		if got != want {
			t.Fatalf("%s is %s, want %s", sku, got, want)
		}
		m.compareHolders(t, sku)
	}
	for _, r := range must(m.ListReservations(m.ctx, &inv.ListReservationsRequest{ChannelId: m.channel}))(m.t).GetReservations() {
		if o := m.orders[r.GetOrderId()]; o == nil || r.GetState().String() != "RESERVATION_STATE_"+o.state || r.GetFrozen() != o.frozen {
			t.Fatalf("got %v, want %+v", r, o)
		}
	}
}

func (m *model) compareHolders(t *rapid.T, sku string) {
	var got, want []string
	for _, r := range must(m.ListReservations(m.ctx, &inv.ListReservationsRequest{Sku: sku}))(m.t).GetReservations() {
		got = append(got, r.GetOrderId())
	}
	for id, o := range m.orders {
		if o.state != "EXPIRED" && o.open[sku] > 0 {
			want = append(want, id)
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Fatalf("%s is held by %v, want %v", sku, got, want)
	}
}
