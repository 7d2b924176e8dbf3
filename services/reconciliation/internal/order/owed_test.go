package order

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tallyport/tallyport/pkg/money"
)

func fromOldChannelSync(e *Event) { e.Source = "channel-sync/shop" }
func shippedByPlatform(e *Event)  { e.PlatformFulfilled = true }
func withoutAmount(e *Event)      { e.Money = money.Money{} }
func unstocked(e *Event)          { e.Kind = UnstockedGoods }

func lose(lost, remaining units) Loss { return Loss{Units: lost, Remaining: remaining} }

// answer is the doubt, or the total and how it was worked out.
func answer(t *testing.T, owed Owed) string {
	t.Helper()
	if sum := (appraisal{items: owed.Items}).lost(); sum != owed.Total.Amount {
		t.Errorf("the terms of %+v add up to %d", owed, sum)
	}
	if owed.Doubt != "" {
		return string(owed.Doubt)
	}
	return strings.TrimSuffix(fmt.Sprint(owed.Total.Amount, " = ", owed.Explain()), " = ")
}

type owedCase struct {
	order *Order
	loss  Loss
	want  string
}

func owedCases() map[string]owedCase {
	var (
		mug, cup      = units{"MUG": 1}, units{"CUP": 1}
		mugLine       = goods(1, "MUG", 1000)
		seventyThirty = func(more ...Event) *Order { return record(goods(1, "CUP", 7000), goods(1, "MUG", 3000)).then(more...) }
		threeMugs     = func() *Order { return record(goods(3, "MUG", 10000), paid(10000)) }
		kitAndLens    = func() *Order { return record(goods(1, "camera-kit", 90000), goods(1, "LENS", 40000), paid(130000)) }
		withPostage   = func(kind LineKind, more ...Event) *Order {
			return record(goods(1, "CUP", 1000), goods(1, "MUG", 2000), charge(kind, 1500, ""), paid(4500)).then(more...)
		}
	)
	return map[string]owedCase{
		"half of a kit":       {record(goods(1, "camera-kit", 90000), paid(90000)), lose(units{"BODY": 1}, units{"LENS": 1}), "split_kit"},
		"one of two kits":     {record(goods(2, "camera-kit", 180000), paid(180000)), lose(units{"BODY": 1, "LENS": 1}, units{"BODY": 1, "LENS": 1}), "90000 = 900.00 for 1 x camera-kit"},
		"pieces of six-packs": {record(goods(2, "six-pack", 6000), paid(6000)), lose(units{"CAN": 11}, units{"CAN": 1}), "5500 = 55.00 for 11 x CAN"},

		"a discount on the order": {seventyThirty(charge(Discount, 2000, ""), paid(8000)), lose(mug, cup), "2400 = 30.00 for 1 x MUG - 6.00 discount"},
		"an unreported discount":  {seventyThirty(paid(8000)), lose(mug, cup), "underpaid"},
		"the same, all lost":      {seventyThirty(paid(8000)), lose(units{"MUG": 1, "CUP": 1}, nil), "8000 = 70.00 for 1 x CUP + 30.00 for 1 x MUG - 20.00 never paid"},
		"a discount on the other": {seventyThirty(charge(Discount, 2000, "CUP"), paid(8000)), lose(mug, cup), "3000 = 30.00 for 1 x MUG"},
		"an unexplained discount": {seventyThirty(charge(UnexplainedDiscount, 2000, ""), paid(8000)), lose(mug, cup), "unshared_amount"},
		"an unreported charge":    {seventyThirty(paid(11000)), lose(mug, cup), "overpaid"},
		"a line's tax and postage": {
			seventyThirty(charge(Postage, 500, "MUG"), charge(Tax, 300, "MUG"), charge(Tax, 50, "postageMUG"), paid(10850)), lose(mug, cup),
			"3850 = 30.00 for 1 x MUG + 5.00 postage + 3.50 tax",
		},
		"free postage":               {seventyThirty(charge(Postage, 500, ""), charge(Discount, 500, "postage"), paid(10000)), lose(mug, cup), "3000 = 30.00 for 1 x MUG"},
		"tax on several lines":       {seventyThirty(charge(Tax, 1000, ""), paid(11000)), lose(mug, cup), "unshared_amount"},
		"tax on the only line":       {record(goods(2, "MUG", 2000), charge(Tax, 200, ""), paid(2200)), lose(mug, mug), "1100 = 10.00 for 1 x MUG + 1.00 tax"},
		"tax for an unknown line":    {seventyThirty(charge(Tax, 1000, "PEN"), paid(11000)), lose(mug, cup), "unshared_amount"},
		"unexplained, all lost":      {record(mugLine, charge(UnexplainedCharge, 300, ""), paid(1300)), lose(mug, nil), "1300 = 10.00 for 1 x MUG + 3.00 not broken down"},
		"a discount above the goods": {seventyThirty(charge(Postage, 2000, ""), charge(Discount, 11000, ""), paid(1000)), lose(mug, cup), "unshared_amount"},

		"the rest, with postage":    {withPostage(Postage, cancel("CUP", 0), refund(1000, "")), lose(mug, nil), "3500 = 20.00 for 1 x MUG + 15.00 postage"},
		"postage of no kind":        {withPostage("", cancel("CUP", 0), refund(1000, "")), lose(mug, nil), "3500 = 20.00 for 1 x MUG + 15.00 postage"},
		"a refund is still to come": {withPostage("", cancel("CUP", 0)), lose(mug, nil), "3500 = 20.00 for 1 x MUG + 15.00 postage"},
		"postage that was earned":   {withPostage(""), lose(mug, cup), "2000 = 20.00 for 1 x MUG"},
		"someone else's release":    {withPostage("").reserved(Released, nil, units{"MUG": 1, "CUP": 1}), lose(mug, nil), "2000 = 20.00 for 1 x MUG"},

		"a gift card":             {record(mugLine, goods(1, "GIFT", 20000).with(unstocked), paid(21000)), lose(mug, nil), "1000 = 10.00 for 1 x MUG"},
		"one with no SKU":         {record(mugLine, charge(UnstockedGoods, 20000, ""), charge(Postage, 500, ""), paid(21500)), lose(mug, nil), "1500 = 10.00 for 1 x MUG + 5.00 postage"},
		"one never reserved":      {record(mugLine, goods(1, "GIFT", 20000), paid(21000)), lose(mug, nil), "1000 = 10.00 for 1 x MUG"},
		"one from the platform":   {record(mugLine, goods(1, "GIFT", 20000).with(shippedByPlatform), paid(21000)), lose(mug, nil), "1000 = 10.00 for 1 x MUG"},
		"one sent as a charge":    {record(mugLine, charge("", 20000, ""), paid(21000)), lose(mug, nil), "unclear_charge"},
		"a charge was delivered":  {record(mugLine, charge("", 500, ""), paid(1500), Event{Type: Delivered}), lose(mug, nil), "unclear_charge"},
		"old channel sync's rest": {record(mugLine.with(fromOldChannelSync), charge("", 500, "").with(fromOldChannelSync), paid(1500)), lose(mug, nil), "unclear_charge"},
		"old channel sync's split": {
			record(mugLine.with(fromOldChannelSync), goods(1, "CUP", 500).with(fromOldChannelSync), paid(1500)), lose(mug, cup), "unshared_amount",
		},

		"a free item has shipped": {record(goods(1, "MUG", 10000), goods(1, "CUP", 0), paid(10000)), lose(mug, cup), "10000 = 100.00 for 1 x MUG"},
		"one with no amount":      {record(goods(1, "MUG", 10000), goods(1, "CUP", 0).with(withoutAmount), paid(10000)), lose(mug, cup), "10000 = 100.00 for 1 x MUG"},
		"one that was not free":   {record(goods(1, "MUG", 10000), goods(1, "CUP", 0).with(withoutAmount), paid(12000)), lose(mug, cup), "unpriced_lines"},
		"the free item is lost":   {record(goods(1, "MUG", 10000), goods(1, "CUP", 0), paid(10000)), lose(cup, mug), "0 = 0.00 for 1 x CUP"},
		"one of the same SKU":     {record(mugLine, goods(1, "MUG", 0).with(func(e *Event) { e.Line = "free" }), paid(1000)), lose(mug, mug), "unclear_lines"},
		"no amounts, all lost":    {record(mugLine.with(withoutAmount), paid(1000), refund(100, "")), lose(mug, nil), "900 = 10.00 paid - 1.00 refunded earlier"},
		"a line has not come":     {record(mugLine.with(func(e *Event) { e.LineCount = 2 }), paid(1000)), lose(mug, nil), "missing_lines"},
		"other goods were held":   {record(mugLine, paid(1000)), lose(cup, nil), "units_differ"},
		"too many were held":      {record(mugLine, paid(1000)), lose(units{"MUG": 2}, nil), "1000 = 10.00 for 1 x MUG"},

		"the loose lens":       {kitAndLens(), cut(1, "LENS", units{"BODY": 1, "LENS": 1}), "40000 = 400.00 for 1 x LENS"},
		"the kit":              {kitAndLens(), cut(1, "camera-kit", units{"LENS": 1}), "90000 = 900.00 for 1 x camera-kit"},
		"all but a lens":       {kitAndLens(), lose(units{"BODY": 1, "LENS": 1}, units{"LENS": 1}), "90000 = 900.00 for 1 x camera-kit"},
		"a pack, as named":     {record(goods(1, "six-pack", 3000), goods(6, "CAN", 3600), paid(6600)), cut(1, "six-pack", units{"CAN": 6}), "3000 = 30.00 for 1 x six-pack"},
		"a pack or loose cans": {record(goods(1, "six-pack", 3000), goods(6, "CAN", 3600), paid(6600)), lose(units{"CAN": 6}, units{"CAN": 6}), "unclear_lines"},

		"the first of three": {threeMugs(), cut(1, "MUG", units{"MUG": 2}), "3333 = 33.33 for 1 x MUG"},
		"the last of three": {
			threeMugs().refunded(cut(1, "MUG", units{"MUG": 2}), 3333, RefundPaid).refunded(cut(1, "MUG", mug), 3333, RefundFailed), lose(mug, nil),
			"3334 = 33.34 for 1 x MUG",
		},
		"after a sender's rounding": {
			threeMugs().refunded(cut(1, "MUG", units{"MUG": 2}), 3333, RefundPaid).then(amended(goods(2, "MUG", 6666))), lose(units{"MUG": 2}, nil),
			"6667 = 66.66 for 2 x MUG + 0.01 rounding",
		},
		"after an exchange":       {withPostage(Postage).ended(cut(1, "CUP", mug), LossReplaced), lose(mug, nil), "2000 = 20.00 for 1 x MUG"},
		"after a dismissed loss":  {seventyThirty(paid(10000)).ended(cut(1, "MUG", cup), LossClosed), lose(cup, nil), "7000 = 70.00 for 1 x CUP"},
		"after an entered amount": {seventyThirty(paid(8000)).refunded(cut(1, "MUG", cup), 2400, RefundPaid), lose(cup, nil), "5600 = 70.00 for 1 x CUP - 14.00 never paid"},
		"an exchange of no price": {seventyThirty(paid(8000)).ended(cut(1, "MUG", cup), LossReplaced), lose(cup, nil), "earlier_loss"},

		"a late payment":          {withPostage(Postage), Loss{}, "4500 = 10.00 for 1 x CUP + 20.00 for 1 x MUG + 15.00 postage"},
		"a late one, with a gift": {record(mugLine, goods(1, "GIFT", 20000), paid(21000)).reserved(Released, nil, mug), Loss{}, "1000 = 10.00 for 1 x MUG"},
	}
}

func TestOnlyWhatTheRecordProvesIsOwed(t *testing.T) {
	for name, c := range owedCases() {
		if got := answer(t, c.order.Owed(c.loss)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// obey has the order system report that the lines with a loss's SKUs are gone, where all of their units are lost.
func obey(o *Order, loss Loss, report func(Event) Event) {
	s := o.story()
	for _, line := range s.lines {
		parts := s.parts(line)
		if len(parts) > 0 && loss.Remaining[parts[0].SKU] == 0 && (loss.Units[parts[0].SKU] > 0 || len(loss.Units) == 0 && line.SKU != "GIFT") {
			o.then(report(line))
		}
	}
}

func TestTheOrderSystemsReportOfALossDoesNotChangeWhatIsOwed(t *testing.T) {
	byAmendment := func(line Event) Event {
		line.Quantity, line.Money.Amount = 0, 0
		return amended(line)
	}
	for way, report := range map[string]func(*Order, Loss){
		"as a whole":    func(o *Order, _ Loss) { o.then(cancel("", 0)) },
		"line by line":  func(o *Order, loss Loss) { obey(o, loss, func(line Event) Event { return cancel(line.Line, 0) }) },
		"as amendments": func(o *Order, loss Loss) { obey(o, loss, byAmendment) },
	} {
		for name, c := range owedCases() {
			report(c.order, c.loss)
			if got := answer(t, c.order.Owed(c.loss)); got != c.want {
				t.Errorf("%s, reported %s: got %q, want %q", name, way, got, c.want)
			}
		}
	}
}

func TestTaxThatIsTakenOffBeforeItsGoodsIsStillRefunded(t *testing.T) {
	o := record(goods(1, "CUP", 7000), goods(1, "MUG", 3000), charge(Tax, 300, "MUG"), paid(10300))
	for _, report := range []Event{amended(charge(Tax, 0, "MUG")), amended(goods(0, "MUG", 0))} {
		if got := o.then(report).Owed(cut(1, "MUG", units{"CUP": 1})).Total; got != usd(3300) {
			t.Errorf("after %s: %s", report.Line, got)
		}
	}
}

func TestALargeOrderIsExplainedBriefly(t *testing.T) {
	o, lost := new(Order), units{}
	for n := range 4999 {
		line := goods(1, fmt.Sprint("SKU-", n), 100)
		o.then(line)
		lost[line.SKU] = 1
	}
	owed := o.then(charge(Postage, 100, ""), paid(500000)).Owed(lose(lost, nil))

	const want = "500000 = 1.00 for 1 x SKU-0 + 1.00 for 1 x SKU-1 + 1.00 for 1 x SKU-2 + 4996.00 for other goods + 1.00 postage"
	if got := answer(t, owed); got != want || len(owed.Items) != maxGoodsItems+2 {
		t.Errorf("%d terms: %s", len(owed.Items), got)
	}
}

func TestAnEnteredAmountIsBounded(t *testing.T) {
	mug := goods(1, "MUG", 1000)
	for name, c := range map[string]struct {
		order  *Order
		amount money.Money
		want   string
	}{
		"all that is kept":        {record(mug, paid(1000), refund(100, "")), usd(900), "<nil>"},
		"more than is kept":       {record(mug, paid(1000), refund(100, "")), usd(901), "is more than the 9.00 USD that was paid and not refunded"},
		"more than is not booked": {record(mug, paid(1000)).refunded(Loss{}, 1000, RefundFailed), usd(1), "is more than the 0.00 USD that was paid and not refunded"},
		"with no payment":         {record(mug, cancel("MUG", 0)), usd(1000), "<nil>"},
		"more than the order":     {record(mug), usd(1001), "is more than the 10.00 USD that the order came to, less its refunds"},
		"another currency":        {record(mug), money.Money{Amount: 1, Currency: "JPY"}, "is in JPY, and the order in USD"},
		"not the one paid in":     {record(mug, Event{Type: Paid, Money: money.Money{Amount: 900, Currency: "EUR"}}), usd(1), "is in USD, and the order in EUR"},
	} {
		if got := fmt.Sprint(c.order.CheckRefund(c.amount)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
