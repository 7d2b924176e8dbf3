package order

import (
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

func (j *judge) money(complete bool) {
	j.prices()
	isAccounted := j.refundMissing(j.currency())
	if currencies := j.currencies(); len(currencies) > 1 {
		j.raise(finding.CurrencyMismatch, "its lines, payments and refunds are in %s", strings.Join(currencies, " and "))
		return
	}
	paid, refunded := sum(j.payments), j.refunded()
	// A person may have entered a refund for a payment that was never reported.
	if refunded > paid && (paid > 0 || j.refunds.unbooked > 0 && j.passed(Payments, j.refunds.reported[0].Time)) {
		j.raise(finding.RefundExceedsPayment, "%s was refunded or booked, and %s paid", j.in(refunded), j.in(paid))
	}
	for _, e := range j.events {
		if e.Type == Paid && e.Payment != "" && slices.ContainsFunc(j.payments, func(p Event) bool { return p.Payment == e.Payment && p.Money != e.Money }) {
			j.raise(finding.AmountMismatch, "payment %s was reported with two amounts", e.Payment)
		}
	}
	if total := j.total(); complete && total.Currency != "" {
		j.payment(total, isAccounted)
	}
}

func (j *judge) in(amount int64) money.Money {
	return money.Money{Amount: amount, Currency: j.currency()}
}

// prices holds goods, before any discount that has a line of its own, against their price.
func (j *judge) prices() {
	for _, line := range j.lines {
		price, charged := line.Price, line.Money
		if price.Currency == "" || charged.Currency == "" || line.Quantity == 0 {
			continue
		}
		if price.Currency != charged.Currency || charged.Amount%line.Quantity != 0 || charged.Amount/line.Quantity != price.Amount {
			j.raise(finding.PriceMismatch, "%d of %s%s came to %s, and one costs %s", line.Quantity, line.SKU, line.Listing, charged, price).SKU = line.SKU
		}
	}
}

// payment holds the payments against the order's total.
func (j *judge) payment(total money.Money, isAccounted bool) {
	paid := sum(j.payments)
	switch ended := !j.cancelled.IsZero() || len(j.Losses) > 0; {
	case paid == total.Amount:
	case paid == 0:
		if !ended {
			j.awaitPayment(total)
		}
	// No refund can be checked against lines that never matched the payment.
	case ended && j.kept() > 0 && j.wasReducedByOthers() && !j.paidAsBilled():
		j.raise(finding.AmountMismatch, "%s was paid, which the order has never come to", j.in(paid))
	case paid > total.Amount && j.kept() <= total.Amount+j.rounded, paid < total.Amount && ended:
	case paid < total.Amount && j.awaitsBalance():
	// What has been taken off such an order, and not refunded, is a missing refund.
	case ended && isAccounted && j.paidAsBilled():
	// After each edit, the top-up or the refund takes a while.
	case !j.amended.IsZero() && (slices.Contains(j.totals, paid) || slices.Contains(j.totals, j.kept())) && !j.passed(Payments, j.amended.Add(j.paymentWindow)):
	case paid > total.Amount && len(j.payments) > 1:
		j.raise(finding.PaidTwice, "%d payments come to %s, and the order to %s", len(j.payments), j.in(paid), total)
	default:
		j.raise(finding.AmountMismatch, "%s was paid, and the order comes to %s", j.in(paid), total)
	}
}

// awaitsBalance reports whether the latest word on the order's lines and payments is that more will be paid.
func (s *story) awaitsBalance() bool {
	var due, settled time.Time
	for _, e := range s.events {
		switch {
		case e.BalanceDue:
			due = e.Time
		case e.Type == Created || e.Type == Amended || e.Type == Paid:
			settled = e.Time
		}
	}
	return !due.IsZero() && !due.Before(settled)
}

// awaitPayment is a finding only where the seller has committed goods. A hold just runs out.
func (j *judge) awaitPayment(total money.Money) {
	from, r := j.created, j.Reservation
	if j.cashOnDelivery {
		from = j.delivered
	}
	committed := len(j.deducted) > 0 || (r != nil && (r.State == Confirmed || r.State == Shipped))
	if committed && !from.IsZero() && j.passed(Payments, from.Add(j.paymentWindow)) {
		j.raise(finding.PaymentMissing, "%s was due, and nothing was paid", total)
	}
}
