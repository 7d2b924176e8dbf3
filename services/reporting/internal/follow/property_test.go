package follow

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

var (
	someSKUs       = []string{"CUP", "LID", "KIT"}
	someWarehouses = []string{"sz", "la"}
)

// merchant trades at random. In the order of its reports no shelf is ever negative, as in inventory.
type merchant struct {
	*script
	*rand.Rand
	// later has what is yet to follow: receipts, arrivals, returns, bills and corrections.
	later []func()
	// bills are the charges that stand, by id.
	bills map[string]int64
}

func (m *merchant) upTo(most int64) int64 { return m.Int64N(most + 1) }

func (m *merchant) then(step func()) { m.later = append(m.later, step) }

func (m *merchant) onShelf(sku, warehouse string) (units int64) {
	isShelf := func(p *inventoryv1.Place) bool {
		return p.GetWarehouseId() == warehouse && (p.GetBucket() == inventoryv1.Bucket_BUCKET_FREE || p.GetBucket() == inventoryv1.Bucket_BUCKET_RESERVED)
	}
	for _, e := range m.entries {
		if e.GetSku() == sku && isShelf(e.GetTo()) {
			units += e.GetQuantity()
		}
		if e.GetSku() == sku && isShelf(e.GetFrom()) {
			units -= e.GetQuantity()
		}
	}
	return units
}

func (m *merchant) act(n int, today time.Time) {
	id, sku, side := fmt.Sprint(n), someSKUs[m.IntN(len(someSKUs))], m.IntN(2)
	here, there := someWarehouses[side], someWarehouses[1-side]
	units := m.upTo(min(9, m.onShelf(sku, here)))
	m.now = today
	isLate := m.IntN(5) == 0
	if isLate {
		m.now = today.AddDate(0, 0, -m.IntN(40))
	}
	switch roll := m.IntN(20); {
	case roll < 2:
		m.purchase("po-"+id, here)
	case roll < 3:
		m.move(sku, m.upTo(5)-units, here+".outside", here+".free", "counted", "")
	case roll < 4:
		m.ship("tr-"+id, here, there)
	case roll < 5:
		m.pack("kit-"+id, here)
	case roll < 6:
		m.move(sku, units, here+".free", here+".damaged", "regraded", "")
		m.openAt(sku, here, 1+m.upTo(999))
	case roll < 14 && len(m.later) > 0:
		i := m.IntN(len(m.later))
		step := m.later[i]
		m.later = slices.Delete(m.later, i, i+1)
		step()
	default:
		if isLate && sku == "CUP" { // a count has seen it
			m.move(sku, units, here+".outside", here+".free", "corrected", "")
		}
		m.sell("order-"+id, sku, units, here)
		m.then(func() { m.move(sku, m.upTo(units), here+".shipped", there+".set_aside", "returned", "order-"+id) })
	}
}

func (m *merchant) purchase(order, warehouse string) {
	reprice := func() { m.price(order, map[string]int64{"CUP": m.upTo(999), someSKUs[1+m.IntN(2)]: m.upTo(999)}) }
	reprice()
	m.then(reprice)
	m.then(func() { m.bill(order) })
	for _, sku := range someSKUs {
		first, second := 1+m.upTo(60), m.upTo(20)
		m.move(sku, first+second, warehouse+".outside", warehouse+".on_order", "purchased", order)
		m.move(sku, first, warehouse+".on_order", warehouse+".free", "purchased", order)
		rest := []string{".free", ".outside"}[m.IntN(2)]
		m.then(func() { m.move(sku, second, warehouse+".on_order", warehouse+rest, "purchased", order) })
	}
}

func (m *merchant) ship(transfer, from, to string) {
	isRecalled := m.IntN(4) == 0
	m.then(func() { m.bill(transfer) })
	for _, sku := range someSKUs {
		units := m.upTo(m.onShelf(sku, from))
		lost := m.upTo(units) / 4
		m.load(transfer, sku, units, from, to)
		m.then(func() {
			m.move(sku, lost, to+".in_transit", to+".lost", "transferred", transfer)
			if isRecalled {
				m.move(sku, units-lost, to+".in_transit", from+".free", "transferred", transfer)
				return
			}
			m.unload(transfer, sku, units-lost, to)
		})
	}
}

func (m *merchant) bill(document string) {
	id := fmt.Sprint("bill-", len(m.bills))
	m.bills[id] = 1 + m.upTo(9999)
	m.charge(document, id, m.bills[id], transferv1.Spread(m.IntN(3)))
	if m.IntN(4) == 0 {
		m.then(func() {
			m.bills[id] = 0
			m.charge(document, id, 0, 0)
		})
	}
}

func (m *merchant) pack(id, warehouse string) {
	kits := m.upTo(min(m.onShelf("CUP", warehouse)/2, m.onShelf("LID", warehouse))) - m.upTo(m.onShelf("KIT", warehouse))
	m.move("CUP", 2*kits, warehouse+".free", warehouse+".outside", "assembled", id)
	m.move("LID", kits, warehouse+".free", warehouse+".outside", "assembled", id)
	m.move("KIT", kits, warehouse+".outside", warehouse+".free", "assembled", id)
}

// faults are queries that find nothing in a settled copy, whatever it has read so far.
var faults = map[string]string{
	"the units of a month are not the ledger's": `
		SELECT sku, warehouse_id, state, date_trunc('month', booked_at), sum(units) FROM (
			SELECT sku, warehouse_id, state, booked_at, units FROM postings
			UNION ALL
			SELECT sku, side.warehouse_id, known.state, booked_at, side.units
			FROM entries, LATERAL (VALUES (from_warehouse_id, from_bucket, quantity), (to_warehouse_id, to_bucket, -quantity)) AS side (warehouse_id, bucket, units)
			JOIN (VALUES ('free', 'physical'), ('reserved', 'physical'), ('set_aside', 'blocked'), ('damaged', 'damaged'), ('in_transit', 'in_transit')) AS known (bucket, state) USING (bucket)
		) AS differences
		-- A correction moves to the count that it puts right, which may be in another month.
		WHERE (sku, state) <> ('CUP', 'physical')
		GROUP BY 1, 2, 3, 4 HAVING sum(units) <> 0`,
	"a charge is not the sum of its parts": `
		SELECT id FROM (SELECT id, value FROM charges UNION ALL SELECT charge_id, -value FROM allocations) AS differences GROUP BY 1 HAVING sum(value) <> 0`,
	"a transfer's goods do not bear its charges": `
		SELECT document_id, sku FROM (
			SELECT document_id, sku, value FROM allocations WHERE document_kind = 'transfer' AND sku <> ''
			UNION ALL SELECT document_id, sku, -value FROM postings WHERE document_kind = 'transfer' AND kind = 'charged'
		) AS differences GROUP BY 1, 2 HAVING sum(value) <> 0`,
	"moving goods has made or lost value": `
		SELECT sku, kind, date_trunc('month', booked_at) FROM postings WHERE kind IN ('transferred', 'put_away', 'regraded')
		GROUP BY 1, 2, 3 HAVING sum(value) <> 0 OR sum(units) <> 0`,
	"something is still stale": `SELECT sku FROM stale_skus UNION ALL SELECT document_id FROM stale_documents`,
}

// finalFaults hold only between whole calls, since a page may end within one.
var finalFaults = map[string]string{
	"packing has made or lost value": `SELECT document_id FROM postings WHERE kind = 'assembled' GROUP BY 1 HAVING sum(value) <> 0`,
	"value is left without units": `
		SELECT sku, warehouse_id FROM postings GROUP BY 1, 2, state = 'in_transit'
		HAVING sum(units) = 0 AND sum(value) <> 0 OR sum(value) < 0 OR sum(uncosted) NOT BETWEEN 0 AND sum(units)`,
}

func (o *office) wantNone(faults map[string]string) {
	o.t.Helper()
	for fault, query := range faults {
		found := o.rows(query)
		if len(found) > 0 {
			o.t.Fatalf("%s: %v", fault, found)
		}
	}
}

func (o *office) closedRows() []string {
	const closed = " WHERE booked_at < (SELECT closed_until FROM progress)"
	return append(o.rows("SELECT * FROM postings"+closed), o.rows("SELECT * FROM entries"+closed)...)
}

func TestRandomHistoriesAddUpAndARebuildEqualsTheRunningCopy(t *testing.T) {
	const seeds = 2
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			followRandomHistory(t, seed)
		})
	}
}

func followRandomHistory(t *testing.T, seed uint64) {
	const months, actsADay = 5, 3
	o := newOffice(t)
	other := o.replica(o.Settings)
	m := &merchant{script: o.script, Rand: rand.New(rand.NewPCG(seed, 0)), bills: map[string]int64{}}
	pages := rand.New(rand.NewPCG(seed, 1))
	o.set(func() { o.pageSize = func() int { return 1 + pages.IntN(150) } })
	o.catchUp()
	closed := o.closedRows()
	for n := range months * 30 * actsADay {
		today := date("01-01").AddDate(0, 0, n/actsADay).Add(time.Duration(m.IntN(3)) * time.Hour)
		m.act(n, today)
		if m.IntN(25) > 0 {
			continue
		}
		// One replica sets to work while the other is waited for, and a reader looks on.
		other.hurry()
		o.wantNone(faults)
		o.catchUp()
		o.wantNone(faults)
		o.wantNone(finalFaults)
		difference := cmp.Diff(closed, o.closedRows())
		if difference != "" {
			t.Fatalf("closed months have changed:\n%s", difference)
		}
		switch m.IntN(6) {
		case 0, 1:
			ok(t, other.closeMonth(today.AddDate(0, 0, -31).Format("2006-01")))
		case 2:
			ok(t, o.reopenMonth(today.AddDate(0, 0, -m.IntN(90)).Format("2006-01")))
		}
		closed = o.closedRows()
	}
	ok(t, o.closeMonth("2025-04"))
	for len(m.later) > 0 {
		step := m.later[0]
		m.later = m.later[1:]
		step()
	}

	o.catchUp()

	o.wantNone(faults)
	o.wantNone(finalFaults)
	var billed int64
	for _, cents := range m.bills {
		billed += cents
	}
	unborne := "(SELECT coalesce(sum(value), 0) FROM allocations WHERE sku = '')"
	if len(o.rows(fmt.Sprintf("SELECT FROM postings WHERE kind = 'charged' HAVING sum(value) + %s = %d", unborne, billed))) == 0 {
		t.Errorf("the goods do not bear the %d that was billed", billed)
	}
	for _, sku := range someSKUs {
		for _, warehouse := range someWarehouses {
			got := o.rows(fmt.Sprintf("SELECT sum(units) FROM postings WHERE sku = '%s' AND warehouse_id = '%s' AND state = 'physical'", sku, warehouse))
			if want := fmt.Sprintf("(%d)", m.onShelf(sku, warehouse)); got[0] != want {
				t.Errorf("%s has %s in %s, and the ledger %s", sku, got[0], warehouse, want)
			}
		}
	}
	if len(o.rows("SELECT FROM checkpoints")) == 0 || len(o.rows("SELECT FROM postings WHERE booked_at <> occurred_at")) == 0 {
		t.Error("the history has no checkpoint, or no adjustment of a closed month")
	}
	o.wantSameAfterRebuild()
}
