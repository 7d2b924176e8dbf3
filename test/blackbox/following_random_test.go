package blackbox

import (
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rep "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

var tradedSKUs = []string{"CUP", "LID", "SET"}

// trader does at random all that changes a stock's value, and reports much of it late.
type trader struct {
	*accountant
	*mathrand.Rand
	today  time.Time
	serial int
	// sequels are what is yet to follow from earlier acts.
	sequels []func() error
	orders  []*voyage
	billed  int64
}

func (x *trader) id() string {
	x.serial++
	return fmt.Sprint("x", x.serial)
}

func (x *trader) units(most int64) int64 { return 1 + x.Int64N(most) }

func (x *trader) sku() string { return tradedSKUs[x.IntN(len(tradedSKUs))] }

func (x *trader) warehouse() string { return []string{"east", "east", "cn"}[x.IntN(3)] }

func (x *trader) lot() string { return []string{"", "", "A", "B"}[x.IntN(4)] }

func (x *trader) now() *timestamppb.Timestamp { return timestamppb.New(x.today) }

// sometime is today or, now and then, up to five weeks ago.
func (x *trader) sometime() *timestamppb.Timestamp {
	if x.IntN(3) > 0 {
		return x.now()
	}
	return timestamppb.New(x.today.Add(-time.Duration(x.IntN(35*24)) * time.Hour))
}

func (x *trader) then(sequel func() error) { x.sequels = append(x.sequels, sequel) }

func (x *trader) follow() error {
	if len(x.sequels) == 0 {
		return nil
	}
	i := x.IntN(len(x.sequels))
	sequel := x.sequels[i]
	x.sequels = slices.Delete(x.sequels, i, i+1)
	return sequel()
}

func (x *trader) billLater(document *voyage, options ...func(*tr.AddChargeRequest)) {
	x.then(func() error {
		cents := x.units(9999)
		x.billed += cents
		ok(x.t, document.addCost(tr.ChargeKind_CHARGE_KIND_FREIGHT, cents, options...))
		return nil
	})
}

func (x *trader) purchase(warehouse string) error {
	order, receipt, ordered := x.named(x.id()), x.id(), lines{"CUP": 60 + x.units(40), "LID": 30 + x.units(20)}
	ok(x.t, order.buy(ordered, func(r *tr.CreatePurchaseOrderRequest) {
		r.WarehouseId, r.ExchangeRate = warehouse, "0.137"
		r.Lines[0].PricedPer = x.units(9)
	}))
	delivered := func() []*tr.ReceiptItem {
		return []*tr.ReceiptItem{{Sku: "CUP", Quantity: ordered["CUP"] - x.Int64N(3), Damaged: x.Int64N(2), Lot: x.lot()}, {Sku: "LID", Quantity: ordered["LID"]}}
	}
	ok(x.t, order.as(receipt).receiveOn(x.sometime(), "", delivered()...))
	x.then(func() error { return order.receiveOn(nil, receipt, delivered()...) })
	x.orders = append(x.orders, order)
	x.billLater(order, func(r *tr.AddChargeRequest) { r.TransferId, r.PurchaseOrderId = "", order.id })
	return nil
}

func (x *trader) transfer(end func(trip *voyage, loaded lines) error) error {
	trip, loaded := x.named(x.id()), lines{"CUP": 4 + x.units(9), "LID": 4 + x.units(9)}
	for _, sku := range loaded.sorted() { // so that there are enough
		ok(x.t, x.shop.adjust(sku+"@cn", loaded[sku], func(r *inv.AdjustStockRequest) { r.OccurredAt = x.now() }))
	}
	err := trip.sailOn(x.now(), loaded)
	if err != nil {
		return err
	}
	x.then(func() error { return end(trip, loaded) })
	x.billLater(trip)
	return nil
}

func (x *trader) landShort(trip *voyage, loaded lines) error {
	ok(x.t, trip.lose(lines{"LID": 1}))
	return trip.landOn(nil, lines{"CUP": loaded["CUP"] - 3, "LID": loaded["LID"] + 1}, lines{"CUP": 1})
}

func (x *trader) sale() error {
	order, sold, at := x.id(), lines{x.sku(): 1 + x.units(4)}, x.sometime()
	ok(x.t, x.shop.reserve(order, sold, confirmed, acceptShortfall))
	err := x.shop.ship(order, nil, alreadyShipped, func(r *inv.ShipReservationRequest) { r.OccurredAt = at })
	one := lines{sold.sorted()[0]: 1}
	back := func(r *inv.ReturnReservationRequest) { r.OccurredAt = x.sometime() }
	switch x.IntN(5) {
	case 0:
		x.then(func() error { return x.shop.takeBack(order, one, one, back) })
	case 1: // the marketplace tells of it, and then the warehouse
		x.then(func() error {
			return x.shop.takeBack(order, one, nil, back, func(r *inv.ReturnReservationRequest) { r.Cumulative = true })
		})
		x.then(func() error {
			return x.shop.takeBack(order, nil, one, back, func(r *inv.ReturnReservationRequest) { r.WarehouseId = "west" })
		})
	case 2:
		x.then(func() error {
			return errOf(x.shop.UndoShipment(x.ctx, &inv.UndoShipmentRequest{RequestId: rand.Text(), ChannelId: "shop", OrderId: order, Lines: one.partial(), ShippedAt: at}))
		})
	}
	return err
}

func (x *trader) stocktake() error {
	name := x.sku() + "@" + x.warehouse()
	counted := max(0, x.shop.stock(name).GetPhysical()+x.Int64N(9)-5)
	return x.shop.count(name, counted, func(r *inv.CountStockRequest) { r.CountedAt = x.now() })
}

// acts are those of every day, by name.
func (x *trader) acts() map[string]func() error {
	return map[string]func() error{
		"count": x.stocktake,
		"sell":  x.sale,
		"count a lot": func() error {
			return x.shop.count("CUP@"+x.warehouse(), x.units(20), func(r *inv.CountStockRequest) { r.CountedAt, r.Lot = x.now(), "A" })
		},
		"adjust": func() error {
			return x.shop.adjust(x.sku()+"@"+x.warehouse(), x.units(6)*2-7, func(r *inv.AdjustStockRequest) { r.OccurredAt = x.sometime() })
		},
		"pack": func() error {
			return x.shop.assemble("SET@"+x.warehouse(), x.units(6)*2-5, func(r *inv.AssembleKitRequest) { r.OccurredAt = x.sometime() })
		},
		"regrade": func() error {
			return errOf(x.shop.RegradeStock(x.ctx, &inv.RegradeStockRequest{
				RequestId: rand.Text(), WarehouseId: x.warehouse(), Sku: x.sku(), Quantity: 1, OccurredAt: x.sometime(),
				From: inv.Grade_GRADE_SELLABLE, To: inv.Grade_GRADE_BLOCKED + inv.Grade(x.IntN(3)),
			}))
		},
	}
}

// tradeFor takes the steps of one month. A refusal is fine, since the acts are chosen blindly.
func (x *trader) tradeFor(month time.Time, done map[string]int) {
	acts := x.acts()
	names := []string{"sell", "sell", "sell", "count", "count a lot", "adjust", "pack", "regrade"}
	attempt := func(err error) bool {
		if client.Undecided(err) {
			x.t.Fatal(err)
		}
		return err == nil
	}
	for day := range 27 {
		x.today = month.AddDate(0, 0, day)
		name := names[x.IntN(len(names))]
		if attempt(acts[name]()) {
			done[name]++
		}
		if x.IntN(2) == 0 {
			attempt(x.follow())
		}
		if x.IntN(6) == 0 {
			x.stockRows(x.now()) // so that the copy grows in portions
		}
	}
}

func TestTheBooksOfARandomHistoryAddUpAndARebuildEqualsThem(t *testing.T) {
	const seed = 1
	x := &trader{accountant: newAccountant(t), Rand: mathrand.New(mathrand.NewPCG(seed, 0)), today: monthsAgo(4)}
	ok(t, x.shop.setKit("SET", parts{"CUP": 2, "LID": 1}))
	ok(t, x.shop.adjust("LID", 9, func(r *inv.AdjustStockRequest) { r.OccurredAt = x.now() }))
	ok(t, x.purchase("cn"))
	ok(t, x.purchase("east"))
	endings := []func(*voyage, lines) error{
		func(trip *voyage, loaded lines) error { return trip.landOn(x.now(), loaded, nil) },
		x.landShort,
		func(trip *voyage, loaded lines) error {
			ok(t, trip.recall())
			return trip.confirmReturn(totals(lines{"CUP": loaded["CUP"] - 1, "LID": loaded["LID"]}, nil)...)
		},
	}
	done := map[string]int{}
	closed := map[time.Time][]*rep.MovementsRow{}
	for i, ending := range endings {
		month := monthsAgo(3 - i)
		x.today = month
		ok(t, x.transfer(ending))
		x.tradeFor(month, done)
		ok(t, x.closeMonth(month))
		closed[month] = x.movementsOf(month)
	}
	for len(x.sequels) > 0 {
		equal(t, "a sequel is undecided", client.Undecided(x.follow()), false)
	}
	for _, order := range x.orders { // or what is still to come would keep its part of the charges
		equal(t, "a purchase order's end is undecided", client.Undecided(order.closePurchase()), false)
	}
	equal(t, "kinds of act that took effect", len(done), len(x.acts()))

	running := x.checkBooks()
	for month, rows := range closed {
		equal(t, "the closed month "+month.Format("2006-01"), x.movementsOf(month), rows)
	}
	must(x.books.Reporting.Rebuild(x.ctx, &rep.RebuildRequest{}))(t)
	equal(t, "the rebuilt books", x.checkBooks(), running)
}

// tallied is a figure's units, uncosted units and value.
type tallied struct{ Units, Uncosted, Value int64 }

func tallyOf(figures ...*rep.Figure) (sum tallied) {
	for _, f := range figures {
		sum = tallied{sum.Units + f.GetUnits(), sum.Uncosted + f.GetUncosted(), sum.Value + f.GetValue().GetAmount()}
	}
	return sum
}

// checkBooks returns every month's movements, once it has found them to add up to inventory's own figures.
func (x *trader) checkBooks() (all []*rep.MovementsRow) {
	carried := map[string]tallied{}
	var charges, moved []*rep.Figure
	for ago := 6; ago >= 0; ago-- {
		for _, r := range x.movementsOf(monthsAgo(ago)) {
			name := r.GetSku() + "@" + r.GetWarehouseId()
			what := fmt.Sprintf("%s, %d months ago: ", name, ago)
			equal(x.t, what+"opening", tallyOf(r.GetOpening()), carried[name])
			carried[name] = tallyOf(r.GetOpening(), r.GetBought(), r.GetCharges(), r.GetTransferred(), r.GetAssembled(), r.GetSold(), r.GetReturned(), r.GetAdjusted(), r.GetLost())
			equal(x.t, what+"closing", tallyOf(r.GetClosing()), carried[name])
			all, charges, moved = append(all, r), append(charges, r.GetCharges()), append(moved, r.GetTransferred(), r.GetAssembled())
		}
	}
	equal(x.t, "charges", tallyOf(charges...).Value, x.billed)
	equal(x.t, "value made by moving and packing", tallyOf(moved...).Value, 0)
	reported := map[string]*rep.StockRow{}
	for _, row := range x.stockRows(nil) {
		reported[row.GetSku()+"@"+row.GetWarehouseId()] = row
	}
	for _, held := range must(x.shop.ListStock(x.ctx, &inv.ListStockRequest{}))(x.t).GetStocks() {
		name := held.GetSku() + "@" + held.GetWarehouseId()
		row := reported[name]
		equal(x.t, name+": physical, blocked and damaged",
			[]int64{row.GetPhysical(), row.GetBlocked().GetUnits(), row.GetDamaged().GetUnits()}, []int64{held.GetPhysical(), held.GetBlocked(), held.GetDamaged()})
		equal(x.t, name+": the total", tallyOf(row.GetTotal()), carried[name])
		equal(x.t, name+": value with no units, or below nothing", carried[name].Value < 0 || carried[name].Units == 0 && carried[name].Value != 0, false)
	}
	return all
}
