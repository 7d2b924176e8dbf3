package shopee

import (
	"encoding/json"
	"net/http/httptest"
	"testing"

	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform/platformtest"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

func newShop(t *testing.T) (*Adapter, *simulator.Market) {
	market := simulator.New(simulator.Shopee)
	server := httptest.NewServer(market)
	t.Cleanup(server.Close)
	request := market.Connection("shop", server.URL, "east")
	shop := request.GetConnection().GetShopee()
	settings := connection.Shopee{PartnerID: shop.GetPartnerId(), ShopID: shop.GetShopId(), BaseURL: server.URL}
	return New(platformtest.Session(t, request.GetCredentials()), settings), market
}

func TestAnItemsLocationIsReadInEitherForm(t *testing.T) {
	for text, want := range map[string]itemLocation{`"SGZ"`: "SGZ", `["SGZ"]`: "SGZ", `[17]`: "17", `["IDL", "IDG"]`: "", `[]`: "", `null`: "", `{}`: ""} {
		var got itemLocation
		err := json.Unmarshal([]byte(text), &got)
		if err != nil || got != want {
			t.Errorf("%s gives %q and %v", text, got, err)
		}
	}
}

func TestAnOrderWhoseDetailsAreRefusedHoldsUpNoOther(t *testing.T) {
	a, market := newShop(t)
	market.Sell(simulator.Order{Lines: []simulator.Line{{SKU: "MUG", Quantity: 1}, {SKU: "CUP", Quantity: 2, Location: "SGZ"}}})
	market.Garble(market.Sell(simulator.Order{Lines: []simulator.Line{{SKU: "LID", Quantity: 1}}}), "item_list")
	market.Sell(simulator.Order{Lines: []simulator.Line{{SKU: "CUP", Quantity: 1, Shipped: 1}}})

	page, err := a.Orders(t.Context(), platformtest.LastHour())

	if got := platformtest.Describe(page.Orders...); err != nil || got != "MUG 0/1@1, CUP 0/2@SGZ; waits; CUP 1/1@1" {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestGoodsThatWereSentAheadLeaveWithTheirBookingAndNotTheirOrder(t *testing.T) {
	a, market := newShop(t)
	booked := market.Sell(simulator.Order{IsBooking: true, Lines: []simulator.Line{{SKU: "MUG", Quantity: 2, Shipped: 2}}})
	matched := market.Sell(simulator.Order{MatchedTo: booked, Lines: []simulator.Line{{SKU: "MUG", Quantity: 2}}})

	page, ordersErr := a.Orders(t.Context(), platformtest.LastHour())
	bookings, _, err := a.Bookings(t.Context(), platformtest.LastHour())

	if err != nil || ordersErr != nil || len(bookings) != 1 || string(bookings[0].Matched) != matched || string(bookings[0].ID) != booked {
		t.Fatalf("got %+v, %v and %v", bookings, err, ordersErr)
	}
	if got := platformtest.Describe(append(page.Orders, bookings[0].Snapshot)...); got != "MUG! 0/2@1; MUG 2/2@1" {
		t.Error(got)
	}
}
