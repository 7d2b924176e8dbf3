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
	"github.com/tallyport/tallyport/services/reconciliation/internal/store/sqlc"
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

// sourceRow is what each statement that reads sources returns.
type sourceRow = struct {
	ID                   order.SourceID
	ChannelID            finding.ChannelID
	Currency             string
	SilentAfter          time.Duration
	Retired              bool
	Revision             etag.Revision
	HeardTime, Watermark time.Time
}

func toSource[R ~sourceRow](r R) Source {
	row := sourceRow(r)
	settings := SourceSettings{Channel: row.ChannelID, Currency: row.Currency, SilentAfter: row.SilentAfter, Retired: row.Retired}
	return Source{ID: row.ID, SourceSettings: settings, Revision: row.Revision, Watermark: row.Watermark, Heard: row.HeardTime}
}

// Source has only its id if it is new.
func (s *Store) Source(ctx context.Context, id order.SourceID) (Source, error) {
	row, err := queries.GetSource(ctx, s.db.Keyed, id)
	row.ID = id
	return toSource(row), postgres.IfNoRows(err, nil)
}

// ChannelsOf returns the channels whose findings depend on a source.
func (s *Store) ChannelsOf(ctx context.Context, id order.SourceID) ([]finding.ChannelID, error) {
	return queries.ListSourceChannels(ctx, s.db.Keyed, string(id))
}

// EditSource changes a source's settings under its lock, and adds it if it is new.
func (s *Store) EditSource(ctx context.Context, id order.SourceID, seen string, edit func(Source) (SourceSettings, error)) (source Source, err error) {
	err = postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		err := queries.LockSource(ctx, tx, id)
		if err != nil {
			return err
		}
		row, err := queries.GetSource(ctx, tx, id)
		if err != nil {
			return err
		}
		source = toSource(row)
		next, err := edit(source)
		if err != nil || next == source.SourceSettings {
			return err
		}
		err = source.Revision.Check(seen)
		if err != nil {
			return err
		}
		source.SourceSettings = next
		source.Revision++
		return queries.SaveSource(ctx, tx, sqlc.SaveSourceParams{
			ID: id, ChannelID: next.Channel, Currency: next.Currency, SilentAfter: next.SilentAfter, Retired: next.Retired, Revision: source.Revision,
		})
	})
	return source, err
}

func (s *Store) Sources(ctx context.Context, p page.Page[order.SourceID]) (feed.Listed[Source], error) {
	return feed.ReadListAs(ctx, s.db.Reports, queries.ListSources, sqlc.ListSourcesParams{After: p.After, MaxRows: int64(p.Limit())}, toSource)
}

func (s *Store) SilentSources(ctx context.Context) ([]Source, error) {
	rows, err := queries.ListSilentSources(ctx, s.db.Reports)
	return postgres.Convert(rows, toSource), err
}

// AddPartitions makes a source's watermark wait for partitions that have brought nothing yet.
func (s *Store) AddPartitions(ctx context.Context, source order.SourceID, partitions []int32) error {
	return exec(ctx, s, queries.AddPartitions, sqlc.AddPartitionsParams{SourceID: source, Partitions: partitions})
}

// DeadLetter is an event that could not be read.
type DeadLetter struct {
	ID             int64
	Source         order.SourceID
	Cause, Payload string
	Time           time.Time
}

func (s *Store) DeadLetters(ctx context.Context, p page.Page[int64], source order.SourceID) (feed.Listed[DeadLetter], error) {
	params := sqlc.ListDeadLettersParams{SourceID: string(source), After: p.After, MaxRows: int64(p.Limit())}
	return feed.ReadListAs(ctx, s.db.Reports, queries.ListDeadLetters, params, func(row sqlc.DeadLetter) DeadLetter {
		return DeadLetter{ID: row.ID, Source: row.SourceID, Cause: row.Cause, Payload: row.Payload, Time: row.Time}
	})
}

func queueMarks(batch *pgx.Batch, marks map[finding.ChannelID]order.Marks) {
	getMarks := func(ctx context.Context, db sqlc.DBTX, _ struct{}) ([]sqlc.GetMarksRow, error) {
		return queries.GetMarks(ctx, db)
	}
	postgres.QueueRows(batch, getMarks, struct{}{}, func(row sqlc.GetMarksRow) {
		if marks[row.ChannelID] == nil {
			marks[row.ChannelID] = order.Marks{}
		}
		marks[row.ChannelID][row.Stream] = order.Mark{Since: row.Since, Watermark: row.Watermark}
	})
}
