// Package pushes streams each rider's assignments and revocations.
package pushes

import (
	"context"
	"sync"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/services/dispatch/internal/store"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
)

const heartbeatInterval = 15 * time.Second

// Hub wakes this replica's streams. It alone polls the database, however many riders are online.
type Hub struct {
	store *store.Store

	mu      sync.Mutex
	streams map[task.RiderKey]map[chan struct{}]bool
}

func NewHub(db *store.Store) *Hub {
	return &Hub{store: db, streams: map[task.RiderKey]map[chan struct{}]bool{}}
}

// Follow wakes the riders that the feed's events concern, until the feed fails or ctx ends.
func (h *Hub) Follow(ctx context.Context) error {
	bounds, err := h.store.Feed().Bounds(ctx)
	if err != nil {
		return err
	}
	h.wakeAll() // for what happened while nobody followed
	return h.store.Feed().Watch(ctx, bounds.Head, func(entry feed.Entry) error {
		var event dispatchv1.Event
		err := entry.Decode(&event)
		change := event.GetTaskChanged()
		h.wake(change.GetTask().GetSiteId(), change.GetPreviousRiderId(), change.GetTask().GetRiderId())
		return err
	}, func(*commonv1.Heartbeat) error { return nil })
}

// Watch sends a rider's pushes after a cursor, in order, until ctx ends.
func (h *Hub) Watch(ctx context.Context, rider task.RiderKey, after int64, send func(*dispatchv1.WatchRiderTasksResponse) error) error {
	woken, leave := h.join(rider)
	defer leave()
	for first, beat := true, true; ; first = false {
		bounds, err := h.store.PushBounds(ctx, rider)
		if err != nil {
			return err
		}
		if first && after == 0 {
			after = bounds.Pruned
		}
		if after, err = h.catchUp(ctx, rider, after, bounds, send); err != nil {
			return err
		}
		if beat {
			heartbeat := &commonv1.Heartbeat{HeadSequence: after, Time: timestamppb.New(bounds.Time)}
			if err := send(&dispatchv1.WatchRiderTasksResponse{Message: &dispatchv1.WatchRiderTasksResponse_Heartbeat{Heartbeat: heartbeat}}); err != nil {
				return err
			}
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-woken:
			beat = false
		case <-time.After(heartbeatInterval):
			beat = true
		}
	}
}

// catchUp returns the last sequence sent, which is at least the head of bounds.
func (h *Hub) catchUp(ctx context.Context, rider task.RiderKey, after int64, bounds feed.Bounds, send func(*dispatchv1.WatchRiderTasksResponse) error) (int64, error) {
	if after < bounds.Pruned || after > bounds.Head {
		return after, &feed.CursorError{After: after, Bounds: bounds}
	}
	for after < bounds.Head {
		pushes, err := h.store.Pushes(ctx, rider, after)
		if err != nil {
			return after, err
		}
		if len(pushes) == 0 || pushes[0].GetSequence() != after+1 { // pruning overtook the stream
			return after, &feed.CursorError{After: after, Bounds: bounds}
		}
		for _, push := range pushes {
			if err := send(&dispatchv1.WatchRiderTasksResponse{Message: &dispatchv1.WatchRiderTasksResponse_Push{Push: push}}); err != nil {
				return after, err
			}
			after = push.GetSequence()
		}
		if err := h.store.MarkSent(ctx, rider, after); err != nil {
			return after, err
		}
	}
	return after, nil
}

func (h *Hub) join(rider task.RiderKey) (woken chan struct{}, leave func()) {
	woken = make(chan struct{}, 1)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.streams[rider] == nil {
		h.streams[rider] = map[chan struct{}]bool{}
	}
	h.streams[rider][woken] = true
	return woken, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if delete(h.streams[rider], woken); len(h.streams[rider]) == 0 {
			delete(h.streams, rider)
		}
	}
}

func (h *Hub) wake(site string, riders ...string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, rider := range riders {
		nudge(h.streams[task.RiderKey{Site: task.SiteID(site), ID: task.RiderID(rider)}])
	}
}

func (h *Hub) wakeAll() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, streams := range h.streams {
		nudge(streams)
	}
}

func nudge(streams map[chan struct{}]bool) {
	for woken := range streams {
		select {
		case woken <- struct{}{}:
		default: // it will look anyway
		}
	}
}
