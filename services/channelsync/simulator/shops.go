package simulator

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

const (
	// SecondShop is the id of a further shop of the seller's on Shopee or TikTok Shop. It has nothing to sell.
	SecondShop = 600001
	// FirstLocation is the name of Location.
	FirstLocation = "Main"

	secondCipher    = "ROW_second"
	tiktokShopsPath = "/authorization/202309/shops"
)

// shops is what the look-ups find beyond one shop with one location.
type shops struct {
	hasSecond bool
	locations []place
}

type place struct{ id, name string }

// OpenSecondShop has the seller authorise two shops from now on, on Shopee through a main account.
func (m *Market) OpenSecondShop() {
	defer m.lock()()
	m.shops.hasSecond = true
}

// AddLocation gives the shop another place for stock. On Shopee, only then does it list any.
func (m *Market) AddLocation(id, name string) {
	defer m.lock()()
	m.shops.locations = append(m.shops.locations, place{id, name})
}

func (m *Market) allLocations() []place {
	return append([]place{{Location, FirstLocation}}, m.shops.locations...)
}

// scopePaths has the start of each path that a scope opens. A longer one comes before one that it starts with.
var scopePaths = map[Kind][]struct{ path, scope string }{
	Amazon: {{"/listings/", "Product Listing"}, {"/orders/", "Inventory and Order Tracking"}, {"/fba/", fulfilmentRole}},
	Shopee: {{"/api/v2/product/", "Product"}, {"/api/v2/order/", "Order"}, {"/api/v2/returns/", "Returns"}, {"/api/v2/logistics/", "Logistics"}},
	TikTok: {
		{"/authorization/", "seller.authorization.info"}, {"/logistics/", "seller.logistics"}, {"/order/", "seller.order.info"},
		{"/product/202309/products/search", "seller.product.basic"}, {"/product/202309/products/", "seller.product.write"},
		{"/product/", "seller.product.basic"}, {"/return_refund/", "seller.return_refund.basic"},
	},
}

const fulfilmentRole = "Amazon Fulfillment"

func (m *Market) lacksScopeFor(r *http.Request) bool {
	for _, each := range scopePaths[m.Kind] {
		if strings.HasPrefix(r.URL.Path, each.path) {
			return slices.Contains(m.withheld, each.scope)
		}
	}
	return false
}

func (m *Market) grantedScopes() []string {
	granted := []string{}
	for _, each := range scopePaths[m.Kind] {
		if !slices.Contains(m.withheld, each.scope) && !slices.Contains(granted, each.scope) {
			granted = append(granted, each.scope)
		}
	}
	return granted
}

func (m *Market) routeLookUps() {
	switch m.Kind {
	case Amazon:
		m.amazonCall("GET /sellers/v1/marketplaceParticipations", amazonRead, m.amazonParticipations)
		m.amazonCall("GET "+amazonReportsPath+"/reports", amazonRead, m.amazonReportList)
	case Shopee:
		m.route("POST /api/v2/auth/token/get", m.shopeeFirstTokens)
		m.shopeeCall("GET /api/v2/shop/get_shop_info", m.shopeeShopInfo)
		m.shopeeCall("GET /api/v2/shop/get_warehouse_detail", m.shopeeWarehouses)
		m.shopeeCall("GET /api/v2/logistics/get_channel_list", func(*http.Request) object { return shopeeReply(object{"logistics_channel_list": []object{}}) })
	case TikTok:
		m.route("GET /api/v2/token/get", m.tiktokFirstTokens)
		m.tiktokCall("GET "+tiktokShopsPath, m.tiktokShops)
		m.tiktokCall("GET /logistics/202309/warehouses", m.tiktokWarehouses)
	case Shopify: // its look-ups are operations
	}
}

// amazonParticipations has a store that Amazon has made up, and one that the seller has left.
func (m *Market) amazonParticipations(*http.Request) (int, object) {
	store := func(id, country string, takesPart bool) object {
		return object{
			"marketplace":   object{"id": id, "name": country, "countryCode": country, "defaultCurrencyCode": "USD", "defaultLanguageCode": "en_US", "domainName": "amazon.example"},
			"participation": object{"isParticipating": takesPart, "hasSuspendedListings": false}, "storeName": "Tea",
		}
	}
	return http.StatusOK, object{"payload": []object{
		store(Canada, "CA", true), store("A2ZV50J4W1RKNI", "US", true), store(marketplaceID, "US", true), store("A1AM78C64UM0Y8", "MX", false),
	}}
}

func (m *Market) amazonReportList(r *http.Request) (int, object) {
	if strings.Contains(r.FormValue("reportTypes"), "_AFN_") && slices.Contains(m.withheld, fulfilmentRole) {
		return amazonDenied()
	}
	return http.StatusOK, object{"reports": []object{}}
}

func (m *Market) shopifyLocations(shopifyRequest) (data object, cost int) {
	locations := each(m.allLocations(), func(p place) object {
		return object{"id": locationPrefix + p.id, "name": m.ifGranted("read_locations", p.name)}
	})
	return object{"shop": object{"name": "Tea"}, "locations": paged(locations)}, 3 + len(locations)
}

func (m *Market) isShopeeShop(id int64) bool {
	return id == shopID || id == SecondShop && m.shops.hasSecond
}

func (m *Market) shopeeShopInfo(r *http.Request) object {
	info := object{"error": "", "shop_name": "Tea", "region": "SG", "status": "NORMAL", "expire_time": m.consentEnd().Unix()}
	if number(r.FormValue("shop_id")) == SecondShop {
		info["shop_name"], info["region"] = "Kopi", "MY"
	}
	return info
}

func (m *Market) shopeeWarehouses(r *http.Request) object {
	if len(m.shops.locations) == 0 || number(r.FormValue("shop_id")) == SecondShop {
		return shopeeError("warehouse.error_not_in_whitelist", "Your shop is not in multi-warehouse whitelist.")
	}
	return object{"error": "", "response": each(m.allLocations(), func(p place) object { return object{"location_id": p.id, "warehouse_name": p.name} })}
}

// hasCipher reports whether a call names a shop. The look-up of shops must name none.
func (m *Market) hasCipher(r *http.Request) bool {
	cipher := r.URL.Query().Get("shop_cipher")
	if r.URL.Path == tiktokShopsPath {
		return cipher == ""
	}
	return cipher == shopCipher || cipher == secondCipher && m.shops.hasSecond && r.Method == http.MethodGet
}

func (m *Market) tiktokShops(*http.Request, tiktokBody) object {
	all := []object{{"id": fmt.Sprint(shopID), "name": "Tea", "region": "US", "cipher": shopCipher}}
	if m.shops.hasSecond {
		all = append(all, object{"id": fmt.Sprint(SecondShop), "name": "Kopi", "region": "MY", "cipher": secondCipher})
	}
	return tiktokReply(object{"shops": all})
}

func (m *Market) tiktokWarehouses(*http.Request, tiktokBody) object {
	warehouse := func(p place, kind string) object {
		return object{"id": p.id, "name": p.name, "type": kind, "effect_status": "ENABLED"}
	}
	forSales := each(m.allLocations(), func(p place) object { return warehouse(p, "SALES_WAREHOUSE") })
	return tiktokReply(object{"warehouses": append(forSales, warehouse(place{"9", "Returns"}, "RETURN_WAREHOUSE"))})
}
