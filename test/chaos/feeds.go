package main

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	cs "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	dis "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	tra "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/feed"
)

// mark is an event in brief.
type mark struct {
	sequence int64
	checksum uint32
}

// reader returns a feed from its start, up to where it has caught up once settled is closed.
type reader func(settled <-chan struct{}) []mark

func (d driver) feeds() map[string]reader {
	return map[string]reader{
		"sku-mapping":    follow[*mapping.Event](d, d.SKUMapping.WatchEvents, func(n int64) *mapping.WatchEventsRequest { return &mapping.WatchEventsRequest{AfterSequence: n} }),
		"inventory":      follow[*inv.Event](d, d.Inventory.WatchEvents, func(n int64) *inv.WatchEventsRequest { return &inv.WatchEventsRequest{AfterSequence: n} }),
		"dispatch":       follow[*dis.Event](d, d.Dispatch.WatchEvents, func(n int64) *dis.WatchEventsRequest { return &dis.WatchEventsRequest{AfterSequence: n} }),
		channelSync:      follow[*cs.Event](d, d.ChannelSync.WatchEvents, func(n int64) *cs.WatchEventsRequest { return &cs.WatchEventsRequest{AfterSequence: n} }),
		"transfer":       follow[*tra.Event](d, d.Transfer.WatchEvents, func(n int64) *tra.WatchEventsRequest { return &tra.WatchEventsRequest{AfterSequence: n} }),
		"reconciliation": follow[*rec.Event](d, d.Reconciliation.WatchEvents, func(n int64) *rec.WatchEventsRequest { return &rec.WatchEventsRequest{AfterSequence: n} }),
	}
}

// watchFeeds follows every feed through the faults.
func (d driver) watchFeeds(watchers *sync.WaitGroup, settled <-chan struct{}) {
	for name, read := range d.feeds() {
		record := new(feedRecord)
		d.history.feeds[name] = record
		watchers.Go(func() { record.live = read(settled) })
	}
	watchers.Go(func() { d.followOwnFeed(settled) })
}

var errCaughtUp = errors.New("caught up")

// follow resumes from its cursor whenever the stream breaks, as any consumer does.
func follow[E interface {
	feed.Event
	proto.Message
}, Q, R any, M interface {
	*R
	proto.Message
	GetEvent() E
	GetHeartbeat() *commonv1.Heartbeat
}](d driver, watch func(context.Context, Q, ...grpc.CallOption) (grpc.ServerStreamingClient[R], error), after func(int64) Q) reader {
	return func(settled <-chan struct{}) (marks []mark) {
		// A feed that stops at a gap sends no heartbeat either.
		silence := time.AfterFunc(patience, func() { d.abort(fmt.Errorf("%T has brought nothing for %v", after(0), patience)) })
		defer silence.Stop()
		for cursor := int64(0); d.ctx.Err() == nil; sleep(d.ctx, firstBackOff) {
			err := feed.Follow[E, Q, R, M](d.ctx, watch, after(cursor), func(batch feed.Batch[E]) error {
				silence.Reset(patience)
				for _, event := range batch.Events {
					encoded, _ := proto.MarshalOptions{Deterministic: true}.Marshal(event) // it has just been decoded
					cursor, marks = event.GetSequence(), append(marks, mark{event.GetSequence(), crc32.ChecksumIEEE(encoded)})
					d.history.witness(event)
				}
				if batch.Sequence != cursor {
					d.history.surprise("%T says its head is %d, and has sent up to %d", after(0), batch.Sequence, cursor)
				}
				if len(batch.Events) == 0 && closed(settled) {
					return errCaughtUp
				}
				return nil
			})
			if errors.Is(err, errCaughtUp) {
				break
			} else if err != nil && !client.Undecided(err) {
				d.history.surprise("%T refused its own cursor: %v", after(0), err)
				break
			}
		}
		return marks
	}
}

func closed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
