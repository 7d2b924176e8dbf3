package sample

import (
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

const (
	shenzhen, losAngeles, newJersey, singapore, fba = "shenzhen", "los-angeles", "new-jersey", "singapore", "fba-us"
	webShop, amazon, shopify, shopee, tiktok        = "web-shop", "amazon-us", "shopify-us", "shopee-sg", "tiktok-us"

	currency = "USD"
	day      = 24 * time.Hour
	// fullShelf is what a selling warehouse starts with of each staple, and is topped up by.
	fullShelf = 400
)

var warehouses = []*inventoryv1.Warehouse{
	{Id: shenzhen, Kind: inventoryv1.WarehouseKind_WAREHOUSE_KIND_CONSOLIDATION, Country: "CN", Name: "Sample Tea Ware 深圳集货仓"},
	{Id: losAngeles, Kind: inventoryv1.WarehouseKind_WAREHOUSE_KIND_OVERSEAS_3PL, Country: "US", Name: "Sample Tea Ware Los Angeles"},
	{Id: newJersey, Kind: inventoryv1.WarehouseKind_WAREHOUSE_KIND_OVERSEAS_3PL, Country: "US", Name: "Sample Tea Ware New Jersey"},
	{Id: singapore, Kind: inventoryv1.WarehouseKind_WAREHOUSE_KIND_BONDED, Country: "SG", Name: "Sample Tea Ware Singapore"},
	{Id: fba, Kind: inventoryv1.WarehouseKind_WAREHOUSE_KIND_PLATFORM, Country: "US", Name: "Sample Tea Ware at Amazon"},
}

var (
	selling  = []string{losAngeles, newJersey, singapore}
	channels = []*inventoryv1.Channel{
		{Id: webShop, WarehouseIds: []string{losAngeles, newJersey}, AllowSplit: true, Priority: 1},
		{Id: amazon, WarehouseIds: []string{newJersey}, SafetyBuffer: 5, Priority: 3},
		{Id: shopify, WarehouseIds: []string{newJersey}, Priority: 2},
		{Id: shopee, WarehouseIds: []string{singapore}, Priority: 2},
		{Id: tiktok, WarehouseIds: []string{losAngeles}, SafetyBuffer: 2, Priority: 2},
	}
)

// product is a master SKU and its price in the web shop, in cents. With parts it is a kit.
type product struct {
	sku, name string
	price     int64
	parts     []*skumappingv1.Item
}

// listing is the name under which every channel sells it.
func (p product) listing() string { return strings.ToLower(p.sku) }

var (
	teapot  = product{sku: "TEAPOT-GLASS", name: "Glass teapot, 800 ml", price: 2400}
	gaiwan  = product{sku: "GAIWAN-WHITE", name: "白瓷盖碗 150 毫升", price: 1600}
	cup     = product{sku: "CUP-CELADON", name: "青瓷品茗杯", price: 650}
	mug     = product{sku: "MUG-STONE", name: "Stoneware mug, 350 ml", price: 1200}
	tray    = product{sku: "TRAY-BAMBOO", name: "竹制茶盘", price: 2900}
	infuser = product{sku: "INFUSER-STEEL", name: "Steel infuser", price: 550}
	caddy   = product{sku: "CADDY-TIN", name: "Tin tea caddy", price: 900}
	whisk   = product{sku: "WHISK-BAMBOO", name: "Bamboo matcha whisk", price: 1100}
	// The clay teapot sells out every minute, and the kettle has been oversold.
	clayPot = product{sku: "TEAPOT-CLAY", name: "紫砂壶（限量）", price: 8800}
	kettle  = product{sku: "KETTLE-GOOSENECK", name: "Gooseneck kettle, 900 ml", price: 5900}
	// The teas are bought in lots.
	matcha    = product{sku: "TEA-MATCHA", name: "Matcha, 30 g tin", price: 1900}
	springTea = product{sku: "TEA-LONGJING", name: "明前龙井 50 克（预售）", price: 3200}

	// staples never run out, so a marketplace cannot oversell them.
	staples = []product{teapot, gaiwan, cup, mug, tray, infuser, caddy, whisk}
	kits    = []product{
		{"SET-GONGFU", "功夫茶具套装", 6400, []*skumappingv1.Item{{Sku: gaiwan.sku, Quantity: 1}, {Sku: cup.sku, Quantity: 4}, {Sku: tray.sku, Quantity: 1}}},
		{"SET-TEA-FOR-TWO", "Tea for two gift set", 4500, []*skumappingv1.Item{{Sku: teapot.sku, Quantity: 1}, {Sku: mug.sku, Quantity: 2}}},
	}
	everyday = slices.Concat(staples, kits)
	products = slices.Concat(everyday, []product{clayPot, kettle, matcha, springTea})
)

// unmapped are listings that nobody has given a meaning.
var unmapped = []*skumappingv1.Listing{
	{ChannelId: tiktok, ListingSku: "TT-teapot-glass-800", Title: "Glass teapot 800ml, live deal"},
	{ChannelId: amazon, ListingSku: "MUG-STONE-FBM", Title: "Stoneware mug 350 ml"},
	{ChannelId: shopee, ListingSku: "gaiwan-white-150", Title: "白瓷盖碗 150 毫升 新款"},
}

func cents(amount int64) *commonv1.Money { return &commonv1.Money{Amount: amount, Currency: currency} }

func ago(d time.Duration) *timestamppb.Timestamp { return timestamppb.New(time.Now().Add(-d)) }

func (s script) openWarehouses() {
	for _, w := range warehouses {
		s.do(s.Inventory.CreateWarehouse(s.ctx, &inventoryv1.CreateWarehouseRequest{Warehouse: w}))
	}
	for _, c := range channels {
		s.do(s.Inventory.SetChannel(s.ctx, &inventoryv1.SetChannelRequest{Channel: c}))
	}
	for _, p := range staples {
		s.shelve(shenzhen, p, 10*fullShelf)
		for _, warehouse := range selling {
			s.shelve(warehouse, p, fullShelf)
		}
	}
	s.shelve(fba, mug, 120)
	s.shelve(shenzhen, kettle, 300)
	s.shelve(losAngeles, kettle, kettlesOnRecord)
}

func (s script) shelve(warehouse string, p product, units int64) {
	s.do(s.Inventory.AdjustStock(s.ctx, &inventoryv1.AdjustStockRequest{
		RequestId: "opening", WarehouseId: warehouse, Sku: p.sku, Delta: units, Reason: "opening stock", OccurredAt: ago(10 * day),
	}))
}

func (s script) listProducts() {
	for _, p := range products {
		s.do(s.SKUMapping.SetProduct(s.ctx, &skumappingv1.SetProductRequest{Product: &skumappingv1.Product{
			Sku: p.sku, Name: p.name, Components: p.parts, DeclaredValue: p.declaredValue(),
		}}))
		s.list(webShop, p, nil)
	}
	imported, err := s.SKUMapping.ImportListings(s.ctx, &skumappingv1.ImportListingsRequest{Listings: unmapped})
	s.do(nil, err)
	for _, result := range imported.GetResults() {
		s.do(nil, client.ResultError(result.GetError()))
	}
}

func (p product) declaredValue() *commonv1.Money { return cents(p.price / 4) }

func (s script) list(channel string, p product, ids *skumappingv1.PlatformIds) {
	s.do(s.SKUMapping.SetListing(s.ctx, &skumappingv1.SetListingRequest{Listing: &skumappingv1.Listing{
		ChannelId: channel, ListingSku: p.listing(), Title: p.name, PlatformIds: ids,
		Components: []*skumappingv1.Component{{Part: &skumappingv1.Component_Sku{Sku: p.sku}, Quantity: 1}},
	}}))
}

func (s script) allot() {
	s.do(s.Inventory.CreateAllotment(s.ctx, &inventoryv1.CreateAllotmentRequest{
		AllotmentId: "live-sale", WarehouseId: losAngeles, Sku: teapot.sku, ChannelId: tiktok, Quantity: 120,
		Expiry: &inventoryv1.CreateAllotmentRequest_Ttl{Ttl: durationpb.New(30 * day)},
	}))
}
