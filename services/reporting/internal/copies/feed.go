package copies

import (
	"context"
	"errors"

	"google.golang.org/grpc"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

// stageFeed is that of a cursor whose lists have all been read.
const stageFeed = "feed"

// errOutsideFeed means that the events after a cursor are pruned, or that their service was restored from a backup.
var errOutsideFeed = errors.New("the cursor is outside the feed")

// followed is a source that is listed once, and then kept by its feed.
type followed struct {
	store  *store.Store
	source store.Source
	// head returns the feed's last event. It costs less than a watch that finds nothing.
	head func(context.Context) (int64, error)
	// list stores the next page, and follow the next events up to some head.
	list   func(ctx context.Context, from store.Cursor) error
	follow func(ctx context.Context, from store.Cursor, head int64) error
}

func (f followed) catchUp(ctx context.Context) error {
	// The cursor comes first, so that it is past the head only if the feed has gone back.
	cursor, err := f.store.Cursor(ctx, f.source)
	if err != nil {
		return err
	}
	var head int64
	err = inTime(ctx, func(ctx context.Context) (err error) {
		head, err = f.head(ctx)
		return err
	})
	if err != nil {
		return err
	}
	isPastHead := cursor.Sequence > head
	for {
		switch {
		case isPastHead:
			err, isPastHead = errOutsideFeed, false
		case cursor.Stage != stageFeed:
			err = inTime(ctx, func(ctx context.Context) error { return f.list(ctx, cursor) })
		case cursor.Sequence < head:
			err = inTime(ctx, func(ctx context.Context) error { return f.follow(ctx, cursor, head) })
		default:
			return nil
		}
		if errors.Is(err, errOutsideFeed) || client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_OUT_OF_RANGE {
			err = f.store.Restart(ctx, cursor)
		}
		if err != nil {
			return err
		}
		cursor, err = f.store.Cursor(ctx, f.source)
		if err != nil {
			return err
		}
	}
}

// listed is a page of a list that a feed goes on from.
type listed interface {
	client.Page
	GetAsOfSequence() int64
}

// pastPage moves a cursor to the next page or, after the last, to the next stage. It keeps the sequence of the very first page.
func pastPage(from store.Cursor, page listed, nextStage string) store.Move {
	to := from
	if from.Stage == "" && from.Token == "" {
		to.Sequence = page.GetAsOfSequence()
	}
	to.Token = page.GetNextPageToken()
	if to.Token == "" {
		to.Stage = nextStage
	}
	return store.Move{From: from, To: to}
}

// readEvents gives take the events after a cursor, until it has had enough or has reached head.
func readEvents[E feed.Event, Request, Response any, M interface {
	*Response
	GetEvent() E
	GetHeartbeat() *commonv1.Heartbeat
}](
	ctx context.Context, watch func(context.Context, Request, ...grpc.CallOption) (grpc.ServerStreamingClient[Response], error), request Request,
	from store.Cursor, head int64, take func(E) (hasEnough bool),
) (store.Move, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	move := store.Move{From: from, To: from}
	stream, err := watch(ctx, request)
	if err != nil {
		return move, err
	}
	for hasEnough := false; !hasEnough && move.To.Sequence < head; {
		message, err := stream.Recv()
		if err != nil {
			return move, err
		}
		// A watch from 0 starts at the oldest event kept, and does not say so if that is not the first.
		event := M(message).GetEvent()
		if M(message).GetHeartbeat() != nil || event.GetSequence() != move.To.Sequence+1 {
			return move, errOutsideFeed
		}
		move.To.Sequence++
		hasEnough = take(event)
	}
	return move, nil
}
