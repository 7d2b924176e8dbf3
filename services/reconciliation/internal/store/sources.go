package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

// Source is a system that sends events.
type Source struct {
	ID               order.SourceID
	Channel          finding.ChannelID
	Currency         string
	SilentAfter      time.Duration
	Retired          bool
	Watermark, Heard time.Time
}

func scanSource(row pgx.CollectableRow) (s Source, err error) {
	err = row.Scan(&s.ID, &s.Channel, &s.Currency, &s.SilentAfter, &s.Retired, postgres.ScanTime(&s.Watermark), postgres.ScanTime(&s.Heard))
	return s, err
}

// Source has only its id if it is new.
func (s *Store) Source(ctx context.Context, id order.SourceID) (Source, error) {
	source, err := postgres.One(ctx, s.db.Keyed, scanSource, nil, queries.Get("list_sources"), "", id, 1)
	source.ID = id
	return source, err
}

func (s *Store) SaveSource(ctx context.Context, source Source) error {
	return s.exec(ctx, "save_source", source.ID, source.Channel, source.Currency, source.SilentAfter, source.Retired)
}

// exec runs a statement that is a transaction of its own.
func (s *Store) exec(ctx context.Context, name string, args ...any) error {
	ctx, cancel := postgres.Detach(ctx)
	defer cancel()
	_, err := s.db.Keyed.Exec(ctx, queries.Get(name), args...)
	return err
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

// Watched returns since when each channel's reservations have been taken from inventory's feed.
func (s *Store) Watched(ctx context.Context) (map[finding.ChannelID]time.Time, error) {
	return watched(ctx, s.db.Keyed)
}

func watched(ctx context.Context, db postgres.Querier) (map[finding.ChannelID]time.Time, error) {
	channels := map[finding.ChannelID]time.Time{}
	var id finding.ChannelID
	var since time.Time
	rows, _ := db.Query(ctx, queries.Get("list_watched")) // rows carries the error
	_, err := pgx.ForEachRow(rows, []any{&id, &since}, func() error {
		channels[id] = since
		return nil
	})
	return channels, err
}

// Watch adds channels. The first also starts inventory's feed, from head.
func (s *Store) Watch(ctx context.Context, channels []finding.ChannelID, head int64) error {
	return s.exec(ctx, "watch_channels", postgres.Texts(channels), head)
}

// Cursor is nil while no channel is watched.
func (s *Store) Cursor(ctx context.Context) (*int64, error) {
	return postgres.One(ctx, s.db.Keyed, pgx.RowToAddrOf[int64], nil, queries.Get("get_cursor"))
}

// RestartCursor skips a part of the feed that is gone, as if every channel were watched from now.
func (s *Store) RestartCursor(ctx context.Context, head int64) error {
	return s.exec(ctx, "restart_cursor", head)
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

func (s *Store) SetPrice(ctx context.Context, channel finding.ChannelID, item order.Item, from time.Time, price money.Money) error {
	return s.exec(ctx, "save_price", channel, item.SKU, item.Listing, from, price.Amount, price.Currency)
}

// queuePrices gives order lines the prices of their time.
func queuePrices(batch *pgx.Batch, lines []*order.Event) {
	if len(lines) == 0 {
		return
	}
	type found struct {
		Position int
		money.Money
	}
	postgres.QueueSelect(batch, pgx.RowToStructByPos[found], func(f found) { lines[f.Position-1].Price = f.Money }, queries.Get("get_prices"),
		postgres.Column(lines, func(e **order.Event) string { return string((*e).Order.Channel) }),
		postgres.Column(lines, func(e **order.Event) string { return string((*e).SKU) }),
		postgres.Column(lines, func(e **order.Event) string { return string((*e).Listing) }),
		postgres.Column(lines, func(e **order.Event) time.Time { return (*e).Time }))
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
