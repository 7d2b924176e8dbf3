package share

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

var now = time.Unix(1_000_000, 0)

const quick, slow = 15 * time.Second, 5 * time.Minute

// selling has had some orders of one unit, evenly over the last two minutes.
func selling(channel listing.ChannelID, orders int, lag time.Duration, changes ...func(*Offer)) func(stock int64) Offer {
	return func(stock int64) Offer {
		o := Offer{Channel: channel, Lag: lag, Uses: 1, Stock: stock, Warehouses: []string{"east"}, Holds: stock, Most: stock}
		for n := range orders {
			o.Sales = append(o.Sales, Sale{Time: now.Add(-2 * time.Minute * time.Duration(orders-n) / time.Duration(orders)), Orders: 1, Units: 1})
		}
		for _, change := range changes {
			change(&o)
		}
		return o
	}
}

func holding(units int64) func(*Offer) {
	return func(o *Offer) { o.Shared, o.Share, o.Holds = true, units, units }
}

func fell(units int64) func(*Offer) {
	return func(o *Offer) { o.Unseen = []Sale{{Time: now, Orders: 1, Units: units}} }
}

func stuckAt(units int64) func(*Offer) {
	return func(o *Offer) { o.Stuck, o.Least, o.Most, o.Holds = true, units, units, units }
}

func TestTheLastUnitsAreDivided(t *testing.T) {
	type offers = []func(int64) Offer
	inWest := func(o *Offer) { o.Warehouses = []string{"west"} }
	inBoth := func(o *Offer) { o.Warehouses = []string{"east", "west"} }
	pairs := func(o *Offer) { o.Uses, o.Most, o.Holds = 2, o.Stock/2, o.Stock/2 }
	for name, c := range map[string]struct {
		stock  int64
		offers offers
		// want has each offer's share, or "all", or "watched".
		want string
	}{
		"nothing sold":                  {1, offers{selling("a", 0, slow), selling("b", 0, quick)}, "all all"},
		"one order":                     {1, offers{selling("a", 1, slow), selling("b", 0, quick)}, "all all"},
		"too few orders to tell":        {3, offers{selling("a", 2, slow), selling("b", 1, quick)}, "watched watched"},
		"plenty left":                   {500, offers{selling("a", 9, slow), selling("b", 9, quick)}, "all all"},
		"orders that come in at once":   {3, offers{selling("a", 3, time.Second), selling("b", 3, time.Second)}, "all all"},
		"one channel alone":             {3, offers{selling("a", 9, slow), selling("a", 9, slow)}, "all all"},
		"by rate":                       {12, offers{selling("a", 8, slow), selling("b", 4, slow)}, "8 4"},
		"by lag":                        {9, offers{selling("a", 4, slow), selling("b", 4, slow/2)}, "6 3"},
		"each that sells stays on sale": {5, offers{selling("a", 9, slow), selling("b", 1, quick), selling("c", 1, quick)}, "3 1 1"},
		"the last one":                  {1, offers{selling("a", 2, slow), selling("b", 3, quick)}, "0 1"},
		"none for one that sells none":  {3, offers{selling("a", 0, slow), selling("b", 9, slow), selling("c", 9, slow)}, "0 2 1"},
		"but one while there are more":  {7, offers{selling("a", 0, slow), selling("b", 9, slow), selling("c", 9, slow)}, "1 3 3"},
		"less what a figure has sold":   {6, offers{selling("a", 2, slow, fell(2)), selling("b", 4, slow)}, "2 2"},
		"but not what someone edited":   {900, offers{selling("a", 2, slow, fell(900)), selling("b", 4, quick)}, "all all"},
		"in whole kits":                 {7, offers{selling("a", 4, slow, pairs), selling("b", 4, slow)}, "2 3"},
		"not across warehouses":         {4, offers{selling("a", 4, slow), selling("b", 4, slow, inWest)}, "all all"},
		"nor by another's sales":        {3, offers{selling("a", 1, slow, fell(2)), selling("b", 0, slow), selling("c", 9, slow, inWest)}, "watched watched all"},
		"but through one that has both": {3, offers{selling("a", 4, slow), selling("b", 4, slow, inWest), selling("c", 4, slow, inBoth)}, "2 2 1"},
		"up to a cap":                   {8, offers{selling("a", 9, slow, func(o *Offer) { o.Most = 2 }), selling("b", 1, slow)}, "2 6"},
		"above a promotion's floor":     {6, offers{selling("a", 9, slow), selling("b", 1, quick, func(o *Offer) { o.Least = 4 })}, "2 4"},
		"a fair share stays":            {8, offers{selling("a", 4, slow, holding(5)), selling("b", 4, slow, holding(3))}, "5 3"},
		"units are let go of first":     {4, offers{selling("a", 4, slow, holding(4)), selling("b", 4, slow, holding(0))}, "2 0"},
		"and only then given":           {4, offers{selling("a", 4, slow, holding(2)), selling("b", 4, slow, holding(0))}, "2 2"},
		"around one that is stuck":      {6, offers{selling("a", 4, slow, stuckAt(2)), selling("b", 4, slow), selling("c", 4, slow)}, "2 2 2"},
		"without one stuck at the lot":  {6, offers{selling("a", 4, slow, stuckAt(6)), selling("b", 4, slow), selling("c", 4, slow)}, "watched 3 3"},
	} {
		var given []Offer
		for _, offer := range c.offers {
			given = append(given, offer(c.stock))
		}
		verdicts := Decide(given, now)
		if got := describe(verdicts); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
		if verdicts[0].Watched && !CouldMatter(given, now) {
			t.Errorf("%s: it would have been passed over", name)
		}
	}
}

func describe(verdicts []Verdict) string {
	var words []string
	for _, v := range verdicts {
		switch {
		case v.Shared:
			words = append(words, fmt.Sprint(v.Units))
		case v.Watched:
			words = append(words, "watched")
		default:
			words = append(words, "all")
		}
	}
	return strings.Join(words, " ")
}

func TestSharingEndsWhenSalesHaveStopped(t *testing.T) {
	offers := []Offer{selling("a", 4, slow, holding(1))(1), selling("b", 4, slow, holding(0))(1)}
	for later, want := range map[time.Duration]string{time.Minute: "1 0", Memory: "all all"} {
		if got := describe(Decide(offers, now.Add(later))); got != want {
			t.Errorf("after %s: got %s, want %s", later, got, want)
		}
	}
}

func TestAKitTakesItsSmallestShare(t *testing.T) {
	all, two, five := Verdict{}, Verdict{Shared: true, Units: 2}, Verdict{Shared: true, Units: 5}
	if got := describe([]Verdict{all.And(two), two.And(all), two.And(five), five.And(two), all.And(all)}); got != "2 2 2 2 all" {
		t.Errorf("got %s", got)
	}
}

func TestAFallIsUnseenUntilItsOrderIsIn(t *testing.T) {
	at := func(seconds int) time.Time { return now.Add(time.Duration(seconds) * time.Second) }
	l := &listing.Listing{Figures: []listing.Figure{{Known: true, Shown: 9, Falls: listing.Falls{Read: at(0)}}}}
	l.Figures[0].Observe(7, at(10))
	l.Figures[0].Observe(4, at(20))
	for name, c := range map[string]struct {
		ordersIn int
		sales    []Sale
		want     int64
	}{
		"no orders":                {0, nil, 5},
		"orders in past the first": {10, nil, 3},
		"orders in past both":      {20, nil, 0},
		"one came in early":        {0, []Sale{{at(15), 1, 2}}, 3},
		"an older one":             {10, []Sale{{at(5), 1, 2}}, 3},
		"one not read yet":         {0, []Sale{{at(25), 1, 2}}, 5},
	} {
		offers := Offers(Channel{OrdersIn: at(c.ordersIn)}, l, c.sales, at(30))
		if got := units(offers[0].Unseen); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

// On Amazon a read can trail a write, which must neither pass for a sale nor free the units.
func TestARaiseThatDoesNotShowYetKeepsItsShare(t *testing.T) {
	l := &listing.Listing{Figures: []listing.Figure{{Known: true, Available: 5}}, Shares: []listing.Share{{Ceiling: 2}}}
	l.Figures[0].Wrote(2)
	l.Figures[0].Observe(0, now)
	o := Offers(Channel{OrdersIn: now.Add(-time.Minute)}, l, nil, now)[0]
	if len(o.Unseen) > 0 || o.Least != 2 || o.Most != 2 {
		t.Errorf("got %+v", o)
	}
}
