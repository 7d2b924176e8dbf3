package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store/sqlc"
)

// Watched returns since when each channel's reservations have been taken from inventory's feed.
func (s *Store) Watched(ctx context.Context) (map[finding.ChannelID]time.Time, error) {
	return watched(ctx, s.db.Keyed)
}

func watched(ctx context.Context, db postgres.Querier) (map[finding.ChannelID]time.Time, error) {
	rows, err := queries.ListWatched(ctx, db)
	channels := map[finding.ChannelID]time.Time{}
	for _, row := range rows {
		channels[row.ID] = row.WatchTime
	}
	return channels, err
}

// Watch adds channels. The first also starts inventory's feed, from head.
func (s *Store) Watch(ctx context.Context, channels []finding.ChannelID, head int64) error {
	return exec(ctx, s, queries.WatchChannels, sqlc.WatchChannelsParams{ChannelIDs: postgres.Texts(channels), Head: head})
}

// Cursor is nil while no channel is watched.
func (s *Store) Cursor(ctx context.Context) (*int64, error) {
	sequence, err := queries.GetCursor(ctx, s.db.Keyed)
	if err != nil {
		return nil, postgres.IfNoRows(err, nil)
	}
	return &sequence, nil
}

// RestartCursor skips a part of the feed that is gone, as if every channel were watched from now.
func (s *Store) RestartCursor(ctx context.Context, head int64) error {
	return exec(ctx, s, queries.RestartCursor, head)
}

// Reserved is a reservation as inventory had it, at some sequence of its feed.
type Reserved struct {
	Sequence    int64
	Order       finding.OrderKey
	Reservation order.Reservation
}

// Follow applies the part of inventory's feed that ends at a sequence and a time, with its cursor.
func (s *Store) Follow(ctx context.Context, changes []Reserved, sequence int64, watermark time.Time) error {
	return s.write(ctx, func(ctx context.Context, c *change) error {
		cursor, err := queries.LockCursor(ctx, c)
		if err != nil || cursor > sequence { // another replica is ahead
			return err
		}
		channels, err := watched(ctx, c)
		if err != nil {
			return err
		}
		var commands []remedy.Command
		for _, r := range changes {
			if r.Sequence > cursor && !channels[r.Order.Channel].IsZero() {
				commands = append(commands, remedy.Observe{Order: r.Order, Reservation: r.Reservation, FromFeed: true})
			}
		}
		_, err = c.apply(ctx, new(pgx.Batch), commands)
		if err != nil {
			return err
		}
		return queries.SaveCursor(ctx, c, sqlc.SaveCursorParams{Sequence: sequence, Watermark: watermark})
	})
}
