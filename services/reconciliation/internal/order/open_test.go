package order

import (
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

func orderOf(story string) *Order {
	events, reservation := tell(story)
	return &Order{Events: events, Reservation: reservation}
}

func TestAnOrderIsOpenWhileGoodsOrMoneyAreOutstanding(t *testing.T) {
	for story, want := range map[string]bool{
		"created 1 100; reserved 1 held":                                        true,
		"created 1 100 cod; reserved 1 confirmed":                               true,
		"created 1 100; paid 100; reserved 1 confirmed":                         true,
		"created 1 100; paid 100":                                               true,
		"created 1 100 cod":                                                     true,
		"created 1 100; paid 100; reserved 1 expired":                           true,
		"created 1 100; paid 100; deducted 1":                                   true,
		"created 1 100; paid 100; cancelled; reserved 1 released":               true,
		"created 1 100; paid 100; refunded 100; cancelled; reserved 1 released": false,
		"created 1 100; paid 100; reserved 1 shipped":                           false,
		"created 1 100; paid 100; deducted 1; delivered":                        false,
		"created 1 100 fba; paid 100":                                           false,
		"created 1 100; reserved 1 expired":                                     false,
		"created 1 100":                                                         false,
	} {
		if got := orderOf(story).IsOpen(false); got != want {
			t.Errorf("%s: open is %t", story, got)
		}
	}
}

func TestATicketAFindingOrAnUnpaidRefundKeepsAnOrderOpen(t *testing.T) {
	shipped := orderOf("created 1 100; paid 100; reserved 1 shipped")
	if !shipped.IsOpen(true) {
		t.Error("it is closed with a live ticket")
	}
	shipped.Raised = map[finding.Kind]string{finding.PaidTwice: "twice"}
	if !shipped.IsOpen(false) {
		t.Error("it is closed with a finding")
	}
	for state, want := range map[RefundState]bool{RefundBooked: true, RefundFailed: true, RefundByHand: true, RefundPaid: false} {
		o := orderOf("created 1 100; paid 100; reserved 1 released")
		o.Losses = []Loss{{State: LossClosed, Refund: &Refund{State: state, Money: money.Money{Amount: 100, Currency: "USD"}}}}
		if got := o.IsOpen(false); got != want {
			t.Errorf("with a refund that is %s, open is %t", state, got)
		}
	}
}

func TestAReservationThatInventoryHasLostIsAFinding(t *testing.T) {
	const paid = "created 1 100; paid 100; reserved 1 confirmed" // last changed at second 2
	at := func(second int, state ReservationState) *Reservation {
		return &Reservation{State: state, Demand: sku.Totals{"MUG": 1}, UpdateTime: start.Add(time.Duration(second) * time.Second)}
	}
	for _, c := range []struct {
		story   string
		answers []*Reservation
		want    string
	}{
		{paid, []*Reservation{at(2, Confirmed)}, ""},
		{paid, []*Reservation{at(1, Confirmed)}, ""},
		{paid, []*Reservation{at(3, Shipped)}, ""},
		{paid, []*Reservation{nil}, "has vanished"},
		{paid, []*Reservation{at(1, Held)}, "has gone back"},
		{paid, []*Reservation{nil, at(3, Confirmed)}, ""},
		{paid, []*Reservation{nil, at(2, Confirmed)}, ""},
		{"created 1 100 cod; reserved 1 confirmed", []*Reservation{nil}, "has vanished"},
		{"created 1 100; paid 100; reserved 1 held", []*Reservation{nil}, "has vanished"},
		{"created 1 100; reserved 1 held", []*Reservation{nil}, ""},
	} {
		o := orderOf(c.story)
		for _, found := range c.answers {
			o.Recheck(found)
		}
		var summaries []string
		for _, f := range o.Judge(Marks{}, time.Hour).Findings {
			summaries = append(summaries, f.Summary)
		}
		got := strings.Join(summaries, "; ")
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s, then %v: got %q, want %q", c.story, c.answers, got, c.want)
		}
		if o.Recheck(c.answers[len(c.answers)-1]) {
			t.Errorf("%s, then %v: the same answer changes it again", c.story, c.answers)
		}
	}
}
