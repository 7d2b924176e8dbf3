package blackbox

import (
	"testing"
	"time"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

const orderHeader = "order,sku,quantity,status\n"

// countedShop has ten of TEA in east, by a count that was taken a day ago.
func countedShop(t *testing.T) *shop {
	s := newShop(t, nil)
	s.importStock(stockHeader+"east,TEA,10\n", "--as-of", ago(24*time.Hour)).succeeded(t)
	return s
}

func TestOrderFilesFollowAnOrdersWholeLife(t *testing.T) {
	s := countedShop(t)
	days := []struct{ rows, want string }{
		{"1,TEA,4,Unpaid\n2,TEA,3,Paid\n", "10/7/3"},
		{"1,TEA,4,Paid\n2,TEA,5,Paid\n", "10/9/1"},
		{"1,TEA,4,Paid\n2,TEA,2,Paid\n3,TEA,1,Cancelled\n", "10/6/4"},
		{"1,TEA,4,Cancelled\n2,TEA,2,Shipped\n3,TEA,1,Paid\n", "8/0/8"},
	}
	for today, day := range days {
		s.importOrders(orderHeader + day.rows).succeeded(t)
		s.wantStock("TEA", day.want)
		if today == 0 {
			s.wantState("1", "HELD")
			equal(t, "deadline", s.reservation("1").GetExpireTime(), nil)
		}

		head := s.head()
		for _, older := range days[:today+1] {
			s.importOrders(orderHeader + older.rows).succeeded(t)
		}
		equal(t, "head after the older files", s.head(), head)
	}
	equal(t, "order 1", s.history("1"), "RESERVED CONFIRMED RELEASED")
	equal(t, "order 2", s.history("2"), "RESERVED AMENDED AMENDED SHIPPED")
}

func TestATimeTellsAnEditFromAnOlderReport(t *testing.T) {
	s := countedShop(t)
	const header = "order,sku,quantity,status,update time\n"

	s.importOrders(header + "1,TEA,2,Paid," + ago(time.Hour) + "\n").succeeded(t)
	contains(t, s.importOrders(header+"1,TEA,4,Paid,"+ago(2*time.Hour)+"\n").stderr, "keeps its lines")
	s.wantStock("TEA", "10/2/8")

	s.importOrders(orderHeader + "1,TEA,3,Paid\n").succeeded(t)
	s.importOrders(orderHeader+"1,TEA,2,Paid\n", "--as-of", "now").succeeded(t)
	s.wantStock("TEA", "10/2/8")
}

func TestAShippedOrderDeductsOnlyIfNoCountHasSeenItGo(t *testing.T) {
	s := countedShop(t)
	const header = "order,sku,quantity,status,order time,ship time\n"
	row := func(id, quantity, placed, left string) string {
		return id + ",TEA," + quantity + ",Shipped," + placed + "," + left + "\n"
	}

	s.importOrders(header + row("seen", "50", ago(40*time.Hour), ago(30*time.Hour)) + row("since", "1", ago(40*time.Hour), ago(time.Hour)) +
		row("last month", "50", ago(720*time.Hour), "") + row("today", "2", ago(time.Hour), "")).succeeded(t)
	s.wantStock("TEA", "7/0/7")
	s.wantState("seen", "SHIPPED")

	unclear := header + row("around the count", "1", ago(30*time.Hour), "") + row("no time", "1", "", "")
	s.importOrders(unclear).failed(t, `"around the count" refused`, `"no time" refused`, "not known whether the parcel had left", "--shipped-at")
	s.wantStock("TEA", "7/0/7")
	s.importOrders(unclear, "--shipped-at", "now").succeeded(t)
	s.wantStock("TEA", "5/0/5")

	s.importOrders(orderHeader + "open,TEA,2,Paid\n").succeeded(t)
	beforeCount := time.Now().Format(time.RFC3339Nano)
	ok(t, s.count("TEA", 3))
	s.importOrders(orderHeader+"open,TEA,2,Shipped\n").failed(t, "--shipped-at")
	s.importOrders(orderHeader+"open,TEA,2,Shipped\n", "--shipped-at", beforeCount).succeeded(t)
	s.wantStock("TEA", "3/0/3")
	for _, event := range must(s.events(0))(t) {
		equal(t, "a shortfall on the way", event.GetShortfallChanged(), nil)
	}
}

func TestASaleThatHasHappenedIsRecordedShortOrNot(t *testing.T) {
	s := newShop(t, stock{"TEA": 2})

	equal(t, "no status, or unpaid", s.importOrders(orderHeader+"1,TEA,3,\n2,TEA,3,Unpaid\n").succeeded(t), summary(0, 2, 0, 0))
	equal(t, "paid", s.importOrders(orderHeader+"3,TEA,3,Paid\n").succeeded(t), summary(1, 0, 0, 0))
	s.wantStock("TEA", "2/3/0")

	s.importOrders("order,listing,quantity,status\n4,stray,1,Paid\n").failed(t, "not mapped", "could not be recorded")
}

func TestAnErpsOrderFileIsReadInChinese(t *testing.T) {
	s := newShop(t, stock{"茶杯": 9, "茶杯@west": 9}).on(&inv.Channel{Id: "淘宝", WarehouseIds: []string{"east", "west"}})
	const header = "订单号,商品编码,数量,订单状态,下单时间,发货仓库,买家备注\n"
	text := header + "甲-1,茶杯,2,待发货,2026年6月1日 18:00,深圳仓,尽快\n甲-2,茶杯,1,交易关闭,,,\n甲-3,茶杯,4,待付款,2026-06-01 18:00,义乌仓,\n"
	flags := []string{"--timezone", "Asia/Shanghai", "--locations", "深圳仓=east,义乌仓=west"}

	s.importOrders(text).failed(t, "line 2", "--timezone", "nothing was imported")
	first := s.importOrders(text, flags...)
	equal(t, "summary", first.succeeded(t), `{"accepted":2,"refused":0,"replayed":0,"skippedRows":0,"released":1}`)
	contains(t, first.stderr, "买家备注")
	equal(t, "order time", s.reservation("甲-1").GetOrderTime().AsTime(), time.Date(2026, 6, 1, 10, 0, 0, 0, time.UTC))
	equal(t, "stock", s.listed(), map[string]string{"茶杯@east": "9/2/7", "茶杯@west": "9/4/5"})

	s.importOrders(header+"甲-1,茶杯,2,已发货,,义乌仓,\n", flags...).succeeded(t)
	equal(t, "stock", s.listed(), map[string]string{"茶杯@east": "9/0/9", "茶杯@west": "7/4/3"})
}

func TestEachPlatformsOrderExportIsFollowed(t *testing.T) {
	for name, c := range map[string]struct {
		file func(testing.TB) string
		args []string
		// order is open, for two of A and one of B. Another has shipped one of A.
		order string
		state string
	}{
		"Amazon unshipped": {order: "111-1", state: "CONFIRMED", file: func(t testing.TB) string {
			return file(t, tabs("order-id|purchase-date|sku|product-name|quantity-purchased|quantity-shipped|quantity-to-ship\n"+
				"111-1|2026-06-01T10:00:00+00:00|A|\"Big|2|0|2\n111-1|2026-06-01T10:00:00+00:00|B|x|1|0|1\n111-2|2026-06-01T10:00:00+00:00|A|x|1|1|0\n"))
		}},
		"Amazon all": {order: "111-1", state: "HELD", file: func(t testing.TB) string {
			return file(t, tabs("amazon-order-id|merchant-order-id|purchase-date|order-status|fulfillment-channel|sku|item-status|quantity\n"+
				"111-1|m1|2026-06-01T03:00:00-07:00|Pending|Merchant|A|Unshipped|2\n111-1|m1|2026-06-01T03:00:00-07:00|Pending|Merchant|B|Unshipped|1\n"+
				"111-1|m1|2026-06-01T03:00:00-07:00|Pending|Merchant|C|Cancelled|0\n111-2|||Cancelled|Merchant|A||\n"+
				"111-3|||Pending|Amazon|A|Unshipped|1\n111-4|||Shipped - Delivered to Buyer|Merchant|A||1\n"))
		}},
		"Shopify": {order: "5500000000001", state: "CONFIRMED", file: func(t testing.TB) string {
			return file(t, "Name,Financial Status,Fulfillment Status,Created at,Lineitem quantity,Lineitem sku,Lineitem requires shipping,Lineitem fulfillment status,Cancelled at,Id\n"+
				"#1001,paid,unfulfilled,2026-06-01 18:00:00 +0800,2,A,true,pending,,5500000000001\n#1001,,,,1,B,false,pending,,\n#1001,,,,1,,false,pending,,\n"+
				"#1002,paid,unfulfilled,,1,A,true,pending,2026-06-01 10:00:00 +0000,5500000000002\n#1002,,,,1,B,true,pending,,\n"+
				"#1003,partially_refunded,fulfilled,,1,A,true,fulfilled,,5500000000003\n#1003,,,,1,B,true,pending,,\n")
		}},
		"Shopee": {order: "260601ABC", state: "CONFIRMED", args: []string{"--timezone", "Asia/Singapore"}, file: func(t testing.TB) string {
			return workbook(t, "No. Pesanan|Status Pesanan|Waktu Pesanan Dibuat|SKU Induk|Nomor Referensi SKU|Nama Variasi|Jumlah\n"+
				"260601ABC|Perlu Dikirim|2026-06-01 18:00|MUG|A|Red|2\n260601ABC|Perlu Dikirim|2026-06-01 18:00|B|||1\n260601DEF|Batal|||A||1\n"+
				"260601GHI|Pesanan diterima, namun Pembeli masih dapat mengajukan pengembalian hingga 2026-06-09.|||A||1")
		}},
		"TikTok Shop": {order: "576000000000000001", state: "CONFIRMED", args: []string{"--timezone", "America/New_York", "--date-order", "month-first"}, file: func(t testing.TB) string {
			return file(t, tabs("\uFEFFOrder ID,Order Status,Seller SKU,Quantity,Created Time\nPlatform unique order ID.,Current order status.,Seller sku.,SKU sold quantity.,Order created time.\n"+
				"576000000000000001|,To ship,A,2,06/01/2026 6:00:00 AM|\n576000000000000001|,To ship,B,1,06/01/2026 6:00:00 AM|\n576000000000000002|,Dibatalkan,A,1,\n576000000000000003|,Shipped,A,1,\n"))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, stock{"MUG": 9})
			s.list("A", parts{"MUG": 1})
			s.list("B", parts{"PAN": 1})
			command := append([]string{"orders", "import", c.file(t), "--channel", "shop", "--json"}, c.args...)

			rehearsed := s.run(append(command, "--dry-run")...).succeeded(t)
			s.wantStock("MUG", "9/0/9")
			equal(t, "summary", s.run(command...).succeeded(t), rehearsed)

			ok(t, s.reserve(c.order, lines{"*A": 2, "*B": 1})) // as the platform's API would report it
			equal(t, "stock", s.listed(), map[string]string{"MUG@east": "8/2/6", "PAN@east": "0/1/0"})
			s.wantState(c.order, c.state)
			equal(t, "order time", s.reservation(c.order).GetOrderTime().AsTime(), time.Date(2026, 6, 1, 10, 0, 0, 0, time.UTC))
		})
	}
}

func TestAnOrderFileIsNeverGuessedAt(t *testing.T) {
	s := newShop(t, stock{"MUG": 9})
	s.list("plain", parts{"MUG": 1})
	const header = "Order ID,Order Status,Seller SKU,Quantity,Created Time\n"

	s.importOrders("Name,Lineitem quantity,Lineitem sku,Created at\n#1,1,plain,\n").failed(t, "has no column Id", "Shopify orders")
	s.importOrders(header+"2,To ship,plain,1,\n3,To ship,plain,1,01/02/2026 00:30:00\n").failed(t, "line 3", "--date-order and --timezone")
	s.importOrders("order,sku,quantity,进度\n1,MUG,1,已取消\n").failed(t, "--columns status=进度")
	s.importOrders("order,sku,quantity\nn/a,MUG,1\n-,MUG,1\n").failed(t, `line 2: order is "n/a", which is not an order's id`, "line 3")
	s.wantStock("MUG", "9/0/9")

	const unknown = header + "1,ยกเลิกแล้ว,plain,1,\n"
	s.importOrders(unknown).failed(t, `line 2: Order Status is "ยกเลิกแล้ว", which is not a word`, "--cancelled-status")
	equal(t, "summary", s.importOrders(unknown, "--closed-status", "ยกเลิกแล้ว").succeeded(t), summary(0, 0, 0, 1))
	ok(t, s.reserve("1", lines{"*plain": 1}))
	s.importOrders(unknown, "--closed-status", "ยกเลิกแล้ว").failed(t, "--shipped-status or --cancelled-status")
	s.importOrders(unknown, "--cancelled-status", "ยกเลิกแล้ว").succeeded(t)
	s.wantStock("MUG", "9/0/9")
}
