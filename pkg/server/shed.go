package server

import (
	"context"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/tap"
)

// shedWindow is short beside the time that a full queue takes to drain, so none runs dry.
const shedWindow = 50 * time.Millisecond

// shedder turns a method's calls away at their headers for a moment after one found its queue full.
// Reading and validating each, only to refuse it, would take the processor from those that are queued.
type shedder struct {
	durations *durations
	// full holds a fullness for each method that has had one.
	full sync.Map
}

type fullness struct {
	until   time.Time
	refusal error
}

func (s *shedder) noteFull(method string, refusal error) {
	s.full.Store(method, fullness{until: time.Now().Add(shedWindow), refusal: refusal})
}

func (s *shedder) admit(ctx context.Context, call *tap.Info) (context.Context, error) {
	if noted, ok := s.full.Load(call.FullMethodName); ok && time.Now().Before(noted.(fullness).until) {
		s.durations.record(ctx, call.FullMethodName, codes.ResourceExhausted, 0)
		return ctx, noted.(fullness).refusal
	}
	return ctx, nil
}
