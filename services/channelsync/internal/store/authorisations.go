package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/services/channelsync/internal/authorisation"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/store/sqlc"
)

const (
	// claimWork is how long a call may work on an authorisation, and claimTerm when another takes over.
	claimWork, claimTerm = 90 * time.Second, 2 * time.Minute
	claimPause           = 100 * time.Millisecond
)

// ErrNoAuthorisation is for one that is unknown, has expired, or is another channel's.
var ErrNoAuthorisation = errors.New("the channel has no such authorisation")

func authorisationName(channel listing.ChannelID, id string) string {
	return "authorisation\x00" + string(channel) + "\x00" + id
}

// AddAuthorisation stores a new one, and returns when it expires.
func (s *Store) AddAuthorisation(ctx context.Context, p authorisation.Pending) (time.Time, error) {
	sealed, err := seal(s.keys, authorisationName(p.Channel, p.ID), p)
	if err != nil {
		return time.Time{}, err
	}
	return queries.AddAuthorisation(ctx, s.db.Keyed, sqlc.AddAuthorisationParams{ID: p.ID, Channel: p.Channel, Sealed: sealed, Life: authorisation.Life})
}

// SaveAuthorisation is for the work that has claimed it.
func (s *Store) SaveAuthorisation(ctx context.Context, p authorisation.Pending) error {
	sealed, err := seal(s.keys, authorisationName(p.Channel, p.ID), p)
	if err != nil {
		return err
	}
	return queries.SaveAuthorisation(ctx, s.db.Keyed, sqlc.SaveAuthorisationParams{ID: p.ID, Sealed: sealed})
}

// WithAuthorisation waits its turn, on whichever replica, and then has work done on an authorisation. The
// caller's leaving does not cut the work off, since it may have spent a code and not yet stored the tokens.
func (s *Store) WithAuthorisation(ctx context.Context, channel listing.ChannelID, id string, work func(context.Context, authorisation.Pending) error) error {
	row, err := s.claimAuthorisation(ctx, channel, id)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), claimWork)
	defer cancel()
	defer func() { _ = queries.ReleaseAuthorisation(ctx, s.db.Keyed, id) }() // or else its claim runs out
	p, err := open[authorisation.Pending](s.keys, authorisationName(channel, id), row.Sealed)
	if err != nil {
		return ErrNoAuthorisation // its key has been taken away
	}
	p.ID, p.Channel, p.Expiry = id, channel, row.ExpireTime
	return work(ctx, p)
}

func (s *Store) claimAuthorisation(ctx context.Context, channel listing.ChannelID, id string) (sqlc.ClaimAuthorisationRow, error) {
	for {
		row, err := queries.ClaimAuthorisation(ctx, s.db.Keyed, sqlc.ClaimAuthorisationParams{ID: id, Channel: channel, Term: claimTerm})
		if !errors.Is(err, pgx.ErrNoRows) {
			return row, err
		}
		found, err := queries.HasAuthorisation(ctx, s.db.Keyed, sqlc.HasAuthorisationParams{ID: id, Channel: channel})
		if err != nil {
			return row, err
		}
		if !found {
			return row, ErrNoAuthorisation
		}
		select {
		case <-ctx.Done():
			return row, ctx.Err()
		case <-time.After(claimPause):
		}
	}
}
