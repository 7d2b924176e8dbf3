package blackbox

import (
	"strings"
	"testing"

	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// But for Amazon's real reports, these files are made up, in the layouts that the platforms export.

func tabs(text string) string { return strings.ReplaceAll(text, "|", "\t") }

func TestRealAmazonReportsImport(t *testing.T) {
	files, err := rig.PublicData("amazon/*.tsv")
	if err != nil {
		t.Skip(err)
	}
	s := newShop(t, nil)

	equal(t, "without products", s.importListingsFrom(files[0]).succeeded(t), listingsSummary(40, 0, 0, 40, 0, 0))
	equal(t, "with products", s.importListingsFrom(files[0], "--create-products").succeeded(t), listingsSummary(0, 40, 0, 0, 40, 0))
	equal(t, "the later report", s.importListingsFrom(files[1]).succeeded(t), listingsSummary(0, 0, 40, 0, 0, 0))
	counted := s.run("stock", "import", files[0], "--channel", "shop", "--warehouse", "east", "--json").succeeded(t)

	equal(t, "counts", counted, `{"counted":39,"zeroed":0,"stale":0,"replayed":0,"skippedRows":1}`)
	s.wantStock("0J-3QVQ-PCR5", "7/0/7")
	equal(t, "ASIN", s.listing("0J-3QVQ-PCR5").GetPlatformIds().GetAsin(), "B005X64OA8")
	fulfilled := 0
	for _, l := range s.listings() {
		if l.GetPlatformFulfilled() {
			fulfilled++
		}
	}
	equal(t, "listings that Amazon fulfils", fulfilled, 1)
}

func TestEachPlatformsExportGivesListingsAndStock(t *testing.T) {
	type listings = []*mapping.Listing
	for name, c := range map[string]struct {
		file  func(testing.TB) string
		args  []string
		want  listings
		stock map[string]string
	}{
		"Amazon": {
			file: func(t testing.TB) string {
				return file(t, tabs("item-name|seller-sku|quantity|asin1|product-id|fulfilment-channel\n\"Big mug|A|5|B01|036000291452|DEFAULT\n12\" pan|B||B02|B02|AMAZON_EU\n"))
			},
			want: listings{
				{ListingSku: "A", Title: `"Big mug`, Gtin: "036000291452", PlatformIds: &mapping.PlatformIds{Asin: "B01"}},
				{ListingSku: "B", Title: `12" pan`, PlatformFulfilled: true, PlatformIds: &mapping.PlatformIds{Asin: "B02"}},
			},
			stock: map[string]string{"A@east": "5/0/5"},
		},
		"Amazon Japan": {
			file: func(t testing.TB) string {
				return file(t, tabs("商品名|出品者SKU|在庫数|フルフィルメント・チャンネル\nマグ|A|5|DEFAULT\n"))
			},
			want:  listings{{ListingSku: "A", Title: "マグ"}},
			stock: map[string]string{"A@east": "5/0/5"},
		},
		"Shopify classic": {
			file: func(t testing.TB) string {
				return file(t, "Handle,Title,Body (HTML),Option1 Value,Variant SKU,Variant Inventory Qty,Variant Barcode,Image Src\n"+
					"mug,Mug,\"<p>a,\nb</p>\",Red,'007,5,'036000291452,1.jpg\nmug,,,Blue,B,-2,n/a,\nmug,,,,,,,2.jpg\npan,Pan,,Default Title,C,,,\n")
			},
			want:  listings{{ListingSku: "007", Title: "Mug Red", Gtin: "036000291452"}, {ListingSku: "B", Title: "Mug Blue"}, {ListingSku: "C", Title: "Pan"}},
			stock: map[string]string{"007@east": "5/0/5", "B@east": "0/0/0"},
		},
		"Shopify newer": {
			file: func(t testing.TB) string {
				return file(t, "Title,URL handle,SKU,Barcodes,Option1 value,Inventory quantity\nMug,mug,A,,Default Title,\"1,200\"\n")
			},
			want:  listings{{ListingSku: "A", Title: "Mug"}},
			stock: map[string]string{"A@east": "1200/0/1200"},
		},
		"Shopify inventory": {
			file: func(t testing.TB) string {
				return file(t, "Handle,Title,Option1 Value,SKU,Location,Available (not editable),On hand (current),On hand (new)\n"+
					"mug,Mug,Red,A,Main St,4,5,\nmug,Mug,Red,A,Dock,1,1,9\npan,Pan,Default Title,B,Dock,Not Stocked,Not Stocked,\n")
			},
			args:  []string{"--locations", "Main St=east,Dock=west"},
			want:  listings{{ListingSku: "A", Title: "Mug Red"}, {ListingSku: "B", Title: "Pan"}},
			stock: map[string]string{"A@east": "5/0/5", "A@west": "9/0/9"},
		},
		"Shopee": {
			file: func(t testing.TB) string {
				return workbook(t, "et_title_product_id|et_title_product_name|et_title_variation_id|et_title_variation_name|et_title_parent_sku|et_title_variation_sku|et_title_variation_stock\n"+
					"sales_info|a1b2|0\nKode Produk|Nama Produk|Kode Variasi|Nama Variasi|SKU Induk|SKU|Stok\n||||||Wajib\n\n|||||Maks. 100|\n"+
					"11|Mug|21|Red|MUG|A|5\n12|Pan|0||B||7")
			},
			want: listings{
				{ListingSku: "A", Title: "Mug Red", PlatformIds: &mapping.PlatformIds{ItemId: "11", ModelId: "21"}},
				{ListingSku: "B", Title: "Pan", PlatformIds: &mapping.PlatformIds{ItemId: "12", ModelId: "0"}},
			},
			stock: map[string]string{"A@east": "5/0/5", "B@east": "7/0/7"},
		},
		"TikTok Shop": {
			file: func(t testing.TB) string {
				const header = "product_id|product_name|sku_id|price|warehouse_quantity/7300000000000000001|seller_sku\nV3|Sales_Information\n" +
					"Product ID|Product name|SKU ID|Price|Quantity in U.S Pickup Warehouse|Seller SKU\nMandatory|Mandatory|Mandatory|Mandatory|Optional|Optional\n"
				return workbook(t, header+"1729000000000000001|Mug|1729000000000000002|9.99|5|A", header+"1|Example|2|1|1|EXAMPLE")
			},
			want:  listings{{ListingSku: "A", Title: "Mug", PlatformIds: &mapping.PlatformIds{ItemId: "1729000000000000001", ModelId: "1729000000000000002"}}},
			stock: map[string]string{"A@east": "5/0/5"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, path := newShop(t, nil), c.file(t)
			for _, l := range c.want {
				l.ChannelId, l.Components = "shop", parts{l.GetListingSku(): 1}.components()
			}
			if c.args == nil {
				c.args = []string{"--warehouse", "east"}
			}

			s.importListingsFrom(path, "--create-products").succeeded(t)
			s.run(append([]string{"stock", "import", path, "--channel", "shop"}, c.args...)...).succeeded(t)

			equal(t, "listings", s.listings(), c.want)
			equal(t, "stock", s.listed(), c.stock)
		})
	}
}

func TestAPlatformsExportKeepsWhatItDoesNotSay(t *testing.T) {
	s := newShop(t, nil)
	s.products("CUP")
	s.setRules(prefix("AMZ-"))
	s.list("set", parts{"CUP": 2}, func(l *mapping.Listing) { l.PlatformIds = &mapping.PlatformIds{ItemId: "7"} })
	report := tabs("seller-sku|asin1|quantity|fulfillment-channel\nset|B01|3|DEFAULT\nAMZ-CUP|B02|6|DEFAULT\nstray|B03|1|DEFAULT\n")

	equal(t, "summary", s.importListings(report).succeeded(t), listingsSummary(2, 1, 0, 1, 0, 0))

	s.wantRecipe("set", parts{"CUP": 2})
	s.wantRecipe("AMZ-CUP", parts{"CUP": 1})
	equal(t, "ids", s.listing("set").GetPlatformIds(), &mapping.PlatformIds{Asin: "B01", ItemId: "7"})
	equal(t, "queue", s.queue(), "stray:0")

	s.importStock(report, "--warehouse", "east").failed(t, "pass --channel")
	s.importStock(report, "--warehouse", "east", "--channel", "shop", "--full").failed(t, "--full would zero the rest")
	s.importStock(report, "--warehouse", "east", "--channel", "shop").failed(t, `line 4: listing "stray" is not mapped`, "line 2: skipped: listing set is more than one unit")
	s.importStock(report, "--warehouse", "east", "--channel", "shop", "--skip-invalid").succeeded(t)
	equal(t, "stock", s.listed(), map[string]string{"CUP@east": "6/0/6"})
}

func TestAWarehousesOwnCodesLandOnTheRightSKU(t *testing.T) {
	s := newShop(t, stock{"MUG": 1})
	for sku, code := range map[string]string{"MUG": "W-1", "PAN": "CUP", "CUP": ""} {
		ok(t, s.setProduct(&mapping.Product{Sku: sku, WarehouseItems: []*mapping.WarehouseItem{{WarehouseId: "east", ItemCode: code}}}))
	}
	const text = "warehouse,sku,quantity\neast,w-1,5\nwest,W-1,6\neast,PAN,2\n"

	s.importStock(text, "--known-only").failed(t, "line 3: W-1 matches no product")
	s.importStock(text, "--known-only", "--skip-invalid", "--full").failed(t, "--full would zero")
	contains(t, s.importStock(text, "--dry-run", "--as-of", "now").stderr, "line 2: MUG in east is 1, and is counted as 5")
	s.wantStock("MUG", "1/0/1")
	s.importStock(text, "--known-only", "--skip-invalid", "--as-of", "now").succeeded(t)
	equal(t, "stock", s.listed(), map[string]string{"MUG@east": "5/0/5", "PAN@east": "2/0/2"})

	s.importStock("sku,quantity\nCUP,7\n", "--warehouse", "east").failed(t, "CUP is a product, and also the item code of PAN")
	s.importStock("sku,quantity\nCUP,7\n", "--warehouse", "east", "--columns", "item_code=sku", "--as-of", "now").succeeded(t)
	s.wantStock("PAN", "7/0/7")
}
