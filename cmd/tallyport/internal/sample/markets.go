package sample

import (
	"context"
	"net/http/httptest"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/fieldmaskpb"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

const (
	// staleFigure is what a listing shows until channel sync has corrected it.
	staleFigure  = 50
	pollInterval = 3 * time.Second
	closeLimit   = 5 * time.Second
)

var platforms = map[string]simulator.Kind{amazon: simulator.Amazon, shopify: simulator.Shopify, shopee: simulator.Shopee, tiktok: simulator.TikTok}

// market is a simulated marketplace on a loopback port. It forgets everything when it stops.
type market struct {
	*simulator.Market
	server *httptest.Server
}

// markets are by channel.
type markets map[string]market

func (s script) openMarkets() markets {
	all := markets{}
	for _, channel := range channels {
		id := channel.GetId()
		if platforms[id] == "" {
			continue
		}
		m := market{Market: simulator.New(platforms[id])}
		m.server = httptest.NewServer(m)
		all[id] = m
		for _, p := range everyday {
			s.list(id, p, m.List(p.listing(), staleFigure))
		}
		request := m.Connection(id, m.server.URL, channel.GetWarehouseIds()[0])
		request.Connection.PollInterval = durationpb.New(pollInterval)
		s.do(s.ChannelSync.SetConnection(s.ctx, request))
		s.do(nil, setMode(s.ctx, s.Client, id, channelsyncv1.Mode_MODE_LIVE))
		s.do(s.ChannelSync.SyncChannel(s.ctx, &channelsyncv1.SyncChannelRequest{ChannelId: id}))
	}
	return all
}

func setMode(ctx context.Context, c *client.Client, channel string, mode channelsyncv1.Mode) error {
	_, err := c.ChannelSync.SetConnection(ctx, &channelsyncv1.SetConnectionRequest{
		Connection: &channelsyncv1.Connection{ChannelId: channel, Mode: mode}, UpdateMask: &fieldmaskpb.FieldMask{Paths: []string{"mode"}},
	})
	return err
}

// sellUnmapped makes an order that waits until a visitor accepts a suggestion.
func (all markets) sellUnmapped() {
	all[unmapped[0].GetChannelId()].Sell(simulator.Order{ID: "4001", Paid: true, Lines: []simulator.Line{{SKU: unmapped[0].GetListingSku(), Quantity: 1}}})
}

// close pauses the connections, so that the stack does not go on calling ports that it has given up.
func (all markets) close(ctx context.Context, c *client.Client) {
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), closeLimit)
	defer stop()
	for channel, m := range all {
		_ = setMode(ctx, c, channel, channelsyncv1.Mode_MODE_PAUSED) // the next start connects it anew in any case
		defer m.server.Close()
	}
}
