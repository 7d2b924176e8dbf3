package blackbox

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

func (s *shop) importListings(text string, args ...string) result {
	return s.importListingsFrom(file(s.t, text), args...)
}

func (s *shop) importListingsFrom(path string, args ...string) result {
	return s.run(append([]string{"listings", "import", path, "--channel", s.channel, "--json"}, args...)...)
}

func listingsSummary(created, changed, unchanged, unmapped, products, skipped int) string {
	return fmt.Sprintf(`{"created":%d,"changed":%d,"unchanged":%d,"unmapped":%d,"createdProducts":%d,"skippedRows":%d}`, created, changed, unchanged, unmapped, products, skipped)
}

// counts is an import's summary without the SKUs that it names as unknown.
func (r result) counts(t testing.TB) string {
	t.Helper()
	return regexp.MustCompile(`,"unknownSkus":\[.*\]`).ReplaceAllString(r.succeeded(t), "")
}

// listings are the channel's mapped listings, without what differs between channels.
func (s *shop) listings() (listings []*mapping.Listing) {
	for l, err := range client.All(func(token string) (*mapping.ListListingsResponse, error) {
		return s.mapping.SKUMapping.ListListings(s.ctx, &mapping.ListListingsRequest{ChannelId: s.channel, PageSize: 1000, PageToken: token})
	}, (*mapping.ListListingsResponse).GetListings) {
		ok(s.t, err)
		l.Etag = ""
		listings = append(listings, l)
	}
	return listings
}

func (s *shop) mappingHead() int64 {
	return must(s.mapping.SKUMapping.ListProducts(s.ctx, &mapping.ListProductsRequest{PageSize: 1}))(s.t).GetAsOfSequence()
}

// workbook writes sheets of cells that are separated by |, after a sheet of instructions.
func workbook(t testing.TB, sheets ...string) string {
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "file.xlsx")
	defer book.Close()
	ok(t, book.SetCellStr("Sheet1", "A1", "Fill in the next sheet"))
	for i, text := range sheets {
		name := fmt.Sprint("Data", i+1)
		must(book.NewSheet(name))(t)
		for line, row := range strings.Split(text, "\n") {
			ok(t, book.SetSheetRow(name, fmt.Sprint("A", line+1), new(strings.Split(row, "|"))))
		}
	}
	ok(t, book.SaveAs(path))
	return path
}

func TestAListingsFileHoldsKitsAliasesAndPromotions(t *testing.T) {
	s := newShop(t, nil)
	const text = `listing,part,sku,component listing,quantity,promotion start,promotion end
pair,,,set,2,,
set,1,CUP,,2,,
mug,,MUG,,1,,
set,2,LID,,1,,
mug,,MUG,,3,2026-11-11 08:00,2026-11-11 09:00
mug,,mug,,1,,
`
	s.importListings(text).failed(t, `line 6: promotion start is "2026-11-11 08:00", which could be more than one moment: pass --timezone`)
	dry := s.importListings(text, "--timezone", "Asia/Shanghai", "--dry-run")
	equal(t, "dry run", dry.counts(t), listingsSummary(3, 0, 0, 0, 0, 0))
	contains(t, dry.stderr, `line 2: listing "pair" is new, and means 4 x CUP, 2 x LID`)
	equal(t, "edits", s.mappingHead(), 0)

	equal(t, "first run", s.importListings(text, "--timezone", "Asia/Shanghai").counts(t), listingsSummary(3, 0, 0, 0, 0, 0))
	equal(t, "second run", s.importListings(text, "--timezone", "Asia/Shanghai").counts(t), listingsSummary(0, 0, 3, 0, 0, 0))

	equal(t, "edits", s.mappingHead(), 3)
	s.wantRecipe("pair", parts{"CUP": 4, "LID": 2})
	equal(t, "promotions", s.listing("mug").GetPromotions(), with(new(mapping.Listing), []func(*mapping.Listing){promoted(saleDay, time.Hour, parts{"MUG": 3})}).GetPromotions())
}

func TestAListingsFileWithABadRowAppliesNothing(t *testing.T) {
	s := newShop(t, nil)
	ok(t, s.setKit("CRATE", parts{"CUP": 1000}))
	const text = `listing,sku,component listing,quantity
good,A,,1
twice,A,,1
twice,B,,1
1.23E+12,A,,1
blank,A,,
egg,,hen,1
hen,,egg,1
orphan,,nowhere,1
huge,CRATE,,1000001
heir,,twice,1
unset,,,1
`
	s.importListings(text).failed(t,
		`line 4: listing "twice" is 1 x B here but 1 x A on line 3`, `line 5: listing "1.23E+12" is a number that a spreadsheet has rounded`,
		"line 6: quantity is blank", `line 8: listing "hen": egg > hen > egg is a cycle`, `line 7: listing "egg"`, "line 9", "shop/orphan > shop/nowhere",
		"line 10", "comes to more than 1000000000 of CUP", `line 11: listing "heir": it is made of "twice"`, "line 12: sku is blank", "bad rows: 9; nothing was applied")
	equal(t, "listings", len(s.listings()), 0)

	equal(t, "summary", s.importListings(text, "--skip-invalid").counts(t), listingsSummary(1, 0, 0, 0, 0, 9))
	equal(t, "listings", len(s.listings()), 1)
}

func TestAnAliasMayBeFarFromItsTarget(t *testing.T) {
	s := newShopAlone(t)
	var text strings.Builder
	text.WriteString("listing,sku,component listing\nfirst,,last\n")
	for i := range 2100 {
		fmt.Fprintf(&text, "alias-%d,,first\n", i)
	}

	equal(t, "summary", s.importListings(text.String()+"last,A,\n", "--create-products").counts(t), listingsSummary(2102, 0, 0, 0, 1, 0))

	s.wantRecipe("alias-2099", parts{"A": 1})
}

func TestAnInterruptedImportIsSafeToRunAgain(t *testing.T) {
	s := newShop(t, nil)
	var text strings.Builder
	text.WriteString("listing,sku\n")
	for i := range 2100 {
		fmt.Fprintf(&text, "L%d,A\n", i)
	}
	db := openDatabase(t, s.deployment.DatabaseURL, "sku_mapping")
	db.exec("ALTER TABLE listings ADD CONSTRAINT fault CHECK (listing_sku <> 'L2099')")
	s.importListings(text.String()).failed(t, "internal error")
	db.exec("ALTER TABLE listings DROP CONSTRAINT fault")

	equal(t, "summary", s.importListings(text.String()).counts(t), listingsSummary(100, 0, 2000, 0, 0, 0))
	equal(t, "edits", s.mappingHead(), 2100)
}

// awkward is text that a spreadsheet, or the reader's defences against one, would change.
var awkward = []string{"=1+1", "+44", "-5", "@home", "'90S", `="7"`, "007", "1234567890123456", "1.23E+12", "3-4", `12" PAN, "RED"`, "杯子", "TOTAL"}

func TestAnExportOfListingsImportsBackUnchanged(t *testing.T) {
	s := newShop(t, nil)
	for _, code := range awkward {
		s.list(code, parts{code: 1}, func(l *mapping.Listing) { l.Title = code })
	}
	s.on(&inv.Channel{Id: "other"}).list("base", parts{"A": 1})
	s.list("kit", parts{"A": 2, "*007": 1}, promoted(saleDay, time.Hour, parts{"A": 3, "B": 1}), promoted(saleDay.Add(time.Hour), time.Millisecond, parts{"A": 9}), func(l *mapping.Listing) {
		l.Components = append(l.Components, &mapping.Component{Quantity: 1, Part: &mapping.Component_Listing{Listing: &mapping.ListingKey{ChannelId: "other", ListingSku: "base"}}})
		l.Gtin, l.PlatformFulfilled, l.Promotions[0].Name = "036000291452", true, "=11.11"
		l.PlatformIds = &mapping.PlatformIds{Asin: "B000000001", ItemId: "1729384756102938475", ModelId: "0", InventoryItemId: "gid://shopify/InventoryItem/1"}
	})
	s.products("MUG")
	s.setRules(packSize)
	s.wantRecipe("MUG*2", parts{"MUG": 2})
	want, head := s.listings(), s.mappingHead()

	for _, name := range []string{"out.csv", "out.xlsx"} {
		path := filepath.Join(t.TempDir(), name)
		s.run("listings", "export", path, "--channel", "shop").succeeded(t)
		equal(t, name, s.importListingsFrom(path).counts(t), listingsSummary(0, 0, len(want), 0, 0, 0))
		equal(t, "edits", s.mappingHead(), head)

		fresh := newShopOn(t, sharedStack, nil)
		fresh.on(&inv.Channel{Id: "other"}).list("base", parts{"A": 1})
		fresh.products("MUG")
		fresh.setRules(packSize)
		fresh.importListingsFrom(path).succeeded(t)
		equal(t, name+" in a new installation", fresh.listings(), want)
	}
	contains(t, s.run("listings", "export", "--channel", "shop").succeeded(t), "\n'=1+1,,'=1+1,1,", "\n'+44,", "\n'-5,", "\n'@home,", ",'=11.11,")
}

func TestAnExportOfStockImportsBackUnchanged(t *testing.T) {
	initial := stock{"ITEM@west": 4}
	for i, code := range awkward {
		initial[strings.TrimPrefix(code, "@")] = int64(i + 1)
	}
	s := newShop(t, initial)
	ok(t, s.setProduct(&mapping.Product{Sku: "OTHER", WarehouseItems: []*mapping.WarehouseItem{{WarehouseId: "west", ItemCode: "ITEM"}}}))
	want := s.listed()

	for _, name := range []string{"out.csv", "out.xlsx"} {
		path := filepath.Join(t.TempDir(), name)
		s.run("stock", "export", path).succeeded(t)
		ok(t, s.adjust("=1+1", 5))
		s.run("stock", "import", path, "--full", "--as-of", "now").succeeded(t)
		equal(t, name, s.listed(), want)
	}
}

func TestAFailedExportLeavesTheOldFile(t *testing.T) {
	s := newShop(t, nil)
	path := file(t, "old")
	s.node.stop()

	s.run("stock", "export", path).failed(t, "cannot reach")

	equal(t, "file", string(must(os.ReadFile(path))(t)), "old")
}

func TestAWorkbookWithTwoTablesAsksWhichIsMeant(t *testing.T) {
	s := newShop(t, nil)
	path := workbook(t, "listing|sku\nL|A", "Our listings\n\nListing SKU|SKU\n\nL|B\nM|")

	s.importListingsFrom(path).failed(t, "Data1, Data2", "--sheet")
	s.importListingsFrom(path, "--sheet", "Data2").failed(t, "line 6: SKU is blank")
	s.importListingsFrom(path, "--sheet", "Data1").succeeded(t)

	s.wantRecipe("L", parts{"A": 1})
}

func TestAFileWithoutQuantitiesKeepsMultiPacks(t *testing.T) {
	s := newShop(t, stock{"A": 12})
	s.list("pair", parts{"A": 2})

	s.importListings("listing,sku\npair,B\n").failed(t, `"pair": it is 2 x A now`)
	retitled := s.importListings("listing,sku,title,per pack\npair,A,Two of them,2\n")

	equal(t, "summary", retitled.counts(t), listingsSummary(0, 1, 0, 0, 0, 0))
	contains(t, retitled.stderr, "per pack", "--columns quantity=")
	s.wantOffered("*pair", 6)

	const crate = "listing,sku,per pack\ncrate,A,6\n"
	s.importListings(crate).failed(t, `"crate": it would be one unit, but the column "per pack" says more`)
	s.importListings(crate, "--columns", "quantity=", "--dry-run").succeeded(t)
	s.importListings(crate, "--columns", "quantity=per pack").succeeded(t)
	s.wantOffered("*crate", 2)
}
