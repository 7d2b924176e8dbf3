package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// Poll is where the fetching of a channel's orders stands. Its JSON form is stored.
type Poll struct {
	// Window is the one being paged through, if it has a token.
	Window platform.Window `json:"window,omitzero"`
	// Reached is where the last whole window ended, and Swept where the last one did that looked further back.
	Reached time.Time `json:"reached,omitzero"`
	Swept   time.Time `json:"swept,omitzero"`
	Sweep   bool      `json:"sweep,omitzero"`
	// OpenUntil is up to when the first import leaves out orders that are over.
	OpenUntil time.Time `json:"open_until,omitzero"`
	// CaughtUp is when the first import finished.
	CaughtUp time.Time `json:"caught_up,omitzero"`
}

// Progress is how far a channel's work has come, and what has been asked of it.
type Progress struct {
	Poll Poll
	// Orders are stored up to Fetched, and reserved up to OrdersIn. Both are zero during the first import.
	Fetched, OrdersIn time.Time
	// Scanned is zero if the channel's listings are to be read from SKU mapping.
	Scanned, DriftCheck time.Time
	// Wanted is up to when someone waits for orders: a webhook, an operator or a raise.
	SweepAsked, Wanted time.Time
}

func (s *Store) Progress(ctx context.Context, channel listing.ChannelID) (Progress, error) {
	return postgres.One(ctx, s.db.Keyed, func(row pgx.CollectableRow) (p Progress, err error) {
		return p, row.Scan(&p.Poll, postgres.ScanTime(&p.Fetched), postgres.ScanTime(&p.OrdersIn), postgres.ScanTime(&p.Scanned),
			postgres.ScanTime(&p.DriftCheck), postgres.ScanTime(&p.SweepAsked), postgres.ScanTime(&p.Wanted))
	}, notFound(channel), queries.Get("get_progress"), channel)
}

func (s *Store) SavePoll(ctx context.Context, channel listing.ChannelID, poll Poll, fetched time.Time) error {
	return s.exec(ctx, "save_poll", channel, poll, postgres.Time(fetched))
}

func (s *Store) SaveOrdersIn(ctx context.Context, channel listing.ChannelID, through time.Time) error {
	return s.exec(ctx, "save_orders_in", channel, through)
}

// BeginScan starts a check for drift.
func (s *Store) BeginScan(ctx context.Context, channel listing.ChannelID) error {
	return s.exec(ctx, "begin_scan", channel, time.Now())
}

// EndScan does nothing if the connection has changed meanwhile, which asks for another.
func (s *Store) EndScan(ctx context.Context, c Connection) error {
	return s.exec(ctx, "end_scan", c.Channel, c.Version, time.Now())
}
