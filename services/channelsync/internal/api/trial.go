package api

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"time"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/channelsync/internal/authorisation"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform/adapter"
)

// trial talks to a platform for an authorisation, whose credentials no connection has yet.
type trial struct {
	authorisation.Authoriser
	session *platform.Session
}

func newTrial(p authorisation.Pending) (trial, error) {
	session := platform.NewTrial(p.Credentials)
	authoriser, err := adapter.Authoriser(p.App, session)
	return trial{authoriser, session}, err
}

func (t trial) close() { t.session.Client.CloseIdleConnections() }

// withoutConsent takes an authorisation that needs no link as far as its shops.
func (t trial) withoutConsent(ctx context.Context, p authorisation.Pending) (authorisation.Pending, error) {
	p, err := t.exchange(ctx, p, "", nil)
	if err != nil {
		return p, err
	}
	return t.lookUp(ctx, p)
}

func (t trial) exchange(ctx context.Context, p authorisation.Pending, code string, callback url.Values) (authorisation.Pending, error) {
	t.session.Hide(code)
	grant, err := t.Exchange(ctx, p.Credentials, callback)
	if err == nil && grant.AccessToken == "" {
		err = errors.New("the platform sent no access token")
	}
	if err != nil {
		return p, t.explain("get tokens", err)
	}
	return p.WithGrant(code, grant, time.Now()), nil
}

func (t trial) lookUp(ctx context.Context, p authorisation.Pending) (authorisation.Pending, error) {
	t.session.Try(p.Credentials)
	shops, err := t.Shops(ctx, p.ShopIDs)
	if err != nil {
		return p, t.explain("look up the shop", err)
	}
	for i := range shops {
		shops[i].Scopes = cmp.Or(shops[i].Scopes, p.Credentials.Scopes)
	}
	p.Stage, p.Shops = authorisation.LookedUp, shops
	return p, nil
}

// explain tells the caller what the platform said, without any secret, and whether a repeat may help.
func (t trial) explain(doing string, err error) error {
	cause := t.session.Describe(err)
	switch {
	case errors.Is(err, platform.ErrCredentials), errors.Is(err, platform.ErrToken):
		return apierr.Invalid("credentials", "cannot %s: %s", doing, cause)
	case platform.IsRefusal(err):
		return apierr.Invalid("app", "cannot %s: %s", doing, cause)
	default:
		return &apierr.Told{Reason: commonv1.ErrorReason_ERROR_REASON_UNAVAILABLE, Message: "cannot " + doing + " just now, so try again: " + cause}
	}
}
