package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/access"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
)

const (
	// Each watcher of a feed polls the database. Other streams wait in memory, so many more fit.
	maxFeedStreams  = 256
	maxOtherStreams = 10_000
)

// interceptor wraps each call but health checks: access, validation, recovery, the error mapper,
// metrics and the log line.
type interceptor struct {
	log   *slog.Logger
	guard *access.Guard
	// serving ends when shutdown begins.
	serving                   context.Context
	durations                 *durations
	shedder                   *shedder
	feedStreams, otherStreams atomic.Int64
}

func isHealth(method string) bool     { return strings.HasPrefix(method, "/grpc.health.") }
func isReflection(method string) bool { return strings.HasPrefix(method, "/grpc.reflection.") }

func (i *interceptor) unary(ctx context.Context, request any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (response any, err error) {
	if isHealth(info.FullMethod) {
		return handler(ctx, request)
	}
	if batch, _ := request.(*inventoryv1.BatchReserveRequest); batch.GetJoined() {
		return i.joined(ctx, batch, info, handler)
	}
	err = i.call(ctx, info.FullMethod, func(ctx context.Context, who visitor) (err error) {
		if err = who.check(ctx, info.Server, request.(proto.Message)); err == nil {
			response, err = handler(ctx, request)
		}
		return err
	})
	return response, err
}

func (i *interceptor) stream(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handler grpc.StreamHandler) error {
	// A stream never ends by itself, so shutdown ends it, and so does the end of its token.
	var watching sync.WaitGroup
	defer watching.Wait()
	ctx, end := context.WithCancelCause(stream.Context())
	defer end(nil)
	defer context.AfterFunc(i.serving, func() { end(&apierr.UnavailableError{Server: "this replica"}) })()
	if isHealth(info.FullMethod) {
		return handler(service, &checkedStream{ServerStream: stream, ctx: ctx})
	}
	return i.call(ctx, info.FullMethod, func(ctx context.Context, who visitor) error {
		if who.pass != nil {
			done, err := who.pass.OpenStream()
			if err != nil {
				return err
			}
			defer done()
			watching.Go(func() { end(who.outlast(ctx, i.guard)) })
		}
		open, limit := &i.otherStreams, int64(maxOtherStreams)
		if strings.HasSuffix(info.FullMethod, "/WatchEvents") {
			open, limit = &i.feedStreams, maxFeedStreams
		}
		defer open.Add(-1)
		if open.Add(1) > limit {
			return &apierr.FullError{What: "the server's pool of streams"}
		}
		err := handler(service, &checkedStream{ServerStream: stream, ctx: ctx, service: service, who: who})
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if _, transport := status.FromError(err); err != nil && transport {
			return context.Canceled // a failed send: the caller is gone
		}
		return err
	})
}

func (i *interceptor) call(ctx context.Context, method string, handle func(context.Context, visitor) error) (err error) {
	start := time.Now()
	var who visitor
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		if err != nil {
			_, full := errors.AsType[*apierr.FullError](err)
			if err = apierr.Status(ctx, i.log, fmt.Errorf("%s: %w", method, err)).Err(); full {
				i.shedder.noteFull(method, err)
			}
		}
		code, took := status.Code(err), time.Since(start)
		i.durations.record(ctx, method, code, took)
		if i.log.Enabled(ctx, slog.LevelDebug) {
			i.log.DebugContext(ctx, "call", "method", method, "caller", who.id, "code", code, "took", took)
		}
	}()
	if who, err = identify(ctx, i.guard, method); err != nil {
		return err
	}
	if who.pass != nil && len(who.pass.Scope) > 0 {
		ctx = access.WithScope(ctx, who.pass.Scope)
	}
	return handle(caller.With(ctx, who.id), who)
}

type checkedStream struct {
	grpc.ServerStream
	ctx     context.Context
	service any
	who     visitor
}

func (s *checkedStream) Context() context.Context { return s.ctx }

func (s *checkedStream) RecvMsg(request any) error {
	if err := s.ServerStream.RecvMsg(request); err != nil {
		return err
	}
	return s.who.check(s.ctx, s.service, request.(proto.Message))
}

// SendMsg sends nothing after the stream's end, even if its handler has more at hand.
func (s *checkedStream) SendMsg(response any) error {
	if err := s.ctx.Err(); err != nil {
		return err
	}
	return s.ServerStream.SendMsg(response)
}
