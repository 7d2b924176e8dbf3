package store

import (
	"go.opentelemetry.io/otel/metric"

	"github.com/tallyport/tallyport/pkg/gauge"
)

// Measure exports what an operator's alerts ask of the database.
func (s *Store) Measure(meter metric.Meter) error {
	return gauge.Register(meter, s.db.Reports, schema, gauge.Cursor(queries.Get("measure_cursor")),
		gauge.Query{Name: "reconciliation.open.findings", Help: "Findings that are open.", Labels: []string{"kind"}, SQL: queries.Get("measure_findings")},
		gauge.Query{Name: "reconciliation.open.tickets", Help: "Tickets that wait for a person.", Labels: []string{"state"}, SQL: queries.Get("measure_tickets")},
		gauge.Query{Name: "reconciliation.breaker.tripped", Help: "1 while the breaker holds refunds for approval.", SQL: queries.Get("measure_breaker")},
	)
}
