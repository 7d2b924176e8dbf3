package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/budget"
)

const (
	batchReserve = inventoryv1.InventoryService_BatchReserve_FullMethodName
	// stalledWindow keeps a client from taking in megabytes that nobody reads.
	stalledWindow = 64 << 10
)

func batches(_ context.Context, m *troublemaker) (troubleRun, error) {
	conns, err := m.dial(1)
	if err != nil {
		return nil, err
	}
	requests := make([][]byte, 800)
	for i := range requests {
		batch := new(inventoryv1.BatchReserveRequest)
		for j := range 1000 {
			batch.Requests = append(batch.Requests, &inventoryv1.ReserveRequest{ChannelId: channel, OrderId: fmt.Sprint(i, "-", j), Lines: m.lines()[:20]})
		}
		requests[i], err = proto.Marshal(batch)
		if err != nil {
			return nil, err
		}
	}
	return m.repeat(conns, len(requests), batchReserve, func(caller int) []byte { return requests[caller] }), nil
}

// largest sends orders that are as large as a request may be, and wrong only once they are decoded.
func largest(connections, callers int, options ...grpc.DialOption) func(context.Context, *troublemaker) (troubleRun, error) {
	return func(_ context.Context, m *troublemaker) (troubleRun, error) {
		order := &inventoryv1.ReserveRequest{ChannelId: channel, OrderId: strings.Repeat("x", budget.MaxRequestBytes-100)}
		return m.flood(connections, callers, &inventoryv1.BatchReserveRequest{Requests: []*inventoryv1.ReserveRequest{order}}, options...)
	}
}

func slowSenders(ctx context.Context, m *troublemaker) (troubleRun, error) {
	return largest(64, 4096, grpc.WithContextDialer(func(ctx context.Context, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		return slowConn{conn}, err
	}))(ctx, m)
}

// slowConn writes a megabyte a second.
type slowConn struct{ net.Conn }

func (c slowConn) Write(data []byte) (int, error) {
	time.Sleep(time.Duration(len(data)) * time.Microsecond)
	return c.Conn.Write(data)
}

// emptyOrders are two bytes each on the wire, and a hundred times that decoded.
func emptyOrders() proto.Message {
	batch := &inventoryv1.BatchReserveRequest{Requests: make([]*inventoryv1.ReserveRequest, 240_000)}
	for i := range batch.Requests {
		batch.Requests[i] = new(inventoryv1.ReserveRequest)
	}
	return batch
}

func hollow(_ context.Context, m *troublemaker) (troubleRun, error) {
	return m.flood(8, 1024, emptyOrders())
}

func compressed(_ context.Context, m *troublemaker) (troubleRun, error) {
	return m.flood(8, 1024, emptyOrders(), grpc.WithCompressor(new(gzipOnce))) //nolint:staticcheck // its successor is set for the whole process
}

// gzipOnce compresses the first request, and sends that for all.
type gzipOnce struct {
	once   sync.Once
	packed bytes.Buffer
	err    error
}

func (*gzipOnce) Type() string { return "gzip" }

func (g *gzipOnce) Do(w io.Writer, request []byte) error {
	g.once.Do(func() {
		packer := gzip.NewWriter(&g.packed)
		_, err := packer.Write(request)
		g.err = errors.Join(err, packer.Close())
	})
	_, err := w.Write(g.packed.Bytes())
	return errors.Join(g.err, err)
}

func unreadAnswers(ctx context.Context, m *troublemaker) (troubleRun, error) {
	_, order := m.contender.next()
	_, err := m.contender.platform.Inventory.Reserve(ctx, order)
	if err != nil {
		return nil, err
	}
	conns, err := m.dial(16, grpc.WithStaticStreamWindowSize(stalledWindow))
	request := &inventoryv1.GetReservationRequest{ChannelId: channel, OrderId: order.GetOrderId()}
	return m.stall(conns, 4096, inventoryv1.InventoryService_GetReservation_FullMethodName, func(int) proto.Message { return request }), err
}

// stalledWatchers start all over a feed of small events and large ones.
func stalledWatchers(ctx context.Context, m *troublemaker) (troubleRun, error) {
	const watchers, rounds = 250, 25
	inventory := m.contender.platform.Inventory
	for round := range rounds {
		_, order := m.contender.next()
		batch := &inventoryv1.BatchReserveRequest{Requests: []*inventoryv1.ReserveRequest{order}}
		for i := range 999 {
			batch.Requests = append(batch.Requests, &inventoryv1.ReserveRequest{ChannelId: channel, OrderId: fmt.Sprint(round, "-", i), Lines: m.lines()[:1]})
		}
		_, err := inventory.BatchReserve(ctx, batch)
		if err != nil {
			return nil, err
		}
	}
	conns, err := m.dial(watchers, grpc.WithStaticStreamWindowSize(stalledWindow))
	return m.stall(conns, watchers, inventoryv1.InventoryService_WatchEvents_FullMethodName, func(watcher int) proto.Message {
		return &inventoryv1.WatchEventsRequest{AfterSequence: int64(floodLines + watcher*rounds*1000/watchers)}
	}), err
}

func idleConnections(_ context.Context, m *troublemaker) (troubleRun, error) {
	// HTTP/2's preface, and a frame of no settings.
	const greeting = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\x00\x00\x00\x04\x00\x00\x00\x00\x00"
	return func(ctx context.Context) error {
		for range 3000 {
			conn, err := new(net.Dialer).DialContext(ctx, "tcp", m.contender.process.Address)
			if err != nil {
				return unlessEnded(ctx, err)
			}
			defer conn.Close()
			_, _ = conn.Write([]byte(greeting)) // the server hangs up on those beyond its limit
		}
		<-ctx.Done()
		return nil
	}, nil
}
