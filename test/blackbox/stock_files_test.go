package blackbox

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

const stockHeader = "warehouse,sku,quantity\n"

func ago(d time.Duration) string { return time.Now().Add(-d).Format(time.RFC3339) }

func (s *shop) sell(order string, l lines, options ...func(*inv.ShipReservationRequest)) {
	s.t.Helper()
	ok(s.t, s.reserve(order, l, confirmed))
	ok(s.t, s.ship(order, nil, options...))
}

func TestAnOldCountBringsNothingBack(t *testing.T) {
	s := newShop(t, nil)
	s.importStock(stockHeader + "east,CUP,10\neast,LID,4\n").succeeded(t)
	s.sell("1", lines{"CUP": 8})

	copied := s.importStock("sku;quantity;warehouse\r\nlid;4;east\r\nCUP;10;east\r\n")
	contains(t, copied.succeeded(t), "0 counted", "2 applied before")
	contains(t, copied.stderr, "CUP in east was counted as 10, and has moved to 2", "--as-of")

	other := stockHeader + "east,CUP,10\neast,NEW,1\n"
	s.importStock(other).failed(t, "line 2: the file says 10, but CUP in east has 2 units", "0 arrived and 8 left", "nothing was applied", "--as-of now")
	equal(t, "stock", s.listed(), map[string]string{"CUP@east": "2/0/2", "LID@east": "4/0/4"})

	s.importStock(stockHeader + "east,CUP,2\neast,NEW,1\n").succeeded(t)
	s.importStock(other, "--as-of", "now").succeeded(t)
	equal(t, "stock", s.listed(), map[string]string{"CUP@east": "10/0/10", "LID@east": "4/0/4", "NEW@east": "1/0/1"})
}

func TestARowsOwnTimeRollsItForward(t *testing.T) {
	s := newShop(t, nil)
	s.importStock(stockHeader+"east,CUP,10\n", "--as-of", ago(72*time.Hour)).succeeded(t)
	s.sell("1", lines{"CUP": 3})
	shanghai := time.FixedZone("", 8*3600)
	text := "仓库,商品编码,库存数量,盘点时间\neast,CUP,9," + time.Now().Add(-time.Hour).In(shanghai).Format("2006年1月2日 15:04") + "\n"

	s.importStock(text).failed(t, "--timezone")
	s.importStock("warehouse,sku,quantity,counted at\neast,CUP,9,"+time.Now().Format(time.DateOnly)+"\n", "--timezone", "UTC").failed(t, "--as-of")
	s.importStock(text, "--timezone", "Asia/Shanghai").succeeded(t)

	s.wantStock("CUP", "6/0/6")
}

func TestAnExportIsNoCountUntilItIsEdited(t *testing.T) {
	s := newShop(t, stock{"CUP": 10, "LID": 10})
	path, earlier := filepath.Join(t.TempDir(), "stock.csv"), timestamppb.Now()
	reportedLate := func(r *inv.ShipReservationRequest) { r.OccurredAt = earlier }
	s.run("stock", "export", path).succeeded(t)
	s.sell("1", lines{"CUP": 1}, reportedLate)
	s.sell("2", lines{"CUP": 2, "LID": 2})

	edited := strings.Replace(string(must(os.ReadFile(path))(t)), "east,LID,10,", "east,LID,9,", 1)
	s.importStock(edited).succeeded(t)
	s.sell("3", lines{"CUP": 1}, reportedLate)

	equal(t, "stock", s.listed(), map[string]string{"CUP@east": "6/0/6", "LID@east": "7/0/7"})
	fresh := newShopOn(t, sharedStack, nil)
	fresh.run("stock", "import", path).succeeded(t)
	equal(t, "stock of a new installation", fresh.listed(), map[string]string{"CUP@east": "10/0/10", "LID@east": "10/0/10"})
}

func amazonShows(figure int) string {
	return tabs(fmt.Sprintf("seller-sku|quantity|fulfillment-channel\nA|%d|DEFAULT\n", figure))
}

func TestAMarketplacesFigureIsWhatIsLeftToSell(t *testing.T) {
	s := newShop(t, stock{"MUG": 10})
	s.list("A", parts{"MUG": 1})
	ok(t, s.reserve("1", lines{"MUG": 6}, confirmed))
	from := func(channel string, more ...string) []string {
		return append([]string{"--channel", channel, "--warehouse", "east"}, more...)
	}

	s.importStock(amazonShows(4), from("shop")...).succeeded(t)
	s.importStock(amazonShows(4), from("shop", "--as-of", "now")...).succeeded(t)
	s.importStock(amazonShows(3), from("shop")...).failed(t, "--as-of")
	s.wantStock("MUG", "10/6/4")

	taken := time.Now().Format(time.RFC3339Nano)
	ok(t, s.reserve("2", lines{"MUG": 1}, confirmed))
	s.importStock(amazonShows(3), from("shop", "--as-of", taken)...).succeeded(t)
	s.wantStock("MUG", "9/7/2")

	s.on(&inv.Channel{Id: "buffered", SafetyBuffer: 2}).list("A", parts{"MUG": 1})
	contains(t, s.importStock(amazonShows(0), from("buffered", "--as-of", "now")...).stderr, "stays at 9", "safety buffer")
	s.importStock("仓库,商品编码,可用库存\neast,MUG,2\n", "--as-of", "now").succeeded(t)
	s.wantStock("MUG", "9/7/2")
}

func TestTheFirstDayEndsWithRightStockAndNoShortfall(t *testing.T) {
	s := newShop(t, nil)
	const products = "Handle,Title,Option1 Value,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty\n" +
		"mug,Mug,Default Title,MUG,shopify,4\ncard,Card,Default Title,CARD,,1\n"
	order := func(id, status, placed, left string, quantity int) string {
		return fmt.Sprintf("#%s,paid,%s,%s,%s,%d,MUG,%s\n", id, status, placed, left, quantity, id)
	}
	orders := "Name,Financial Status,Fulfillment Status,Created at,Fulfilled at,Lineitem quantity,Lineitem sku,Id\n" +
		order("1", "fulfilled", ago(50*time.Hour), ago(40*time.Hour), 20) + // long gone
		order("2", "unfulfilled", ago(5*time.Hour), "", 6) + // open, and left out of the figure
		order("3", "fulfilled", ago(5*time.Hour), ago(30*time.Minute), 2) + // left out too, and gone since
		order("4", "unfulfilled", ago(20*time.Minute), "", 1) // sold since

	s.importListings(products, "--create-products").succeeded(t)
	s.importStock(products, "--channel", "shop", "--warehouse", "east", "--as-of", ago(time.Hour)).succeeded(t)
	s.importOrders(orders).succeeded(t)

	equal(t, "stock", s.listed(), map[string]string{"MUG@east": "10/7/3"})
	for _, event := range must(s.events(0))(t) {
		equal(t, "a shortfall on the way", event.GetShortfallChanged(), nil)
	}
}

func TestAFigureAsksWhenAnOrderWasOpen(t *testing.T) {
	s := newShop(t, nil)
	s.importStock("warehouse,sku,available\neast,MUG,4\n", "--as-of", ago(time.Hour)).succeeded(t)
	const undated = "order,sku,quantity,status\n1,MUG,6,Paid\n"

	s.importOrders(undated).failed(t, "not known whether the order had been placed", "--ordered-at")
	s.wantStock("MUG", "4/0/4")

	s.importOrders(undated, "--ordered-at", ago(2*time.Hour)).succeeded(t)
	s.wantStock("MUG", "10/6/4")

	cancellations := "order,sku,quantity,status,order time,update time\n" +
		fmt.Sprintf("since,MUG,2,Cancelled,%s,%s\n", ago(3*time.Hour), ago(time.Minute)) +
		fmt.Sprintf("before,MUG,5,Cancelled,%s,%s\n", ago(3*time.Hour), ago(2*time.Hour))
	for range 2 {
		s.importOrders(cancellations).succeeded(t)
		s.wantStock("MUG", "12/6/6")
	}
}

func TestAFileThatWouldZeroMuchOfAWarehouseStopsFirst(t *testing.T) {
	s := newShop(t, nil)
	rows := func(n int) (text string) {
		for i := range n {
			text += fmt.Sprintf("east,S%03d,5\n", i)
		}
		return stockHeader + text
	}
	s.importStock(rows(200)).succeeded(t)
	ok(t, s.reserve("订单-1", lines{"S150": 2}, confirmed))
	head := s.head()

	for _, flags := range [][]string{{"--full"}, {"--full", "--as-of", "now"}, {"--full", "--as-of", "now", "--dry-run"}} {
		s.importStock(rows(3), flags...).failed(t, "zero 197 of the 200", "S150 in east would be 2 short, for the orders shop/订单-1", "--confirm-zeroing")
	}
	s.importStock(strings.ReplaceAll(rows(41), ",5\n", ",0\n"), "--as-of", "now").failed(t, "zero 41 of the 200")
	equal(t, "head", s.head(), head)

	contains(t, s.importStock(rows(160), "--full", "--as-of", "now").succeeded(t), "40 zeroed")
	contains(t, s.importStock(rows(3), "--full", "--as-of", "now", "--confirm-zeroing").succeeded(t), "157 zeroed")
}

func TestBinsAddUpAndTwinsAreAskedAbout(t *testing.T) {
	s := newShop(t, nil)

	s.importStock(stockHeader+"east,CUP,48\neast,CUP,48\n").failed(t, "line 3: CUP in east is 48 here and 48 on line 2", "--add-duplicates")
	s.importStock("where,sku,quantity\neast,CUP,1\nwest,LID,1\n", "--warehouse", "east").failed(t, "--columns warehouse=where")
	s.importStock("仓库,库位,商品编码,库存数量,库存类型\neast,A-1,CUP,48,正品\neast,A-2,CUP,48,正品\neast,B-1,CUP,3,次品\n" +
		"west,A-1,CUP,1,正品\n").succeeded(t)
	s.importStock("sku,bin,quantity\nLID,1,5\nLID,2,five\nPAN,1,2\n", "--warehouse", "east", "--skip-invalid").succeeded(t)

	equal(t, "stock", s.listed(), map[string]string{"CUP@east": "96/0/96", "CUP@west": "1/0/1", "PAN@east": "2/0/2"})
}
