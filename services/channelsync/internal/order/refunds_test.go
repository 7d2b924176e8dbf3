package order

import (
	"fmt"
	"strings"
	"testing"
)

// sold is an order for mugs at 10.00, with 5.00 of postage, as a platform that takes the money describes it.
func sold(second, mugs int64, changes ...func(*Snapshot)) Snapshot {
	s := Snapshot{Created: at(1), Updated: at(second), Paid: true, Currency: "USD", Total: mugs*1000 + 500}
	s.Add(Line{Listing: "MUG", Quantity: mugs, Amount: mugs * 1000, Charged: Charges{Goods: mugs * 1000}})
	for _, change := range changes {
		change(&s)
	}
	s.Collects()
	return s
}

func cancelled(s *Snapshot) { s.Cancelled = true }
func unpaid(s *Snapshot)    { s.Paid = false }
func cash(s *Snapshot)      { s.Paid, s.PaysLater = false, true }

func total(amount int64) func(*Snapshot)  { return func(s *Snapshot) { s.Total = amount } }
func shipped(units int64) func(*Snapshot) { return func(s *Snapshot) { s.Lines[0].Shipped = units } }

func refunds(id ReturnID, amount int64, currency string) func(*Snapshot) {
	return func(s *Snapshot) { s.Returns = append(s.Returns, Return{ID: id, Refund: amount, Currency: currency}) }
}

func moneyMoved(events []Event) (moved []string) {
	for _, e := range events {
		if e.Type == Paid || e.Type == Refunded {
			moved = append(moved, fmt.Sprint(e.Type, " ", e.Amount))
		}
	}
	return moved
}

func TestAPlatformsRefundsAreReportedOnce(t *testing.T) {
	gone := sold(2, 3, shipped(3))
	for name, c := range map[string]struct {
		story []Snapshot
		want  string
	}{
		"cancelled":                    {[]Snapshot{sold(1, 3), sold(2, 3, cancelled)}, "order_paid 3500, refunded 3500"},
		"with its amounts emptied":     {[]Snapshot{sold(1, 3), sold(2, 0, cancelled, unpaid, total(0))}, "order_paid 3500, refunded 3500"},
		"first seen cancelled":         {[]Snapshot{sold(2, 3, cancelled)}, "order_paid 3500, refunded 3500"},
		"its payment is seen last":     {[]Snapshot{sold(2, 3, cancelled, unpaid), sold(1, 3)}, "order_paid 3500, refunded 3500"},
		"never paid":                   {[]Snapshot{sold(1, 3, unpaid), sold(2, 3, unpaid, cancelled)}, ""},
		"cash, refused at the door":    {[]Snapshot{sold(1, 3, cash, shipped(3)), sold(2, 3, cash, cancelled)}, ""},
		"lost on the way":              {[]Snapshot{gone, sold(3, 3, cancelled)}, "order_paid 3500, refunded 3500"},
		"after one had shipped":        {[]Snapshot{sold(1, 3, shipped(1)), sold(2, 3, cancelled)}, "order_paid 3500, refunded 2000"},
		"a part, and the total falls":  {[]Snapshot{sold(1, 3), sold(2, 2)}, "order_paid 3500, refunded 1000"},
		"a part, and the total stays":  {[]Snapshot{sold(1, 3), sold(2, 2, total(3500)), sold(3, 1, total(3500))}, "order_paid 3500, refunded 1000, refunded 1000"},
		"a part, in the same second":   {[]Snapshot{sold(1, 3), sold(1, 2, total(3500))}, "order_paid 3500, refunded 1000"},
		"a part, after a voucher":      {[]Snapshot{sold(1, 3, total(1500)), sold(2, 2, total(1500))}, "order_paid 1500, refunded 500"},
		"a part, before it was paid":   {[]Snapshot{sold(1, 3, unpaid), sold(2, 2)}, "order_paid 2500"},
		"a part, and then the rest":    {[]Snapshot{sold(1, 3), sold(2, 2), sold(3, 2, cancelled)}, "order_paid 3500, refunded 1000, refunded 2500"},
		"two returns":                  {[]Snapshot{gone, sold(3, 3, refunds("a", 1000, "USD")), sold(4, 3, refunds("b", 700, "USD"))}, "order_paid 3500, refunded 1000, refunded 700"},
		"a return lowers the total":    {[]Snapshot{gone, sold(3, 3, total(2500)), sold(4, 3, total(2500), refunds("a", 1000, "USD"))}, "order_paid 3500, refunded 1000"},
		"a return cancels the order":   {[]Snapshot{gone, sold(3, 3, refunds("a", 3000, "USD")), sold(4, 3, cancelled)}, "order_paid 3500, refunded 3000, refunded 500"},
		"a return in another currency": {[]Snapshot{gone, sold(3, 3, refunds("a", 1000, "SGD"))}, "order_paid 3500"},
		"a return before the payment":  {[]Snapshot{sold(1, 3, cash, refunds("a", 1000, "USD")), sold(2, 3)}, "order_paid 3500, refunded 1000"},
	} {
		var kept Snapshot
		var moved []string
		for i, seen := range append(c.story, c.story...) {
			next := kept.Take(seen, CutOver{})
			moved = append(moved, moneyMoved(Events(kept, next, int64(i)))...)
			kept = next
		}
		if got := strings.Join(moved, ", "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAStoredCancellationGetsItsRefundOnlyFromAPlatformThatMakesIt(t *testing.T) {
	stored := Snapshot{Created: at(1), Updated: at(2), Paid: true, Cancelled: true, Currency: "USD", Total: 2000, Received: 3000, Refunded: 1000}
	stored.Lines = []Line{{Listing: "MUG", Quantity: 2, Amount: 2000}}

	bySeller := moneyMoved(Events(stored, stored.Merge(stored), 2))
	byPlatform := moneyMoved(Events(stored, stored.RefundedByPlatform(), 2))

	if got := fmt.Sprint(bySeller, byPlatform); got != "[] [refunded 2000]" {
		t.Error(got)
	}
}
