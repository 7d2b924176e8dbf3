package api

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/channelsync/internal/authorisation"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform/adapter"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
	"github.com/tallyport/tallyport/services/channelsync/internal/wire"
)

func (s *Server) StartAuthorisation(ctx context.Context, req *channelsyncv1.StartAuthorisationRequest) (*channelsyncv1.StartAuthorisationResponse, error) {
	p, err := s.newAuthorisation(ctx, req)
	if err != nil {
		return nil, err
	}
	t, err := newTrial(p)
	if err != nil {
		return nil, err
	}
	defer t.close()
	link, err := t.Link(p.ID, p.Credentials)
	if err != nil {
		return nil, err
	}
	if link == "" {
		p, err = t.withoutConsent(ctx, p)
		if err != nil {
			return nil, err
		}
	}
	p.Expiry, err = s.Store.AddAuthorisation(ctx, p)
	return &channelsyncv1.StartAuthorisationResponse{Authorisation: wire.Authorisation(p, link, adapter.Scopes(p.App.Kind))}, err
}

func (s *Server) newAuthorisation(ctx context.Context, req *channelsyncv1.StartAuthorisationRequest) (authorisation.Pending, error) {
	var fields apierr.Fields
	given := req.GetCredentials()
	p := authorisation.Pending{
		ID: rand.Text(), Channel: listing.ChannelID(req.GetChannelId()), Stage: authorisation.AwaitingConsent,
		Credentials: platform.Credentials{
			Secret: given.GetSecret(), RefreshToken: given.GetRefreshToken(), AccessToken: given.GetAccessToken(),
			SecretExpiry: fields.Time(given.GetSecretExpireTime(), "credentials.secret_expire_time"),
			GrantExpiry:  fields.Time(given.GetAuthorisationExpireTime(), "credentials.authorisation_expire_time"),
		},
	}
	if err := fields.Err(); err != nil {
		return p, err
	}
	current, err := s.Store.Connection(ctx, p.Channel)
	if err != nil && apierr.ReasonOf(err) != commonv1.ErrorReason_ERROR_REASON_NOT_FOUND {
		return p, err
	}
	p.App, err = wire.App(req.GetApp()).Settle(current.Settings.Platform)
	return p, err
}

func (s *Server) CompleteAuthorisation(ctx context.Context, req *channelsyncv1.CompleteAuthorisationRequest) (*channelsyncv1.CompleteAuthorisationResponse, error) {
	callback, err := authorisation.ReadCallback(req.GetCallbackUrl())
	if err != nil {
		return nil, err
	}
	var response channelsyncv1.CompleteAuthorisationResponse
	complete := func(ctx context.Context, p authorisation.Pending) error {
		p, err := s.complete(ctx, p, callback)
		response.Authorisation = wire.Authorisation(p, "", adapter.Scopes(p.App.Kind))
		return err
	}
	err = s.Store.WithAuthorisation(ctx, listing.ChannelID(req.GetChannelId()), callback.Get("state"), complete)
	if errors.Is(err, store.ErrNoAuthorisation) {
		return nil, authorisation.BadCallback("its state is not that of a link made for this channel in the last %.0f minutes: start again for a new link", authorisation.Life.Minutes())
	}
	return &response, err
}

// complete stores each stage as it is reached, so that a repeat goes on from there.
func (s *Server) complete(ctx context.Context, p authorisation.Pending, callback url.Values) (authorisation.Pending, error) {
	if p.Stage == authorisation.Used {
		return p, p.Admit("")
	}
	t, err := newTrial(p)
	if err != nil {
		return p, err
	}
	defer t.close()
	code, err := t.Code(p.Credentials.Secret, callback)
	if err != nil {
		return p, err
	}
	err = p.Admit(code)
	if err != nil || p.Stage == authorisation.LookedUp {
		return p, err
	}
	if p.Stage == authorisation.AwaitingConsent {
		p, err = t.exchange(ctx, p, code, callback)
		if err != nil {
			return p, err
		}
		err = s.Store.SaveAuthorisation(ctx, p)
		if err != nil {
			return p, err
		}
	}
	err = s.renewRevoked(ctx, p, t)
	if err != nil {
		return p, err
	}
	p, err = t.lookUp(ctx, p)
	if err != nil {
		return p, err
	}
	return p, s.Store.SaveAuthorisation(ctx, p)
}

// renewRevoked gives the new tokens to each connection whose own they have ended. A Shopee main
// account that authorises a further shop does that to all the shops that it ticks.
func (s *Server) renewRevoked(ctx context.Context, p authorisation.Pending, authoriser authorisation.Authoriser) error {
	renew := func(current store.Connection, stored platform.Credentials) (connection.Settings, platform.Credentials, error) {
		if !p.Replaces(current.Settings.Platform, authoriser) {
			return current.Settings, stored, errChanged
		}
		renewed, err := p.Renew(stored, authorisation.Shop{})
		if err != nil {
			return current.Settings, stored, errChanged
		}
		return current.Settings, renewed, nil
	}
	all, err := s.Store.AllConnections(ctx)
	if err != nil {
		return err
	}
	for _, c := range all {
		if !p.Replaces(c.Settings.Platform, authoriser) {
			continue
		}
		_, err = s.Store.SetConnection(ctx, c.Channel, "", renew)
		if err != nil && !errors.Is(err, errChanged) {
			return err
		}
	}
	return nil
}

var errChanged = errors.New("the connection has been deleted or authorised again")
