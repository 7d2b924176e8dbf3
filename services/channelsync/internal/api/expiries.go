package api

import (
	"context"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/channelsync/internal/authorisation"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform/adapter"
	"github.com/tallyport/tallyport/services/channelsync/internal/wire"
)

var expiryKinds = enum.Map[authorisation.ExpiryKind, channelsyncv1.ExpiryKind]()

func expiryMessages(expiries []authorisation.Expiry) (messages []*channelsyncv1.Expiry) {
	for _, e := range expiries {
		messages = append(messages, &channelsyncv1.Expiry{
			Kind: expiryKinds.Proto(e.Kind), ExpireTime: stamp.Proto(e.Time), Estimated: e.Estimated, Soon: e.IsSoon(time.Now()), Advice: e.Advice(),
		})
	}
	return messages
}

func missingScopes(account connection.Platform, credentials platform.Credentials) []*channelsyncv1.MissingScope {
	if account == nil {
		return nil
	}
	return wire.MissingScopes(credentials.Scopes, adapter.Scopes(account.Kind()))
}

// MeasureExpiries exports what runs out, in every mode: a paused connection is the likeliest to lose its token.
func (s *Server) MeasureExpiries(meter metric.Meter) error {
	observe := func(ctx context.Context, observer metric.Float64Observer) error {
		ctx, cancel := context.WithTimeout(ctx, scrapeTimeout)
		defer cancel()
		all, err := s.Store.Expiries(ctx)
		for channel, expiries := range all {
			for _, e := range expiries {
				labels := metric.WithAttributes(attribute.String("channel", string(channel)), attribute.String("kind", string(e.Kind)))
				observer.Observe(time.Until(e.Time).Seconds(), labels)
			}
		}
		return err
	}
	_, err := meter.Float64ObservableGauge("tallyport.channel.access_left", metric.WithUnit("s"), metric.WithFloat64Callback(observe),
		metric.WithDescription("How long a channel's secret, authorisation or refresh token has left."))
	return err
}
