package order

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

const (
	// Lateness is how far out of order events may come.
	Lateness = 5 * time.Second
	// maxEvidence is how many of an order's events, and of its differing SKUs, a finding holds.
	maxEvidence = 20
)

// Mark is how far the sources that owe a channel a stream have come.
type Mark struct {
	// Since is the time of their first event. Nothing before it is missed.
	Since, Watermark time.Time
}

// Marks has no entry for a stream that nobody sends, whose events are then never missed.
type Marks map[Stream]Mark

// Verdict is what is wrong with an order now, and when to look again.
type Verdict struct {
	Findings []finding.Finding
	// Due has, for each stream, the watermark after which an absence could be a finding.
	Due map[Stream]time.Time
	// Refunded is what has gone back to the buyer, or is booked to.
	Refunded int64
}

type judge struct {
	*story
	Verdict
	marks         Marks
	paymentWindow time.Duration
}

// Judge applies every rule about one order.
func (o *Order) Judge(marks Marks, paymentWindow time.Duration) Verdict {
	j := &judge{story: o.story(), marks: marks, paymentWindow: paymentWindow}
	j.Due, j.Refunded = map[Stream]time.Time{}, j.refunded()
	complete := j.presence()
	j.status()
	j.setback()
	j.stock(complete)
	j.retaken()
	j.expiry()
	j.money(complete)
	return j.Verdict
}

// passed reports whether a stream can no longer bring an event that happened by some time.
// Otherwise it notes when that will be.
func (j *judge) passed(stream Stream, by time.Time) bool {
	mark, owed := j.marks[stream]
	due := by.Add(Lateness)
	if owed && !due.Before(mark.Since) && mark.Watermark.After(due) {
		return true
	}
	if next, noted := j.Due[stream]; !due.Before(mark.Since) && (!noted || due.Before(next)) {
		j.Due[stream] = due
	}
	return false
}

// settled is passed for a stream whose events would explain a mismatch, but need not come.
func (j *judge) settled(stream Stream, by time.Time) bool {
	mark, owed := j.marks[stream]
	return !owed || by.Add(Lateness).Before(mark.Since) || j.passed(stream, by)
}

// raise keeps the first finding of each kind. For a later one, what it returns is thrown away.
func (j *judge) raise(kind finding.Kind, format string, args ...any) *finding.Finding {
	if slices.ContainsFunc(j.Findings, func(f finding.Finding) bool { return f.Kind == kind }) {
		return new(finding.Finding)
	}
	evidence := finding.Evidence{}
	for _, e := range j.events[max(0, len(j.events)-maxEvidence):] {
		evidence["event "+string(e.Source)+"/"+e.ID] = e.describe()
	}
	if r := j.Reservation; r != nil {
		evidence["reservation"] = fmt.Sprintf("%s, made at %s, last changed at %s", r.State, moment(r.CreateTime), moment(r.UpdateTime))
	}
	j.Findings = append(j.Findings, finding.Finding{Kind: kind, Subject: j.Key.Subject(), OrderKey: j.Key, Summary: fmt.Sprintf(format, args...), Evidence: evidence})
	return &j.Findings[len(j.Findings)-1]
}

func moment(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

func (e Event) describe() string {
	parts := []string{moment(e.Time), string(e.Type)}
	if e.Kind != "" && e.Kind != Goods {
		parts = append(parts, string(e.Kind))
	}
	if e.Item != (Item{}) {
		parts = append(parts, Line{Item: e.Item, Quantity: e.Quantity}.String())
	}
	if e.Money.Currency != "" {
		parts = append(parts, e.Money.String())
	}
	return strings.TrimSpace(strings.Join(append(parts, cmp.Or(e.Refund, e.Payment)), " "))
}

// presence reports whether all of the order's lines are in.
func (j *judge) presence() bool {
	switch {
	case j.created.IsZero():
		if len(j.payments) > 0 && j.kept() > 0 && j.passed(Orders, j.payments[0].Time) {
			j.raise(finding.PaymentWithoutOrder, "%s was paid, and no order was reported", j.payments[0].Money)
		}
		return false
	case len(j.lines) < j.lineCount:
		if j.passed(Orders, j.lastLine) {
			j.raise(finding.OrderIncomplete, "%d of its %d lines were reported", len(j.lines), j.lineCount)
		}
		return false
	default:
		return j.lineCount > 0 || j.lines[0].Line == "" || j.settled(Orders, j.created)
	}
}

func (j *judge) status() {
	for _, e := range j.events {
		switch afterCancel := !j.cancelled.IsZero() && e.Time.After(j.cancelled); {
		case afterCancel && (e.Type == Amended || e.Type == Delivered || (e.Type == Paid && j.kept() > 0)):
			j.raise(finding.IllegalStatusChange, "%s came after the cancellation", e.Type)
		case e.Type != Deducted && e.Time.Before(j.created.Add(-Lateness)):
			j.raise(finding.IllegalStatusChange, "%s came before the order", e.Type)
		}
	}
	if r := j.Reservation; r != nil && !j.cancelled.IsZero() && r.ShipTime.After(j.cancelled) {
		j.raise(finding.IllegalStatusChange, "it was shipped after the cancellation")
	}
}

// taken is what a stock system holds or has deducted for the order, and when that last changed.
// Inventory's word counts before an older system's.
func (j *judge) taken() (units sku.Totals, first, last time.Time, open bool) {
	if r := j.Reservation; r != nil {
		return r.Demand, r.CreateTime, r.UpdateTime, r.isOpen()
	}
	return j.deducted, j.deductedAt, j.deductedAt, len(j.deducted) > 0 && j.delivered.IsZero()
}

func (j *judge) stock(complete bool) {
	ordered, r := j.ordered(), j.Reservation
	taken, first, last, open := j.taken()
	if complete && len(j.Losses) > 0 {
		j.neverReserved(ordered)
	}
	switch {
	case !j.cancelled.IsZero():
		if open && j.passed(Stock, stamp.Latest(j.cancelled, first)) {
			j.raise(finding.CancelledButReserved, "it was cancelled, and its stock was not given back")
		}
	case len(j.Losses) > 0:
	case j.created.IsZero():
		if (open || (r != nil && r.State == Shipped)) && j.passed(Orders, first) {
			j.withGaps(j.raise(finding.ReservationWithoutOrder, "stock was taken, and no order was reported"), first, nil, taken)
		}
	case r == nil && len(taken) == 0:
		if len(ordered) > 0 && j.passed(Stock, j.created) && j.settled(Orders, j.created) {
			j.withGaps(j.raise(finding.OrderWithoutReservation, "no stock was reserved for it"), j.created, ordered, nil)
		}
	case r != nil && (r.State == Released || r.State == Expired):
		handedOver := len(ordered) == 0 && slices.ContainsFunc(j.lines, func(line Event) bool { return line.goods() && line.PlatformFulfilled })
		if r.State == Released && !r.TooLate && !handedOver && j.kept() > 0 && j.settled(Orders, last) {
			j.withGaps(j.raise(finding.OrderWithoutReservation, "it is paid, and its stock was released"), j.created, ordered, nil)
		}
	case complete && !maps.Equal(ordered, taken):
		// An edit reaches the two sides apart, and an older system deducts line by line.
		if at := stamp.Latest(j.lastLine, last); (r == nil || r.Amended || !j.amended.IsZero()) && (!j.passed(Stock, at) || !j.settled(Orders, at)) {
			return
		}
		j.mismatch(ordered, taken)
	}
}

// neverReserved keeps in sight the lines that no loss can refund, since they had no stock to lose.
func (j *judge) neverReserved(ordered sku.Totals) {
	reserved, unreserved := j.everReserved(Loss{}), maps.Clone(ordered)
	maps.DeleteFunc(unreserved, func(master sku.Master, _ int64) bool { return reserved[master] })
	if len(reserved) > 0 && len(unreserved) > 0 && j.kept() > 0 && j.passed(Stock, j.lastLine) {
		j.mismatch(unreserved, nil)
	}
}

func (j *judge) mismatch(ordered, taken sku.Totals) {
	first := j.withGaps(new(finding.Finding), j.created, ordered, taken).Gaps[0]
	mismatch := j.raise(finding.QuantityMismatch, "%d of %s were ordered, and %d reserved", first.Ordered, first.SKU, first.Deducted)
	j.withGaps(mismatch, j.created, ordered, taken)
}

func (j *judge) withGaps(f *finding.Finding, at time.Time, ordered, taken sku.Totals) *finding.Finding {
	skus := slices.Concat(slices.Collect(maps.Keys(ordered)), slices.Collect(maps.Keys(taken)))
	slices.Sort(skus)
	for _, master := range slices.Compact(skus) {
		if ordered[master] == taken[master] {
			continue
		}
		f.SKU, f.Gaps = cmp.Or(f.SKU, master), append(f.Gaps, finding.Gap{Minute: at.Truncate(time.Minute), SKU: master, Ordered: ordered[master], Deducted: taken[master]})
		if f.Evidence != nil && len(f.Gaps) <= maxEvidence {
			f.Evidence["sku "+string(master)] = fmt.Sprintf("%d ordered, %d reserved", ordered[master], taken[master])
		}
	}
	return f
}

func (j *judge) expiry() {
	r := j.Reservation
	switch {
	case r == nil || j.kept() <= 0:
	case r.TooLate:
		j.raise(finding.PaidAfterExpiry, "it was paid after its hold ran out, and its stock was gone")
	// The order system confirms an order just after its payment, which reserves it again.
	case r.State == Expired && j.cancelled.IsZero() && j.passed(Stock, stamp.Latest(j.payments[0].Time, r.UpdateTime)):
		j.raise(finding.PaidAfterExpiry, "it is paid, and its hold has run out: confirm it to reserve again")
	}
}
