package client

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"google.golang.org/grpc/metadata"
)

// sharedContext is the context of a batch. It lasts while any of its calls is waiting, and has the
// values on which they all agree.
//
// Credentials and tracing may read any value of a call's context, and gRPC does not say which. So
// this watches what is read. If the calls differ there, the batch is stopped before it is sent, and
// later calls are kept apart by that key. No call travels under another's token or trace.
type sharedContext struct {
	context.Context
	calls   []*waitingCall
	telling *tellingKeys
	check   agreementCheck
}

func newSharedContext(calls []*waitingCall, telling *tellingKeys) (*sharedContext, context.CancelFunc) {
	headers, _ := metadata.FromOutgoingContext(calls[0].ctx)
	ctx, cancel := withLastDeadline(metadata.NewOutgoingContext(context.Background(), headers), calls)
	go func() {
		defer cancel()
		for _, call := range calls {
			select {
			case <-call.ctx.Done():
			case <-ctx.Done():
			}
		}
	}()
	return &sharedContext{Context: ctx, calls: calls, telling: telling}, cancel
}

func withLastDeadline(ctx context.Context, calls []*waitingCall) (context.Context, context.CancelFunc) {
	var last time.Time
	for _, call := range calls {
		deadline, limited := call.ctx.Deadline()
		if !limited {
			return context.WithCancel(ctx)
		}
		if deadline.After(last) {
			last = deadline
		}
	}
	return context.WithDeadline(ctx, last)
}

func (s *sharedContext) Value(key any) any {
	own := s.Context.Value(key)
	if own != nil {
		return own
	}
	value := s.calls[0].ctx.Value(key)
	if !s.allHave(key, value) {
		s.check.differed.Store(true)
		s.telling.add(key)
	}
	return value
}

func (s *sharedContext) allHave(key, value any) bool {
	if !canCompare(value) {
		return false
	}
	for _, call := range s.calls {
		if call.ctx.Value(key) != value {
			return false
		}
	}
	return true
}

// agreementCheck stops a batch whose calls have differed. It takes the form of a call's credentials,
// since those are the last that gRPC asks before it sends anything.
type agreementCheck struct {
	differed, passed atomic.Bool
}

func (c *agreementCheck) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	if c.differed.Load() {
		return nil, errors.New("these calls differ in their contexts, and will be sent one by one")
	}
	c.passed.Store(true)
	return nil, nil
}

func (*agreementCheck) RequireTransportSecurity() bool { return false }
