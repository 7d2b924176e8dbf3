package store

import (
	"go.opentelemetry.io/otel/metric"

	"github.com/tallyport/tallyport/pkg/gauge"
)

// Measure exports what an operator's alerts ask of the database.
func (s *Store) Measure(meter metric.Meter) error {
	return gauge.RegisterWithoutFeed(meter, s.db.Reports, schema,
		gauge.Query{Name: "reporting.lag_seconds", Help: "How long ago the moment is up to which reporting has read.", Read: gauge.Rows(queries.MeasureLag)},
		gauge.Query{Name: "reporting.failing", Help: "1 if reporting's last attempt to read failed. GetProgress has the cause.", Read: gauge.Rows(queries.MeasureFailing)},
		gauge.Query{Name: "reporting.rebuilding", Help: "1 while reporting builds its copy, and gives no reports.", Read: gauge.Rows(queries.MeasureRebuilding)},
	)
}
