package worker

import (
	"context"
	"errors"
	"time"

	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
)

const (
	// inspectPause is also how long a look-up that has failed is left alone.
	inspectPause    = time.Minute
	inspectInterval = 6 * time.Hour
)

// watchAccess keeps up with the app's scopes, and with when its authorisation ends.
func (c *channel) watchAccess(ctx context.Context) {
	server.Every(ctx, c.Log.With("channel", c.Channel), "check the authorisation", inspectPause, func(ctx context.Context) error {
		err := c.findShop(ctx)
		if err != nil {
			return errors.New(c.noteError(ctx, "look up the shop", err))
		}
		return c.inspect(ctx)
	})
}

func (c *channel) inspect(ctx context.Context) error {
	inspector, is := c.shop.(platform.Inspector)
	if !is {
		return nil
	}
	credentials, err := c.Store.Credentials(ctx, c.Channel)
	if err != nil || time.Since(credentials.InspectTime) < inspectInterval {
		return err
	}
	access, err := inspector.Inspect(ctx)
	if _, throttled := errors.AsType[*platform.Throttled](err); throttled {
		return nil
	}
	if err != nil {
		cause := c.session.Describe(err)
		return errors.Join(errors.New(cause), c.Store.SaveAccessError(ctx, c.Channel, cause))
	}
	return c.Store.SaveAccess(ctx, c.Channel, credentials.Origin, access)
}

// shopFinder is a platform whose calls need something that a connection may have been made without.
type shopFinder interface {
	// FindShop returns the account with that filled in, or nil if it lacks nothing.
	FindShop(ctx context.Context) (connection.Platform, error)
}

// findShop stores what it finds, and then waits for the restart that new settings bring.
func (c *channel) findShop(ctx context.Context) error {
	finder, is := c.shop.(shopFinder)
	if !is {
		return nil
	}
	account, err := finder.FindShop(ctx)
	if account == nil {
		return err
	}
	_, err = c.Store.SetConnection(ctx, c.Channel, c.Version, func(current store.Connection, stored platform.Credentials) (connection.Settings, platform.Credentials, error) {
		if current.Version != c.Version {
			return current.Settings, stored, store.ErrOvertaken
		}
		current.Settings.Platform = account
		return current.Settings, stored, nil
	})
	if err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}
