package store

import (
	"cmp"
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"google.golang.org/protobuf/proto"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

// resumeOverlap allows for orders that a platform shows late. Fetching one twice does no harm.
const resumeOverlap = time.Hour

// formerConnection is what a connection had when it was deleted.
type formerConnection struct {
	settings   *channelsyncv1.Connection
	ordersIn   time.Time
	hasFetched bool
}

func scanFormerConnection(row pgx.CollectableRow) (f formerConnection, err error) {
	var settings []byte
	f.settings = new(channelsyncv1.Connection)
	err = row.Scan(&settings, postgres.ScanTime(&f.ordersIn), &f.hasFetched)
	return f, cmp.Or(err, proto.Unmarshal(settings, f.settings))
}

// resumeTime is from when the channel's shipments may not have been seen.
func (f formerConnection) resumeTime() time.Time {
	cutOver := f.settings.GetCutOverTime().AsTime()
	seen := f.ordersIn.Add(-resumeOverlap)
	if seen.Before(cutOver) {
		return cutOver
	}
	return seen
}

// DeleteConnection forgets a connection, but for where its orders stopped.
func (s *Store) DeleteConnection(ctx context.Context, channel listing.ChannelID) error {
	return postgres.LongWrite(ctx, s.db.Reports, func(ctx context.Context, tx pgx.Tx) error {
		deleted, err := postgres.One(ctx, tx, scanFormerConnection, nil, queries.Get("delete_connection"), channel)
		if deleted.settings == nil || err != nil {
			return err
		}
		if deleted.hasFetched {
			_, err = tx.Exec(ctx, queries.Get("save_resume_time"), channel, deleted.resumeTime())
			if err != nil {
				return err
			}
		}
		event := newEvent(ctx, channel)
		event.Payload = &channelsyncv1.Event_ConnectionDeleted{ConnectionDeleted: deleted.settings}
		return feed.Append(ctx, tx, event)
	})
}
