package store

import (
	"go.opentelemetry.io/otel/metric"

	"github.com/tallyport/tallyport/pkg/gauge"
)

// Measure exports what an operator's alerts ask of the database.
func (s *Store) Measure(meter metric.Meter) error {
	return gauge.Register(meter, s.db.Reports, schema,
		gauge.Query{Name: "transfer.stuck", Help: "Open transfers that are past their deadline.", Read: gauge.Rows(queries.MeasureStuck)},
		gauge.Query{Name: "purchase_orders.stuck", Help: "Open purchase orders that are past their ETA.", Read: gauge.Rows(queries.MeasureStuckPurchases)},
	)
}
