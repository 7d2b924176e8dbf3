package store

import (
	"go.opentelemetry.io/otel/metric"

	"github.com/tallyport/tallyport/pkg/gauge"
)

// Measure exports what an operator's alerts ask of the database.
func (s *Store) Measure(meter metric.Meter) error {
	return gauge.Register(meter, s.db.Reports, schema, gauge.FeedCursor(gauge.Rows(queries.MeasureCursor)),
		gauge.Query{Name: "reconciliation.open.findings", Help: "Findings that are open.", Labels: []string{"kind"}, Read: gauge.Rows(queries.MeasureFindings)},
		gauge.Query{Name: "reconciliation.open.tickets", Help: "Tickets that wait for a person.", Labels: []string{"state"}, Read: gauge.Rows(queries.MeasureTickets)},
		gauge.Query{Name: "reconciliation.breaker.tripped", Help: "1 while the breaker holds refunds for approval.", Read: gauge.Rows(queries.MeasureBreaker)},
	)
}
