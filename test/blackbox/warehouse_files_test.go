package blackbox

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
)

// listedLots is what `lots list --json` prints, as sellable and blocked units by lot.
func (s *shop) listedLots(args ...string) string {
	var lots []string
	for line := range strings.Lines(s.run(append([]string{"lots", "list", "--json"}, args...)...).succeeded(s.t)) {
		var l struct {
			Lot               string
			Quantity, Blocked int64
		}
		ok(s.t, json.Unmarshal([]byte(line), &l))
		lots = append(lots, fmt.Sprintf("%s=%d/%d", l.Lot, l.Quantity, l.Blocked))
	}
	return strings.Join(lots, " ")
}

func (s *shop) importFile(kind, text string, args ...string) result {
	return s.run(append([]string{kind, "import", file(s.t, text)}, args...)...)
}

// fillIn returns a pick list in which an order's rows have some cells changed.
func fillIn(t *testing.T, pickList, order string, cells map[string]string) string {
	rows := must(csv.NewReader(strings.NewReader(pickList)).ReadAll())(t)
	for _, row := range rows {
		for header, text := range cells {
			if row[slices.Index(rows[0], "order")] == order {
				row[slices.Index(rows[0], header)] = text
			}
		}
	}
	var filled strings.Builder
	ok(t, csv.NewWriter(&filled).WriteAll(rows))
	return filled.String()
}

func TestStockFilesKeepTheirLots(t *testing.T) {
	s := newShop(t, nil)
	const counts = "仓库,商品编码,数量,批号,有效期至,品质\neast,CREAM,5,007,2091/3/1,\neast,CREAM,4,B,2090年6月,\neast,CREAM,3,OLD,2020.01.01,过期\n" +
		"east,CREAM,2,-,-,\neast,CREAM,9,UNSURE,,不可售\n"

	first := s.importStock(counts)

	first.succeeded(t)
	contains(t, first.stderr, "CREAM in east has 3 units that may not be sold", "line 6: skipped")
	equal(t, "lots", s.listedLots(), "007=5/0 B=4/0 OLD=0/3")
	s.importStock(strings.Replace(counts, "2091/3/1", "2092/3/1", 1), "--as-of", "now").failed(t, "line 2: ", "lots correct-expiry", "nothing was applied")
	s.importStock(strings.Replace(counts, "007", "7", 1), "--as-of", "now").failed(t, `line 2: CREAM has no lot "7", but has "007"`)
	s.run("lots", "block", "--sku", "CREAM", "--lot", "7").failed(t, "NOTHING was taken off sale")
	contains(t, s.run("lots", "block", "--sku", "CREAM", "--lot", "b", "--reason", "mould").succeeded(t), "blocked: mould")
	ok(t, s.reserve("1", lines{"CREAM": 6}))
	s.importFile("shipments", "order,lot,tracking number\n1,7,T1\n").failed(t, `CREAM has no lot "7"`)
	s.run("orders", "export", "--to-ship", "--warehouse", "nowhere").failed(t, "nowhere")

	exported := filepath.Join(t.TempDir(), "stock.csv")
	s.run("stock", "export", exported).succeeded(t)
	text := string(must(os.ReadFile(exported))(t))
	head := s.head()
	s.importStock(text).succeeded(t)
	equal(t, "head after the export came back", s.head(), head)
	fresh := newShopOn(t, sharedStack, nil)
	fresh.importStock(text).succeeded(t)
	equal(t, "lots in a new installation", fresh.listedLots(), "007=5/0 B=0/4 OLD=0/3")
	fresh.wantStock("CREAM", "7/0/7")

	s.run("lots", "unblock", "--sku", "CREAM", "--lot", "B").succeeded(t)
	s.importStock(strings.Replace(text, "east,CREAM,5,", "east,CREAM,4,", 1)).succeeded(t)
	equal(t, "lots after an edit of the export", s.listedLots(), "007=4/0 B=4/0 OLD=0/3")
	s.run("lots", "correct-expiry", "--sku", "CREAM", "--lot", "007", "--expiry", "2021-01-01").succeeded(t)
	s.run("stock", "regrade", "--warehouse", "east", "--sku", "CREAM", "--lot", "OLD", "--quantity", "3", "--from", "blocked", "--to", "scrapped").succeeded(t)
	s.run("stock", "adjust", "--warehouse", "east", "--sku", "SOAP", "--delta", "2", "--lot", "S", "--expiry", "2020-01-01").succeeded(t)
	equal(t, "expired lots", s.listedLots("--expires-by", "2030-01-01"), "007=0/4 S=0/2")

	s.importStock("warehouse,sku,quantity,lot\neast,CREAM,6,B\n", "--full", "--as-of", "now").succeeded(t)
	equal(t, "lots after a full count", s.listedLots(), "B=6/0")
}

func TestAWarehouseWorksFromItsPickListWithItsOwnToken(t *testing.T) {
	t.Parallel()
	g := newGuarded(t, "all")
	s := g.shop(access.Admin, nil)
	s.open(nil)
	token := g.token(access.Warehouse, access.Scope{access.ByWarehouse: {"east"}}, time.Hour)
	asEast := func(args ...string) result {
		return tallyport(t, append(args, "--address", g.process.Address, "--token", token, "--tls-ca", g.own.CA, "--tls-cert", g.own.Cert, "--tls-key", g.own.Key)...)
	}
	ok(t, s.setProduct(&mapping.Product{Sku: "CREAM", Name: "=Day cream", WarehouseItems: []*mapping.WarehouseItem{{WarehouseId: "east", ItemCode: "E-1", Bin: "A7"}}}))
	asEast("stock", "import", file(t, "warehouse,sku,quantity,lot,expiry\neast,CREAM,3,A,2090-01-01\neast,CREAM,9,B,2091-01-01\n")).succeeded(t)
	for _, order := range []string{"001", "2", "3", "frozen"} {
		ok(t, s.reserve(order, lines{"CREAM": 2}, confirmed))
	}
	ok(t, s.reserve("unpaid", lines{"CREAM": 1}))
	ok(t, s.freeze("frozen"))
	ok(t, s.ship("3", lines{"CREAM": 1}))

	exported := asEast("orders", "export", "--warehouse", "east", "--to-ship")

	pickList := exported.succeeded(t)
	contains(t, pickList, "shop,'001,CREAM,2,A,'2090-01-01,'=Day cream,E-1,A7,", "shop,2,CREAM,2,B,", "shop,3,CREAM,1,B,")
	contains(t, exported.stderr, "Orders to ship from east: 3. Left out: 1 unpaid, 1 frozen.")
	pickList = fillIn(t, pickList, "'001", map[string]string{"carrier": "UPS", "tracking number": "1Z1", "lot": "B"})
	pickList = fillIn(t, pickList, "3", map[string]string{"carrier": "UPS", "tracking number": "1Z3"})
	contains(t, asEast("shipments", "import", file(t, pickList)).succeeded(t), "2 shipped", "Rows not shipped yet: 1")
	contains(t, asEast("shipments", "import", file(t, pickList)).succeeded(t), "0 shipped", "2 replayed")
	s.wantStock("CREAM", "8/5/3")
	s.wantState("3", "SHIPPED")

	returns := file(t, "order,item code,quantity,condition,return id\n001,E-1,1,待检,R1\n001,E-1,1,damaged,R1\n")
	contains(t, asEast("returns", "import", returns).succeeded(t), "2 booked")
	contains(t, asEast("returns", "import", returns).succeeded(t), "2 replayed")
	traced := strings.Join(strings.Fields(asEast("lots", "trace", "--sku", "CREAM", "--lot", "B").succeeded(t)), " ")
	contains(t, traced, "shop 001 east CREAM 2 0 2 ", "UPS 1Z1", "shop 3 east CREAM 1 0 0 ", "east CREAM B 2091-01-01 6 1 1 0 sellable")
	contains(t, asEast("orders", "export").succeeded(t), "shop,'001,shipped,no,", "B x 2,UPS 1Z1")
	s.wantBalanced()
}

func TestAParcelInAFileIsDeductedOnceWhoeverElseReportsIt(t *testing.T) {
	s := newShop(t, nil)
	s.importStock("warehouse,sku,quantity,lot,expiry\neast,CUP,10,A,2090-01-01\neast,CUP,10,B,2091-01-01\n").succeeded(t)
	s.list("pair", parts{"CUP": 2})
	s.importOrders("order,listing,quantity\nsplit,pair,2\nsynced,pair,1\nlate,pair,1\ncancelled,pair,1\n").succeeded(t)
	ok(t, s.release("cancelled", nil))
	s.importOrders("order,listing,quantity,status\nsynced,pair,1,shipped\n").succeeded(t)
	const monday = "订单号,SKU,数量,批号,物流商,跟踪号\nsplit,pair,1,,SF,T1\nsynced,CUP,2,B,SF,T2\n"

	contains(t, s.importFile("shipments", monday).succeeded(t), "1 shipped, 1 deducted before")
	equal(t, "lots on Monday", s.listedLots(), "A=8/0 B=8/0")
	tuesday := monday + "split,CUP,2,B,SF,T3\n"
	contains(t, s.importFile("shipments", tuesday, "--dry-run").succeeded(t), "1 shipped, 0 deducted before and now completed, 2 replayed")
	contains(t, s.importFile("shipments", tuesday).succeeded(t), "1 shipped, 0 deducted before and now completed, 2 replayed")
	contains(t, s.importFile("shipments", tuesday).succeeded(t), "3 replayed")
	equal(t, "lots on Tuesday", s.listedLots(), "A=8/0 B=6/0")

	bare := s.importFile("shipments", "order,tracking number\nlate,T4\nlate,T5\ncancelled,T6\nstranger,T7\n")
	bare.failed(t, `order "cancelled" has shipped although it was cancelled`, `line 5: order "stranger" is not on the books`)
	s.importOrders("order,listing,quantity,status\nlate,pair,1,shipped\nsplit,pair,2,shipped\n").succeeded(t)
	s.wantStock("CUP", "10/0/10")
	equal(t, "parcels of an order in two boxes", len(s.reservation("late").GetShipments()), 2)

	const again = "order,sku,quantity,tracking number\nsynced,CUP,2,T8\n"
	s.importFile("shipments", again).failed(t, "--excess deduct")
	s.importFile("shipments", again, "--excess", "deduct").succeeded(t)
	s.importFile("shipments", again).succeeded(t)
	s.wantStock("CUP", "8/0/8")

	var trace struct {
		Orders []struct {
			OrderID          string
			Shipped, Assumed int64
		}
	}
	ok(t, json.Unmarshal([]byte(s.run("lots", "trace", "--sku", "CUP", "--lot", "A", "--json").succeeded(t)), &trace))
	got := map[string][2]int64{}
	for _, o := range trace.Orders {
		got[o.OrderID] = [2]int64{o.Shipped, o.Assumed}
	}
	equal(t, "who got lot A", got, map[string][2]int64{"split": {2, 2}, "synced": {2, 2}, "late": {2, 2}, "cancelled": {2, 2}})
}

func TestAFileWithNoTimesCannotGuessWhatACountHasSeen(t *testing.T) {
	s := newShop(t, stock{"CUP": 10})
	ok(t, s.reserve("1", lines{"CUP": 2}, confirmed))
	other := s.on(&inv.Channel{Id: "other", WarehouseIds: []string{"east"}})
	ok(t, other.reserve("1", lines{"CUP": 1}, confirmed))
	left := time.Now().Format(time.RFC3339Nano)
	ok(t, s.count("CUP", 8))
	const parcel, back = "order,tracking number\n1,T1\n", "order,sku,quantity\n1,CUP,1\n"

	s.importFile("shipments", parcel).failed(t, `the channels "other" and "shop" both have an order "1"`)
	s.importFile("shipments", parcel, "--channel", "shop").failed(t, "--shipped-at")
	s.importFile("shipments", parcel, "--channel", "shop", "--shipped-at", left).succeeded(t)
	s.wantStock("CUP", "8/1/7")

	s.importFile("returns", back, "--channel", "shop").failed(t, "--received-at")
	s.importFile("returns", back, "--channel", "shop", "--received-at", "now").succeeded(t)
	s.importFile("returns", back, "--channel", "shop").succeeded(t)
	s.wantStock("CUP", "9/1/8")

	// The unit that this count finds is the one that awaits inspection.
	ok(t, s.count("CUP", 10))
	s.importFile("returns", "order,sku,quantity,condition,return id\n1,CUP,1,inspect,R2\n", "--channel", "shop").succeeded(t)
	s.wantStock("CUP", "9/1/8")
}
