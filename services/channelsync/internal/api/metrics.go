package api

import (
	"context"
	"errors"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
)

const scrapeTimeout = 3 * time.Second

type status = *channelsyncv1.ChannelStatus

var gauges = []struct {
	name, unit, help string
	read             func(status) float64
}{
	{"backlog", "", "Listings with a change that the platform has not been told.", func(s status) float64 { return float64(s.GetBacklog()) }},
	{"oldest_unsent", "s", "Age of the oldest such change.", func(s status) float64 { return s.GetOldestUnsentAge().AsDuration().Seconds() }},
	{"unmanaged_listings", "", "Listings that may be selling from a figure that is not managed.", func(s status) float64 { return float64(s.GetUnmanagedListings()) }},
	{"exposed_units", "", "Units that the platform keeps on sale beyond the wanted figures.", func(s status) float64 { return float64(s.GetExposedUnits()) }},
	{"unlimited_listings", "", "Listings that the platform sells whatever their figure.", func(s status) float64 { return float64(s.GetUnlimitedListings().GetCount()) }},
	{"order_lag", "s", "How far behind the import of orders is.", func(s status) float64 { return s.GetOrderLag().AsDuration().Seconds() }},
	{"waiting_orders", "", "Orders whose reservation does not match yet.", func(s status) float64 { return float64(s.GetWaitingOrders()) }},
	{"token_health", "", "The number of the channel's TokenHealth.", func(s status) float64 { return float64(s.GetTokenHealth()) }},
}

// Measure exports each live channel's status. A gauge.Query could not pick them: SQL cannot read
// a channel's mode, which is stored in its encoded settings.
func (s *Server) Measure(meter metric.Meter) (err error) {
	instruments := make([]metric.Observable, len(gauges))
	for i, g := range gauges {
		var gaugeErr error
		instruments[i], gaugeErr = meter.Float64ObservableGauge("tallyport.channel."+g.name, metric.WithUnit(g.unit), metric.WithDescription(g.help))
		err = errors.Join(err, gaugeErr)
	}
	_, registerErr := meter.RegisterCallback(func(ctx context.Context, observer metric.Observer) error {
		ctx, cancel := context.WithTimeout(ctx, scrapeTimeout)
		defer cancel()
		connections, err := s.Store.AllConnections(ctx)
		for _, c := range connections {
			if c.Settings.Mode != connection.Live {
				continue
			}
			got, err := s.GetChannelStatus(ctx, &channelsyncv1.GetChannelStatusRequest{ChannelId: string(c.Channel)})
			if err != nil {
				continue
			}
			for i, g := range gauges {
				observer.ObserveFloat64(instruments[i].(metric.Float64Observable), g.read(got.GetStatus()), metric.WithAttributes(attribute.String("channel", string(c.Channel))))
			}
		}
		return err
	}, instruments...)
	return errors.Join(err, registerErr)
}
