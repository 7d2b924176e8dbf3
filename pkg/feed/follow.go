package feed

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
)

const (
	maxBatch = 1000
	// gatherTime lets events, which come in bursts, share a transaction.
	gatherTime = 20 * time.Millisecond
)

// Event is any service's event.
type Event interface {
	GetSequence() int64
	GetTime() *timestamppb.Timestamp
}

// Batch is the next events of another service's feed, perhaps none, and how far it has been read.
type Batch[E Event] struct {
	Events   []E
	Sequence int64
	Time     time.Time
}

// Follow calls a WatchEvents and hands its events to apply, until either fails.
func Follow[E Event, Request, Response any, M interface {
	*Response
	GetEvent() E
	GetHeartbeat() *commonv1.Heartbeat
}](
	ctx context.Context,
	watch func(context.Context, Request, ...grpc.CallOption) (grpc.ServerStreamingClient[Response], error), request Request,
	apply func(Batch[E]) error,
) error {
	ctx, cancel := context.WithCancel(ctx)
	var receiving errgroup.Group
	defer receiving.Wait() //nolint:errcheck // only after apply's own error
	defer cancel()
	messages := make(chan M, maxBatch)
	receiving.Go(func() error {
		defer close(messages)
		stream, err := watch(ctx, request)
		for err == nil {
			var message M
			if message, err = stream.Recv(); err == nil {
				select {
				case messages <- message:
				case <-ctx.Done():
				}
			}
		}
		return err
	})
	for message := range messages {
		if len(messages) < maxBatch/2 {
			time.Sleep(gatherTime)
		}
		var batch Batch[E]
		batch.add(message.GetEvent(), message.GetHeartbeat())
		for range len(messages) {
			message = <-messages
			batch.add(message.GetEvent(), message.GetHeartbeat())
		}
		if err := apply(batch); err != nil {
			return err
		}
	}
	return receiving.Wait()
}

func (b *Batch[E]) add(event E, beat *commonv1.Heartbeat) {
	if beat != nil {
		b.Sequence, b.Time = beat.GetHeadSequence(), beat.GetTime().AsTime()
		return
	}
	b.Events, b.Sequence, b.Time = append(b.Events, event), event.GetSequence(), event.GetTime().AsTime()
}
