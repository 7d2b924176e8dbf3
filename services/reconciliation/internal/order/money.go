package order

import (
	"slices"
	"strings"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

func (j *judge) money(complete bool) {
	for _, line := range j.lines {
		if price := line.Price; price.Currency != "" && line.Money.Currency != "" && line.Quantity > 0 &&
			(price.Currency != line.Money.Currency || line.Money.Amount%line.Quantity != 0 || line.Money.Amount/line.Quantity != price.Amount) {
			j.raise(finding.PriceMismatch, "%d of %s%s came to %s, and one costs %s", line.Quantity, line.SKU, line.Listing, line.Money, price).SKU = line.SKU
		}
	}
	currencies := j.currencies()
	if len(currencies) > 1 {
		j.raise(finding.CurrencyMismatch, "its lines, payments and refunds are in %s", strings.Join(currencies, " and "))
		return
	}
	in := func(amount int64) money.Money { return money.Money{Amount: amount, Currency: currencies[0]} }
	paid, refunded, total := sum(j.payments), j.refunded(), j.total()
	if refunded > paid && (paid > 0 || j.passed(Payments, j.refunds[0].Time)) {
		j.raise(finding.RefundExceedsPayment, "%s was refunded, and %s paid", in(refunded), in(paid))
	}
	for _, loss := range j.Losses {
		if r := loss.Refund; r != nil && r.Money.Amount > 0 && (r.State == RefundFailed || r.State == RefundByHand) && !j.isReported(*r) {
			j.raise(finding.RefundMissing, "its stock was taken away, and the refund of %s was not paid", r.Money)
		}
		if loss.State == LossClosed && loss.Refund == nil && j.kept() > j.total().Amount-j.worth(loss.Units) {
			j.raise(finding.RefundMissing, "its stock was taken away, and no refund was booked for it")
		}
	}
	if len(j.Losses) == 0 && !j.cancelled.IsZero() && j.kept() > 0 && j.settled(Payments, j.cancelled.Add(j.paymentWindow)) {
		j.raise(finding.RefundMissing, "it was cancelled, and %s was not refunded", in(j.kept()))
	}
	for _, e := range j.events {
		if e.Type == Paid && e.Payment != "" && slices.ContainsFunc(j.payments, func(p Event) bool { return p.Payment == e.Payment && p.Money != e.Money }) {
			j.raise(finding.AmountMismatch, "payment %s was reported with two amounts", e.Payment)
		}
	}
	switch ended := !j.cancelled.IsZero() || len(j.Losses) > 0; {
	case !complete || total.Currency == "" || paid == total.Amount:
	case paid == 0:
		if !ended {
			j.unpaid(total)
		}
	case paid > total.Amount && j.kept() <= total.Amount, paid < total.Amount && ended:
	// After each edit, the top-up or the refund takes a while.
	case !j.amended.IsZero() && (slices.Contains(j.totals, paid) || slices.Contains(j.totals, j.kept())) && !j.passed(Payments, j.amended.Add(j.paymentWindow)):
	case paid > total.Amount && len(j.payments) > 1:
		j.raise(finding.PaidTwice, "%d payments come to %s, and the order to %s", len(j.payments), in(paid), total)
	default:
		j.raise(finding.AmountMismatch, "%s was paid, and the order comes to %s", in(paid), total)
	}
}

// unpaid is a finding only where the seller has committed goods. A hold just runs out.
func (j *judge) unpaid(total money.Money) {
	from, r := j.created, j.Reservation
	if j.cashOnDelivery {
		from = j.delivered
	}
	if committed := len(j.deducted) > 0 || (r != nil && (r.State == Confirmed || r.State == Shipped)); committed && !from.IsZero() && j.passed(Payments, from.Add(j.paymentWindow)) {
		j.raise(finding.PaymentMissing, "%s was due, and nothing was paid", total)
	}
}

// PaymentReferences are those of the payments on record.
func (o *Order) PaymentReferences() (references []string) {
	for _, payment := range o.story().payments {
		if payment.Payment != "" {
			references = append(references, payment.Payment)
		}
	}
	return references
}
