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
	edits     []edit
	// rounded is how many amounts were rounded in taking cancelled units off.
	rounded int64
	// hasAttachments means that some lines may go with others.
	hasAttachments bool
	// most is the largest quantity that each line has had.
	most []int64
	// The times of the first creation and cancellation, and of the last of the others.
	created, lastLine, amended, cancelled, delivered, deductedAt time.Time

	payments       []Event
	refunds        refunds
	deducted       sku.Totals
	cashOnDelivery bool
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
				i, lines[key] = len(s.lines), len(s.lines)
				s.lines, s.most = append(s.lines, Event{}), append(s.most, 0)
			}
			s.addLine(i, e.asLine(s.lines[i]), known)
		case Paid:
			s.payments = once(s.payments, e, e.Payment)
		case Refunded:
			reference := e.Refund
			if reference == "" && e.Payment != "" { // a payment can be refunded in several parts
				reference = fmt.Sprint(e.Payment, e.Money, e.Time.UnixMicro())
			}
			s.refunds.reported = once(s.refunds.reported, e, reference)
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
	s.matchRefunds()
	return s
}

func (s *story) addLine(i int, e Event, known bool) {
	s.lastLine, s.lineCount, s.cashOnDelivery = e.Time, max(s.lineCount, e.LineCount), s.cashOnDelivery || e.CashOnDelivery
	s.hasAttachments = s.hasAttachments || e.Kind.Attaches()
	s.most[i] = max(s.most[i], e.Quantity)
	if e.Type == Amended {
		if !known { // before this edit it was a line of nothing
			s.lines[i] = Event{Type: Amended, Line: e.Line, Kind: e.Kind, For: e.For, Item: e.Item}
		}
		s.amend(i, e)
		return
	}
	s.created = cmp.Or(s.created, e.Time)
	if !known {
		s.lines[i] = e
		for k := range s.totals {
			s.totals[k] += e.Money.Amount
		}
	} else if s.lines[i].Type == Amended {
		s.totals[0] += e.Money.Amount
	}
}

func (s *story) amend(i int, line Event) {
	s.edits = append(s.edits, edit{position: i, before: s.lines[i], time: line.Time})
	s.totals = append(s.totals, s.totals[len(s.totals)-1]-s.lines[i].Money.Amount+line.Money.Amount)
	s.lines[i], s.amended, s.lastLine = line, line.Time, line.Time
}

func sum(events []Event) (total int64) {
	for _, e := range events {
		total += e.Money.Amount
	}
	return total
}

func sumIn(events []Event, currency string) (total int64) {
	for _, e := range events {
		if e.Money.Currency == currency {
			total += e.Money.Amount
		}
	}
	return total
}

func (e Event) lacksAmount() bool { return e.Money.Currency == "" && e.Quantity > 0 }

// total is what the lines come to. It is not known unless each has an amount.
func (s *story) total() (total money.Money) {
	for _, line := range s.lines {
		if line.lacksAmount() {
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

// currency is the one that the buyer paid in, or else any that is on record.
func (s *story) currency() string {
	if len(s.payments) > 0 {
		return s.payments[0].Money.Currency
	}
	known := s.currencies()
	for _, r := range s.Refunds() {
		known = append(known, r.Money.Currency)
	}
	return cmp.Or(known...)
}

// parts is what one unit of a line takes from stock, with kits counted as the reservation counts them.
func (s *story) parts(line Event) []sku.Item {
	parts := s.recipe(line)
	if s.Reservation == nil || len(s.Reservation.Kits) == 0 || parts == nil {
		return parts
	}
	units := sku.Totals{}
	units.Add(parts, 1)
	return s.Reservation.Kits.Unpack(units).Items()
}

// recipe is what one unit of a line stands for. A listing that is not mapped stands for itself.
func (s *story) recipe(line Event) []sku.Item {
	switch {
	case !line.needsStock():
		return nil
	case line.SKU != "":
		return []sku.Item{{SKU: line.SKU, Quantity: 1}}
	case s.Reservation != nil && len(s.Reservation.Recipes[line.Listing]) > 0:
		return s.Reservation.Recipes[line.Listing]
	case len(line.Recipe) > 0:
		return line.Recipe
	default:
		return []sku.Item{{SKU: sku.Master(line.Listing), Quantity: 1}}
	}
}

// ordered is the units that the seller must ship.
func (s *story) ordered() sku.Totals {
	totals := sku.Totals{}
	for _, line := range s.lines {
		totals.Add(s.parts(line), line.Quantity)
	}
	return totals
}
