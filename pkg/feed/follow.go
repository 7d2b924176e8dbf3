package feed

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
)

const (
	maxBatch = 1000
	// maxAheadBytes bounds the events that are received and not yet applied. A larger one goes alone.
	maxAheadBytes = 4 << 20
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
	proto.Message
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
	type received struct {
		message M
		bytes   int64
	}
	queue, ahead := make(chan received, maxBatch), semaphore.NewWeighted(maxAheadBytes)
	receiving.Go(func() error {
		defer close(queue)
		stream, err := watch(ctx, request)
		if err != nil {
			return err
		}
		for {
			message, err := stream.Recv()
			if err != nil {
				return err
			}
			bytes := int64(min(proto.Size(M(message)), maxAheadBytes))
			err = ahead.Acquire(ctx, bytes)
			if err != nil {
				return err
			}
			select {
			case queue <- received{message, bytes}:
			case <-ctx.Done():
			}
		}
	})
	for first := range queue {
		if len(queue) < maxBatch/2 {
			time.Sleep(gatherTime)
		}
		var batch Batch[E]
		batch.add(first.message.GetEvent(), first.message.GetHeartbeat())
		bytes := first.bytes
		for range len(queue) {
			next := <-queue
			batch.add(next.message.GetEvent(), next.message.GetHeartbeat())
			bytes += next.bytes
		}
		err := apply(batch)
		if err != nil {
			return err
		}
		ahead.Release(bytes)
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
