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
	// ResumeTime is where the channel's deleted connection stopped. Only an edit of a new one has it.
	ResumeTime time.Time
}

func scanConnection(row pgx.CollectableRow) (c Connection, err error) {
	var settings []byte
	c.Settings = new(channelsyncv1.Connection)
	err = row.Scan(&c.Channel, &settings, &c.Version, &c.HasFetched)
	err = cmp.Or(err, proto.Unmarshal(settings, c.Settings))
	c.Settings.Etag = c.Version
	return c, err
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

// ConnectionEdit makes a connection's next settings and credentials. The stored credentials are
// empty if there are none, or if no key opens them.
type ConnectionEdit func(Connection, platform.Credentials) (*channelsyncv1.Connection, platform.Credentials, error)

// SetConnection stores what edit makes of a connection.
func (s *Store) SetConnection(ctx context.Context, channel listing.ChannelID, seen string, edit ConnectionEdit) (settings *channelsyncv1.Connection, err error) {
	err = postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		current, stored, err := s.lockConnection(ctx, tx, channel)
		if err != nil {
			return err
		}
		var credentials platform.Credentials
		settings, credentials, err = edit(current, stored)
		if err != nil {
			return err
		}
		settings.Etag = current.Version
		if credentials == stored && proto.Equal(settings, current.Settings) {
			return nil
		}
		if err := etag.Check(seen, cmp.Or(current.Version, etag.Revision(0).Etag())); err != nil {
			return err
		}
		var sealed []byte
		if credentials != stored {
			sealed, err = s.keys.seal(channel, credentials)
			if err != nil {
				return err
			}
		}
		return saveConnection(ctx, tx, settings, sealed, credentials.Expiry)
	})
	return settings, err
}

func (s *Store) lockConnection(ctx context.Context, tx pgx.Tx, channel listing.ChannelID) (current Connection, stored platform.Credentials, err error) {
	_, err = tx.Exec(ctx, queries.Get("lock_connection_name"), channel)
	if err != nil {
		return current, stored, err
	}
	stored, err = s.credentials(ctx, tx, "lock_credentials", channel)
	if err != nil && !isNotFound(err) && !errors.Is(err, errWrongKey) {
		return current, stored, err
	}
	current, err = postgres.One(ctx, tx, scanConnection, nil, queries.Get("list_connections"), "", channel, 1)
	if current.Settings != nil || err != nil {
		return current, stored, err
	}
	current.ResumeTime, err = postgres.One(ctx, tx, pgx.RowTo[time.Time], nil, queries.Get("get_resume_time"), channel)
	return current, stored, err
}

// saveConnection gives the settings their new etag. With nothing sealed, the stored credentials stay.
func saveConnection(ctx context.Context, tx pgx.Tx, settings *channelsyncv1.Connection, sealed []byte, tokenExpiry time.Time) error {
	settings.Etag = "" // it is the row's version
	encoded, err := proto.Marshal(settings)
	if err != nil {
		return err
	}
	channel := listing.ChannelID(settings.GetChannelId())
	err = tx.QueryRow(ctx, queries.Get("save_connection"), channel, encoded, sealed, postgres.Time(tokenExpiry)).Scan(&settings.Etag)
	if err != nil {
		return err
	}
	event := newEvent(ctx, channel)
	event.Payload = &channelsyncv1.Event_ConnectionSet{ConnectionSet: settings}
	return feed.Append(ctx, tx, event)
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
