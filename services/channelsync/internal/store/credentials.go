package store

import (
	"cmp"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/store/sqlc"
)

// Keys encrypt credentials with AES-256-GCM. The first seals, and any of them opens.
type Keys []cipher.AEAD

var errWrongKey = errors.New("none of --channel-sync-keys opens the channel's credentials: add the key that they were stored with, or set them again")

// ParseKeys's error reads on after the name of the setting.
func ParseKeys(texts []string) (keys Keys, err error) {
	malformed := errors.New("must each be 32 bytes in base64, as from `openssl rand -base64 32`")
	if len(texts) == 0 {
		return nil, malformed
	}
	for _, text := range texts {
		raw, err := base64.StdEncoding.DecodeString(text)
		if err != nil || len(raw) != 32 {
			return nil, malformed
		}
		block, err := aes.NewCipher(raw)
		if err != nil {
			return nil, err
		}
		key, err := cipher.NewGCMWithRandomNonce(block)
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	return keys, nil
}

// seal binds a value to a name, such as credentials to their channel, so that it cannot be moved to another.
func seal[T any](keys Keys, name string, value T) ([]byte, error) {
	plain, err := json.Marshal(value)
	return keys[0].Seal(nil, nil, plain, []byte(name)), err
}

func open[T any](keys Keys, name string, sealed []byte) (value T, err error) {
	for _, key := range keys {
		plain, err := key.Open(nil, nil, sealed, []byte(name))
		if err == nil {
			err = json.Unmarshal(plain, &value)
			return value, err
		}
	}
	return value, errWrongKey
}

func (s *Store) Credentials(ctx context.Context, channel listing.ChannelID) (platform.Credentials, error) {
	sealed, err := queries.GetCredentials(ctx, s.db.Keyed, channel)
	if err != nil {
		return platform.Credentials{}, postgres.IfNoRows(err, notFound(channel))
	}
	return open[platform.Credentials](s.keys, string(channel), sealed)
}

func (s *Store) lockCredentials(ctx context.Context, tx pgx.Tx, channel listing.ChannelID) (platform.Credentials, error) {
	sealed, err := queries.LockCredentials(ctx, tx, channel)
	if err != nil {
		return platform.Credentials{}, postgres.IfNoRows(err, notFound(channel))
	}
	return open[platform.Credentials](s.keys, string(channel), sealed)
}

// SaveTokens stores refreshed tokens, unless the operator has meanwhile replaced or deleted them.
func (s *Store) SaveTokens(ctx context.Context, channel listing.ChannelID, fresh platform.Credentials) error {
	return s.editCredentials(ctx, channel, func(stored *platform.Credentials) {
		if stored.Origin == fresh.Origin {
			*stored = stored.Refreshed(fresh.Tokens())
		}
	})
}

// SaveAccess stores what a platform has said of the tokens of one origin.
func (s *Store) SaveAccess(ctx context.Context, channel listing.ChannelID, origin string, access platform.Access) error {
	return s.editCredentials(ctx, channel, func(stored *platform.Credentials) {
		if stored.Origin == origin {
			stored.Scopes = cmp.Or(access.Scopes, stored.Scopes)
			stored.GrantExpiry = cmp.Or(access.Expiry, stored.GrantExpiry)
			stored.InspectTime, stored.InspectError = time.Now(), ""
		}
	})
}

// SaveAccessError keeps, for the channel's status, why a platform has not said.
func (s *Store) SaveAccessError(ctx context.Context, channel listing.ChannelID, cause string) error {
	return s.editCredentials(ctx, channel, func(stored *platform.Credentials) { stored.InspectError = cause })
}

func (s *Store) editCredentials(ctx context.Context, channel listing.ChannelID, edit func(*platform.Credentials)) error {
	err := postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		c, err := s.lockCredentials(ctx, tx, channel)
		if err != nil {
			return err
		}
		edit(&c)
		sealed, err := seal(s.keys, string(channel), c)
		if err != nil {
			return err
		}
		return queries.SaveCredentials(ctx, tx, sqlc.SaveCredentialsParams{Channel: channel, Credentials: sealed, TokenExpireTime: c.Expiry})
	})
	if isNotFound(err) || errors.Is(err, errWrongKey) {
		return nil
	}
	return err
}

// reseal brings credentials under the first key. It leaves alone what no key opens, so that one channel does
// not stop the others. Those that were stored with no date get today's, which is the latest that it can be.
func (s *Store) reseal(ctx context.Context) error {
	date := func(c *platform.Credentials) {
		c.SecretTime = cmp.Or(c.SecretTime, time.Now())
		c.GrantTime = cmp.Or(c.GrantTime, time.Now())
	}
	connections, err := s.AllConnections(ctx)
	for _, c := range connections {
		if err := s.editCredentials(ctx, c.Channel, date); err != nil {
			return fmt.Errorf("change the key of channel %s: %w", c.Channel, err)
		}
	}
	return err
}

func (s *Store) SaveHealth(ctx context.Context, channel listing.ChannelID, health platform.Health) error {
	return queries.SaveHealth(ctx, s.db.Keyed, sqlc.SaveHealthParams{Channel: channel, Health: health})
}
