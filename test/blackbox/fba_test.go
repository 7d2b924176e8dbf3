package blackbox

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	chn "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
	"github.com/tallyport/tallyport/test/internal/rig"
	"github.com/tallyport/tallyport/test/internal/spec"
)

func (m *market) syncNow() {
	must(m.syncer.SyncChannel(m.ctx, &chn.SyncChannelRequest{ChannelId: m.channel}))(m.t)
}

func (s *shop) openPlatformWarehouse(id, country string) {
	must(s.CreateWarehouse(s.ctx, &inv.CreateWarehouseRequest{
		Warehouse: &inv.Warehouse{Id: id, Kind: inv.WarehouseKind_WAREHOUSE_KIND_PLATFORM, Country: country},
	}))(s.t)
}

// heldIn has "SKU physical/reserved/available damaged set-aside" for each row.
func (s *shop) heldIn(warehouse string) string {
	var rows []string
	for _, row := range must(s.ListStock(s.ctx, &inv.ListStockRequest{WarehouseId: warehouse}))(s.t).GetStocks() {
		rows = append(rows, fmt.Sprintf("%s %s %d %d", row.GetSku(), figures(row), row.GetDamaged(), row.GetSetAside()))
	}
	return strings.Join(rows, ", ")
}

// soldFrom has "order SKU units time" for each of the channel's sales in the ledger.
func (s *shop) soldFrom(warehouse, order string) string {
	var sales []string
	request := &inv.ListLedgerEntriesRequest{WarehouseId: warehouse, ChannelId: s.channel, OrderId: order}
	for _, e := range must(s.ListLedgerEntries(s.ctx, request))(s.t).GetEntries() {
		if e.GetCause() == inv.Cause_CAUSE_SHIPPED && e.GetTo().GetBucket() == inv.Bucket_BUCKET_SHIPPED {
			sales = append(sales, fmt.Sprint(e.GetOrder().GetOrderId(), " ", e.GetSku(), " ", e.GetQuantity(), " ", e.GetOccurredAt().GetSeconds()))
		}
	}
	return strings.Join(sales, ", ")
}

func TestAListingAndItsOrderAreFollowedToFBAAndBack(t *testing.T) {
	b := newBooks(t, nil)
	m := b.hubWith(b.address, rig.Key).market(simulator.Amazon, "east")
	var fbaCalls atomic.Int64
	m.meddle(func(_ http.ResponseWriter, call string, pass func()) {
		if strings.Contains(call, "/fba/") || strings.Contains(call, "FULFILLED_SHIPMENTS") {
			fbaCalls.Add(1)
		}
		pass()
	})
	m.stockUp("MUG", 5)
	m.goLive()
	equal(t, "FBA in the status", m.status().GetFba() != nil, false)
	order := m.buy(lines{"MUG": 1}, isPaid)
	m.awaitOrders()
	m.awaitStatus("it is in step", func(s *chn.ChannelStatus) bool { return s.GetBacklog() == 0 })

	m.Fulfil("MUG") // any write is now a breach
	m.put("MUG", -4)
	m.awaitStatus("the listing is left alone, and a warehouse is asked for", func(s *chn.ChannelStatus) bool {
		return s.GetListings() == 0 && s.GetBacklog() == 0 && strings.Contains(s.GetFba().GetProblem(), "create a platform warehouse")
	})
	m.Change(order, func(o *simulator.Order) { o.PlatformFulfilled = true })
	becomes(t, "the order", func() string {
		m.syncNow()
		return m.state(order)
	}, "RELEASED")

	m.Unfulfil("MUG")
	m.syncNow()
	m.awaitShown(stock{"MUG": 1})
	equal(t, "calls for FBA stock and sales", fbaCalls.Load(), 0)

	b.ingest(b.event(created, "sentinel"))
	for _, source := range must(b.ListSources(b.ctx, &rec.ListSourcesRequest{}))(t).GetSources() {
		must(b.IngestEvents(b.ctx, &rec.IngestEventsRequest{SourceId: source.GetId(), Watermark: timestamppb.New(time.Now().Add(10 * time.Minute))}))(t)
	}
	b.awaitFindings("ORDER_WITHOUT_RESERVATION sentinel")
}

const fbaInventoryFile = `sku	fnsku	product-name	afn-listing-exists	afn-fulfillable-quantity	afn-unsellable-quantity	afn-reserved-quantity	afn-inbound-shipped-quantity	afn-researching-quantity	afn-fc-transfer-quantity
mug	B0MUG	12" mug	Yes	10	2	2	40	1	1
mug-twin	B0MUG	"Twin	Yes	10	2	2	40	1	1
set	X00SET	Set	Yes	4	0	0	0		0
stray	X00STRAY	Stray	Yes	6	0	0	0	0	0
ours		Ours	No						
`

const fbaSettlementFile = `settlement-id	settlement-start-date	settlement-end-date	currency	transaction-type	order-id	fulfillment-id	amount-type	amount
77	2026-06-01 08:00:00 UTC	2026-06-15 08:00:00 UTC	USD
77				Refund	100	AFN	ItemPrice	-20.00
`

// checkedAgainst has the calls that some of Amazon's models know checked, if those are at hand.
func checkedAgainst(t *testing.T, patterns ...string) (wrap []func(http.Handler) http.Handler, seen *sync.Map) {
	var files []string
	for _, pattern := range patterns {
		found, err := rig.Specifications(pattern)
		if err != nil {
			return nil, nil
		}
		files = append(files, found...)
	}
	seen = new(sync.Map)
	around := must(spec.Swagger(files))(t).Around(func(operation string, err error) {
		seen.Store(operation, true)
		if err != nil {
			t.Errorf("%s: %v", operation, err)
		}
	})
	return append(wrap, around), seen
}

func TestFBAStockAndSalesReachThePlatformWarehouse(t *testing.T) {
	b := newBooks(t, stock{"MUG": 3})
	wrap, checked := checkedAgainst(t, "amazon/fbaInventory.json", "amazon/*_20??-??-??.json")
	m := b.hubWith(b.address, rig.Key).market(simulator.Amazon, "east", wrap...)
	m.openPlatformWarehouse("fba", "US")
	m.openPlatformWarehouse("tiktok", "CA")
	must(m.AdjustStock(m.ctx, &inv.AdjustStockRequest{RequestId: "sent", WarehouseId: "tiktok", Sku: "MUG", Delta: 7}))(t)
	m.list("mug", parts{"MUG": 1})
	m.list("mug-twin", parts{"MUG": 1})
	m.list("set", parts{"MUG": 2, "LID": 1})
	m.stockUp("CUP", 5)
	mug := simulator.Held{SKU: "mug", FNSKU: "B0MUG", Fulfillable: 10, Reserved: 3, Unfulfillable: 2, Researching: 1, Inbound: 40}
	twin, stray := mug, simulator.Held{SKU: "stray", Fulfillable: 6}
	twin.SKU = "mug-twin"
	m.Hold(mug, twin, simulator.Held{SKU: "set", Fulfillable: 4}, stray)
	sell := func(id, listing string, ago time.Duration) int64 {
		at := time.Now().Add(-ago)
		m.Sell(simulator.Order{ID: id, PlatformFulfilled: true, Paid: true, Created: at, Lines: []simulator.Line{{SKU: listing, Quantity: 1, Shipped: 1}}})
		return at.Unix()
	}
	sell("100", "mug", 3*time.Hour) // before the cut-over
	setLeft, strayLeft := sell("101", "set", time.Hour), sell("102", "stray", time.Hour)
	m.buy(lines{"CUP": 1}, isPaid)
	wantInvalid(t, errOf(m.syncer.SetConnection(m.ctx, m.setUp(func(c *chn.Connection) {
		c.GetAmazon().PlatformWarehouses = []*chn.PlatformWarehouse{{WarehouseId: "east"}}
	}))), "connection.amazon.platform_warehouses")
	m.dryRun(cutOver(2 * time.Hour))

	m.awaitStatus("the stray listing waits", func(s *chn.ChannelStatus) bool { return s.GetFba().GetWaitingSales() == 1 })
	const first = "LID 4/0/4 0 0, MUG 21/3/18 2 1"
	equal(t, "stock at Amazon", m.heldIn("fba"), first)
	setSold := fmt.Sprintf("101 LID 1 %d, 101 MUG 2 %[1]d", setLeft)
	equal(t, "sales", m.soldFrom("fba", ""), setSold)
	equal(t, "the order's sales", m.soldFrom("fba", "101"), setSold)
	equal(t, "what the channel is offered", m.offered("MUG", true), 3)
	contains(t, tallyport(t, "channel", "status", "--address", m.syncNode.address).succeeded(t),
		"waits for a mapping: 1 (stray)", `a mapping of the listing "stray"`, "tiktok has had stock that may be another platform's")
	equal(t, "another platform's stock", m.heldIn("tiktok"), "MUG 7/0/7 0 0")

	m.openPlatformWarehouse("by-file", "MX")
	file := filepath.Join(t.TempDir(), "fba.txt")
	ok(t, os.WriteFile(file, []byte(fbaInventoryFile), 0o600))
	tallyport(t, "stock", "import", file, "--channel", m.channel, "--warehouse", "by-file",
		"--address", m.node.address, "--sku-mapping-address", m.mapping.address).succeeded(t)
	equal(t, "stock by the file", m.heldIn("by-file"), first)

	m.list("stray", parts{"PEN": 1})
	mug.Reserved = 1
	m.Hold(mug, stray)
	reported := time.Now().Truncate(time.Second)
	m.syncNow()
	becomes(t, "sales", func() string { return m.soldFrom("fba", "") }, fmt.Sprintf("%s, 102 PEN 1 %d", setSold, strayLeft))
	m.awaitStatus("the report is read again", func(s *chn.ChannelStatus) bool { return !s.GetFba().GetSalesTime().AsTime().Before(reported) })
	becomes(t, "stock at Amazon", func() string { return m.heldIn("fba") }, "LID 0/0/0 0 0, MUG 11/1/10 2 1, PEN 6/0/6 0 0")
	equal(t, "sales after a second report", strings.Count(m.soldFrom("fba", ""), ",")+1, 3)
	m.awaitStatus("the warehouse that a file has counted is followed", func(s *chn.ChannelStatus) bool { return len(s.GetFba().GetWarehouses()) == 2 })

	ok(t, os.WriteFile(file, []byte(fbaSettlementFile), 0o600))
	contains(t, tallyport(t, "statement", "import", file, "--channel", m.channel, "--address", b.address).succeeded(t),
		"Refunds and coupons: 1.", "Differences over all statements: 0.")
	equal(t, "findings", b.findings(rec.FindingState_FINDING_STATE_OPEN), "")
	m.wantBalanced()
	if checked != nil {
		_, summaries := checked.Load("getInventorySummaries 200")
		_, order := checked.Load("getOrder 200")
		equal(t, "calls that were checked", []bool{summaries, order}, []bool{true, true})
	}
}
