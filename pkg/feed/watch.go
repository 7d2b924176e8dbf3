package feed

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/budget"
)

const heartbeatInterval = time.Second

// Entry is a stored event. Payload is the service's Event message without sequence and time.
type Entry struct {
	Sequence int64
	Time     time.Time
	Payload  []byte
}

// Watch sends the events after a cursor, in order, and a heartbeat when it has caught up, until
// ctx ends. Cursor 0 starts at the oldest event kept.
func (r *Reader) Watch(ctx context.Context, after int64, send func(Entry) error, beat func(*commonv1.Heartbeat) error) error {
	return r.watch(ctx, after, func(event *shared) error { return send(event.Entry) }, beat)
}

func (r *Reader) watch(ctx context.Context, after int64, send func(*shared) error, beat func(*commonv1.Heartbeat) error) error {
	// The cursor may come from a list that is newer than the last look.
	seen := r.lookSince(ctx, time.Now())
	if after == 0 {
		after = seen.Pruned
	}
	var lastBeat time.Time
	for seen.err == nil {
		if after < seen.Pruned || after > seen.Head {
			return &CursorError{After: after, Bounds: seen.Bounds}
		}
		var err error
		after, err = r.sendUpTo(ctx, after, seen.Head, send)
		if unread, behind := errors.AsType[*budget.UnreadError](err); behind {
			err = unread.AwaitRoom(ctx) // with none of the events in hand
		}
		if err != nil {
			return err
		}
		if after == seen.Head && time.Since(lastBeat) >= heartbeatInterval {
			err = beat(&commonv1.Heartbeat{HeadSequence: seen.Head, Time: timestamppb.New(seen.Time)})
			if err != nil {
				return err
			}
			lastBeat = time.Now()
		}
		seen = r.lookAfter(ctx, seen)
	}
	return seen.err
}

// sendUpTo returns the last sequence sent. It stops short of head at a gap, which means that
// pruning overtook the watcher.
func (r *Reader) sendUpTo(ctx context.Context, after, head int64, send func(*shared) error) (int64, error) {
	for after < head {
		events, err := r.next(ctx, after, head)
		if err != nil || len(events) == 0 {
			return after, err
		}
		for _, event := range events[:min(int64(len(events)), head-after)] {
			err = send(event)
			if err != nil {
				return after, err
			}
			after = event.Sequence
		}
	}
	return after, nil
}

// CursorError reports a cursor outside the feed.
type CursorError struct {
	After  int64
	Bounds Bounds
}

func (e *CursorError) Error() string {
	return fmt.Sprintf("after_sequence %d is outside the feed (%d to %d): list again and watch from as_of_sequence",
		e.After, e.Bounds.Pruned, e.Bounds.Head)
}

func (e *CursorError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_OUT_OF_RANGE, apierr.Metadata{
		"pruned_sequence": strconv.FormatInt(e.Bounds.Pruned, 10),
		"head_sequence":   strconv.FormatInt(e.Bounds.Head, 10),
	}
}
