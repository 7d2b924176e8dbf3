package store

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/jackc/pgx/v5"
	"google.golang.org/protobuf/proto"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// Connection is a channel's settings. They are nil if it has none yet.
type Connection struct {
	Channel  listing.ChannelID
	Settings *channelsyncv1.Connection
	Version  string
	// HasFetched means that its first orders are in.
	HasFetched bool
}

func scanConnection(row pgx.CollectableRow) (c Connection, err error) {
	var settings []byte
	c.Settings = new(channelsyncv1.Connection)
	err = row.Scan(&c.Channel, &settings, &c.Version, &c.HasFetched)
	return c, cmp.Or(err, proto.Unmarshal(settings, c.Settings))
}

func notFound(channel listing.ChannelID) error {
	return &apierr.NotFoundError{Kind: "connection", ID: string(channel)}
}

func isNotFound(err error) bool {
	_, is := errors.AsType[*apierr.NotFoundError](err)
	return is
}

func newEvent(ctx context.Context, channel listing.ChannelID) *channelsyncv1.Event {
	return &channelsyncv1.Event{Caller: string(caller.From(ctx)), ChannelId: string(channel)}
}

func (s *Store) Connection(ctx context.Context, channel listing.ChannelID) (Connection, error) {
	return postgres.One(ctx, s.db.Keyed, scanConnection, notFound(channel), queries.Get("list_connections"), "", channel, 1)
}

func (s *Store) AllConnections(ctx context.Context) ([]Connection, error) {
	return postgres.Select(ctx, s.db.Keyed, scanConnection, queries.Get("list_connections"), "", "", math.MaxInt32)
}

func (s *Store) Connections(ctx context.Context, p page.Page[listing.ChannelID]) (feed.Listed[Connection], error) {
	return feed.List(ctx, s.db.Reports, scanConnection, queries.Get("list_connections"), p.After, "", p.Limit())
}

// SetConnection stores what edit makes of a connection. Credentials replace the stored ones unless
// they are nil, or are those that the stored ones descend from.
func (s *Store) SetConnection(
	ctx context.Context, channel listing.ChannelID, given *platform.Credentials, edit func(Connection) (*channelsyncv1.Connection, error),
) (settings *channelsyncv1.Connection, err error) {
	err = postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, queries.Get("lock_connection_name"), channel); err != nil {
			return err
		}
		current, err := postgres.One(ctx, tx, scanConnection, nil, queries.Get("list_connections"), "", channel, 1)
		if err != nil {
			return err
		}
		if settings, err = edit(current); err != nil {
			return err
		}
		sealed, err := s.sealIfNew(ctx, tx, channel, given)
		if err != nil || (sealed == nil && proto.Equal(settings, current.Settings)) {
			return err
		}
		encoded, err := proto.Marshal(settings)
		if err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, queries.Get("save_connection"), channel, encoded, sealed); err != nil {
			return err
		}
		event := newEvent(ctx, channel)
		event.Payload = &channelsyncv1.Event_ConnectionSet{ConnectionSet: settings}
		return feed.Append(ctx, tx, event)
	})
	return settings, err
}

func (s *Store) sealIfNew(ctx context.Context, tx pgx.Tx, channel listing.ChannelID, given *platform.Credentials) ([]byte, error) {
	if given == nil {
		return nil, nil
	}
	stored, err := s.credentials(ctx, tx, "lock_credentials", channel)
	if stored.Origin == given.Origin || (err != nil && !isNotFound(err) && !errors.Is(err, errWrongKey)) {
		return nil, err
	}
	return s.keys.seal(channel, *given)
}

func (s *Store) DeleteConnection(ctx context.Context, channel listing.ChannelID) error {
	return postgres.LongWrite(ctx, s.db.Reports, func(ctx context.Context, tx pgx.Tx) error {
		deleted, err := postgres.One(ctx, tx, scanConnection, nil, queries.Get("delete_connection"), channel)
		if deleted.Settings == nil || err != nil {
			return err
		}
		event := newEvent(ctx, channel)
		event.Payload = &channelsyncv1.Event_ConnectionDeleted{ConnectionDeleted: deleted.Settings}
		return feed.Append(ctx, tx, event)
	})
}

// SaveError keeps a failure for the channel's status.
func (s *Store) SaveError(ctx context.Context, channel listing.ChannelID, cause string) error {
	return s.exec(ctx, "save_error", channel, cause)
}

func (s *Store) AskForPoll(ctx context.Context, channel listing.ChannelID) error {
	return s.exec(ctx, "ask_for_poll", channel, time.Now())
}

func (s *Store) AskForSync(ctx context.Context, channel listing.ChannelID) error {
	return s.exec(ctx, "ask_for_sync", channel, time.Now())
}

// Status is how far behind a channel is.
type Status struct {
	Settings                                                   *channelsyncv1.Connection
	OrdersIn, ErrorTime, TokenExpiry, DriftCheck, OldestUnsent time.Time
	Error                                                      string
	Health                                                     platform.Health
	Listings, Backlog, Failing, Drifted, Waiting               int64
}

func (s *Store) Status(ctx context.Context, channel listing.ChannelID) (Status, error) {
	return postgres.One(ctx, s.db.Reports, func(row pgx.CollectableRow) (s Status, err error) {
		var settings []byte
		s.Settings = new(channelsyncv1.Connection)
		err = row.Scan(&settings, postgres.ScanTime(&s.OrdersIn), &s.Error, postgres.ScanTime(&s.ErrorTime), &s.Health, postgres.ScanTime(&s.TokenExpiry),
			postgres.ScanTime(&s.DriftCheck), &s.Listings, &s.Backlog, postgres.ScanTime(&s.OldestUnsent), &s.Failing, &s.Drifted, &s.Waiting)
		return s, cmp.Or(err, proto.Unmarshal(settings, s.Settings))
	}, notFound(channel), queries.Get("get_status"), channel)
}
