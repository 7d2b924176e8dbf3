package imports

import (
	"testing"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
)

func TestWhatARowsSignsComeTo(t *testing.T) {
	for name, c := range map[string]struct {
		signs signs
		want  progress
	}{
		"nothing":                        {signs{}, progress{}},
		"unpaid":                         {signs{order: unpaid}, progress{payment: unpaid}},
		"unfulfilled, and not paid":      {signs{order: paid, line: unpaid, payment: unpaid}, progress{payment: unpaid}},
		"cash on delivery":               {signs{order: paid, payment: unpaid, cashOnDelivery: true}, progress{payment: paid}},
		"a label is no shipment":         {signs{order: paid, hasShipTime: true}, progress{payment: paid}},
		"only a ship time":               {signs{hasShipTime: true}, progress{shipped: true}},
		"one line of it has shipped":     {signs{order: paid, line: shipped}, progress{shipped: true, payment: paid}},
		"shipped, but for this line":     {signs{order: shipped, line: cancelled}, progress{cancelled: true}},
		"a line that was taken off":      {signs{order: shipped, line: unpaid, keepsRemovedLines: true}, progress{cancelled: true}},
		"a line whose status lags":       {signs{order: shipped, line: paid}, progress{shipped: true}},
		"cancelled after its label":      {signs{order: cancelled, hasShipTime: true, timesLabels: true}, progress{cancelled: true}},
		"cancelled after it left":        {signs{order: cancelled, hasShipTime: true}, progress{shipped: true, cancelled: true}},
		"refunded before it left":        {signs{order: refunded}, progress{cancelled: true}},
		"refunded after it left":         {signs{order: refunded, hasShipTime: true}, progress{shipped: true, cancelled: true}},
		"delivered, and then refunded":   {signs{order: shipped, payment: refunded}, progress{shipped: true, cancelled: true}},
		"refunded while it waits to go":  {signs{order: paid, refunded: true}, progress{cancelled: true, payment: paid}},
		"cancelled, whatever its status": {signs{order: paid, hasCancelled: true}, progress{cancelled: true, payment: paid}},
	} {
		if got := c.signs.progress(); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestNoStatusWordHasTwoMeanings(t *testing.T) {
	for _, words := range []vocabulary{statusWords, paymentWords} {
		for i, list := range words {
			for _, other := range words[:i] {
				for _, word := range list.words {
					if table.Among(word, other.words) {
						t.Errorf("%q is also stage %d", word, other.stage)
					}
				}
			}
		}
	}
}

func TestAUsersWordComesFirst(t *testing.T) {
	reader := Statuses{ShippedStatus: []string{"Processed", "Sent on *"}}.reader(statusWords)
	for word, want := range map[string]stage{"processed": shipped, "Sent on 1 June": shipped, "待發貨": paid, "": unstated} {
		if got, known := reader.stageOf(word); got != want || !known {
			t.Errorf("%q: got %d, %t", word, got, known)
		}
	}
}
