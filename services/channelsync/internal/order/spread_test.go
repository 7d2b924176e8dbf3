package order

import (
	"encoding/json"
	"testing"
)

func TestAnOrderThatWasStoredWithNoKindsGoesOnAsItBegan(t *testing.T) {
	var stored Snapshot
	if err := json.Unmarshal([]byte(`{"created":"1970-01-01T00:00:01Z","updated":"1970-01-01T00:00:01Z","paid":true,"currency":"USD","total":4500,"received":4500,
		"lines":[{"listing":"MUG","quantity":3,"amount":3000},{"listing":"CUP","quantity":1,"amount":1000}]}`), &stored); err != nil {
		t.Fatal(err)
	}
	seen := func(second, mugs, total int64) Snapshot {
		s := Snapshot{Updated: at(second).UTC(), Paid: true, Currency: "USD", Total: total, Extras: Extras{Postage: 700}}
		s.Add(Line{Listing: "MUG", Quantity: mugs, Amount: mugs * 1000, Charged: Charges{Goods: mugs * 1000, Discount: 200}})
		s.Add(Line{Listing: "CUP", Quantity: 1, Amount: 1000, Charged: Charges{Goods: 1000}})
		return s
	}

	if events := Events(stored, stored.Merge(seen(2, 3, 4500)), 2); len(events) > 0 {
		t.Errorf("nothing has changed, and it reports %+v", events)
	}
	got, err := json.Marshal(Events(stored, stored.Merge(seen(2, 2, 3400)), 2))
	const want = `[{"id":"line/0/2","type":"order_amended","time":"1970-01-01T00:00:02Z","charge":"charges","amount":400,"currency":"USD"},` +
		`{"id":"line/2/2","type":"order_amended","time":"1970-01-01T00:00:02Z","listing":"MUG","quantity":2,"amount":2000,"currency":"USD"}]`
	if err != nil || string(got) != want {
		t.Errorf("got %s: %v", got, err)
	}
}
