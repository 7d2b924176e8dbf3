package tiktok

import (
	"net/http/httptest"
	"testing"

	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform/platformtest"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

func TestAMalformedOrderKeepsItsIDAndLinesAndCanBeFetchedAgain(t *testing.T) {
	market := simulator.New(simulator.TikTok)
	server := httptest.NewServer(market)
	defer server.Close()
	request := market.Connection("shop", server.URL, "east")
	shop := request.GetConnection().GetTiktokShop()
	a := New(platformtest.Session(t, request.GetCredentials()), connection.TikTokShop{
		AppKey: shop.GetAppKey(), ShopCipher: shop.GetShopCipher(), BaseURL: server.URL, TokenURL: shop.GetTokenUrl(),
	})
	id := market.Sell(simulator.Order{Lines: []simulator.Line{{SKU: "MUG", Quantity: 2}}})
	market.Garble(id, "collection_time")

	page, err := a.Orders(t.Context(), platformtest.LastHour())
	if got := platformtest.Describe(page.Orders...); err != nil || got != "MUG 0/2@1, waits" {
		t.Fatalf("got %q and %v", got, err)
	}

	market.Garble(id)
	mended, err := a.Order(t.Context(), order.ID(id))
	if got := platformtest.Describe(mended); err != nil || got != "MUG 0/2@1" {
		t.Errorf("mended, got %q and %v", got, err)
	}
}
