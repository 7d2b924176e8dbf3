package costing

import "testing"

func TestUnitsThatJoinACargoFromOutside(t *testing.T) {
	opens := transfer("t")
	opens.OpensTransfer = true
	twoLines := func(b *books) {
		b.on(1).buy("p", "CUP", 50, "sz", 100)
		b.buy("p", "MUG", 50, "sz", 200)
		b.on(2).load("t", "CUP", 50, "sz", "la")
		b.load("t", "MUG", 50, "sz", "la")
		b.charge(transfer("t"), 15000, ByCost)
	}
	check(t, map[string]story{
		"extra ones take no freight from the other lines": {func(b *books) {
			twoLines(b)
			b.on(3).move("MUG", 10, "la.outside", "la.port", transfer("t"))
		}, figures{"CUP charged": "0=5000", "MUG charged": "0=10000", "MUG adjusted": "10=4000"}},
		"nor does a SKU that was not sent": {func(b *books) {
			twoLines(b)
			b.on(3).move("LID", 100, "la.outside", "la.port", transfer("t"))
		}, figures{"CUP charged": "0=5000", "MUG charged": "0=10000", "LID": "100=0?100"}},
		"extra ones that are written off leave nothing behind": {func(b *books) {
			twoLines(b)
			b.on(3).move("MUG", 10, "la.outside", "la.port", transfer("t"))
			b.on(4).move("MUG", 10, "la.quarantine", "la.outside", transfer("t"))
		}, figures{"MUG la": "50=20000", "MUG adjusted": "0=0"}},
		"those that were under way have the origin's cost, and the charges": {func(b *books) {
			b.on(1).buy("p1", "MUG", 10, "sz", 500)
			b.buy("p2", "MUG", 10, "la", 700)
			b.on(2).move("MUG", 20, "sz.outside", "la.port", opens)
			b.charge(transfer("t"), 4000, ByCost)
		}, figures{"MUG in_transit": "20=14000", "MUG sz": "10=5000"}},
	})
}

func TestALateSaleThatACountWithAGainHadSeen(t *testing.T) {
	lateSale := func(b *books, id string, units int64, warehouse string) {
		b.gain("MUG", units, warehouse, corrected)
		b.sell(id, "MUG", units, warehouse)
	}
	// 60 of 100 have reached the platform, and 3 of those were sold before its count.
	atPlatform := func(b *books) {
		b.on(1).buy("p", "MUG", 200, "sz", 100)
		b.on(2).load("t", "MUG", 100, "sz", "fba")
		b.charge(transfer("t"), 5000, ByCost)
		b.on(8).gain("MUG", 57, "fba", ahead(Entry{}, CauseCounted))
		lateSale(b.on(7), "o", 3, "fba")
	}
	receipt := func(b *books) {
		b.unload("t", "MUG", 100, "fba")
		b.gain("MUG", -57, "fba", ahead(transfer("t"), CauseCorrected))
	}
	check(t, map[string]story{
		"the gain was a receipt": {func(b *books) {
			b.on(1).buy("p1", "MUG", 10, "sz", 400)
			b.on(8).gain("MUG", 17, "sz", counted)
			lateSale(b.on(2), "o", 3, "sz")
			b.on(4).buy("p2", "MUG", 20, "sz", 1000)
			b.gain("MUG", -20, "sz", corrected)
		}, figures{"MUG @3": "7=2800", "MUG adjusted": "0=0", "MUG": "27=22800"}},
		"the shelf had only some": {func(b *books) {
			b.on(1).buy("p", "MUG", 4, "sz", 400)
			b.on(8).gain("MUG", 10, "sz", counted)
			lateSale(b.on(2), "1", 3, "sz")
			lateSale(b, "2", 3, "sz")
		}, figures{"MUG @2": "0=0", "MUG adjusted @2": "2=800", "MUG sold": "-6=-2400", "MUG": "14=5600"}},
		"the gain was part of a cargo": {atPlatform,
			figures{"MUG sold": "-3=-450", "MUG fba on_hand": "57=8550", "MUG in_transit": "40=6000", "MUG adjusted": "0=0"}},
		"which is received, and counted again": {func(b *books) {
			atPlatform(b)
			receipt(b.on(9))
			b.on(10).gain("MUG", -3, "fba", counted)
		}, figures{"MUG sold": "-3=-450", "MUG fba on_hand": "97=14550", "MUG in_transit": "0=0", "MUG adjusted": "0=0"}},
		"whose receipt is dated before the sale": {func(b *books) {
			atPlatform(b)
			b.on(3).load("next", "MUG", 100, "sz", "fba")
			receipt(b.on(5))
			b.on(10).gain("MUG", -3, "fba", counted)
		}, figures{"MUG sold": "-3=-450", "MUG fba on_hand": "97=14550", "MUG in_transit": "100=10000", "MUG adjusted": "0=0"}},
		"the count gained more than had arrived": {func(b *books) {
			atPlatform(b)
			b.on(8).gain("MUG", 1, "fba", counted)
		}, figures{"MUG in_transit": "43=6450"}},
	})
}
