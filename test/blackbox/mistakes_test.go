package blackbox

import (
	"net/http"
	"strings"
	"testing"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/services/console"
)

func TestListingsGoOnlyIntoAChannelThatExists(t *testing.T) {
	s := newShop(t, stock{"CUP": 1})
	path := file(t, "listing,sku\ncup,CUP\n")
	withoutInventory := func() result {
		return tallyport(t, "listings", "import", path, "--channel", "shop", "--address", s.mapping.address)
	}

	s.run("listings", "import", path, "--channel", "shpo").failed(t, `channel "shpo" does not exist (there are: shop)`)
	s.run("listings", "export", "--channel", "shpo").failed(t, `channel "shpo" does not exist`)
	s.importListings("listing,component listing,component channel\nalias,cup,shpo\n").failed(t, "line 2", `component channel "shpo" does not exist`)
	withoutInventory().failed(t, "--sku-mapping-address")
	equal(t, "edits", s.mappingHead(), 0)

	s.importListingsFrom(path).succeeded(t)
	withoutInventory().succeeded(t)

	// SKU mapping cannot ask inventory, but it says when it first hears of a channel.
	for channel, want := range map[string]bool{"shop": false, "shpo": true} {
		listing := &mapping.Listing{ChannelId: channel, ListingSku: "stray", Components: parts{"CUP": 1}.components()}
		equal(t, channel+" is new to SetRules", must(s.mapping.SKUMapping.SetRules(s.ctx, &mapping.SetRulesRequest{RuleSet: &mapping.RuleSet{ChannelId: channel}}))(t).GetNewChannel(), want)
		equal(t, channel+" is new to SetListing", must(s.mapping.SKUMapping.SetListing(s.ctx, &mapping.SetListingRequest{Listing: listing}))(t).GetNewChannel(), want)
	}
	contains(t, s.run("listings", "export", "--channel", "shpo").succeeded(t), "stray")
}

func TestAMistypedSKUIsRefusedAndAnyUnknownOneIsNamed(t *testing.T) {
	s := newShop(t, stock{"MUG-1": 5})
	const text = "listing,sku\none,MUG-1\ntwo,MUG-2\nslip,MGU-1\n"

	s.importListings(text).failed(t, `line 4: listing "slip": MGU-1 is neither a product nor stocked, and looks like a slip for MUG-1`, "--new-skus", "bad rows: 1")
	equal(t, "edits", s.mappingHead(), 0)

	confirmed := s.importListings(text, "--new-skus")
	contains(t, confirmed.succeeded(t), `"created":3`, `"unknownSkus":[{"sku":"MUG-2","nearest":"MUG-1"},{"sku":"MGU-1","nearest":"MUG-1"}]`)
	contains(t, confirmed.stderr, "line 3: MUG-2 (nearest: MUG-1) is neither a product nor stocked")
	again := s.run("listings", "import", file(t, text), "--channel", "shop")
	contains(t, again.succeeded(t), "3 unchanged", "Neither a product nor stocked: MUG-2 (nearest: MUG-1), MGU-1 (nearest: MUG-1).")

	s.products("CUP", "LID")
	want := []*mapping.UnknownSku{{Sku: "CPU", NearestSku: "CUP"}}
	kit := &mapping.Product{Sku: "SET", Components: parts{"CPU": 1, "LID": 1}.items()}
	listing := &mapping.Listing{ChannelId: "shop", ListingSku: "set", Components: parts{"CPU": 1, "LID": 1}.components()}
	equal(t, "CreateProduct", must(s.mapping.SKUMapping.CreateProduct(s.ctx, &mapping.CreateProductRequest{Product: kit}))(t).GetUnknownSkus(), want)
	equal(t, "SetProduct", must(s.mapping.SKUMapping.SetProduct(s.ctx, &mapping.SetProductRequest{Product: kit}))(t).GetUnknownSkus(), want)
	equal(t, "SetListing", must(s.mapping.SKUMapping.SetListing(s.ctx, &mapping.SetListingRequest{Listing: listing}))(t).GetUnknownSkus(), want)
	imported := must(s.mapping.SKUMapping.ImportListings(s.ctx, &mapping.ImportListingsRequest{Listings: []*mapping.Listing{listing}}))(t)
	equal(t, "ImportListings", imported.GetResults()[0].GetResponse().GetUnknownSkus(), want)

	var address string
	startNode(t, anyPort, client.Addresses{Default: keptAddress(t), Inventory: s.node.address, SKUMapping: s.mapping.address},
		opener(console.Open, console.Config{Listen: anyPort, Listening: func(url string) { address = url }}))
	_, section, _ := strings.Cut(newStaff(t, address, new(http.Transport)).get("/listings").body, `id="unknown"`)
	contains(t, section, "<td>CPU<", ">CUP</a>", ">SET</a>", "<td>MGU-1<", "<td>MUG-2<", "slip")
	equal(t, "a stocked SKU is shown as unknown", strings.Contains(section, "<td>MUG-1<"), false)
}

func TestACountryOrCurrencyMustBeAnISOCode(t *testing.T) {
	s := newShop(t, nil)

	err := errOf(s.CreateWarehouse(s.ctx, &inv.CreateWarehouseRequest{Warehouse: &inv.Warehouse{Id: "leeds", Kind: inv.WarehouseKind_WAREHOUSE_KIND_DOMESTIC, Country: "UK"}}))
	wantInvalid(t, err, "warehouse.country")
	contains(t, err.Error(), "is GB")

	err = s.setProduct(&mapping.Product{Sku: "CUP", DeclaredValue: &commonv1.Money{Amount: 1, Currency: "RMB"}})
	wantInvalid(t, err, "product.declared_value.currency")
	contains(t, err.Error(), "is CNY")
	statement := file(t, "order,type,amount,currency\n1,refund,5,UDS\n")
	s.run("statement", "import", statement, "--channel", "shop", "--from", "2026-06-01T00:00:00Z", "--until", "2026-07-01T00:00:00Z").failed(t, "line 2", `"UDS" is not an ISO 4217`)

	// A code that an earlier release stored blocks no other edit.
	s.products("CUP")
	openDatabase(t, s.deployment.DatabaseURL, "sku_mapping").exec(`UPDATE products SET declared_value = '{"amount":1,"currency":"RMB"}'`)
	ok(t, s.setProduct(&mapping.Product{Sku: "CUP", Name: "Cup"}))
}
