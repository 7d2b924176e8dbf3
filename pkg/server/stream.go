package server

import (
	"context"
	"strings"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/budget"
)

const (
	// A watcher of a feed that stops reading holds about 400 KB. Other streams hold about 25.
	maxFeedStreams  = 256
	maxOtherStreams = 4096
	// Health streams need no token, so they are counted apart.
	maxHealthStreams = 2048
)

func (i *interceptor) stream(method string, desc grpc.StreamDesc) grpc.StreamHandler {
	open, limit := &i.otherStreams, int64(maxOtherStreams)
	switch {
	case strings.HasSuffix(method, "/WatchEvents"):
		open, limit = &i.feedStreams, maxFeedStreams
	case isHealth(method):
		open, limit = &i.healthStreams, maxHealthStreams
	}
	return func(service any, stream grpc.ServerStream) error {
		// A stream never ends by itself, so shutdown ends it, and so does the end of its token.
		var watching sync.WaitGroup
		defer watching.Wait()
		ctx, end := context.WithCancelCause(stream.Context())
		defer end(nil)
		defer context.AfterFunc(i.serving, func() { end(&apierr.UnavailableError{Server: "this replica"}) })()
		return i.call(ctx, method, func(ctx context.Context, who visitor, room *budget.Call) error {
			if who.pass != nil {
				done, err := who.pass.OpenStream()
				if err != nil {
					return err
				}
				defer done()
				watching.Go(func() { end(who.outlast(ctx, i.guard)) })
			}
			count := open.Add(1)
			defer open.Add(-1)
			if count > limit {
				return &apierr.FullError{What: "the server's pool of streams"}
			}
			checked := &checkedStream{ServerStream: stream, ctx: ctx, service: service, who: who, room: room, manyRequests: desc.ClientStreams}
			err := desc.Handler(service, checked)
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			return err
		})
	}
}

type checkedStream struct {
	grpc.ServerStream
	ctx          context.Context
	service      any
	who          visitor
	room         *budget.Call
	manyRequests bool
}

func (s *checkedStream) Context() context.Context { return s.ctx }

func (s *checkedStream) RecvMsg(request any) error {
	defer s.room.Close() // from here on it counts as a stream
	receive := s.room.Receive
	if s.manyRequests {
		receive = s.room.ReceiveNext
	}
	err := receive(s.ctx, request.(proto.Message))
	if err != nil {
		return err
	}
	return s.who.check(s.ctx, s.service, request.(proto.Message))
}

// SendMsg sends nothing after the stream's end, even if its handler has more at hand.
func (s *checkedStream) SendMsg(response any) error {
	err := s.ctx.Err()
	if err != nil {
		return err
	}
	size, err := fitAnswer(s.ctx, response.(proto.Message))
	if err != nil {
		return err
	}
	return sendFailure(s.room.SendNext(s.ServerStream, response.(proto.Message), size))
}
