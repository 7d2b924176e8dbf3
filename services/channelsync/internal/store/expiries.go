package store

import (
	"context"
	"errors"

	"github.com/tallyport/tallyport/services/channelsync/internal/authorisation"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// KnownCredentials are empty if no key opens them, or if the connection has just been deleted.
func (s *Store) KnownCredentials(ctx context.Context, channel listing.ChannelID) (platform.Credentials, error) {
	c, err := s.Credentials(ctx, channel)
	if isNotFound(err) || errors.Is(err, errWrongKey) {
		return platform.Credentials{}, nil
	}
	return c, err
}

// Expiries returns those of every connection.
func (s *Store) Expiries(ctx context.Context) (map[listing.ChannelID][]authorisation.Expiry, error) {
	connections, err := s.AllConnections(ctx)
	if err != nil {
		return nil, err
	}
	all := map[listing.ChannelID][]authorisation.Expiry{}
	for _, c := range connections {
		credentials, err := s.KnownCredentials(ctx, c.Channel)
		if err != nil {
			return nil, err
		}
		all[c.Channel] = authorisation.Expiries(c.Settings.Platform, credentials)
	}
	return all, nil
}
