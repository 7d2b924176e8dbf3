package costing

import (
	"testing"

	"github.com/tallyport/tallyport/pkg/money"
)

type figures map[string]string

type story struct {
	happens func(b *books)
	want    figures
}

func check(t *testing.T, stories map[string]story) {
	for name, s := range stories {
		t.Run(name, func(t *testing.T) {
			b := newBooks()
			s.happens(b)
			b.settle(t)
			for question, want := range s.want {
				got := b.figure(question)
				if got != want {
					t.Errorf("%s is %s, and should be %s", question, got, want)
				}
			}
		})
	}
}

var counted, corrected, adjusted = Entry{Cause: CauseCounted}, Entry{Cause: CauseCorrected}, Entry{Cause: "adjusted"}

func TestGoodsCarryTheirCost(t *testing.T) {
	check(t, map[string]story{
		"bought, sent with charges and sold": {func(b *books) {
			b.on(1).buy("p1", "MUG", 100, "sz", 400)
			b.on(2).buy("p2", "MUG", 100, "sz", 600)
			b.on(3).load("t", "MUG", 80, "sz", "la")
			b.on(4).unload("t", "MUG", 80, "la")
			b.on(5).sell("o", "MUG", 30, "la")
			b.charge(transfer("t"), 12000, ByCost)
			b.charge(transfer("t"), 4000, ByCost)
		}, figures{"MUG sz": "120=60000", "MUG la": "50=35000", "MUG sold": "-30=-21000", "MUG in_transit @3": "80=56000", "MUG charged": "0=16000"}},
		"a charge reaches what has moved on": {func(b *books) {
			b.on(1).buy("p", "MUG", 10, "sz", 100)
			b.on(2).load("t", "MUG", 6, "sz", "la")
			b.on(3).unload("t", "MUG", 6, "la")
			b.on(4).sell("o", "MUG", 2, "la")
			b.charge(purchase("p"), 500, ByCost)
		}, figures{"MUG sz": "4=600", "MUG la": "4=600", "MUG sold": "-2=-300"}},
		"the last unit takes the rounding": {func(b *books) {
			b.on(1).buy("p", "MUG", 3, "sz", 0)
			b.charge(purchase("p"), 100, ByCost)
			b.on(2).sell("1", "MUG", 1, "sz")
			b.on(3).sell("2", "MUG", 1, "sz")
			b.on(4).sell("3", "MUG", 1, "sz")
		}, figures{"MUG @2": "2=67", "MUG": "0=0"}},
		"a return comes back as it left": {func(b *books) {
			b.on(1).buy("p1", "MUG", 10, "sz", 400)
			b.on(2).sell("o", "MUG", 10, "sz")
			b.on(3).buy("p2", "MUG", 10, "la", 900)
			b.on(4).move("MUG", 2, "sz.shipped", "la.set_aside", ofOrder("o", CauseReturned))
		}, figures{"MUG returned": "2=800", "MUG la": "12=9800"}},
		"a return with no shipment has the average": {func(b *books) {
			b.on(1).buy("p", "MUG", 10, "sz", 400)
			b.on(2).move("MUG", 1, "sz.outside", "sz.set_aside", ofOrder("o", CauseReturned))
		}, figures{"MUG returned": "1=400"}},
		"lost units bear their charges": {func(b *books) {
			b.on(1).buy("p", "MUG", 10, "sz", 100)
			b.on(2).load("t", "MUG", 10, "sz", "la")
			b.on(3).move("MUG", 2, "la.port", "la.lost", transfer("t"))
			b.unload("t", "MUG", 8, "la")
			b.charge(transfer("t"), 1000, ByCost)
		}, figures{"MUG lost": "-2=-400", "MUG la": "8=1600"}},
		"a recall brings the charges home": {func(b *books) {
			b.on(1).buy("p", "MUG", 10, "sz", 100)
			b.on(2).load("t", "MUG", 5, "sz", "la")
			b.on(3).move("MUG", 5, "la.export", "sz.in_transit", transfer("t"))
			b.on(4).move("MUG", 5, "sz.in_transit", "sz.free", transfer("t"))
			b.charge(transfer("t"), 200, ByCost)
		}, figures{"MUG sz": "10=1200", "MUG la": "0=0"}},
		"a first delivery bears only its part": {func(b *books) {
			b.on(1).order("p", "MUG", 100, "sz", usd(100))
			b.on(2).move("MUG", 1, "sz.on_order", "sz.free", purchase("p"))
			b.charge(purchase("p"), 5000, ByCost)
		}, figures{"MUG": "1=150"}},
		"an order that is closed short bears it all": {func(b *books) {
			b.on(1).order("p", "MUG", 100, "sz", usd(100))
			b.on(2).move("MUG", 30, "sz.on_order", "sz.free", purchase("p"))
			b.on(3).move("MUG", 30, "sz.on_order", "sz.free", purchase("p"))
			b.on(4).move("MUG", 40, "sz.on_order", "sz.outside", purchase("p"))
			b.charge(purchase("p"), 5001, ByCost)
		}, figures{"MUG": "60=11001"}},
		"a receipt keeps its own price": {func(b *books) {
			b.on(1).order("p", "MUG", 20, "sz", usd(200))
			b.prices["MUG"][purchase("p").Document] = PurchasePrice{usd(200), map[RequestID]money.Price{"first": usd(100)}}
			first := purchase("p")
			first.RequestID = "first"
			b.on(2).move("MUG", 10, "sz.on_order", "sz.free", first)
			b.move("MUG", 10, "sz.on_order", "sz.free", purchase("p"))
		}, figures{"MUG": "20=3000"}},
		"a scrapped unit is lost at the average": {func(b *books) {
			b.on(1).buy("p1", "MUG", 10, "sz", 400)
			b.on(2).move("MUG", 2, "sz.free", "sz.damaged", Entry{Cause: CauseRegraded})
			b.on(3).buy("p2", "MUG", 10, "sz", 600)
			b.on(4).move("MUG", 1, "sz.damaged", "sz.outside", Entry{Cause: CauseRegraded})
		}, figures{"MUG lost": "-1=-500", "MUG regraded": "0=0", "MUG damaged regraded": "2=0"}},
	})
}

func TestUnknownCostIsNeverZero(t *testing.T) {
	check(t, map[string]story{
		"uncosted units stay out of the average, and go first": {func(b *books) {
			b.on(1).gain("MUG", 10, "sz", counted)
			b.on(2).buy("p", "MUG", 10, "sz", 500)
			b.on(3).sell("o", "MUG", 12, "sz")
		}, figures{"MUG @2": "20=5000?10", "MUG sold": "-12=-1000?-10", "MUG": "8=4000"}},
		"their freight stays with them": {func(b *books) {
			b.on(1).gain("MUG", 10, "sz", counted)
			b.on(2).load("t", "MUG", 10, "sz", "la")
			b.on(3).unload("t", "MUG", 10, "la")
			b.buy("p", "MUG", 10, "la", 500)
			b.on(4).sell("o", "MUG", 10, "la")
			b.charge(transfer("t"), 300, ByCost)
		}, figures{"MUG sold": "-10=-300?-10", "MUG la": "10=5000"}},
		"a purchase with no rate": {func(b *books) {
			b.order("p", "MUG", 5, "sz", money.Price{Money: money.Money{Amount: 700, Currency: "CNY"}})
			b.move("MUG", 5, "sz.on_order", "sz.free", purchase("p"))
		}, figures{"MUG": "5=0?5"}},
		"an opening cost is for its count, and later gains have the average": {func(b *books) {
			b.on(1).buy("p", "MUG", 10, "sz", 400)
			b.on(2).gain("MUG", 10, "sz", counted)
			b.on(3).gain("MUG", 1, "sz", counted)
			b.openings["MUG"] = map[WarehouseID]OpeningCost{"sz": {usd(600), day(2)}}
		}, figures{"MUG @2": "20=10000", "MUG": "21=10500"}},
		"an opening cost reaches older stock": {func(b *books) {
			b.on(1).gain("MUG", 10, "sz", adjusted)
			b.on(2).sell("o", "MUG", 4, "sz")
			b.openings["MUG"] = map[WarehouseID]OpeningCost{"sz": {usd(600), day(9)}}
		}, figures{"MUG sold": "-4=-2400"}},
		"units that are found again have the last average": {func(b *books) {
			b.on(1).buy("p", "MUG", 5, "sz", 400)
			b.on(2).gain("MUG", -5, "sz", counted)
			b.on(3).gain("MUG", 5, "sz", counted)
		}, figures{"MUG": "5=2000"}},
	})
}

func TestKitsCostTheirComponents(t *testing.T) {
	pack := func(b *books) {
		b.on(2).gain("CUP", -20, "sz", assembly("pack"))
		b.gain("LID", -10, "sz", assembly("pack"))
		b.gain("KIT", 10, "sz", assembly("pack"))
	}
	check(t, map[string]story{
		"packed, with a late charge": {func(b *books) {
			b.on(1).buy("p", "CUP", 20, "sz", 300)
			b.buy("p", "LID", 10, "sz", 100)
			pack(b)
			b.charge(purchase("p"), 700, ByCost)
		}, figures{"KIT": "10=7700", "CUP": "0=0"}},
		"unpacked": {func(b *books) {
			b.on(1).buy("p", "CUP", 20, "sz", 300)
			b.buy("p", "LID", 10, "sz", 100)
			pack(b)
			b.on(3).gain("KIT", -2, "sz", assembly("unpack"))
			b.gain("CUP", 4, "sz", assembly("unpack"))
			b.gain("LID", 2, "sz", assembly("unpack"))
		}, figures{"KIT": "8=5600", "CUP": "4=1200", "LID": "2=200"}},
		"packed before their components' receipt": {func(b *books) {
			b.on(3).buy("p", "CUP", 20, "sz", 300)
			b.buy("p", "LID", 10, "sz", 100)
			pack(b)
		}, figures{"KIT": "10=7000", "CUP adjusted": "0=0"}},
		"packed from what their own unpacking gave": {func(b *books) {
			b.on(1).buy("p1", "CUP", 1, "sz", 300)
			b.on(5).buy("p2", "CUP", 9, "sz", 500)
			b.on(2).gain("CUP", -2, "sz", assembly("pack"))
			b.gain("KIT", 1, "sz", assembly("pack"))
			b.on(3).gain("KIT", -1, "sz", assembly("unpack"))
			b.gain("CUP", 2, "sz", assembly("unpack"))
		}, figures{"KIT @2": "1=600", "CUP": "10=4800"}},
		"with some uncosted components": {func(b *books) {
			b.on(1).gain("LID", 3, "sz", counted)
			b.buy("p", "CUP", 20, "sz", 300)
			b.buy("p", "LID", 7, "sz", 100)
			pack(b)
			b.on(3).sell("o", "KIT", 3, "sz")
		}, figures{"KIT @2": "10=6700?3", "KIT": "7=4900"}},
	})
}

func TestLateAndCorrectedReportsGiveTheTrueHistory(t *testing.T) {
	check(t, map[string]story{
		"a sale that a count had seen": {func(b *books) {
			b.on(1).buy("p1", "MUG", 10, "sz", 400)
			b.on(3).buy("p2", "MUG", 7, "sz", 600)
			b.on(5).gain("MUG", -3, "sz", counted)
			b.on(2).gain("MUG", 3, "sz", corrected)
			b.sell("o", "MUG", 3, "sz")
		}, figures{"MUG @2": "7=2800", "MUG adjusted": "0=0", "MUG": "14=7000"}},
		"a receipt that a count had seen": {func(b *books) {
			b.on(1).order("p", "MUG", 10, "sz", usd(400))
			b.on(5).gain("MUG", 10, "sz", counted)
			b.on(2).move("MUG", 10, "sz.on_order", "sz.free", purchase("p"))
			b.gain("MUG", -10, "sz", corrected)
		}, figures{"MUG @2": "10=4000", "MUG": "10=4000"}},
		"a sale before the opening count": {func(b *books) {
			b.on(5).gain("MUG", 10, "sz", counted)
			b.on(2).gain("MUG", 3, "sz", corrected)
			b.sell("o", "MUG", 3, "sz")
			b.openings["MUG"] = map[WarehouseID]OpeningCost{"sz": {usd(600), day(5)}}
		}, figures{"MUG @4": "0=0", "MUG sold": "-3=-1800", "MUG": "10=6000"}},
		"a sale that is dated before its goods": {func(b *books) {
			b.on(1).buy("p1", "MUG", 1, "sz", 100)
			b.on(5).buy("p2", "MUG", 10, "sz", 400)
			b.on(2).sell("o", "MUG", 3, "sz")
		}, figures{"MUG sold @2": "-3=-900", "MUG": "8=3200"}},
		"a mistyped receipt": {func(b *books) {
			b.on(1).buy("p1", "MUG", 10, "sz", 100)
			b.on(2).buy("p2", "MUG", 100, "sz", 500)
			b.move("MUG", 90, "sz.free", "sz.outside", purchase("p2"))
		}, figures{"MUG": "20=6000"}},
		"a shipment that never left": {func(b *books) {
			b.on(1).buy("p", "MUG", 10, "sz", 100)
			b.on(2).sell("o", "MUG", 4, "sz")
			b.move("MUG", 4, "sz.shipped", "sz.free", ofOrder("o", "shipment_undone"))
		}, figures{"MUG sold": "0=0", "MUG": "10=1000"}},
		"a return that the warehouse finds damaged": {func(b *books) {
			b.on(1).buy("p1", "MUG", 10, "sz", 100)
			b.on(2).sell("o", "MUG", 4, "sz")
			b.on(3).move("MUG", 1, "sz.shipped", "sz.set_aside", ofOrder("o", CauseReturned))
			b.on(4).buy("p2", "MUG", 10, "sz", 900)
			b.on(5).move("MUG", 1, "sz.set_aside", "sz.outside", ofOrder("o", CauseRegraded))
			b.move("MUG", 1, "sz.outside", "sz.damaged", ofOrder("o", CauseRegraded))
		}, figures{"MUG returned": "1=100", "MUG damaged": "1=0", "MUG blocked regraded": "-1=0", "MUG": "17=9700"}},
		"a platform counts goods before their receipt": {func(b *books) {
			b.on(1).buy("p", "MUG", 10, "sz", 100)
			b.on(2).load("t", "MUG", 10, "sz", "fba")
			b.on(3).gain("MUG", 6, "fba", ahead(Entry{}, CauseCounted))
			b.on(4).sell("o", "MUG", 2, "fba")
			b.on(5).unload("t", "MUG", 10, "fba")
			b.gain("MUG", -6, "fba", ahead(transfer("t"), CauseCorrected))
			b.charge(transfer("t"), 500, ByCost)
		}, figures{"MUG fba @3": "10=1500", "MUG in_transit @3": "4=600", "MUG sold": "-2=-300", "MUG fba on_hand": "8=1200", "MUG adjusted": "0=0"}},
		"a pre-order ships before its receipt": {func(b *books) {
			b.on(1).order("p", "MUG", 10, "sz", usd(100))
			b.on(2).gain("MUG", 2, "sz", ahead(ofOrder("o", ""), CauseCorrected))
			b.sell("o", "MUG", 2, "sz")
			b.on(3).move("MUG", 10, "sz.on_order", "sz.free", purchase("p"))
			b.gain("MUG", -2, "sz", ahead(purchase("p"), CauseCorrected))
			b.charge(purchase("p"), 500, ByCost)
		}, figures{"MUG sold": "-2=-300", "MUG": "8=1200", "MUG bought": "10=1000"}},
		"a receipt is dated between two counts that came ahead of it": {func(b *books) {
			b.on(1).buy("p", "MUG", 10, "sz", 100)
			b.on(2).load("t", "MUG", 10, "sz", "fba")
			b.on(3).gain("MUG", 3, "fba", ahead(Entry{}, CauseCounted))
			b.on(6).gain("MUG", 7, "fba", ahead(Entry{}, CauseCounted))
			b.on(4).unload("t", "MUG", 10, "fba")
			b.gain("MUG", -10, "fba", ahead(transfer("t"), CauseCorrected))
			b.charge(transfer("t"), 500, ByCost)
		}, figures{"MUG fba on_hand @5": "10=1500", "MUG fba on_hand": "10=1500", "MUG adjusted @5": "0=0", "MUG adjusted": "0=0"}},
		"a receipt is dated before the pre-order that came ahead of it": {func(b *books) {
			b.on(1).order("p", "MUG", 10, "sz", usd(100))
			b.on(4).gain("MUG", 10, "sz", ahead(ofOrder("o", ""), CauseCorrected))
			b.sell("o", "MUG", 10, "sz")
			b.on(2).move("MUG", 10, "sz.on_order", "sz.free", purchase("p"))
			b.gain("MUG", -10, "sz", ahead(purchase("p"), CauseCorrected))
		}, figures{"MUG @3": "10=1000", "MUG sold": "-10=-1000", "MUG adjusted @3": "0=0", "MUG": "0=0"}},
		"a cargo that has lent units is lost whole": {func(b *books) {
			b.on(1).buy("p", "MUG", 10, "sz", 100)
			b.on(2).load("t", "MUG", 10, "sz", "fba")
			b.on(3).gain("MUG", 6, "fba", ahead(Entry{}, CauseCounted))
			b.on(4).move("MUG", 10, "fba.port", "fba.lost", transfer("t"))
		}, figures{"MUG in_transit": "0=0", "MUG fba": "6=600", "MUG lost": "-10=-1000"}},
	})
}

func TestAClosedMonthIsAdjustedInTheOpenOne(t *testing.T) {
	sale, other := PostingKey{OccurredAt: day(5), Kind: Sold}, PostingKey{OccurredAt: day(6), Kind: Sold}
	closed := []Posting{{sale, Goods{Units: -3, Value: -1500}, day(5)}, {other, Goods{Units: -1, Value: -500}, day(6)}}
	actual := []Posting{{PostingKey: sale, Goods: Goods{Units: -3, Value: -2100}}, closed[1]}

	open := Book(actual, closed, day(32))

	if len(open) != 1 || open[0].PostingKey != sale || open[0].Goods != (Goods{Value: -600}) || !open[0].BookedAt.After(day(32)) {
		t.Errorf("got %+v", open)
	}
}
