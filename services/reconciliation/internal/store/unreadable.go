package store

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/reconciliation/internal/unreadable"
)

// trackUnreadable ends the findings that the deliveries correct, and raises those that they call for.
// It first sends sourceUpdates, whose locks keep a source's deliveries apart.
func (c *change) trackUnreadable(ctx context.Context, sourceUpdates *pgx.Batch, deliveries []Delivery) error {
	var payments []order.Event
	for _, d := range deliveries {
		for _, e := range d.Events {
			if e.Type.MovesMoney() {
				payments = append(payments, e)
			}
		}
	}
	var corrected []finding.Finding
	if len(payments) > 0 {
		params := sqlc.ListCorrectableParams{
			OrderIDs: postgres.Column(payments, func(e *order.Event) string { return string(e.Order.Order) }),
			EventIDs: postgres.Column(payments, func(e *order.Event) string { return e.ID }),
		}
		postgres.QueueRows(sourceUpdates, queries.ListCorrectable, params, func(f finding.Finding) {
			if unreadable.IsCorrected(f, payments) {
				corrected = append(corrected, f)
			}
		})
	}
	err := c.send(ctx, sourceUpdates)
	if err != nil {
		return err
	}
	err = c.saveFindings(ctx, corrected, nil)
	for _, d := range deliveries {
		if err == nil && len(d.Unreadable) > 0 {
			err = c.raiseUnreadable(ctx, d, payments)
		}
	}
	return err
}

// raiseUnreadable leaves out an event whose correction came first, or has come with it.
func (c *change) raiseUnreadable(ctx context.Context, d Delivery, arrived []order.Event) error {
	var reads pgx.Batch
	var open []string
	recorded := map[finding.OrderKey][]order.Event{}
	keys := postgres.Column(d.Unreadable, func(p *unreadable.Payment) finding.OrderKey { return p.Order })
	queueOrders(&reads, columnsOf(keys), func(o *order.Order) {
		for i := range o.Events {
			o.Events[i].Order = o.Key // it is stored once, as the row's key
		}
		recorded[o.Key] = o.Events
	})
	postgres.QueueResult(&reads, queries.ListUnreadableSubjects, string(d.Source), func(subjects []string) { open = subjects })
	err := c.send(ctx, &reads)
	if err != nil {
		return err
	}
	var fresh, ended []finding.Finding
	for _, p := range d.Unreadable {
		if f := p.Finding(); !unreadable.IsCorrected(f, arrived) && !unreadable.IsCorrected(f, recorded[p.Order]) {
			fresh = append(fresh, f)
		}
	}
	admitted, overflows := unreadable.Admit(d.Source, open, fresh)
	if overflow := unreadable.Overflow(d.Source); overflows && !slices.Contains(open, overflow.Subject) {
		// One that was dismissed stood only for the events before that.
		ended = append(ended, overflow)
		admitted = append(admitted, overflow)
	}
	return c.saveFindings(ctx, ended, admitted)
}
