package statement

import (
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
)

func on(month time.Month, day int) time.Time {
	return time.Date(2026, month, day, 0, 0, 0, 0, time.UTC)
}

func covering(month time.Month, channels ...finding.ChannelID) Scope {
	return Scope{ID: month.String(), Start: on(month, 1), End: on(month+1, 1), Channels: channels}
}

func usd(cents int64) money.Money { return money.Money{Amount: cents, Currency: "USD"} }

// A fact adds something to an order's record.
type fact func(*Record)

func reported(cents int64, at time.Time) fact {
	return func(r *Record) {
		r.Order.Add(order.Event{ID: at.String(), Type: order.Refunded, Time: at, Money: usd(cents), Refund: at.String()})
	}
}

func booked(cents int64, at time.Time, state order.RefundState) fact {
	return func(r *Record) {
		r.Order.Lose(order.Loss{Ticket: 1, Refund: &order.Refund{Key: at.String(), Money: usd(cents), Time: at, State: state}})
	}
}

func coupon(cents int64, at time.Time) fact {
	return func(r *Record) { r.Coupon, r.CouponTime = usd(cents), at }
}

func done(step remedy.Step, at time.Time) fact {
	return func(r *Record) {
		r.Tickets = append(r.Tickets, remedy.Ticket{ID: 1, History: []remedy.Entry{{Type: remedy.EntryStepDone, Step: step, Time: at}}})
	}
}

func TestStatementsAreHeldAgainstTheRecord(t *testing.T) {
	june, summer := Coverage{covering(6)}, Coverage{covering(6), covering(7)}
	settlement := covering(6, "shop")
	settlement.RefundsOnly = true
	mid, lastMinute, firstMinute := on(6, 15), on(7, 1).Add(-time.Minute), on(6, 1).Add(time.Minute)
	refunds := func(amounts ...int64) (stated []Stated) {
		for _, cents := range amounts {
			stated = append(stated, Stated{Money: usd(cents)})
		}
		return stated
	}
	const lacks = "its refunds come to 0.00 USD on the statements, and to 10.00 USD on record"
	for name, c := range map[string]struct {
		Coverage
		stated []Stated
		record []fact
		want   string
	}{
		"equal":               {june, refunds(1000), []fact{reported(1000, mid)}, ""},
		"another currency":    {june, []Stated{{Money: money.Money{Amount: 1000, Currency: "JPY"}}}, []fact{reported(1000, mid)}, "1000 JPY on the statements, and to 10.00 USD"},
		"paid twice":          {june, refunds(1000, 1000), []fact{reported(1000, mid)}, "20.00 USD on the statements"},
		"an FBA order's":      {june, []Stated{{Money: usd(1000), PlatformFulfilled: true}}, nil, ""},
		"which was reported":  {june, []Stated{{Money: usd(1000), PlatformFulfilled: true}}, []fact{reported(1000, mid)}, ""},
		"at another amount":   {june, []Stated{{Money: usd(2000), PlatformFulfilled: true}}, []fact{reported(1000, mid)}, "20.00 USD on the statements"},
		"not on record":       {june, refunds(1000), nil, "10.00 USD on the statements, and to 0.00 USD"},
		"reported, lacking":   {june, nil, []fact{reported(1000, mid)}, lacks},
		"booked, lacking":     {june, nil, []fact{booked(1000, mid, order.RefundPaid)}, lacks},
		"by hand, lacking":    {june, nil, []fact{booked(1000, mid, order.RefundByHand)}, lacks},
		"booked and reported": {june, refunds(1000), []fact{booked(1000, mid, order.RefundFailed), reported(1000, mid)}, ""},

		"near the end":              {june, nil, []fact{reported(1000, lastMinute)}, ""},
		"near the start":            {june, nil, []fact{reported(1000, firstMinute)}, ""},
		"near the end, and there":   {june, refunds(1000), []fact{reported(1000, lastMinute)}, ""},
		"on neither side of an end": {summer, nil, []fact{reported(1000, lastMinute)}, lacks},
		"in a gap":                  {Coverage{covering(5), covering(7)}, nil, []fact{reported(1000, mid)}, ""},

		"a second is not covered yet": {june, refunds(1000), []fact{reported(1000, mid), reported(300, on(7, 15))}, ""},
		"a second is lacking":         {summer, refunds(1000), []fact{reported(1000, mid), reported(300, on(7, 15))}, "to 13.00 USD on record"},
		"one on each":                 {summer, refunds(1000, 300), []fact{reported(1000, mid), reported(300, on(7, 15))}, ""},
		"one of two near the ends":    {june, refunds(300), []fact{reported(1000, firstMinute), reported(300, lastMinute)}, ""},
		"neither of two":              {june, refunds(500), []fact{reported(1000, firstMinute), reported(300, lastMinute)}, "may be on other statements"},

		"another channel's": {Coverage{covering(6, "amazon")}, nil, []fact{reported(1000, mid)}, ""},
		"each channel's":    {Coverage{covering(6, "amazon"), covering(6, "shop")}, nil, []fact{reported(1000, mid)}, lacks},

		"failed and absent": {june, nil, []fact{booked(1000, mid, order.RefundFailed), coupon(300, mid)}, ""},
		"failed but there":  {june, refunds(1000), []fact{booked(1000, mid, order.RefundFailed)}, "paid after all"},
		"paid on a retry":   {june, nil, []fact{booked(1000, mid, order.RefundPaid), done(remedy.PayRefund, on(7, 2))}, ""},

		"a coupon":                {june, []Stated{{Coupon: true, Money: usd(300)}}, []fact{coupon(300, mid), done(remedy.GiveCoupon, mid)}, ""},
		"a coupon is lacking":     {june, nil, []fact{coupon(300, mid), done(remedy.GiveCoupon, mid)}, "its coupons come to 0.00 USD"},
		"coupons are not covered": {Coverage{settlement}, nil, []fact{coupon(300, mid), done(remedy.GiveCoupon, mid)}, ""},
	} {
		record := Record{Order: new(order.Order)}
		for _, add := range c.record {
			add(&record)
		}

		found, absent := c.Match(finding.OrderKey{Channel: "shop", Order: "1"}, c.stated, record.Payouts())

		var summaries []string
		for _, f := range found {
			summaries = append(summaries, f.Summary)
		}
		got := strings.Join(summaries, "; ")
		if !strings.Contains(got, c.want) || c.want == "" && got != "" || len(found)+len(absent) != 2 {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestStatementsOverlapOnlyInAChannelThatBothCover(t *testing.T) {
	for _, c := range []struct {
		stored, added Scope
		apart         bool
	}{
		{covering(6), covering(7), true},
		{covering(6, "a"), covering(6, "b"), true},
		{covering(6, "a", "b"), covering(6, "b"), false},
		{covering(6), covering(6, "b"), false},
		{covering(6, "a"), covering(6), false},
	} {
		c.added.ID = "new"
		if err := c.added.CheckApart([]Scope{c.stored, c.added}); (err == nil) != c.apart {
			t.Errorf("%v beside %v: %v", c.added, c.stored, err)
		}
	}
}
