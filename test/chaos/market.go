package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	cs "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

const (
	channelSync = "channel-sync"
	// poolWarehouse has the stock that the marketplaces and poolChannel all sell.
	poolWarehouse = "pool"
	poolChannel   = "direct"
)

// market is a simulated marketplace, with a channel of its own.
type market struct {
	*simulator.Market
	channel, url string
	server       *http.Server
	// mishap, if set, takes the calls in the simulator's place.
	mishap atomic.Pointer[http.HandlerFunc]
}

func startMarket(ctx context.Context, kind simulator.Kind) (*market, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	m := &market{Market: simulator.New(kind), channel: string(kind), url: "http://" + listener.Addr().String()}
	m.server = &http.Server{Handler: m, ReadHeaderTimeout: patience}
	go func() { _ = m.server.Serve(listener) }() // until Close
	return m, nil
}

func (m *market) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	mishap := m.mishap.Load()
	if mishap != nil {
		mishap.ServeHTTP(w, r)
		return
	}
	m.Market.ServeHTTP(w, r)
}

func (m *market) suffer(mishap http.HandlerFunc) (end func()) {
	m.mishap.Store(&mishap)
	return func() { m.mishap.Store(nil) }
}

// openMarkets connects every marketplace, and returns once channel sync has stored their first tokens.
// Figures are checked for drift only every 6 hours, so no such check covers up for a fault.
func (d driver) openMarkets() {
	d.openWarehouse(poolWarehouse, "US")
	d.sellFromPool(poolChannel)
	for _, m := range d.markets {
		d.sellFromPool(m.channel)
		request := m.Connection(m.channel, m.url, poolWarehouse)
		request.Connection.PollInterval = durationpb.New(time.Second)
		request.Connection.CutOverTime = timestamppb.New(time.Now().Add(-time.Minute))
		must(d, d.ChannelSync.SetConnection, request)
		must(d, d.ChannelSync.SetConnection, &cs.SetConnectionRequest{Connection: &cs.Connection{ChannelId: m.channel, Mode: cs.Mode_MODE_LIVE}})
	}
	for _, m := range d.markets {
		d.await(m.channel+" has a token", func() bool { return d.statusOf(m).GetTokenHealth() == cs.TokenHealth_TOKEN_HEALTH_GOOD })
	}
}

func (d driver) sellFromPool(channel string) {
	must(d, d.Inventory.SetChannel, &inv.SetChannelRequest{Channel: &inv.Channel{Id: channel, WarehouseIds: []string{poolWarehouse}}})
}

// statusOf is not counted as an operation, since it is polled.
func (d driver) statusOf(m *market) *cs.ChannelStatus {
	return fetch(d, d.ChannelSync.GetChannelStatus, &cs.GetChannelStatusRequest{ChannelId: m.channel}).GetStatus()
}

// awaitOrdersIn returns once channel sync has fetched and reserved a marketplace's orders up to now.
func (d driver) awaitOrdersIn(m *market) {
	start := time.Now()
	d.await(fmt.Sprintf("the orders of %s are in", m.channel), func() bool {
		waited := time.Since(start)
		lag := d.statusOf(m).GetOrderLag()
		return lag != nil && lag.AsDuration() < waited
	})
}

// awaitRead returns once channel sync has found a new listing's figure to be right.
func (d driver) awaitRead(m *market, sku string) {
	d.await(fmt.Sprintf("%s is read on %s", sku, m.channel), func() bool {
		listings := fetch(d, d.ChannelSync.ListFigures, &cs.ListFiguresRequest{ChannelId: m.channel, ListingSku: sku}).GetListings()
		return len(listings) > 0 && listings[0].GetUnsentTime() == nil
	})
}
