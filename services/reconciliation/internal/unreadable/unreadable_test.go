package unreadable

import (
	"testing"
	"time"

	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

func TestOnlyTheSameEventCorrectsOneThatWasRejected(t *testing.T) {
	key, other := finding.OrderKey{Channel: "shop", Order: "1"}, finding.OrderKey{Channel: "shop", Order: "2"}
	at := time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	arrived := order.Event{Source: "psp", ID: "e", Order: key, Type: order.Paid, Payment: "p", Time: at}
	for name, c := range map[string]struct {
		Payment
		corrected bool
	}{
		"the same id":                       {Payment{Source: "psp", ID: "e", Order: key}, true},
		"the same id, with no order":        {Payment{Source: "psp", ID: "e"}, true},
		"the same reference":                {Payment{Source: "bank", ID: "x", Order: key, Type: order.Paid, Reference: "p"}, true},
		"no id, and the same time":          {Payment{Source: "psp", Order: key, Type: order.Paid, Time: at}, true},
		"another order's id":                {Payment{Source: "psp", ID: "e", Order: other}, false},
		"another source's id":               {Payment{Source: "bank", ID: "e", Order: key}, false},
		"another payment at the same time":  {Payment{Source: "psp", ID: "x", Order: key, Type: order.Paid, Time: at}, false},
		"a refund under the same reference": {Payment{Source: "psp", ID: "x", Order: key, Type: order.Refunded, Reference: "p"}, false},
		"nothing to go by":                  {Payment{Source: "psp"}, false},
	} {
		if got := IsCorrected(c.Finding(), []order.Event{arrived}); got != c.corrected {
			t.Errorf("%s: corrected is %t", name, got)
		}
	}
}
