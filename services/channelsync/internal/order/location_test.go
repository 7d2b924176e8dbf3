package order

import (
	"errors"
	"fmt"
	"testing"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

// threeMugs is an order of a connection that lists the locations a and b.
func threeMugs(second int64, assigned []Portion, parcels ...Parcel) Snapshot {
	line := Line{Listing: "MUG", Quantity: 3, Assigned: assigned, Parcels: parcels, Charged: Charges{Goods: 3000}}
	for _, parcel := range parcels {
		line.Shipped += parcel.Quantity
	}
	return Snapshot{Created: at(1), Updated: at(second), Currency: "USD", Total: 3000, Lines: []Line{line}, Listed: []listing.LocationID{"a", "b"}}
}

func takeAll(cut CutOver, story ...Snapshot) (kept Snapshot) {
	for _, s := range story {
		kept = kept.Take(s, cut)
	}
	return kept
}

func TestALinesUnitsAreWhereThePlatformLastSaid(t *testing.T) {
	type story = []Snapshot
	inA, split := []Portion{{"a", 3}}, []Portion{{"a", 2}, {"b", 1}}
	from := func(location listing.LocationID, units, second int64) Parcel {
		return Parcel{at(second), units, location}
	}
	with := func(s Snapshot, location listing.LocationID, listed ...listing.LocationID) Snapshot {
		s.Location, s.Listed = location, listed
		return s
	}
	for name, c := range map[string]struct {
		story story
		want  string
	}{
		"none named":                   {story{threeMugs(20, nil)}, "[{ 3 0 false}] 3 0"},
		"split":                        {story{threeMugs(20, split)}, "[{a 2 0 false} {b 1 0 false}] 3 0"},
		"an older word":                {story{threeMugs(21, split), threeMugs(20, inA)}, "[{a 2 0 false} {b 1 0 false}] 3 0"},
		"a webhook's parcel":           {story{threeMugs(20, split), threeMugs(21, nil, from("b", 1, 21))}, "[{b 1 1 false} {a 2 0 false}] 3 1"},
		"shipped from another":         {story{threeMugs(20, inA), threeMugs(21, nil, from("b", 3, 21))}, "[{b 3 3 false}] 3 3"},
		"fulfilled again, elsewhere":   {story{threeMugs(20, nil, from("a", 3, 20)), threeMugs(21, nil, from("b", 3, 21))}, "[{b 3 3 false}] 3 3"},
		"the first before the cutover": {story{threeMugs(20, nil, from("b", 1, 20), from("x", 2, 5))}, "[{b 1 1 false}] 1 1"},
		"partly unlisted":              {story{threeMugs(20, []Portion{{"x", 1}, {"a", 2}}, from("x", 1, 20))}, "[{x 1 1 true} {a 2 0 false}] 2 0"},
		"sold at a counter":            {story{with(threeMugs(20, nil), "x", "a")}, "[{x 3 0 true}] 0 0"},
		"sold there, shipped from a":   {story{threeMugs(20, inA), with(threeMugs(21, nil), "x", "a")}, "[{a 3 0 false}] 3 0"},
		"no location is listed":        {story{with(threeMugs(20, nil), "x")}, "[{x 3 0 false}] 3 0"},
		"listed later":                 {story{with(threeMugs(20, nil), "x", "a"), with(threeMugs(20, nil), "x", "x")}, "[{x 3 0 false}] 3 0"},
		"taken off after it shipped":   {story{threeMugs(20, nil, from("b", 3, 20)), with(threeMugs(21, nil, from("b", 3, 20)), "", "a")}, "[{b 3 3 false}] 3 3"},
	} {
		kept := takeAll(CutOver{Time: at(10)}, c.story...)
		ordered, shipped := kept.Ours()
		if got := fmt.Sprint(kept.Parts(kept.Lines[0]), ordered["MUG"], shipped["MUG"]); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestUnitsAtAnUnlistedLocationAreBilledAsNotOurs(t *testing.T) {
	for want, assigned := range map[string][]Portion{
		"[goods/0 3 3000 true]": {{"x", 3}},
		"[from unlisted locations 0 1000 true goods/0 2 2000 false]": {{"x", 1}, {"a", 2}},
	} {
		var billed []string
		for _, e := range Events(Snapshot{}, takeAll(CutOver{}, threeMugs(20, assigned)), 1) {
			billed = append(billed, fmt.Sprint(e.Line, " ", e.Quantity, e.Amount, e.NotOurs))
		}
		if got := fmt.Sprint(billed); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnOrderThatIsReadInPartHoldsItsUnitsAndIsPutRight(t *testing.T) {
	type story = []Snapshot
	cut := CutOver{Time: at(10)}
	mugs := func(second, units int64) Snapshot {
		s := threeMugs(second, nil)
		s.Lines[0].Quantity = units
		return s
	}
	inPart := func(s Snapshot) Snapshot { return s.Salvage("a field", cut) }
	webhook, garbledTime := mugs(21, 3), mugs(20, 3)
	webhook.PricesOnly = true
	garbledTime.Created, garbledTime.Unreadable = at(1e15), errors.New("a time")
	oneLeftEarly := threeMugs(20, nil, Parcel{at(5), 1, "a"})
	cancelledAfterOne := threeMugs(21, nil, Parcel{at(21), 1, "a"})
	cancelledAfterOne.Cancelled = true
	for name, c := range map[string]struct {
		story story
		want  string
	}{
		"new":                         {story{inPart(mugs(20, 3))}, "unpaid 3 0 doubted unreported"},
		"with no usable time":         {story{inPart(garbledTime)}, "unpaid 0 0 doubted unreported"},
		"then whole":                  {story{inPart(mugs(20, 2)), mugs(20, 3)}, "unpaid 3 0"},
		"a part lowers nothing":       {story{mugs(20, 3), inPart(mugs(21, 1))}, "unpaid 3 0 doubted"},
		"a part raises":               {story{mugs(20, 1), inPart(mugs(21, 3))}, "unpaid 3 0 doubted"},
		"a webhook ends no doubt":     {story{inPart(mugs(20, 1)), webhook}, "unpaid 3 0 doubted"},
		"shipped before the cut-over": {story{inPart(oneLeftEarly)}, "unpaid 2 0 doubted unreported"},
		"and then whole":              {story{inPart(oneLeftEarly), oneLeftEarly}, "partly_shipped 2 0"},
		"cancelled after a parcel":    {story{mugs(20, 3), inPart(cancelledAfterOne)}, "unpaid 3 0 doubted"},
	} {
		kept := takeAll(cut, c.story...)
		ordered, shipped := kept.Ours()
		got := fmt.Sprint(kept.State(), " ", ordered["MUG"], shipped["MUG"])
		if kept.Doubt != "" {
			got += " doubted"
		}
		if Events(Snapshot{}, kept, 1) == nil {
			got += " unreported"
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAWebhookDoesNotTurnAServiceIntoGoods(t *testing.T) {
	polled := Snapshot{Created: at(1), Updated: at(2)}
	polled.AddService("WRAP", Charges{Goods: 300})
	webhook := Snapshot{Created: at(1), Updated: at(3), PricesOnly: true, Lines: []Line{{Listing: "WRAP", Quantity: 1, MayBeService: true}}}
	webhook.KeepGoods(func(sku.Listing) bool { return true })

	kept := takeAll(CutOver{}, polled, webhook)

	if len(kept.Lines) > 0 || kept.Extras.Unstocked != 300 {
		t.Errorf("%+v", kept)
	}
}
