package order

import (
	"fmt"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

func TestMoneyThatHasNotGoneBackIsOneFinding(t *testing.T) {
	var (
		mugs      = func(n int64) units { return units{"MUG": n} }
		sold      = func() *Order { return record(goods(3, "MUG", 3000), charge(Postage, 500, ""), paid(3500)) }
		cancelled = func(e Event) *Order { return sold().then(e).reserved(Released, nil, mugs(3)) }
		short     = func() *Order { return sold().reserved(Confirmed, mugs(2), mugs(1)) }
		oneMug    = cut(1, "MUG", mugs(2))
		halfKit   = lose(units{"BODY": 1}, units{"LENS": 1})
		kit       = func() *Order {
			return record(goods(1, "camera-kit", 90000), paid(90000)).reserved(Shipped, halfKit.Remaining, halfKit.Units)
		}
	)
	for name, c := range map[string]struct {
		order *Order
		want  string
	}{
		"cancelled":                  {cancelled(cancel("", 0)), "35.00 USD was not refunded: it was cancelled"},
		"by its last line":           {cancelled(cancel("MUG", 0)), "35.00 USD was not refunded: it was cancelled"},
		"and partly refunded":        {cancelled(cancel("", 0)).then(refund(3000, "")), "5.00 USD was not refunded: it was cancelled"},
		"and refunded":               {cancelled(cancel("", 0)).then(refund(3500, "")), ""},
		"by a marketplace":           {cancelled(Event{Type: Cancelled, RefundedBy: ByPlatform}), ""},
		"through old channel sync":   {cancelled(cancel("", 0).with(fromOldChannelSync)), ""},
		"after one had shipped":      {sold().then(cancel("", 0)).reserved(Shipped, mugs(1), mugs(2)), "20.00 USD was not refunded: it was cancelled"},
		"and the others refunded":    {sold().then(cancel("", 0), refund(2000, "")).reserved(Shipped, mugs(1), mugs(2)), ""},
		"after all had shipped":      {sold().then(cancel("", 0)).reserved(Shipped, mugs(3), nil), "35.00 USD was not refunded: it was cancelled"},
		"after half a kit":           {kit().then(cancel("", 0)), "a refund is owed: it was cancelled"},
		"after half a kit, refunded": {kit().then(cancel("", 0), refund(50000, "")), ""},
		"after a loss":               {short().refunded(oneMug, 1000, RefundPaid).then(cancel("", 0)).reserved(Released, nil, mugs(3)), "25.00 USD was not refunded: it was cancelled"},
		"after a failed refund": {
			short().refunded(oneMug, 1000, RefundFailed).then(cancel("", 0)).reserved(Released, nil, mugs(3)), "35.00 USD was not refunded: its refund failed; it was cancelled",
		},

		"booked":                  {short().refunded(oneMug, 1000, RefundBooked), ""},
		"paid":                    {short().refunded(oneMug, 1000, RefundPaid).then(cancel("MUG", 1)), ""},
		"reported short":          {short().refunded(oneMug, 1000, RefundPaid).then(refund(900, "key-1")), "1.00 USD was not refunded: less was reported than its refund was booked for"},
		"failed":                  {short().refunded(oneMug, 1000, RefundFailed), "10.00 USD was not refunded: its refund failed"},
		"failed, paid by hand":    {short().refunded(oneMug, 1000, RefundFailed).then(refund(1000, "theirs")), ""},
		"failed, paid in parts":   {short().refunded(oneMug, 1000, RefundFailed).then(cancel("MUG", 1), refund(400, "a"), refund(600, "b")), ""},
		"failed, paid in part":    {short().refunded(oneMug, 1000, RefundFailed).then(refund(400, "a")), "6.00 USD was not refunded: its refund failed"},
		"failed, all paid back":   {short().refunded(oneMug, 1000, RefundFailed).then(cancel("", 0), refund(3500, "a")).reserved(Released, nil, mugs(3)), ""},
		"left to a person":        {short().refunded(oneMug, 1000, RefundByHand), "10.00 USD was not refunded: its refund was left to a person"},
		"two failed, one is paid": {sold().refunded(oneMug, 1000, RefundFailed).refunded(cut(1, "MUG", mugs(1)), 1000, RefundFailed).then(refund(1000, "a")).reserved(Confirmed, mugs(1), mugs(2)), "10.00 USD was not refunded: its refund failed"},

		"still being seen to":  {short().ended(oneMug, LossOpen).then(cancel("MUG", 1)), ""},
		"exchanged":            {short().ended(oneMug, LossReplaced), ""},
		"never booked":         {short().ended(oneMug, LossClosed), "10.00 USD was not refunded: " + notBooked},
		"never booked, paid":   {short().ended(oneMug, LossClosed).then(refund(1000, "theirs")), ""},
		"in doubt":             {kit().ended(halfKit, LossClosed), "a refund is owed: " + notBooked + ", since " + SplitKit.Explain()},
		"an older refund":      {kit().then(refund(100, "")).ended(halfKit, LossClosed), "a refund is owed: " + notBooked + ", since " + SplitKit.Explain()},
		"in doubt, paid":       {kit().ended(halfKit, LossClosed).then(cancel("", 0), refund(50000, "")), ""},
		"entered":              {kit().refunded(halfKit, 50000, RefundPaid).then(cancel("", 0)), ""},
		"entered as nothing":   {kit().refunded(halfKit, 0, RefundBooked), ""},
		"someone else's units": {sold().reserved(Released, nil, mugs(3)).refunded(lose(mugs(2), nil), 2000, RefundPaid), "15.00 USD was not refunded: it was paid for goods that the buyer will not get"},
	} {
		found := c.order.findings()
		if got := found[finding.RefundMissing]; got != c.want || len(found) > min(1, len(c.want)) {
			t.Errorf("%s: got %q, want only %q", name, found, c.want)
		}
	}
}

func TestACancelledOrderHasThePaymentWindowForItsRefund(t *testing.T) {
	o := record(goods(1, "MUG", 1000), paid(1000), cancel("", 0))
	due := o.Events[2].Time.Add(30*time.Minute + Lateness)

	verdict := o.Judge(Marks{Payments: {Watermark: due}}, 30*time.Minute)

	if len(verdict.Findings) > 0 || !verdict.Due[Payments].Equal(due) {
		t.Errorf("found %v, due %v", verdict.Findings, verdict.Due)
	}
}

func TestGoodsThatWereNeverReservedStayAFindingAfterALoss(t *testing.T) {
	o := record(goods(1, "MUG", 1000), goods(1, "CUP", 2000), paid(3000)).reserved(Released, nil, units{"MUG": 1})

	found := o.refunded(lose(units{"MUG": 1}, nil), 1000, RefundPaid).then(cancel("", 0)).findings()

	if got := fmt.Sprint(found); got != "map[quantity_mismatch:1 of CUP were ordered, and 0 reserved]" {
		t.Error(got)
	}
}

func TestEveryKindOfLineAgreesWithThePaymentThePriceAndTheStock(t *testing.T) {
	mugs := goods(2, "MUG", 2000).with(func(e *Event) { e.Price = usd(1000) })
	o := record(mugs, goods(1, "GIFT", 3000).with(unstocked), charge(Discount, 500, ""), charge(Tax, 200, "MUG"), charge(Postage, 400, ""), paid(5100))
	if found := o.reserved(Confirmed, units{"MUG": 2}, nil).findings(); len(found) > 0 {
		t.Error(found)
	}

	// A cancelled mug takes its tax and its share of the discount with it, and an amended discount stays one.
	o.then(cancel("MUG", 1), refund(1000, ""), Event{Type: Amended, Line: "discount", Money: usd(600)}, refund(200, ""))
	if found := o.reserved(Confirmed, units{"MUG": 1}, nil).findings(); len(found) > 0 || o.Payment(nil).Total != usd(3900) {
		t.Error(found, o.Payment(nil))
	}
}

func TestAnOrdersPaymentStatus(t *testing.T) {
	mugs, reported := goods(2, "MUG", 200), Marks{Payments: {}}
	oneMug := cut(1, "MUG", units{"MUG": 1})
	for want, o := range map[string]*Order{
		"unknown 0 0 0 0":               record(),
		"unpaid 200 0 0 0":              record(mugs),
		"cash_on_delivery 200 0 0 0":    record(mugs.with(func(e *Event) { e.CashOnDelivery = true })),
		"partly_paid 200 50 0 0":        record(mugs, paid(50)),
		"paid 200 200 0 0":              record(mugs, paid(200)),
		"paid 0 200 0 0":                record(paid(200)),
		"paid 200 200 0 100":            record(mugs, paid(200)).refunded(oneMug, 100, RefundFailed),
		"paid 200 200 0 200":            record(mugs, paid(200)).refunded(Loss{}, 200, RefundBooked),
		"partly_refunded 200 200 100 0": record(mugs, paid(200)).refunded(oneMug, 100, RefundByHand).then(refund(100, "theirs")),
		"refunded 200 200 200 0":        record(mugs, paid(200)).refunded(Loss{}, 200, RefundPaid),
	} {
		p := o.Payment(reported)
		if got := fmt.Sprint(p.Status, " ", p.Total.Amount, p.Paid.Amount, p.Refunded.Amount, p.Booked.Amount); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	inEuros := record(mugs, Event{Type: Paid, Money: money.Money{Amount: 200, Currency: "EUR"}})
	if unheard, mixed := record(mugs).Payment(nil), inEuros.Payment(reported); unheard.Status != StatusUnknown || mixed != (Payment{Status: StatusUnknown}) {
		t.Errorf("with no payments reported: %v; in two currencies: %v", unheard, mixed)
	}
}
