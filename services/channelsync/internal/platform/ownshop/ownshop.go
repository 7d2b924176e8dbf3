// Package ownshop sends figures to a seller's own shop, as Standard Webhooks.
package ownshop

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/webhook"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// Adapter is one shop.
type Adapter struct {
	Session  *platform.Session
	Channel  listing.ChannelID
	Settings connection.OwnShop
}

func (Adapter) Limits() platform.Limits { return platform.Limits{Batch: 500} }

type figure struct {
	Listing  sku.Listing        `json:"listingSku"`
	Location listing.LocationID `json:"locationId,omitzero"`
	Quantity int64              `json:"quantity"`
}

type message struct {
	Type string    `json:"type"`
	Time time.Time `json:"timestamp"`
	Data struct {
		Channel listing.ChannelID `json:"channelId"`
		Figures []figure          `json:"figures"`
	} `json:"data"`
}

func (a Adapter) Write(ctx context.Context, entries []*platform.Entry) {
	m := message{Type: "stock.updated", Time: time.Now().UTC()}
	m.Data.Channel = a.Channel
	for _, entry := range entries {
		m.Data.Figures = append(m.Data.Figures, figure{entry.Listing, entry.Location, entry.Quantity})
	}
	platform.Fail(entries, a.Session.Call(ctx, nil, func(c platform.Credentials) error {
		body, bodyErr := json.Marshal(m)
		signer, err := webhook.NewSigner(c.Secret)
		if err := cmp.Or(bodyErr, err); err != nil {
			return err
		}
		request := platform.Request{Method: http.MethodPost, URL: a.Settings.URL, Header: http.Header{}, Body: body}
		if err := signer.Stamp(request.Header, "stock_"+rand.Text(), body); err != nil {
			return err
		}
		reply, err := a.Session.Do(ctx, request)
		if reply.Status == http.StatusUnauthorized {
			return fmt.Errorf("%w: the shop answered 401", platform.ErrCredentials)
		}
		return cmp.Or(err, reply.Err())
	}))
}
