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
	"github.com/tallyport/tallyport/pkg/etag"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/channelsync/internal/wire"
)

// Connection is a channel's settings, and how far it has come.
type Connection struct {
	Channel  listing.ChannelID
	Settings connection.Settings
	// Version is empty if the channel has no connection yet.
	Version string
	// HasFetched means that its first orders are in.
	HasFetched bool
	// ResumeTime is where the channel's deleted connection stopped. Only an edit of a new one has it.
	ResumeTime time.Time
}

// Message is nil if the channel has no connection yet.
func (c Connection) Message() *channelsyncv1.Connection {
	if c.Version == "" {
		return nil
	}
	return wire.Connection(c.Settings, c.Version)
}

func toConnection(row sqlc.ListConnectionsRow) (Connection, error) {
	settings, err := toSettings(row.Settings)
	return Connection{Channel: row.ChannelID, Settings: settings, Version: row.Version, HasFetched: row.HasFetched}, err
}

func toSettings(encoded []byte) (connection.Settings, error) {
	message := new(channelsyncv1.Connection)
	err := proto.Unmarshal(encoded, message)
	return wire.Settings(message), err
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
	return getConnection(ctx, s.db.Keyed, channel)
}

func getConnection(ctx context.Context, db postgres.Querier, channel listing.ChannelID) (Connection, error) {
	row, err := queries.GetConnection(ctx, db, channel)
	if err != nil {
		return Connection{}, postgres.IfNoRows(err, notFound(channel))
	}
	return toConnection(sqlc.ListConnectionsRow(row))
}

func (s *Store) AllConnections(ctx context.Context) ([]Connection, error) {
	rows, err := queries.ListConnections(ctx, s.db.Keyed, sqlc.ListConnectionsParams{MaxRows: math.MaxInt32})
	if err != nil {
		return nil, err
	}
	return postgres.Decode(rows, toConnection)
}

func (s *Store) Connections(ctx context.Context, p page.Page[listing.ChannelID]) (feed.Listed[Connection], error) {
	return feed.DecodeList(ctx, s.db.Reports, queries.ListConnections, sqlc.ListConnectionsParams{After: p.After, MaxRows: int64(p.Limit())}, toConnection)
}

// ConnectionEdit makes a connection's next settings and credentials. The stored credentials are
// empty if there are none, or if no key opens them.
type ConnectionEdit func(Connection, platform.Credentials) (connection.Settings, platform.Credentials, error)

// SetConnection stores what edit makes of a connection.
func (s *Store) SetConnection(ctx context.Context, channel listing.ChannelID, seen string, edit ConnectionEdit) (settings *channelsyncv1.Connection, err error) {
	err = postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		current, stored, err := s.lockConnection(ctx, tx, channel)
		if err != nil {
			return err
		}
		next, credentials, err := edit(current, stored)
		if err != nil {
			return err
		}
		settings = wire.Connection(next, current.Version)
		if credentials == stored && proto.Equal(settings, current.Message()) {
			return nil
		}
		if err := etag.Check(seen, cmp.Or(current.Version, etag.Revision(0).Etag())); err != nil {
			return err
		}
		if err := checkAlone(ctx, tx, next); err != nil {
			return err
		}
		var sealed []byte
		if credentials != stored {
			sealed, err = seal(s.keys, string(channel), credentials)
			if err != nil {
				return err
			}
		}
		return saveConnection(ctx, tx, settings, sealed, credentials.Expiry)
	})
	return settings, err
}

// TryConnection returns what SetConnection would store, or its refusal, and stores nothing.
func (s *Store) TryConnection(ctx context.Context, channel listing.ChannelID, edit ConnectionEdit) (settings *channelsyncv1.Connection, err error) {
	err = postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		current, stored, err := s.lockConnection(ctx, tx, channel)
		if err != nil {
			return err
		}
		next, _, err := edit(current, stored)
		if err != nil {
			return err
		}
		settings = wire.Connection(next, current.Version)
		return checkAlone(ctx, tx, next)
	})
	return settings, err
}

func (s *Store) lockConnection(ctx context.Context, tx pgx.Tx, channel listing.ChannelID) (current Connection, stored platform.Credentials, err error) {
	err = queries.LockConnectionName(ctx, tx, string(channel))
	if err != nil {
		return current, stored, err
	}
	stored, err = s.lockCredentials(ctx, tx, channel)
	if err != nil && !isNotFound(err) && !errors.Is(err, errWrongKey) {
		return current, stored, err
	}
	current, err = getConnection(ctx, tx, channel)
	if !isNotFound(err) {
		return current, stored, err
	}
	current.ResumeTime, err = queries.GetResumeTime(ctx, tx, channel)
	return current, stored, postgres.IfNoRows(err, nil)
}

// saveConnection gives the settings their new etag. With nothing sealed, the stored credentials stay.
func saveConnection(ctx context.Context, tx pgx.Tx, settings *channelsyncv1.Connection, sealed []byte, tokenExpiry time.Time) error {
	settings.Etag = "" // it is the row's version
	encoded, err := proto.Marshal(settings)
	if err != nil {
		return err
	}
	channel := listing.ChannelID(settings.GetChannelId())
	settings.Etag, err = queries.SaveConnection(ctx, tx, sqlc.SaveConnectionParams{Channel: channel, Settings: encoded, Credentials: sealed, TokenExpireTime: tokenExpiry})
	if err != nil {
		return err
	}
	event := newEvent(ctx, channel)
	event.Payload = &channelsyncv1.Event_ConnectionSet{ConnectionSet: settings}
	return feed.Append(ctx, tx, event)
}

// SaveError keeps a failure for the channel's status.
func (s *Store) SaveError(ctx context.Context, channel listing.ChannelID, cause string) error {
	return queries.SaveError(ctx, s.db.Keyed, sqlc.SaveErrorParams{Channel: channel, Cause: cause})
}

func (s *Store) AskForPoll(ctx context.Context, channel listing.ChannelID) error {
	return queries.AskForPoll(ctx, s.db.Keyed, sqlc.AskForPollParams{Channel: channel, Now: time.Now()})
}

func (s *Store) AskForSync(ctx context.Context, channel listing.ChannelID) error {
	return queries.AskForSync(ctx, s.db.Keyed, sqlc.AskForSyncParams{Channel: channel, Now: time.Now()})
}

// Status is how far behind a channel is.
type Status struct {
	Settings                                                   connection.Settings
	OrdersIn, ErrorTime, TokenExpiry, DriftCheck, OldestUnsent time.Time
	Error                                                      string
	Health                                                     platform.Health
	Listings, Backlog, Failing, Drifted, Waiting               int64
	Unmanaged, Exposed, ExposedUnits                           int64
}

func (s *Store) Status(ctx context.Context, channel listing.ChannelID) (Status, error) {
	row, err := queries.GetStatus(ctx, s.db.Reports, channel)
	if err != nil {
		return Status{}, postgres.IfNoRows(err, notFound(channel))
	}
	settings, err := toSettings(row.Settings)
	return Status{
		Settings: settings, OrdersIn: row.OrdersInTime, DriftCheck: row.DriftCheckTime, OldestUnsent: row.OldestUnsent,
		Error: row.LastError, ErrorTime: row.LastErrorTime, Health: row.TokenHealth, TokenExpiry: row.TokenExpireTime,
		Listings: row.Listed, Backlog: row.Backlog, Failing: row.Failing, Drifted: row.Drifted, Waiting: row.Waiting,
		Unmanaged: row.Unmanaged, Exposed: row.Exposed, ExposedUnits: row.ExposedUnits,
	}, err
}
