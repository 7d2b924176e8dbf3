package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/budget"
	"github.com/tallyport/tallyport/pkg/caller"
)

// interceptor wraps each call: the memory budget, access, validation, recovery, the error mapper,
// metrics and the log line. Health checks need no token, and are neither measured nor logged.
type interceptor struct {
	log    *slog.Logger
	guard  *access.Guard
	budget *budget.Budget
	// serving ends when shutdown begins.
	serving   context.Context
	durations *durations
	// full is the status of budget.ErrFull, made once because a flood gets it many times.
	full                                     error
	feedStreams, healthStreams, otherStreams atomic.Int64
}

func isHealth(method string) bool     { return strings.HasPrefix(method, "/grpc.health.") }
func isReflection(method string) bool { return strings.HasPrefix(method, "/grpc.reflection.") }

// registrar registers each unary method as a stream of one request and one answer, which is the
// same on the wire. gRPC's own interceptors of unary calls run only after the request is decoded.
type registrar struct {
	*grpc.Server
	calls *interceptor
}

func (r registrar) RegisterService(service *grpc.ServiceDesc, handlers any) {
	wrapped := *service
	wrapped.Methods, wrapped.Streams = nil, nil
	prefix := "/" + service.ServiceName + "/"
	for _, method := range service.Methods {
		handler := r.calls.unary(prefix+method.MethodName, method.Handler)
		if prefix+method.MethodName == batchReserve {
			handler = r.calls.batchReserve(method.Handler)
		}
		wrapped.Streams = append(wrapped.Streams, grpc.StreamDesc{StreamName: method.MethodName, Handler: handler})
	}
	for _, stream := range service.Streams {
		stream.Handler = r.calls.stream(prefix+stream.StreamName, stream)
		wrapped.Streams = append(wrapped.Streams, stream)
	}
	r.Server.RegisterService(&wrapped, handlers)
}

func (i *interceptor) unary(method string, handler grpc.MethodHandler) grpc.StreamHandler {
	return func(service any, stream grpc.ServerStream) error {
		return i.call(stream.Context(), method, func(ctx context.Context, who visitor, room *budget.Call) error {
			return exchange{service, stream, who, room}.run(ctx, handler, nil)
		})
	}
}

// exchange is a unary call whose visitor has been let in.
type exchange struct {
	service any
	stream  grpc.ServerStream
	who     visitor
	room    *budget.Call
}

// run receives the request, has it handled, through around if that is set, and sends the answer.
func (e exchange) run(ctx context.Context, handler grpc.MethodHandler, around grpc.UnaryServerInterceptor) error {
	receive := func(request any) error {
		err := e.room.Receive(ctx, request.(proto.Message))
		if err != nil {
			return err
		}
		return e.who.check(ctx, e.service, request.(proto.Message))
	}
	response, err := handler(e.service, ctx, receive, around)
	if err != nil {
		return err
	}
	size, err := fitAnswer(ctx, response.(proto.Message))
	if err != nil {
		return err
	}
	return sendFailure(e.room.Send(e.stream, response.(proto.Message), size))
}

// sendFailure reads gRPC's own errors as what they mean: the caller is gone.
func sendFailure(err error) error {
	if _, transport := status.FromError(err); err != nil && transport {
		return context.Canceled
	}
	return err
}

func (i *interceptor) call(ctx context.Context, method string, handle func(context.Context, visitor, *budget.Call) error) (err error) {
	start := time.Now()
	var who visitor
	var room budget.Call
	defer func() {
		defer room.Close()
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		if err != nil {
			err = i.refuse(ctx, method, err, &room)
		}
		if isHealth(method) {
			return
		}
		code, took := status.Code(err), time.Since(start)
		i.durations.record(ctx, method, code, took)
		if i.log.Enabled(ctx, slog.LevelDebug) {
			i.log.DebugContext(ctx, "call", "method", method, "caller", who.id, "code", code, "took", took)
		}
	}()
	room, err = i.budget.Open(ctx)
	if err != nil {
		return err
	}
	if isHealth(method) {
		return handle(ctx, who, &room)
	}
	who, err = identify(ctx, i.guard, method)
	if err != nil {
		return err
	}
	if who.pass != nil && len(who.pass.Scope) > 0 {
		ctx = access.WithScope(ctx, who.pass.Scope)
	}
	if who.pass != nil {
		ctx = access.HideCosts(ctx, who.pass.Role)
	}
	return handle(caller.With(ctx, who.id), who, &room)
}

// refuse turns a call's error into its status.
func (i *interceptor) refuse(ctx context.Context, method string, err error, room *budget.Call) error {
	if errors.Is(err, budget.ErrFull) {
		return i.full
	}
	if _, full := errors.AsType[*apierr.FullError](err); full {
		room.CoolOff()
	}
	if _, tooLarge := errors.AsType[*budget.TooLargeError](err); tooLarge {
		return err
	}
	if _, stated := status.FromError(err); stated && isHealth(method) {
		return err // such as NOT_FOUND for an unknown service
	}
	return apierr.Status(ctx, i.log, fmt.Errorf("%s: %w", method, err)).Err()
}
