package order

import (
	"slices"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

func told(story string) *Order {
	events, reservation := tell(story)
	return &Order{Events: events, Reservation: reservation}
}

func raised(v Verdict, kind finding.Kind) bool {
	return slices.ContainsFunc(v.Findings, func(f finding.Finding) bool { return f.Kind == kind })
}

func TestABookedRefundCountsOnceWhenItIsReported(t *testing.T) {
	for name, c := range map[string]struct {
		amount    int64
		reference string
		after     time.Duration
		byHand    bool
		want      int64
	}{
		"not yet":                   {want: 100},
		"under its key":             {amount: 50, reference: "key", want: 100},
		"without a reference":       {amount: 50, want: 100},
		"by a clock that is behind": {amount: 50, after: -time.Second, want: 100},
		"paid by hand":              {amount: 50, reference: "theirs", byHand: true, want: 100},
		"another reference":         {amount: 50, reference: "theirs", want: 150},
		"another amount":            {amount: 60, want: 160},
		"an older one, come late":   {amount: 50, after: -time.Minute, want: 150},
	} {
		o := told("created 1 100; paid 100; refunded 50")
		booked := o.Events[2].Time
		o.Lose(Loss{Ticket: 1})
		o.Book(1, Refund{Key: "key", Money: o.Owed(Loss{}).Total, Time: booked})
		if c.byHand {
			o.LossOf(1).Refund.State = RefundByHand
		}
		if c.amount > 0 {
			o.Events[2].Time = booked.Add(-time.Minute)
			o.Add(Event{ID: name, Type: Refunded, Time: booked.Add(c.after), Refund: c.reference, Money: money.Money{Amount: c.amount, Currency: "USD"}})
		}
		verdict := o.Judge(nil, 0)
		if verdict.Refunded != c.want {
			t.Errorf("%s: %d was refunded, want %d", name, verdict.Refunded, c.want)
		}
		if raised(verdict, finding.RefundExceedsPayment) != (c.want > 100) {
			t.Errorf("%s: found %v", name, verdict.Findings)
		}
	}
}

func TestWhatIsBookedAndWhatIsLeftToAPerson(t *testing.T) {
	const refused = -1
	whole, part := Loss{}, Loss{Units: sku.Totals{"MUG": 2}, Remaining: sku.Totals{"MUG": 1}}
	for _, c := range []struct {
		story string
		loss  Loss
		want  int64
	}{
		{"created 1 100; paid 100 a; paid 100 a", whole, 100},
		{"created 1 100; paid 100; amended 2 200; paid 100", whole, 200},
		{"created 1 100; paid 100 a; paid 100 b; refunded 100", whole, 100},
		{"paid 100", whole, 100},
		{"created 1 100; paid 100 a; paid 100", whole, refused},
		{"created 1 100; paid 100 a; paid 100; refunded 100", whole, refused},
		{"created 1 100; paid 100 a; paid 100 b", whole, refused},
		{"created 1 100; paid 1000", whole, refused},
		{"paid 100 a; paid 100", whole, refused},
		{"created 3 300; paid 300", part, 200},
		{"created 4 400; paid 400; amended 3 300; refunded 100", part, 200},
		{"created 3 300; paid 300; refunded 300", part, 0},
		{"created 3 300; paid 300; refunded 100", part, refused},
		{"created 4 400; paid 400; amended 3 300; refunded 150", part, refused},
	} {
		owed := told(c.story).Owed(c.loss)
		if (owed.Doubt != "") != (c.want == refused) || owed.Total.Amount != max(0, c.want) {
			t.Errorf("%q: owed %+v, want %d", c.story, owed, c.want)
		}
	}
}

func TestMoneyThatIsKeptForLostUnitsIsAFinding(t *testing.T) {
	for story, want := range map[string]bool{
		"created 3 300":                         false,
		"created 3 300 cod; paid 100":           false,
		"created 3 300; paid 300; refunded 200": false,
		"created 3 300; paid 300; refunded 100": true,
	} {
		o := told(story)
		o.Lose(Loss{Units: sku.Totals{"MUG": 2}, Remaining: sku.Totals{"MUG": 1}, State: LossClosed})
		if got := raised(o.Judge(nil, 0), finding.RefundMissing); got != want {
			t.Errorf("%q: got %t", story, got)
		}
	}
}
