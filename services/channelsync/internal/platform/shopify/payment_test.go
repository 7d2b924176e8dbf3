package shopify

import (
	"testing"

	"github.com/tallyport/tallyport/services/channelsync/internal/order"
)

func TestARefundDoesNotHideABalanceThatIsDue(t *testing.T) {
	for _, c := range []struct {
		status   string
		received int64
		isDue    bool
	}{
		{"PARTIALLY_PAID", 50, true},
		{"PARTIALLY_REFUNDED", 50, true},
		{"REFUNDED", 50, true},
		{"PARTIALLY_REFUNDED", 100, false},
		{"PAID", 50, false},
	} {
		s := order.Snapshot{Total: 80, Received: c.received}
		notePayment(&s, c.status, nil)
		if s.BalanceDue != c.isDue {
			t.Errorf("%s with %d of 80 received: a balance is due: %t", c.status, c.received, s.BalanceDue)
		}
	}
}
