package blackbox

import "testing"

// `make test-short` runs this one by its name.
func TestSmoke(t *testing.T) {
	s := newShop(t, stock{"MUG": 5})
	s.list("pair", parts{"MUG": 2})

	ok(t, s.reserve("order-1", lines{"*pair": 2}))
	s.wantStock("MUG", "5/4/1")
	wantReason(t, s.reserve("order-2", lines{"*pair": 1}), "INSUFFICIENT_STOCK")

	ok(t, s.confirm("order-1"))
	ok(t, s.ship("order-1", nil))
	s.wantStock("MUG", "1/0/1")
	equal(t, "events", s.history("order-1"), "RESERVED CONFIRMED SHIPPED")
}
