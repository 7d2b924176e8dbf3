package worker

import (
	"context"
	"time"

	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/channelsync/internal/authorisation"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

const (
	expiryPause     = 30 * time.Second
	warningInterval = 24 * time.Hour
)

// WarnOfExpiries logs, once a day, each credential that is about to run out. A paused connection is not left out.
func (s *Supervisor) WarnOfExpiries(ctx context.Context) {
	type subject struct {
		channel listing.ChannelID
		kind    authorisation.ExpiryKind
	}
	warned := map[subject]time.Time{}
	server.Every(ctx, s.Log, "watch channels' credentials", expiryPause, func(ctx context.Context) error {
		all, err := s.Store.Expiries(ctx)
		now := time.Now()
		for channel, expiries := range all {
			for _, e := range expiries {
				about := subject{channel, e.Kind}
				if !e.IsSoon(now) || now.Sub(warned[about]) < warningInterval {
					continue
				}
				warned[about] = now
				s.Log.WarnContext(ctx, "a channel's access runs out", "channel", channel, "kind", e.Kind, "expires", e.Time, "advice", e.Advice())
			}
		}
		return err
	})
}
