package blackbox

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/test/internal/retail"
	"github.com/tallyport/tallyport/test/internal/rig"
)

func (s *shop) importStock(text string, args ...string) result {
	return s.run(append([]string{"stock", "import", file(s.t, text)}, args...)...)
}

func (s *shop) importOrders(text string, args ...string) result {
	return s.run(append([]string{"orders", "import", file(s.t, text), "--channel", s.channel, "--json"}, args...)...)
}

func summary(accepted, refused, replayed, skipped int) string {
	return fmt.Sprintf(`{"accepted":%d,"refused":%d,"replayed":%d,"skippedRows":%d}`, accepted, refused, replayed, skipped)
}

// listed is what `stock list --json` prints, as figures by "SKU@warehouse".
func (s *shop) listed() map[string]string {
	rows := map[string]string{}
	for line := range strings.Lines(s.run("stock", "list", "--json").succeeded(s.t)) {
		var row struct {
			WarehouseID, SKU              string
			Physical, Reserved, Available int64
		}
		ok(s.t, json.Unmarshal([]byte(line), &row))
		rows[row.SKU+"@"+row.WarehouseID] = fmt.Sprintf("%d/%d/%d", row.Physical, row.Reserved, row.Available)
	}
	return rows
}

func TestARealShopsOrdersEndAsAPlainModelSays(t *testing.T) {
	files, err := rig.PublicData(retail.Pattern)
	if err != nil {
		t.Skip(err)
	}
	s := newShop(t, nil)
	orders, skipped, err := retail.Read(files)
	ok(t, err)
	demand := lines{}
	for _, order := range orders {
		for sku, units := range order.Units {
			demand[sku] += units
		}
	}
	counts, left := "warehouse,sku,quantity\n", lines{}
	for sku, units := range demand {
		counts, left[sku] = counts+fmt.Sprintf("east,%s,%d\n", sku, units/2), units/2
	}
	accepted := 0
	for _, order := range orders {
		fits := true
		for sku, units := range order.Units {
			fits = fits && units <= left[sku]
		}
		if fits {
			accepted++
			for sku, units := range order.Units {
				left[sku] -= units
			}
		}
	}
	want := map[string]string{}
	for sku, units := range demand {
		want[sku+"@east"] = fmt.Sprintf("%d/%d/%d", units/2, units/2-left[sku], left[sku])
	}

	s.importStock(counts).succeeded(t)
	command := append([]string{"orders", "import", "--channel", "shop", "--json", "--columns", "order=InvoiceNo,sku=StockCode,quantity=Quantity"}, files...)
	equal(t, "first run", s.run(command...).succeeded(t), summary(accepted, len(orders)-accepted, 0, skipped))
	head := s.head()
	equal(t, "second run", s.run(command...).succeeded(t), summary(0, len(orders)-accepted, accepted, skipped))

	equal(t, "head after the second run", s.head(), head)
	equal(t, "balances", s.listed(), want)
	t.Logf("%d orders, %d accepted, %d rows skipped, %d balances", len(orders), accepted, skipped, len(want))
}

func TestOrdersAreMergedAndDecidedInFileOrder(t *testing.T) {
	s := newShop(t, stock{"MUG": 5, "CUP": 5})
	s.list("pair", parts{"CUP": 2})
	const text = "order,sku,listing,quantity\nz,MUG,,2\ny,MUG,,3\nz,mug,,1\nx,MUG,,0\nw,,pair,1\nw,MUG,,-4\n"

	first := s.importOrders(text)

	equal(t, "summary", first.succeeded(t), summary(2, 1, 0, 2))
	contains(t, first.stderr, `line 3: order "y" refused: not enough MUG`, "line 5: skipped: the quantity is 0", "line 7: skipped")
	s.wantState("z", "CONFIRMED")
	equal(t, "stock", s.listed(), map[string]string{"MUG@east": "5/3/2", "CUP@east": "5/2/3"})

	equal(t, "summary", s.importOrders(text, "--hold", "--accept-shortfall").succeeded(t), summary(1, 0, 2, 2))
	s.wantState("y", "HELD")
	s.wantStock("MUG", "5/6/0")
}

func TestAnOrderWithABadRowWaitsUntilItIsCorrected(t *testing.T) {
	s := newShop(t, stock{"MUG": 5, "CUP": 5})

	bad := s.importOrders("order,sku,quantity\n1,MUG,1\n1,CUP,two\n2,MUG,1\n")
	bad.failed(t, `line 3: quantity "two" is not a number`)
	s.wantStock("MUG", "5/1/4")

	equal(t, "summary", s.importOrders("order,sku,quantity\n1,MUG,1\n1,CUP,2\n2,MUG,1\n").succeeded(t), summary(1, 0, 1, 0))
}

func TestStraySpacesMakeNoSecondItem(t *testing.T) {
	s := newShop(t, stock{"MUG-1": 5})

	s.importStock("warehouse,sku,quantity\neast,\"MUG-1 \",5\n").succeeded(t)
	ok(t, s.reserve("1", lines{"MUG-1 ": 1}))

	equal(t, "stock", s.listed(), map[string]string{"MUG-1@east": "5/1/4"})
}

func TestANightlyFileIsRolledForward(t *testing.T) {
	s := newShop(t, stock{"MUG": 8, "GONE": 3, "GONE@west": 3})
	taken := time.Now().Format(time.RFC3339Nano)
	ok(t, s.reserve("1", lines{"MUG": 3}, confirmed))
	ok(t, s.ship("1", nil))
	const text = "warehouse,sku,quantity\neast,MUG,7\n"

	s.importStock(text, "--as-of", taken, "--full").succeeded(t)
	head := s.head()
	s.importStock(text, "--as-of", taken, "--full").succeeded(t)

	equal(t, "head after the second run", s.head(), head)
	equal(t, "stock", s.listed(), map[string]string{"MUG@east": "4/0/4", "GONE@east": "0/0/0", "GONE@west": "3/0/3"})
	s.importStock(text, "--as-of", "2020-01-01T00:00:00Z").failed(t, "line 2: MUG in east has a later count")
}

func TestAFullCountRunAgainKeepsWhatHasArrivedSince(t *testing.T) {
	s := newShop(t, stock{"MUG": 8, "GONE": 3})
	path := file(t, "warehouse,sku,quantity\neast,MUG,7\n")
	taken := time.Now().Format(time.RFC3339Nano)
	s.run("stock", "import", path, "--full", "--as-of", taken).succeeded(t)
	for _, sku := range []string{"GONE", "NEW"} {
		must(s.AdjustStock(s.ctx, &inv.AdjustStockRequest{RequestId: "arrival", WarehouseId: "east", Sku: sku, Delta: 5}))(t)
	}

	for range 2 {
		s.run("stock", "import", path, "--full", "--as-of", taken).succeeded(t)
		s.run("stock", "import", path, "--full").failed(t, "nothing was applied", "--as-of")

		equal(t, "stock", s.listed(), map[string]string{"MUG@east": "7/0/7", "GONE@east": "5/0/5", "NEW@east": "5/0/5"})
	}
}

func TestAVariableDoesNotChooseWhatARunDoes(t *testing.T) {
	s := newShop(t, stock{"MUG": 8, "CUP": 3})
	path := file(t, "warehouse,sku,quantity\neast,MUG,7\n")

	runProgram(t, "env", "TALLYPORT_FULL=true", "TALLYPORT_ADDRESS="+s.node.address, "TALLYPORT_SKU_MAPPING_ADDRESS="+s.mapping.address,
		must(buildBinary())(t), "stock", "import", path, "--as-of", "now").succeeded(t)

	equal(t, "stock", s.listed(), map[string]string{"MUG@east": "7/0/7", "CUP@east": "3/0/3"})
}

func TestAStockFileWithABadRowAppliesNothing(t *testing.T) {
	s := newShop(t, nil)

	s.importStock("warehouse,sku,quantity\neast,A,1\neast,B,\nnorth,C,1\neast,D,-1\neast,a,2\neast,1.23E+12,1\neast,E,1,200\n").failed(t,
		"line 3: quantity is blank", `line 4: warehouse "north" does not exist`, "line 5: a count cannot be -1",
		"line 6: A in east is 2 here and 1 on line 2", "line 7: sku \"1.23E+12\" is a number that a spreadsheet has rounded", "line 8: has 4 cells")
	s.importStock("warehouse,sku,quantity\n", "--full").failed(t, "has no counts")
	equal(t, "stock", s.listed(), map[string]string{})

	s.importStock("warehouse,sku,quantity\neast,A,1\neast,a,2\n", "--add-duplicates").succeeded(t)
	s.wantStock("A", "3/0/3")
}

func TestACommandSaysWhatIsMissing(t *testing.T) {
	s := newShop(t, nil)

	s.importOrders("InvoiceNo,sku,quantity\n1,A,1\n").failed(t, "has no column order", "--columns")
	s.importOrders("order,sku,quantity\n", "--columns", "colour=x").failed(t, `"colour" is not one of`)
	s.importOrders("order,sku,quantity\n", "--channel", "nowhere").failed(t, `channel "nowhere" does not exist`)
	s.node.stop()
	s.run("audit").failed(t, "cannot reach Tallyport")
}

func TestAnOrderInOverlappingFilesIsReservedOnce(t *testing.T) {
	s := newShop(t, stock{"MUG": 20, "CUP": 20})
	const header = "order,sku,quantity\n"
	monday, tuesday := file(t, header+"same,MUG,3\nedited,MUG,2\nsplit,MUG,1\n"), file(t, header+"split,CUP,1\nsame,mug,3\nedited,MUG,1\n")

	s.run("orders", "import", monday, tuesday, "--channel", "shop").failed(t, `"same" repeats`, `"split" continues`, `"edited" has other lines`)

	equal(t, "stock", s.listed(), map[string]string{"MUG@east": "20/4/16", "CUP@east": "20/1/19"})
}

func TestARowWithNoOrderIDHoldsBackTheOrderAbove(t *testing.T) {
	s := newShop(t, stock{"MUG": 5, "CUP": 5})

	s.importOrders("order,sku,quantity\n1,MUG,1\n,CUP,1\n").failed(t, "line 3: order is blank")

	equal(t, "summary", s.importOrders("order,sku,quantity\n1,MUG,1\n1,CUP,1\n2,CUP,-5000000000\n").succeeded(t), summary(1, 0, 0, 1))
}

func TestACodeThatASpreadsheetDamagedIsABadRow(t *testing.T) {
	s := newShop(t, stock{"MUG": 5})

	s.importOrders("order,sku,quantity\n#N/A,MUG,1\n2001.0,MUG,1\n").failed(t, "line 2: order is #N/A", `line 3: order "2001.0" looks like`)
	s.importListings("listing,sku\na,#REF!\n").failed(t, "line 2: sku is #REF!")
	s.importStock("warehouse,sku,quantity\neast,caf\xe9,1\n", "--encoding", "shift_jis").failed(t, "line 2", "check --encoding")
	s.importStock("warehouse,sku,quantity\neast,'2001.0,1\neast,10.0,1\n").succeeded(t)

	equal(t, "stock", s.listed(), map[string]string{"MUG@east": "5/0/5", "2001.0@east": "1/0/1", "10.0@east": "1/0/1"})
}

func TestAnotherSpellingOfAnOrderIDIsNoSecondOrder(t *testing.T) {
	s := newShop(t, stock{"MUG": 5, "CUP": 5})

	equal(t, "full-width digits", s.importOrders("order,sku,quantity\n２００１,MUG,1\n2001,CUP,1\n").succeeded(t), summary(1, 0, 0, 0))
	for _, id := range []string{`"2,001"`, "2.001", "2\u00a0001"} {
		s.importOrders("order,sku,quantity\n"+id+",MUG,1\n").failed(t, "line 2", "thousands marks")
	}
	s.wantStock("MUG", "5/1/4")

	equal(t, "marked as text", s.importOrders("order,sku,quantity\n'２００１,MUG,1\n'2.001,MUG,1\n").succeeded(t), summary(2, 0, 0, 0))
}

func TestAStockImportsFlagsAreCheckedAgainstItsFile(t *testing.T) {
	s := newShop(t, nil)
	const text = "warehouse,sku,quantity\neast,MUG,9\n"

	s.importStock(text, "--warehouse", "west").failed(t, `line 2: is for the warehouse "east", not "west"`)
	s.importStock(text, "--as-of", "2999-01-01T00:00:00Z", "--dry-run").failed(t, "--as-of", "future")
	s.importStock(text, "--as-of", "2020-01-01").failed(t, "--as-of", "with its zone")
	s.importStock(text, "--columns", "sku=Nope").failed(t, "has no column Nope: ")
}
