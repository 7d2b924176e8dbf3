package store

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/store/sqlc"
)

// recheckChunk keeps the locks that a sell-out may wait for short.
const recheckChunk = 1000

// ListingFeed is a feed of figures on its way to a platform.
type ListingFeed struct {
	ID         int64
	PlatformID platform.FeedID
	State      listing.FeedState
	Since      time.Time
}

// CountDue counts the listings that are due at a priority or before it, up to a limit.
func (s *Store) CountDue(ctx context.Context, channel listing.ChannelID, priority listing.Priority, limit int) (int, error) {
	count, err := queries.CountDue(ctx, s.db.Keyed, sqlc.CountDueParams{Channel: channel, Now: time.Now(), Priority: priority, MaxRows: int64(limit)})
	return int(count), err
}

// Fed returns those of the listings that are in a feed, or staged for one.
func (s *Store) Fed(ctx context.Context, channel listing.ChannelID, names []sku.Listing) (map[sku.Listing]*listing.Fed, error) {
	rows, err := queries.GetFed(ctx, s.db.Keyed, sqlc.GetFedParams{Channel: channel, Names: postgres.Texts(names)})
	fed := map[sku.Listing]*listing.Fed{}
	for _, row := range rows {
		name := sku.Listing(row.ListingSKU)
		fed[name] = &listing.Fed{
			Listing: name, State: listing.FeedState(row.State), Quantity: row.Quantity, Wanted: row.Wanted,
			Sold: row.Sold, Awaited: row.Awaited, Risky: row.Risky, Rejection: row.Rejection,
		}
	}
	return fed, err
}

// SaveFed stores what a visit has found out about listings in feeds, and stages others.
func (s *Store) SaveFed(ctx context.Context, channel listing.ChannelID, followed map[sku.Listing]*listing.Fed, staged []*listing.Fed) error {
	var batch pgx.Batch
	for _, fed := range followed {
		postgres.Queue(&batch, queries.SaveFed, sqlc.SaveFedParams{Channel: channel, Listing: string(fed.Listing), Sold: fed.Sold, Awaited: fed.Awaited, Risky: fed.Risky})
	}
	for _, fed := range staged {
		postgres.Queue(&batch, queries.StageFed, sqlc.StageFedParams{Channel: channel, Listing: string(fed.Listing), Quantity: fed.Quantity, Wanted: fed.Wanted})
	}
	if batch.Len() == 0 {
		return nil
	}
	return s.write(ctx, func(ctx context.Context, tx pgx.Tx) error {
		err := lockFeeds(ctx, tx, channel)
		if err != nil {
			return err
		}
		return tx.SendBatch(ctx, &batch).Close()
	})
}

// lockFeeds comes before any change to a channel's fed_listings, whose rows are locked in no order.
func lockFeeds(ctx context.Context, tx pgx.Tx, channel listing.ChannelID) error {
	return queries.LockFeeds(ctx, tx, string(channel))
}

func (s *Store) writeFeeds(ctx context.Context, channel listing.ChannelID, write func(context.Context, pgx.Tx) error) error {
	return postgres.LongWrite(ctx, s.db.Reports, func(ctx context.Context, tx pgx.Tx) error {
		err := lockFeeds(ctx, tx, channel)
		if err != nil {
			return err
		}
		return write(ctx, tx)
	})
}

func (s *Store) CountStaged(ctx context.Context, channel listing.ChannelID) (int, error) {
	count, err := queries.CountStaged(ctx, postgres.Planned(s.db.Reports), channel)
	return int(count), err
}

// Staged returns figures for a feed, and forgets those that are no longer left to one.
func (s *Store) Staged(ctx context.Context, channel listing.ChannelID, limit int) (entries []*platform.Entry, err error) {
	err = s.writeFeeds(ctx, channel, func(ctx context.Context, tx pgx.Tx) error {
		err := queries.DropOvertaken(ctx, postgres.Planned(tx), channel)
		if err != nil {
			return err
		}
		rows, err := queries.ListStaged(ctx, postgres.Planned(tx), sqlc.ListStagedParams{Channel: channel, MaxRows: int64(limit)})
		entries = postgres.Convert(rows, func(row sqlc.ListStagedRow) *platform.Entry {
			return &platform.Entry{Listing: sku.Listing(row.ListingSKU), Quantity: row.Quantity}
		})
		return err
	})
	return entries, err
}

// CreateFeed puts staged listings in a new feed, as its messages in the order given.
func (s *Store) CreateFeed(ctx context.Context, channel listing.ChannelID, state listing.FeedState, names []sku.Listing) (ListingFeed, error) {
	feed := ListingFeed{State: state, Since: time.Now()}
	err := s.writeFeeds(ctx, channel, func(ctx context.Context, tx pgx.Tx) (err error) {
		feed.ID, err = queries.CreateFeed(ctx, tx, sqlc.CreateFeedParams{Channel: channel, State: string(state), Now: feed.Since})
		if err != nil {
			return err
		}
		return queries.FillFeed(ctx, postgres.Planned(tx), sqlc.FillFeedParams{Channel: channel, Feed: feed.ID, Names: postgres.Texts(names)})
	})
	return feed, err
}

// ListingFeeds returns a channel's, the oldest first.
func (s *Store) ListingFeeds(ctx context.Context, channel listing.ChannelID) ([]ListingFeed, error) {
	rows, err := queries.ListFeeds(ctx, s.db.Reports, channel)
	return postgres.Convert(rows, func(row sqlc.ListFeedsRow) ListingFeed {
		return ListingFeed{ID: row.ID, PlatformID: platform.FeedID(row.PlatformID), State: listing.FeedState(row.State), Since: row.StateTime}
	}), err
}

// MoveFeed gives a feed its next state, and the causes for which messages were rejected.
func (s *Store) MoveFeed(ctx context.Context, channel listing.ChannelID, feed ListingFeed, state listing.FeedState, rejections map[int]string) error {
	rejected := sqlc.RejectFedParams{Feed: feed.ID}
	for message, cause := range rejections {
		rejected.Messages = append(rejected.Messages, int64(message))
		rejected.Causes = append(rejected.Causes, cause)
	}
	return s.writeFeeds(ctx, channel, func(ctx context.Context, tx pgx.Tx) error {
		err := queries.RejectFed(ctx, postgres.Planned(tx), rejected)
		if err != nil {
			return err
		}
		return queries.SaveFeed(ctx, tx, sqlc.SaveFeedParams{ID: feed.ID, PlatformID: string(feed.PlatformID), State: string(state), Since: time.Now()})
	})
}

func (s *Store) DeleteFeed(ctx context.Context, channel listing.ChannelID, feed ListingFeed) error {
	return s.writeFeeds(ctx, channel, func(ctx context.Context, tx pgx.Tx) error { return queries.DeleteFeed(ctx, tx, feed.ID) })
}

// FedStandings returns the listings that a feed still matters to.
func (s *Store) FedStandings(ctx context.Context, feed ListingFeed) (listing.FedListings, error) {
	rows, err := queries.ListFedStandings(ctx, postgres.Planned(s.db.Reports), feed.ID)
	return postgres.Convert(rows, func(row sqlc.ListFedStandingsRow) listing.FedStanding {
		return listing.FedStanding{
			Listing: sku.Listing(row.ListingSKU), Awaited: row.Awaited, Risky: row.Risky, Withdrawn: row.Withdrawn, Idle: row.Idle, Visited: row.VisitTime,
		}
	}), err
}

// Recheck has listings read from their platform again. What an urgent read finds is put down to the feed, and is no drift.
func (s *Store) Recheck(ctx context.Context, channel listing.ChannelID, names []sku.Listing, urgent bool) error {
	for chunk := range slices.Chunk(names, recheckChunk) {
		var batch pgx.Batch
		queueMark(&batch, postgres.Column(chunk, func(name *sku.Listing) Key { return Key{channel, *name} }), listing.Mark{Urgent: urgent, Recheck: true, Traded: urgent})
		err := s.db.Keyed.SendBatch(ctx, &batch).Close()
		if err != nil {
			return err
		}
	}
	return nil
}
