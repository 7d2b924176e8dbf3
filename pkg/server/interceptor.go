package server

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
)

const (
	maxCallerBytes = 128
	// Each watcher of a feed polls the database. Other streams wait in memory, so many more fit.
	maxFeedStreams  = 256
	maxOtherStreams = 10_000
)

// interceptor wraps each of Tallyport's calls: identity, validation, recovery, the error mapper,
// metrics and the log line. Health and reflection pass through as they are.
type interceptor struct {
	log *slog.Logger
	// serving ends when shutdown begins.
	serving                   context.Context
	durations                 *durations
	feedStreams, otherStreams atomic.Int64
}

func (i *interceptor) unary(ctx context.Context, request any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (response any, err error) {
	if isBuiltIn(info.FullMethod) {
		return handler(ctx, request)
	}
	err = i.call(ctx, info.FullMethod, func(ctx context.Context) (err error) {
		if err = validate(request); err == nil {
			response, err = handler(ctx, request)
		}
		return err
	})
	return response, err
}

func (i *interceptor) stream(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handler grpc.StreamHandler) error {
	// A stream never ends by itself, so shutdown ends it.
	ctx, cancel := context.WithCancel(stream.Context())
	defer cancel()
	defer context.AfterFunc(i.serving, cancel)()
	if isBuiltIn(info.FullMethod) {
		return handler(service, &validatingStream{ServerStream: stream, ctx: ctx})
	}
	return i.call(ctx, info.FullMethod, func(ctx context.Context) error {
		open, limit := &i.otherStreams, int64(maxOtherStreams)
		if strings.HasSuffix(info.FullMethod, "/WatchEvents") {
			open, limit = &i.feedStreams, maxFeedStreams
		}
		defer open.Add(-1)
		if open.Add(1) > limit {
			return &apierr.FullError{What: "the server's pool of streams"}
		}
		err := handler(service, &validatingStream{ServerStream: stream, ctx: ctx})
		if i.serving.Err() != nil {
			return &apierr.UnavailableError{Server: "this replica"}
		}
		if _, transport := status.FromError(err); err != nil && transport {
			return context.Canceled // a failed send: the caller is gone
		}
		return err
	})
}

func (i *interceptor) call(ctx context.Context, method string, handle func(context.Context) error) (err error) {
	start := time.Now()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		if err != nil {
			err = apierr.Status(ctx, i.log, fmt.Errorf("%s: %w", method, err)).Err()
		}
		code, took := status.Code(err), time.Since(start)
		i.durations.record(ctx, method, code, took)
		if i.log.Enabled(ctx, slog.LevelDebug) {
			i.log.DebugContext(ctx, "call", "method", method, "caller", caller.From(ctx), "code", code, "took", took)
		}
	}()
	id, err := identify(ctx)
	if err != nil {
		return err
	}
	ctx = caller.With(ctx, id)
	return handle(ctx)
}

func isBuiltIn(method string) bool { return strings.HasPrefix(method, "/grpc.") }

func identify(ctx context.Context) (caller.ID, error) {
	names := metadata.ValueFromIncomingContext(ctx, caller.Header)
	if len(names) == 0 || names[0] == "" {
		return caller.Anonymous, nil
	}
	if len(names[0]) > maxCallerBytes || strings.ContainsFunc(names[0], func(r rune) bool { return r < ' ' || r > '~' }) {
		return "", apierr.Invalid(caller.Header, "must be at most %d characters of printable ASCII", maxCallerBytes)
	}
	return caller.ID(names[0]), nil
}

func validate(request any) error {
	message, ok := request.(proto.Message)
	if !ok {
		return fmt.Errorf("request %T is not a protobuf message", request)
	}
	return apierr.Validate(message)
}

type validatingStream struct {
	grpc.ServerStream
	ctx context.Context
}

func (s *validatingStream) Context() context.Context { return s.ctx }

func (s *validatingStream) RecvMsg(request any) error {
	if err := s.ServerStream.RecvMsg(request); err != nil {
		return err
	}
	return validate(request)
}
