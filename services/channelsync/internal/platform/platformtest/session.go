package platformtest

import (
	"context"
	"testing"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// Session keeps credentials in memory, and fails the test if the token is ever reported as refused.
func Session(t *testing.T, given *channelsyncv1.Credentials) *platform.Session {
	stored := platform.Credentials{Secret: given.GetSecret(), RefreshToken: given.GetRefreshToken()}
	session := &platform.Session{
		Client: platform.NewClient(),
		Load:   func(context.Context) (platform.Credentials, error) { return stored, nil },
		Save: func(_ context.Context, fresh platform.Credentials) error {
			stored = fresh
			return nil
		},
		Report: func(_ context.Context, health platform.Health) error {
			if health != platform.Good {
				t.Errorf("the token's health is reported as %s", health)
			}
			return nil
		},
	}
	t.Cleanup(session.Client.CloseIdleConnections)
	return session
}
