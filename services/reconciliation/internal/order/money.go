package order

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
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
	if c := j.Closing; c != nil && j.kept() > c.Earned && (!c.Withdrawn || j.settled(Payments, j.cancelled.Add(j.paymentWindow))) {
		j.raise(finding.RefundMissing, "its stock was taken away, and %s was not refunded", in(j.kept()-c.Earned))
	}
	for _, e := range j.events {
		if e.Type == Paid && e.Payment != "" && slices.ContainsFunc(j.payments, func(p Event) bool { return p.Payment == e.Payment && p.Money != e.Money }) {
			j.raise(finding.AmountMismatch, "payment %s was reported with two amounts", e.Payment)
		}
	}
	switch ended := !j.cancelled.IsZero() || j.Compensated; {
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

// Loss is what a compensation has taken from an order.
type Loss struct {
	// Units were released. If Partial, others had shipped or been given back before.
	Units   sku.Totals `json:"units,omitzero"`
	Partial bool       `json:"partial,omitzero"`
	// Unpaid means that the order was only held when it was released.
	Unpaid bool `json:"unpaid,omitzero"`
}

// Book sets aside the refund for a loss, once. It is never more than was paid and not yet refunded,
// nor than the order comes to. An error says why a person must decide the amount.
func (o *Order) Book(key string, loss Loss, now time.Time) error {
	s := o.story()
	switch {
	case o.Booking.Key != "":
		return nil
	case len(s.payments) == 0 && (loss.Unpaid || s.cashOnDelivery):
		return nil
	case len(s.payments) == 0:
		return errors.New("no payment is on record")
	case len(s.currencies()) > 1:
		return errors.New("its payments are not all in the order's currency")
	}
	amount, err := s.owed(loss)
	if err == nil {
		o.Booking = Booking{Key: key, Money: money.Money{Amount: amount, Currency: s.payments[0].Money.Currency}, Time: now, Earlier: sum(s.refunds)}
	}
	return err
}

func (s *story) owed(loss Loss) (int64, error) {
	paid, kept, total := sum(s.payments), max(0, s.kept()), s.total()
	unnamed := slices.ContainsFunc(s.payments, func(e Event) bool { return e.Payment == "" })
	switch partial := s.partial(loss); {
	case len(s.payments) > 1 && unnamed && (!s.priced() || paid > slices.Max(s.totals)):
		return 0, errors.New("a payment without a reference may be a second report of another")
	case partial && !s.priced():
		return 0, errors.New("only part of the order is lost, and its lines' amounts are not all on record")
	// A refund of what was paid beyond the total is for no units. Any other may be for these.
	case partial && kept > 0 && kept < min(paid, total.Amount):
		return 0, errors.New("only part of the order is lost, and an earlier refund may have been for that part")
	case partial:
		return min(kept, s.worth(loss.Units)), nil
	case s.priced() && kept > total.Amount:
		return 0, fmt.Errorf("more was paid than the order's %s", total)
	default:
		return kept, nil
	}
}

// Close notes that a compensation has ended after a loss, and will refund no more.
func (o *Order) Close(loss Loss, withdrawn bool) {
	o.Closing = &Closing{Withdrawn: withdrawn}
	if s := o.story(); s.partial(loss) && s.priced() {
		o.Closing.Earned = s.total().Amount - s.worth(loss.Units)
	}
}

// priced reports whether the order's total is known.
func (s *story) priced() bool { return s.total().Currency != "" && len(s.lines) >= s.lineCount }

// partial reports whether the buyer gets some of the order in spite of a loss.
func (s *story) partial(loss Loss) bool {
	return loss.Partial || slices.ContainsFunc(s.lines, func(line Event) bool { return line.PlatformFulfilled })
}

// worth is what the buyer paid for some units, in whole kits.
func (s *story) worth(units sku.Totals) (amount int64) {
	left := maps.Clone(units)
	for _, line := range s.lines {
		parts, lost := s.parts(line), line.Quantity
		if !line.needsStock() || parts == nil {
			continue
		}
		for _, part := range parts {
			lost = min(lost, left[part.SKU]/part.Quantity)
		}
		if lost > 0 {
			left.Add(parts, -lost)
			amount += line.share(lost)
		}
	}
	return amount
}

// share is what some of a line's units come to.
func (e Event) share(units int64) int64 { return money.Share(e.Money.Amount, units, e.Quantity) }
