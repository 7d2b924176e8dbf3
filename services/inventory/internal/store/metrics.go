package store

import (
	"go.opentelemetry.io/otel/metric"

	"github.com/tallyport/tallyport/pkg/gauge"
)

// Measure exports what an operator's alerts ask of the database.
func (s *Store) Measure(meter metric.Meter) error {
	return gauge.Register(meter, s.db.Reports, schema,
		gauge.Query{Name: "inventory.shortfall.units", Help: "Units that are reserved and not on a shelf.", Read: gauge.Rows(queries.MeasureShortfall)},
	)
}
