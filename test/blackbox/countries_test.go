package blackbox

import (
	"net/http"
	"strings"
	"testing"

	chn "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

func boughtIn(country string) func(*simulator.Order) {
	return func(o *simulator.Order) { o.Country = country }
}

func TestEveryPlatformsOrderHasItsCountry(t *testing.T) {
	newHub(t, nil).onEveryMarket(func(t *testing.T, m *market) {
		m.put("MUG", 5)
		m.offer("mug", parts{"MUG": 1}, 5)
		german, masked := m.buy(lines{"mug": 1}, boughtIn("DE")), m.buy(lines{"mug": 1}, boughtIn("**"))

		m.goLive()

		m.awaitStock("MUG", "5/2/3")
		equal(t, "the country", m.reservation(german).GetShipToCountry(), "DE")
		marketplace := map[simulator.Kind]string{simulator.Amazon: "US"}[m.Kind]
		equal(t, "one that cannot be read", m.reservation(masked).GetShipToCountry(), marketplace)
	})
}

func TestAnAmazonAppThatMayNotReadRecipientsStillGetsItsOrders(t *testing.T) {
	m := newHub(t, stock{"MUG": 5}).market(simulator.Amazon, "east", func(market http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.URL.RawQuery, "RECIPIENT") {
				http.Error(w, `{"errors": [{"code": "Unauthorized", "message": "Access is denied"}]}`, http.StatusForbidden)
				return
			}
			market.ServeHTTP(w, r)
		})
	})
	m.offer("mug", parts{"MUG": 1}, 5)
	order := m.buy(lines{"mug": 1}, boughtIn("DE"))

	m.goLive()

	m.awaitStock("MUG", "5/1/4")
	equal(t, "its marketplace's country", m.reservation(order).GetShipToCountry(), "US")
}

func TestAMarketplaceShowsNoMoreThanItsBuyersCountryCanGet(t *testing.T) {
	m := newHub(t, stock{"MUG": 3, "MUG@west": 50}).market(simulator.Amazon, "east")
	m.on(&inv.Channel{
		Id: m.channel, WarehouseIds: []string{"east", "west"},
		WarehousesByCountry: map[string]*inv.Channel_Route{"US": {WarehouseIds: []string{"east"}}},
	})
	m.offer("mug", parts{"MUG": 1}, 50)

	m.goLive(func(c *chn.Connection) {
		for _, location := range c.GetLocations() {
			location.WarehouseIds = nil
		}
	})

	m.awaitShown(stock{"mug": 3})
}

func TestEveryOrderFileGivesTheCountry(t *testing.T) {
	s := newShop(t, stock{"MUG": 50})
	must(s.CreateWarehouse(s.ctx, &inv.CreateWarehouseRequest{Warehouse: &inv.Warehouse{Id: "uk", Kind: inv.WarehouseKind_WAREHOUSE_KIND_OVERSEAS_3PL, Country: "GB"}}))(t)
	s.on(&inv.Channel{Id: "shop", WarehouseIds: []string{"east", "uk"}})
	ok(t, s.adjust("MUG@uk", 50))
	s.list("mug", parts{"MUG": 1})
	files := []string{
		file(t, tabs("order-id|purchase-date|sku|quantity-to-ship|ship-country\nunshipped|2026-06-01T10:00:00Z|mug|1|GB\n")),
		file(t, tabs("amazon-order-id|order-status|fulfillment-channel|sku|quantity|ship-country\nall|Pending|Merchant|mug|1|GB\nsold|Pending|Merchant|mug|1|Narnia\n")),
		file(t, "Name,Id,Lineitem sku,Lineitem quantity,Lineitem requires shipping,Billing Country,Shipping Country\n#1,shopify,card,1,false,US,GB\n#1,,mug,1,true,,\n"),
		file(t, "Order ID,Order Status,SKU Reference No.,Quantity,Country\nshopee,To ship,mug,1,UK\n"),
		file(t, "Order ID,Order Status,Seller SKU,Quantity,Country\n576,To ship,mug,1,United Kingdom\n"),
		file(t, "订单号,商品编码,数量,收货国家\nerp,MUG,1,英国\nunsold,MUG,1,纳尼亚\n"),
	}

	result := s.run(append([]string{"orders", "import", "--channel", "shop"}, files...)...)

	result.failed(t, "bad rows: 1")
	contains(t, result.stdout+result.stderr, `"Narnia", which is not a country`, `"纳尼亚", which is not a country: write its code`)
	s.wantStock("MUG@uk", "50/6/44")
	s.wantStock("MUG", "50/1/49")
}
