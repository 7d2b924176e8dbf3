package shopify

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform/platformtest"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

func (s shop) snapshot(id string) order.Snapshot {
	s.t.Helper()
	seen, err := s.Order(s.t.Context(), order.ID(id))
	if err != nil || seen.Fault() != nil {
		s.t.Fatal(err, seen.Fault())
	}
	return seen
}

func TestOnlyGoodsThatALocationHasHadComeBack(t *testing.T) {
	s := newShop(t)
	for name, c := range map[string]struct {
		simulator.Return
		want      string
		isAwaited bool
	}{
		"asked for":             {simulator.Return{}, "", false},
		"refunded on its way":   {simulator.Return{Stage: simulator.OnItsWay, Refunded: true}, "", true},
		"kept":                  {simulator.Return{Kept: true, Refunded: true}, "", false},
		"received":              {simulator.Return{Stage: simulator.Received}, "2 MUG@1", true},
		"restocked by a refund": {simulator.Return{Stage: simulator.Restocked, Refunded: true, ByRefund: true, Location: "2"}, "2 MUG@2!", false},
		"restocked both ways":   {simulator.Return{Stage: simulator.Restocked, Refunded: true}, "2 MUG@1!", false},
	} {
		id := s.sell(simulator.Line{SKU: "MUG", Quantity: 5, Shipped: 5})
		c.ID, c.SKU, c.Quantity = id, "MUG", 2
		s.SetReturn(id, c.Return)

		seen := s.snapshot(id)

		got := platformtest.DescribeReturns(seen.Returns...)
		if got != c.want || seen.AwaitsReturn != c.isAwaited || platformtest.Describe(seen) != "MUG 5/5@1" {
			t.Errorf("%s: got %q of %s, awaited %t", name, got, platformtest.Describe(seen), seen.AwaitsReturn)
		}
	}
}

func TestEveryRefundOfAnOrderIsRead(t *testing.T) {
	s := newShop(t)
	id := s.sell(simulator.Line{SKU: "MUG", Quantity: 9, Shipped: 9})
	for i := range 7 {
		s.SetReturn(id, simulator.Return{ID: fmt.Sprint(i), SKU: "MUG", Quantity: 1, Stage: simulator.Restocked, Refunded: true, ByRefund: i > 1})
	}

	got := platformtest.DescribeReturns(s.snapshot(id).Returns...)

	if strings.Count(got, "1 MUG@1!") != 7 {
		t.Error(got)
	}
}

func TestWithoutItsScopeAReturnIsKnownByItsRefundAndNotAgainLater(t *testing.T) {
	s := newShop(t)
	id := s.sell(simulator.Line{SKU: "MUG", Quantity: 5, Shipped: 5})
	s.SetReturn(id, simulator.Return{ID: "1", SKU: "MUG", Quantity: 2, Stage: simulator.Restocked, Refunded: true})
	s.Withhold(simulator.ReturnsScope, true)

	page := s.wantPage("MUG 5/5@1")
	without := page.Orders[0].Returns
	s.Withhold(simulator.ReturnsScope, false)
	with, _, err := New(s.session, s.settings).TrackReturn(t.Context(), platform.AwaitedReturn{Order: order.ID(id)})

	if page.Warning == nil || !strings.Contains(page.Warning.Error(), "lacks the scope read_returns") || !page.Orders[0].AwaitsReturn || err != nil {
		t.Errorf("got the warning %v, and then %v", page.Warning, err)
	}
	for _, returns := range [][]order.Return{without, append(without, with...), append(with, without...)} {
		if got := platformtest.DescribeReturns(returns...); got != "2 MUG@1!" {
			t.Errorf("got %q from %+v", got, returns)
		}
	}
}

func TestEachWayToRestockAndToDispose(t *testing.T) {
	// Of 5 mugs, 3 have shipped and none is open. Two that had shipped, and the other two, have been refunded.
	o := shopifyOrder{parcels: map[string][]order.Parcel{"a": {{Quantity: 3}}}}
	o.Lines.Nodes = []lineItem{{ID: "a", SKU: "MUG", Quantity: 5, Current: 1}}
	for _, c := range []struct{ refunded, disposed, want string }{
		{"CANCEL 2, NO_RESTOCK 2", "", ""},
		{"CANCEL 2, RETURN 2", "", "2 MUG!"},
		{"LEGACY_RESTOCK 4", "", "2 MUG!"},
		{"LEGACY_RESTOCK 3, RETURN 1", "", "2 MUG!"},
		{"NO_RESTOCK 2", "MISSING 1, NOT_RESTOCKED 1", "1 MUG"},
		{"", "PROCESSING_REQUIRED 2, RESTOCKED 1", "1 MUG!, 1 MUG"},
		{"RETURN 1", "PROCESSING_REQUIRED 2", "1 MUG, 1 MUG!"},
	} {
		list := func(text, format string) string {
			var items []string
			for item := range strings.SplitSeq(text, ", ") {
				if kind, units, found := strings.Cut(item, " "); found {
					items = append(items, fmt.Sprintf(format, kind, units))
				}
			}
			return strings.Join(items, ",")
		}
		var told struct {
			Refunds []refund
			Returns []shopifyReturn
		}
		err := json.Unmarshal(fmt.Appendf(nil, `{"refunds": [{"id": "f", "refundLineItems": {"nodes": [%s]}}],
			"returns": [{"id": "r", "refunds": {"nodes": [{"id": "f"}]}, "reverseFulfillmentOrders": {"nodes": [{"lineItems": {"nodes": [
				{"totalQuantity": 2, "fulfillmentLineItem": {"lineItem": {"id": "a"}}, "dispositions": [%s]}]}}]}}]}`,
			list(c.refunded, `{"restockType": %q, "quantity": %s, "lineItem": {"id": "a"}}`), list(c.disposed, `{"type": %q, "quantity": %s}`)), &told)

		got := platformtest.DescribeReturns(o.returns(told.Refunds, told.Returns)...)

		if got != c.want || err != nil {
			t.Errorf("%s and %s: got %q and %v, want %q", c.refunded, c.disposed, got, err, c.want)
		}
	}
}

func TestACancelledFulfilmentIsUndoneOnceInAnySequence(t *testing.T) {
	s := newShop(t)
	id := s.sell(simulator.Line{SKU: "MUG", Quantity: 2, Shipped: 2})
	sent := s.snapshot(id)
	s.Change(id, func(o *simulator.Order) { o.CancelParcel(0) })
	undone := s.snapshot(id)
	s.Change(id, func(o *simulator.Order) {
		o.Lines[0].Location = "2"
		o.Ship()
	})
	again := s.snapshot(id)

	for want, story := range map[string][]order.Snapshot{
		"MUG 0/2@1, undoing 2": {sent, undone, sent, undone},
		"MUG 0/2@1, undoing 0": {undone, sent},
		"MUG 2/2@2, undoing 2": {sent, undone, again, undone, sent},
		"MUG 2/2@2, undoing 0": {sent, again, undone},
	} {
		var kept order.Snapshot
		for _, seen := range story {
			kept = kept.Take(seen, order.CutOver{})
		}
		var undoing int64
		for _, each := range kept.Undoings {
			undoing += each.Quantity
		}
		part := kept.Parts(kept.Lines[0])[0]
		if got := fmt.Sprintf("MUG %d/%d@%s, undoing %d", part.Shipped, part.Quantity, part.Location, undoing); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
