package order

import (
	"cmp"

	"github.com/tallyport/tallyport/pkg/money"
)

// PaymentStatus is where an order's money stands, in a word.
type PaymentStatus string

const (
	// StatusUnknown means that no event says, or that the amounts are in several currencies.
	StatusUnknown        PaymentStatus = "unknown"
	StatusUnpaid         PaymentStatus = "unpaid"
	StatusCashOnDelivery PaymentStatus = "cash_on_delivery"
	StatusPartlyPaid     PaymentStatus = "partly_paid"
	StatusPaid           PaymentStatus = "paid"
	StatusPartlyRefunded PaymentStatus = "partly_refunded"
	StatusRefunded       PaymentStatus = "refunded"
)

// Payment is an order's money. An amount that is not known has no currency.
type Payment struct {
	Status PaymentStatus
	// Refunded has gone back to the buyer. Booked is set aside to, and has not.
	Total, Paid, Refunded, Booked money.Money
}

// Payment adds up the order's money. With no payment on record, it is unpaid only if some source
// reports its channel's payments.
func (o *Order) Payment(marks Marks) Payment {
	s := o.story()
	currencies := s.currencies()
	if len(currencies) > 1 {
		return Payment{Status: StatusUnknown}
	}
	p := Payment{Paid: money.Money{Amount: sum(s.payments), Currency: s.currency()}}
	p.Refunded.Currency, p.Booked.Currency = s.currency(), s.currency()
	if len(s.lines) >= s.lineCount {
		p.Total = s.total()
	}
	for _, r := range s.Refunds() {
		p.Booked.Amount += s.unpaid(r)
	}
	p.Refunded.Amount = s.refunded() - p.Booked.Amount

	_, isReported := marks[Payments]
	switch paid := p.Paid.Amount; {
	case p.Refunded.Amount > 0 && p.Refunded.Amount >= cmp.Or(paid, p.Total.Amount):
		p.Status = StatusRefunded
	case p.Refunded.Amount > 0:
		p.Status = StatusPartlyRefunded
	case paid > 0 && paid < p.Total.Amount:
		p.Status = StatusPartlyPaid
	case paid > 0, p.Total.Currency != "" && p.Total.Amount == 0 && len(s.edits) == 0:
		p.Status = StatusPaid
	case s.cashOnDelivery:
		p.Status = StatusCashOnDelivery
	case isReported && !s.created.IsZero():
		p.Status = StatusUnpaid
	default:
		p.Status = StatusUnknown
	}
	return p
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
