package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/etag"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

// Source is a system that sends events.
type Source struct {
	ID order.SourceID
	SourceSettings
	Revision         etag.Revision
	Watermark, Heard time.Time
}

// SourceSettings are the part of a source that callers set.
type SourceSettings struct {
	Channel     finding.ChannelID
	Currency    string
	SilentAfter time.Duration
	Retired     bool
}

func scanSource(row pgx.CollectableRow) (s Source, err error) {
	err = row.Scan(&s.ID, &s.Channel, &s.Currency, &s.SilentAfter, &s.Retired, postgres.ScanTime(&s.Watermark), postgres.ScanTime(&s.Heard), &s.Revision)
	return s, err
}

// Source has only its id if it is new.
func (s *Store) Source(ctx context.Context, id order.SourceID) (Source, error) {
	source, err := postgres.One(ctx, s.db.Keyed, scanSource, nil, queries.Get("list_sources"), "", id, 1)
	source.ID = id
	return source, err
}

// ChannelsOf returns the channels whose findings depend on a source.
func (s *Store) ChannelsOf(ctx context.Context, id order.SourceID) ([]finding.ChannelID, error) {
	return postgres.Select(ctx, s.db.Keyed, pgx.RowTo[finding.ChannelID], queries.Get("list_source_channels"), id)
}

// EditSource changes a source's settings under its lock, and adds it if it is new.
func (s *Store) EditSource(ctx context.Context, id order.SourceID, seen string, edit func(Source) (SourceSettings, error)) (source Source, err error) {
	err = postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		_, err := tx.Exec(ctx, queries.Get("lock_source"), id)
		if err != nil {
			return err
		}
		source, err = postgres.One(ctx, tx, scanSource, nil, queries.Get("list_sources"), "", id, 1)
		if err != nil {
			return err
		}
		next, err := edit(source)
		if err != nil || next == source.SourceSettings {
			return err
		}
		if err := source.Revision.Check(seen); err != nil {
			return err
		}
		source.SourceSettings = next
		source.Revision++
		_, err = tx.Exec(ctx, queries.Get("save_source"), id, next.Channel, next.Currency, next.SilentAfter, next.Retired, source.Revision)
		return err
	})
	return source, err
}

func (s *Store) Sources(ctx context.Context, p page.Page[order.SourceID]) (feed.Listed[Source], error) {
	return feed.List(ctx, s.db.Reports, scanSource, queries.Get("list_sources"), p.After, "", p.Limit())
}

func (s *Store) SilentSources(ctx context.Context) ([]Source, error) {
	return postgres.Select(ctx, s.db.Reports, scanSource, queries.Get("list_silent_sources"))
}

// AddPartitions makes a source's watermark wait for partitions that have brought nothing yet.
func (s *Store) AddPartitions(ctx context.Context, source order.SourceID, partitions []int32) error {
	return s.exec(ctx, "add_partitions", source, partitions)
}

// DeadLetter is an event that could not be read.
type DeadLetter struct {
	ID             int64
	Source         order.SourceID
	Cause, Payload string
	Time           time.Time
}

func (s *Store) DeadLetters(ctx context.Context, p page.Page[int64], source order.SourceID) (feed.Listed[DeadLetter], error) {
	return feed.List(ctx, s.db.Reports, pgx.RowToStructByPos[DeadLetter], queries.Get("list_dead_letters"), p.After, source, p.Limit())
}

type channelMark struct {
	Channel finding.ChannelID
	Stream  order.Stream
	order.Mark
}

func queueMarks(batch *pgx.Batch, marks map[finding.ChannelID]order.Marks) {
	postgres.QueueSelect(batch, pgx.RowToStructByPos[channelMark], func(m channelMark) {
		if marks[m.Channel] == nil {
			marks[m.Channel] = order.Marks{}
		}
		marks[m.Channel][m.Stream] = m.Mark
	}, queries.Get("get_marks"))
}
