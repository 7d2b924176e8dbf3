package order

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

var start = time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)

// tell reads a story such as "created 2 200; paid 200 p1; reserved 2 confirmed", a second apart.
// A line is quantity and amount; a payment or refund is amount and reference.
func tell(story string) (events []Event, reservation *Reservation) {
	for i, sentence := range strings.Split(story, "; ") {
		var verb, word string
		e := Event{Source: "s", ID: fmt.Sprint(i), Time: start.Add(time.Duration(i) * time.Second), Money: money.Money{Currency: "USD"}}
		_, _ = fmt.Sscan(sentence, &verb)
		e.BalanceDue = strings.HasSuffix(sentence, " part")
		switch e.Type = Type("order_" + verb); verb {
		case "created", "amended":
			e.SKU = "MUG"
			_, _ = fmt.Sscan(sentence, &verb, &e.Quantity, &e.Money.Amount, &word)
			e.CashOnDelivery, e.PlatformFulfilled = word == "cod", word == "fba"
			if word == "of2" {
				e.Line, e.LineCount = e.ID, 2
			}
		case "paid", "refunded":
			_, _ = fmt.Sscan(sentence, &verb, &e.Money.Amount, &e.Payment)
			if verb == "refunded" {
				e.Type = Refunded
			} else if e.Payment == "euros" {
				e.Money.Currency = "EUR"
			}
		case "deducted", "restored":
			e.Type, e.SKU, e.Money = Type("stock_"+verb), "MUG", money.Money{}
			_, _ = fmt.Sscan(sentence, &verb, &e.Quantity)
		case "dropped": // a cancellation that names a quantity of mugs, and perhaps their line
			e.Type, e.SKU, e.Money = Cancelled, "MUG", money.Money{}
			_, _ = fmt.Sscan(sentence, &verb, &e.Quantity, &e.Line)
		case "reserved":
			reservation = &Reservation{CreateTime: start, UpdateTime: e.Time}
			_, _ = fmt.Sscan(sentence, &verb, &e.Quantity, &reservation.State)
			if reservation.Demand = (sku.Totals{"MUG": e.Quantity}); reservation.State == Shipped {
				reservation.ShipTime = e.Time
			} else if !reservation.isOpen() {
				reservation.Demand, reservation.Released = nil, reservation.Demand
			}
			continue
		default:
			e.Money = money.Money{}
		}
		events = append(events, e)
	}
	return events, reservation
}

func TestEveryRuleInAnyOrderOfArrival(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	// What is found at once, and after every deadline.
	for story, want := range map[string][2]string{
		"created 1 100; paid 100; reserved 1 confirmed":                              {},
		"created 1 100; reserved 1 expired":                                          {},
		"created 1 100 fba; paid 100":                                                {},
		"created 1 100 cod; reserved 1 shipped":                                      {},
		"created 1 100; paid 100 a; paid 100 a; reserved 1 confirmed":                {},
		"created 1 100; paid 100 a; amended 2 200; paid 100 b; reserved 2 confirmed": {},
		"created 2 200; paid 200; amended 1 100; refunded 100; reserved 1 confirmed": {},
		"created 1 100; paid 100 a; paid 100 b; refunded 100; reserved 1 confirmed":  {},
		"created 1 100; paid 100; refunded 100; cancelled; reserved 1 released":      {},
		"created 1 100 of2; created 2 50 of2; paid 150; reserved 3 confirmed":        {},
		"created 2 100; paid 100; deducted 1; deducted 1":                            {},
		"created 1 100; deducted 1; cancelled; restored 1":                           {},

		"created 1 100; paid 100":                                      {"", "order_without_reservation"},
		"created 1 100; paid 100; reserved 1 released":                 {"", "order_without_reservation"},
		"reserved 1 confirmed":                                         {"", "reservation_without_order"},
		"paid 100":                                                     {"", "payment_without_order"},
		"created 1 100 of2; paid 150; reserved 3 confirmed":            {"", "order_incomplete"},
		"created 1 100; reserved 1 confirmed":                          {"", "payment_missing"},
		"created 1 100 cod; reserved 1 shipped; delivered":             {"", "payment_missing"},
		"created 1 100; paid 100; amended 2 200; reserved 2 confirmed": {"", "amount_mismatch"},
		"created 1 100; paid 100; reserved 1 expired":                  {"", "paid_after_expiry"},
		"created 1 100; cancelled; reserved 1 held":                    {"", "cancelled_but_reserved"},
		"created 2 100; paid 100; deducted 1":                          {"", "quantity_mismatch"},

		"created 1 100; paid 100 a; amended 2 200; paid 100 b; amended 1 100; reserved 1 confirmed":                          {"", "paid_twice"},
		"created 1 100; paid 100 a; amended 2 200; paid 100 b; amended 3 300; reserved 3 confirmed":                          {"", "amount_mismatch"},
		"created 2 200; paid 200; amended 1 100; refunded 100; amended 3 300; paid 200; amended 2 200; reserved 2 confirmed": {"", "paid_twice"},

		"created 1 100 of2; created 2 50 of2; paid 150; dropped 0 1; refunded 50; reserved 1 confirmed":    {},
		"created 3 300; paid 300; dropped 1; amended 2 200; dropped 1; refunded 100; reserved 2 confirmed": {},
		"created 2 200; amended 1 100; dropped 1; paid 100; reserved 1 confirmed":                          {},
		"created 1 50 of2; created 1 50 of2; dropped 1; paid 50; reserved 2 confirmed":                     {"", "quantity_mismatch"},
		"created 1 50 of2; dropped 1 0; reserved 2 held":                                                   {"", "order_incomplete"},
		"created 1 50 of2; created 1 50 of2; dropped 1 0; dropped 1 1; reserved 2 held":                    {"", "cancelled_but_reserved"},
		"created 1 100; paid 100; dropped 1; reserved 1 confirmed":                                         {"", "cancelled_but_reserved refund_missing"},
		"created 1 100; paid 100; cancelled; reserved 1 released":                                          {"", "refund_missing"},

		"created 1 100; paid 100; amended 1 100 fba; reserved 1 released":   {},
		"created 1 100; paid 30 part; reserved 1 confirmed":                 {},
		"created 1 100; paid 100; amended 2 200 part; reserved 2 confirmed": {},
		"created 1 100; paid 30 part; paid 60 b; reserved 1 confirmed":      {"amount_mismatch", "amount_mismatch"},
		"created 1 100; paid 130 part; reserved 1 confirmed":                {"amount_mismatch", "amount_mismatch"},

		"created 1 100; paid 100; reserved 2 confirmed":                               {"quantity_mismatch", "quantity_mismatch"},
		"created 1 100; paid 99; reserved 1 confirmed":                                {"amount_mismatch", "amount_mismatch"},
		"created 1 100; paid 100 a; paid 90 a; reserved 1 confirmed":                  {"amount_mismatch", "amount_mismatch"},
		"created 1 100; paid 100 euros; reserved 1 confirmed":                         {"currency_mismatch", "currency_mismatch"},
		"created 1 100; paid 100 a; paid 100 b; reserved 1 confirmed":                 {"paid_twice", "paid_twice"},
		"created 1 100; paid 100 a; refunded 60 a; refunded 60 a; reserved 1 shipped": {"refund_exceeds_payment", "refund_exceeds_payment"},
		"created 1 100; cancelled; paid 100; reserved 1 released":                     {"illegal_status_change", "illegal_status_change refund_missing"},
		"created 1 100; cancelled; reserved 1 shipped":                                {"illegal_status_change", "illegal_status_change"},
	} {
		events, reservation := tell(story)
		for range 10 {
			o := Order{Reservation: reservation}
			for _, i := range random.Perm(2 * len(events)) {
				o.Add(events[i/2])
			}
			for i, watermark := range []time.Time{start, start.Add(time.Hour)} {
				mark := Mark{Watermark: watermark}
				verdict := o.Judge(Marks{Orders: mark, Payments: mark, Stock: mark}, 30*time.Minute)
				var kinds []string
				for _, f := range verdict.Findings {
					kinds = append(kinds, string(f.Kind))
				}
				if got := strings.Join(kinds, " "); got != want[i] || (want[i] != want[1] && len(verdict.Due) == 0) {
					t.Fatalf("%q at %s: got %q, due %v; want %q", story, watermark.Sub(start), got, verdict.Due, want[i])
				}
			}
		}
	}
}

func TestNothingIsMissedFromAStreamThatNobodySends(t *testing.T) {
	for _, story := range []string{"reserved 1 confirmed", "paid 100", "created 1 100; reserved 1 confirmed"} {
		events, reservation := tell(story)
		o := Order{Events: events, Reservation: reservation}
		if found := o.Judge(Marks{Stock: {Watermark: start.Add(time.Hour)}}, 0).Findings; len(found) > 0 {
			t.Errorf("%q: %v", story, found)
		}
	}
}
