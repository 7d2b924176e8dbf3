package client

import (
	"context"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

const (
	// slotsPerLane is how many sends of like calls may be unanswered before the next call waits for company.
	slotsPerLane = 2
	// slotTime is how long an unanswered send keeps its slot, and so the longest that a call waits.
	// It is less than a commit takes: a call that waited for an answer would miss the server's next batch.
	slotTime = 250 * time.Microsecond

	// A larger order gains little from company, and would slow it down.
	maxJoinedOrderLines = 50
	maxJoinedOrderBytes = 4 << 10
	// These keep a batch well within the server's limits, and out of its queue for bulk requests.
	maxBatchCalls = 250
	maxBatchLines = 1000
	maxBatchBytes = 60 << 10
)

// WithoutJoining sends every Reserve as a call of its own. Otherwise small orders that are placed at
// the same moment travel in one BatchReserve, which costs both sides much less.
func WithoutJoining() grpc.DialOption { return withoutJoining{} }

type withoutJoining struct{ grpc.EmptyDialOption }

// joiner joins concurrent Reserve calls. It comes after the caller's interceptors, so they see
// each call as it was made.
type joiner struct {
	slotTime time.Duration
	telling  tellingKeys

	mu    sync.Mutex
	lanes map[likeness]*lane
}

// lane is where like calls meet. Calls wait in it only while all its slots are taken.
type lane struct {
	slotsTaken   int
	waiting      []*waitingCall
	waitingLines int
	waitingBytes int
}

func newJoiner(slotTime time.Duration) *joiner {
	return &joiner{slotTime: slotTime, lanes: map[likeness]*lane{}}
}

func (j *joiner) intercept(ctx context.Context, method string, request, response any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	sendAlone := func() error { return invoke(ctx, method, request, response, conn, options...) }
	if method != inventoryv1.InventoryService_Reserve_FullMethodName {
		return sendAlone()
	}
	order, isOrder := request.(*inventoryv1.ReserveRequest)
	reply, isReply := response.(*inventoryv1.ReserveResponse)
	if !isOrder || !isReply || len(order.GetLines()) > maxJoinedOrderLines {
		return sendAlone()
	}
	like, joinable := likenessOf(ctx, order, options, j.telling.list())
	if !joinable || !configuredAlike(conn) {
		return sendAlone()
	}
	release, free := j.takeFreeSlot(like)
	if free {
		defer release()
		return sendAlone()
	}

	// Encoded now, since a caller that gives up may change its request while the batch is on its way.
	encoded, err := proto.Marshal(order)
	if err != nil || len(encoded) > maxJoinedOrderBytes {
		return sendAlone()
	}
	call := &waitingCall{
		ctx: ctx, order: encoded, lines: len(order.GetLines()),
		conn: conn, invoke: invoke, options: options, answer: make(chan answer, 1),
	}
	j.enqueue(like, call)
	select {
	case <-ctx.Done():
		return status.FromContextError(ctx.Err()).Err()
	case answer := <-call.answer:
		if answer.sendAlone {
			return sendAlone()
		}
		if answer.err != nil {
			return answer.err
		}
		proto.Reset(reply)
		proto.Merge(reply, answer.response)
		return nil
	}
}

func (j *joiner) takeFreeSlot(like likeness) (release func(), free bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	l := j.lane(like)
	if l.slotsTaken >= slotsPerLane {
		return nil, false
	}
	return j.takeSlot(like, l), true
}

func (j *joiner) enqueue(like likeness, call *waitingCall) {
	j.mu.Lock()
	defer j.mu.Unlock()
	l := j.lane(like)
	if l.waitingLines+call.lines > maxBatchLines || l.waitingBytes+len(call.order) > maxBatchBytes {
		j.flush(like, l)
	}
	l.waiting = append(l.waiting, call)
	l.waitingLines += call.lines
	l.waitingBytes += len(call.order)
	if len(l.waiting) == maxBatchCalls {
		j.flush(like, l)
	}
	j.settle(like, l)
}

// The methods below are called with mu held.

func (j *joiner) lane(like likeness) *lane {
	l := j.lanes[like]
	if l == nil {
		l = new(lane)
		j.lanes[like] = l
	}
	return l
}

// takeSlot holds a slot until release is called, or for slotTime: a stuck send must not hold back later calls.
func (j *joiner) takeSlot(like likeness, l *lane) (release func()) {
	l.slotsTaken++
	giveBack := func() {
		j.mu.Lock()
		defer j.mu.Unlock()
		l.slotsTaken--
		j.settle(like, l)
	}
	overdue := time.AfterFunc(j.slotTime, giveBack)
	return func() {
		inTime := overdue.Stop()
		if inTime {
			giveBack()
		}
	}
}

// settle sends the waiting calls if a slot is free, and forgets a lane that is not in use.
func (j *joiner) settle(like likeness, l *lane) {
	if l.slotsTaken < slotsPerLane && len(l.waiting) > 0 {
		j.flush(like, l)
	}
	if l.slotsTaken == 0 {
		delete(j.lanes, like)
	}
}

func (j *joiner) flush(like likeness, l *lane) {
	calls := l.waiting
	l.waiting, l.waitingLines, l.waitingBytes = nil, 0, 0
	release := j.takeSlot(like, l)
	go func() {
		defer release()
		sendJoined(calls, &j.telling)
	}()
}
