package shopee

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform/platformtest"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

func sellMugs(market *simulator.Market) string {
	return market.Sell(simulator.Order{Paid: true, Lines: []simulator.Line{{SKU: "MUG", Quantity: 3, Shipped: 3}}})
}

func TestOnlyGoodsThatHaveReachedTheSellerComeBack(t *testing.T) {
	for want, r := range map[string]simulator.Return{
		"":                   {},
		"2998 USD":           {Kept: true, Refunded: true},
		"2998 USD, awaited":  {Stage: simulator.OnItsWay, Refunded: true},
		"2 MUG":              {Stage: simulator.Received},
		"2 MUG, 2998 USD":    {Stage: simulator.Received, Refunded: true},
		", awaited (Shopee)": {Stage: simulator.Received, ToPlatform: true},
	} {
		a, market := newShop(t)
		id := sellMugs(market)
		r.ID, r.SKU, r.Quantity = "1", "MUG", 2
		market.SetReturn(id, r)

		page, err := a.Returns(t.Context(), platformtest.LastHour())
		returns, ending := page.Returns[order.ID(id)], ""
		for _, awaited := range page.Awaited {
			more, isAwaited, err := a.TrackReturn(t.Context(), awaited)
			if err != nil {
				t.Fatal(err)
			}
			returns = append(returns, more...)
			if isAwaited {
				ending = ", awaited" + map[bool]string{true: " (Shopee)"}[r.ToPlatform]
			}
		}

		if got := platformtest.DescribeReturns(returns...) + ending; got != want || err != nil || market.Breaches() != nil {
			t.Errorf("got %q, %v and %v, want %q", got, err, market.Breaches(), want)
		}
	}
}

func TestReturnsComeInPages(t *testing.T) {
	a, market := newShop(t)
	id := sellMugs(market)
	for i := range 101 {
		market.SetReturn(id, simulator.Return{ID: fmt.Sprint(i), SKU: "MUG", Quantity: 1, Stage: simulator.OnItsWay})
	}
	window := platformtest.LastHour()

	first, firstErr := a.Returns(t.Context(), window)
	window.Token = first.Next
	second, err := a.Returns(t.Context(), window)

	if len(first.Awaited) != 100 || len(second.Awaited) != 1 || second.Next != "" || firstErr != nil || err != nil {
		t.Errorf("got %d and %v, then %+v and %v", len(first.Awaited), firstErr, second, err)
	}
}

func TestShopeesWarehouseSendsOnOnlyWhatItSays(t *testing.T) {
	var r shopeeReturn
	err := json.Unmarshal([]byte(`{"validation_type": "warehouse_validation", "item": [{"item_id": 1, "item_sku": "MUG", "amount": 3}],
		"follow_up_action_list": [{"item_id": 1, "qty": 1, "current_status": 1}, {"item_id": 1, "qty": 2, "current_status": 2}]}`), &r)

	if got := platformtest.DescribeReturns(r.arrived(time.Now())); got != "2 MUG" || err != nil {
		t.Error(got, err)
	}
}

func TestAnUndeliveredParcelIsAwaitedUntilItIsBack(t *testing.T) {
	a, market := newShop(t)
	id := sellMugs(market)
	market.Change(id, func(o *simulator.Order) { o.Cancelled = true })
	seen, err := a.Order(t.Context(), order.ID(id))
	if err != nil || !seen.AwaitsReturn {
		t.Fatalf("%+v, %v", seen, err)
	}

	for _, want := range []string{"", "3 MUG"} {
		returns, isAwaited, err := a.TrackReturn(t.Context(), platform.AwaitedReturn{Order: seen.ID})
		if got := platformtest.DescribeReturns(returns...); got != want || isAwaited != (want == "") || err != nil {
			t.Errorf("got %q, %t and %v, want %q", got, isAwaited, err, want)
		}
		market.Change(id, func(o *simulator.Order) { o.CameBack = time.Now() })
	}
}
