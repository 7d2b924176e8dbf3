package api

import (
	"cmp"
	"context"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
	"github.com/tallyport/tallyport/services/reporting/internal/stream"
)

// report is what one streaming call has of its own.
type report[Row proto.Message, Response any] struct {
	allowStale bool
	// timeZone, if it is set, takes the place of the service's.
	timeZone string
	// read gives the rows to emit. It refuses a request before the first.
	read func(ctx context.Context, snapshot store.Snapshot, emit func(Row) error) error
	// ifEmpty, if it is set, may refuse a request that has no rows, since it may name something that does not exist.
	ifEmpty func(context.Context) error
	// usesCopies is for a report that rests on what is copied beside the ledger. Its heading says how far that is read.
	usesCopies bool
	// respond makes a message. Only the first has a heading.
	respond func(*reportingv1.Heading, []Row) *Response
}

// serve waits until the copy is up to date, and streams the report from one snapshot of it.
func (r report[Row, Response]) serve(s *Server, out grpc.ServerStreamingServer[Response]) error {
	err := s.checkZone(out.Context(), r.timeZone)
	if err != nil {
		return err
	}
	_, err = s.Follower.Await(out.Context(), r.allowStale)
	if err != nil {
		return err
	}
	var heading *reportingv1.Heading
	read := func(ctx context.Context, emit func(Row) error) error {
		return s.Store.Snapshot(ctx, stream.MaxDuration, func(snapshot store.Snapshot) error {
			snapshot.TimeZone = cmp.Or(r.timeZone, snapshot.TimeZone)
			if r.usesCopies {
				through, err := snapshot.CopiedThrough(ctx)
				if err != nil {
					return err
				}
				snapshot.ReadThrough = through
			}
			heading = reportHeading(snapshot.Heading)
			return r.read(ctx, snapshot, emit)
		})
	}
	send := func(rows []Row) error {
		if len(rows) == 0 && r.ifEmpty != nil {
			err := r.ifEmpty(out.Context())
			if err != nil {
				return err
			}
		}
		err := out.Send(r.respond(heading, rows))
		if err == nil {
			heading = nil
		}
		return err
	}
	return stream.Serve(out.Context(), s.Reports, read, send)
}

func reportHeading(h store.Heading) *reportingv1.Heading {
	return &reportingv1.Heading{
		ReadThrough: stamp.Proto(h.ReadThrough),
		Currency:    h.Currency,
		TimeZone:    h.TimeZone,
		ClosedUntil: stamp.Proto(h.ClosedUntil),
	}
}
