package transfer

import (
	"context"
	"errors"
	"fmt"

	"github.com/tallyport/tallyport/services/transfer/internal/carrier"
	"github.com/tallyport/tallyport/services/transfer/internal/flow"
)

// Carriers says where carriers can send their events, and how those are known to be theirs.
type Carriers struct {
	CarrierWebhookListen string   `placeholder:"ADDR" help:"Address for carriers' DCSA events, at POST /carriers/NAME. It is off until it has a secret."`
	CarrierWebhookSecret []string `placeholder:"[NAME:]BASE64" help:"The secret of your DCSA subscription. Several have commas between them, and each its carrier's name."`
}

func (s *service) openWebhook(ctx context.Context, config Carriers) error {
	secrets, err := carrier.ParseSecrets(config.CarrierWebhookSecret)
	switch {
	case err != nil:
		return fmt.Errorf("--carrier-webhook-secret %w", err)
	case len(secrets) > 0 && config.CarrierWebhookListen == "":
		return errors.New("--carrier-webhook-secret needs --carrier-webhook-listen")
	case len(secrets) > 0:
		s.webhook, err = s.env.ListenHTTP(ctx, "carrier events", config.CarrierWebhookListen, s.handlers().Webhook(secrets, s.env.Log))
	case config.CarrierWebhookListen != "":
		s.env.Log.InfoContext(ctx, "the carrier webhook is off, since it has no --carrier-webhook-secret")
	}
	return err
}

func (s *service) follower() flow.Follower {
	return flow.Follower{Store: s.store, Runner: s.runner(), Inventory: s.others.Inventory}
}
