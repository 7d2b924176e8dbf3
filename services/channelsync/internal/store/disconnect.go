package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/channelsync/internal/wire"
)

// resumeOverlap allows for orders that a platform shows late. Fetching one twice does no harm.
const resumeOverlap = time.Hour

// resumeTime is from when a deleted connection's shipments may not have been seen.
func resumeTime(cutOver, ordersIn time.Time) time.Time {
	seen := ordersIn.Add(-resumeOverlap)
	if seen.Before(cutOver) {
		return cutOver
	}
	return seen
}

// DeleteConnection forgets a connection, but for where its orders stopped.
func (s *Store) DeleteConnection(ctx context.Context, channel listing.ChannelID) error {
	return postgres.LongWrite(ctx, s.db.Reports, func(ctx context.Context, tx pgx.Tx) error {
		deleted, err := queries.DeleteConnection(ctx, tx, channel)
		if err != nil {
			return postgres.IfNoRows(err, nil)
		}
		settings, err := toSettings(deleted.Settings)
		if err != nil {
			return err
		}
		if deleted.HasFetched {
			err = queries.SaveResumeTime(ctx, tx, sqlc.SaveResumeTimeParams{Channel: channel, Account: settings.Account(), ResumeTime: resumeTime(settings.CutOver, deleted.OrdersInTime)})
			if err != nil {
				return err
			}
		}
		event := newEvent(ctx, channel)
		event.Payload = &channelsyncv1.Event_ConnectionDeleted{ConnectionDeleted: wire.Connection(settings, "")}
		return feed.Append(ctx, tx, event)
	})
}

// ResumeTime is where a channel's deleted connection stopped. It is zero if it had none.
func (s *Store) ResumeTime(ctx context.Context, channel listing.ChannelID) (time.Time, error) {
	resume, err := queries.GetResumeTime(ctx, s.db.Keyed, channel)
	return resume, postgres.IfNoRows(err, nil)
}
