package replenishment

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Working says in one sentence how the advice follows from the figures.
func (a *Advice) Working(policy Policy) string {
	return a.sales() + "; " + a.need(policy) + ", and it has " + a.position() + ": " + a.conclusion() + "."
}

func (a *Advice) sales() string {
	switch {
	case a.Rate.Days == 0:
		return fmt.Sprintf("Not in stock on a whole day of the last %d, so no rate of sale", LookBack)
	case a.Rate.Sold == 0:
		return "Sold none in " + count(a.Rate.Days, "day") + " in stock"
	case a.Rate.isTooThin():
		return fmt.Sprintf("Sold %d in only %s in stock, which is too little to go by, so it is taken for a week's sales (%.2f a day)",
			a.Rate.Sold, count(a.Rate.Days, "day"), a.Rate.planned().Daily())
	case a.Rate.FewDays():
		return fmt.Sprintf("Sold %d in only %s in stock (%.2f a day)", a.Rate.Sold, count(a.Rate.Days, "day"), a.Rate.Daily())
	default:
		return fmt.Sprintf("Sold %d in %d days in stock (%.2f a day)", a.Rate.Sold, a.Rate.Days, a.Rate.Daily())
	}
}

func (a *Advice) need(policy Policy) string {
	text := fmt.Sprintf("%d days (%s%d safety + %d cover) need %d", a.Horizon, a.Lead.term(), policy.Safety, policy.cover(), a.OwnNeed)
	if a.OnwardRate > 0 || a.OnwardNeed > 0 {
		text += fmt.Sprintf(" here + %d for the warehouses and kits that it supplies", a.OnwardNeed)
	}
	return text
}

func (l LeadTime) term() string {
	switch l.Basis {
	case Set:
		return fmt.Sprintf("%d lead time, as set + ", l.Days)
	case Measured:
		return fmt.Sprintf("%d lead time, measured on %s + ", l.Days, count(l.Samples, "shipment"))
	case Expected:
		return fmt.Sprintf("%d lead time, by %s + ", l.Days, count(l.Samples, "ETA"))
	case Default:
		return fmt.Sprintf("%d lead time, by default + ", l.Days)
	default:
		return ""
	}
}

func (a *Advice) position() string {
	counted := a.Position + a.Sending + a.Stock.Owed - a.Stock.Allotted - a.Stock.Available
	var overdue int64
	for _, in := range a.Incoming {
		if in.Overdue {
			overdue += in.Units
		}
	}
	var text strings.Builder
	for _, term := range []struct {
		format string
		units  int64
	}{
		{" + %d allotted", a.Stock.Allotted},
		{" + %d incoming", counted},
		{" (%d overdue)", overdue},
		{" - %d owed", a.Stock.Owed},
		{" - %d to send on", a.Sending},
		{", with %d more due too late to count", a.IncomingUnits() - counted},
	} {
		if term.units > 0 {
			fmt.Fprintf(&text, term.format, term.units)
		}
	}
	return strconv.FormatInt(a.Stock.Available, 10) + " available" + text.String()
}

func (a *Advice) conclusion() string {
	when := "by " + a.OrderBy.String()
	if a.Late {
		when = "today"
	}
	var text string
	switch {
	case a.Action == None && a.OrderBy == 0:
		text = "nothing to order"
	case a.Action == None:
		text = "nothing to order until " + a.OrderBy.String()
	case a.Action == Buy:
		text = fmt.Sprintf("buy %d from %s %s", a.Quantity, cmp.Or(a.Supplier, "a supplier"), when)
	case a.Action == Pack:
		text = fmt.Sprintf("pack %d %s", a.Quantity, when)
	case a.Action == Wait:
		text = fmt.Sprintf("it wants %d, and %s has none to spare", a.Wanted, a.Origin)
	case a.Quantity < a.Wanted:
		text = fmt.Sprintf("it wants %d, so send the %d that %s can spare %s", a.Wanted, a.Quantity, a.Origin, when)
	default:
		text = fmt.Sprintf("send %d from %s %s", a.Quantity, a.Origin, when)
	}
	if a.GapUntil != 0 {
		text += fmt.Sprintf(", and it runs out on %s, before the delivery of %s", a.RunsOut, a.GapUntil)
	}
	return text
}

func count(number int, noun string) string {
	if number == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(number) + " " + noun + "s"
}
