package order

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

// story is an order's events, added up.
type story struct {
	*Order
	events []Event
	// lines are as last amended; totals are what they came to at first, and after each amendment.
	lines     []Event
	lineCount int
	totals    []int64
	// most is the largest quantity that each line has had.
	most []int64
	// The times of the first creation and cancellation, and of the last of the others.
	created, lastLine, amended, cancelled, delivered, deductedAt time.Time

	payments, refunds []Event
	deducted          sku.Totals
	cashOnDelivery    bool
}

func (o *Order) story() *story {
	s := &story{Order: o, events: o.inTime(), totals: []int64{0}, deducted: sku.Totals{}}
	type lineKey struct {
		id string
		Item
	}
	lines, transactions := map[lineKey]int{}, map[string]bool{}
	once := func(list []Event, e Event, reference string) []Event {
		key := fmt.Sprint(e.Type, "\t", cmp.Or(reference, string(e.Source)+"\t"+e.ID))
		if transactions[key] {
			return list
		}
		transactions[key] = true
		return append(list, e)
	}
	for _, e := range s.events {
		switch e.Type {
		case Created, Amended:
			key := lineKey{id: e.Line}
			if e.Line == "" {
				key.Item = e.Item
			}
			i, known := lines[key]
			if !known {
				i, lines[key], s.lines, s.most = len(s.lines), len(s.lines), append(s.lines, e), append(s.most, 0)
			}
			s.addLine(i, e, known)
		case Paid:
			s.payments = once(s.payments, e, e.Payment)
		case Refunded:
			reference := e.Refund
			if reference == "" && e.Payment != "" { // a payment can be refunded in several parts
				reference = fmt.Sprint(e.Payment, e.Money, e.Time.UnixMicro())
			}
			s.refunds = once(s.refunds, e, reference)
		case Cancelled:
			s.cancel(e)
		case Delivered:
			s.delivered = e.Time
		case Deducted:
			s.deducted[e.SKU], s.deductedAt = s.deducted[e.SKU]+e.Quantity, e.Time
		case Restored:
			s.deducted[e.SKU] -= e.Quantity
		}
	}
	maps.DeleteFunc(s.deducted, func(_ sku.Master, units int64) bool { return units == 0 })
	return s
}

func (s *story) addLine(i int, e Event, known bool) {
	s.lastLine, s.lineCount, s.cashOnDelivery = e.Time, max(s.lineCount, e.LineCount), s.cashOnDelivery || e.CashOnDelivery
	s.most[i] = max(s.most[i], e.Quantity)
	if e.Type == Amended {
		if !known {
			s.lines[i].Money.Amount = 0
		}
		s.amend(i, e)
		return
	}
	if s.created = cmp.Or(s.created, e.Time); !known {
		for k := range s.totals {
			s.totals[k] += e.Money.Amount
		}
	} else if s.lines[i].Type == Amended {
		s.totals[0] += e.Money.Amount
	}
}

func (s *story) amend(i int, line Event) {
	s.totals = append(s.totals, s.totals[len(s.totals)-1]-s.lines[i].Money.Amount+line.Money.Amount)
	s.lines[i], s.amended, s.lastLine = line, line.Time, line.Time
}

func sum(events []Event) (total int64) {
	for _, e := range events {
		total += e.Money.Amount
	}
	return total
}

// total is what the lines come to. It is not known unless each has an amount.
func (s *story) total() (total money.Money) {
	for _, line := range s.lines {
		if line.Money.Currency == "" && line.Quantity > 0 {
			return money.Money{}
		}
		total = money.Money{Amount: total.Amount + line.Money.Amount, Currency: cmp.Or(total.Currency, line.Money.Currency)}
	}
	return total
}

// currencies are those of the lines, payments and refunds.
func (s *story) currencies() (found []string) {
	for _, e := range s.events {
		if c := e.Money.Currency; c != "" && !slices.Contains(found, c) {
			found = append(found, c)
		}
	}
	return found
}

// refunded counts each booked refund once, whether or not an event has reported it.
func (s *story) refunded() int64 {
	total := sum(s.refunds)
	for _, refund := range s.Refunds() {
		if !s.isReported(refund) {
			total += refund.Money.Amount
		}
	}
	return total
}

// kept is what the seller has of the buyer's money.
func (s *story) kept() int64 { return sum(s.payments) - s.refunded() }

// parts is what one unit of a line takes from stock; nil if its listing is not mapped.
func (s *story) parts(line Event) []sku.Item {
	switch {
	case line.SKU != "":
		return []sku.Item{{SKU: line.SKU, Quantity: 1}}
	case s.Reservation != nil && s.Reservation.Recipes[line.Listing] != nil:
		return s.Reservation.Recipes[line.Listing]
	default:
		return line.Recipe
	}
}

// needsStock reports whether the seller ships any of the line.
func (e Event) needsStock() bool { return e.goods() && !e.PlatformFulfilled }

// ordered is the units that the seller must ship. A listing that is not mapped stands for itself.
func (s *story) ordered() sku.Totals {
	totals := sku.Totals{}
	for _, line := range s.lines {
		if parts := s.parts(line); line.needsStock() && parts == nil {
			totals[sku.Master(line.Listing)] += line.Quantity
		} else if line.needsStock() {
			totals.Add(parts, line.Quantity)
		}
	}
	return totals
}
