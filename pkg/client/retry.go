package client

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/google/uuid"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
)

const (
	firstPause   = 50 * time.Millisecond
	longestPause = 2 * time.Second
)

// NewRequestID returns an id for one change. Store it with the work that asks for the change, and
// a repeat takes effect once even after your program has restarted.
func NewRequestID() string { return uuid.NewString() }

// WithRetries repeats a call while a server is unavailable or busy, with growing pauses, until the
// call's context ends or patience has passed. The last error is then returned. Streams are not
// reopened.
//
// An empty request_id is given a new id that only this call's attempts share. To repeat a call
// yourself after an Undecided error, set the id beforehand, or the change may take effect twice.
func WithRetries(patience time.Duration) grpc.DialOption {
	return grpc.WithChainUnaryInterceptor(func(ctx context.Context, method string, request, response any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
		// A copy, so that a request that is used again is a new change.
		copied := proto.Clone(request.(proto.Message))
		fillRequestIDs(copied.ProtoReflect())
		giveUp := time.Now().Add(patience)
		for limit := firstPause; ; limit = min(2*limit, longestPause) {
			err := invoke(ctx, method, copied, response, conn, options...)
			pause := limit/2 + rand.N(limit/2)
			if !passing(err) || time.Until(giveUp) < pause {
				return err
			}
			select {
			case <-ctx.Done():
				return err
			case <-time.After(pause):
			}
		}
	})
}

// passing reports whether the same call may do better soon.
func passing(err error) bool {
	switch Reason(err) {
	case commonv1.ErrorReason_ERROR_REASON_RESOURCE_EXHAUSTED, commonv1.ErrorReason_ERROR_REASON_TASK_BUSY, commonv1.ErrorReason_ERROR_REASON_DEADLINE_EXCEEDED:
		return true
	default:
		return status.Code(err) == codes.Unavailable
	}
}

func fillRequestIDs(request protoreflect.Message) {
	switch request.Descriptor().Name() {
	case "VoidRequestRequest", "GetRequestOutcomeRequest": // theirs names an earlier request
		return
	}
	fields := request.Descriptor().Fields()
	if id := fields.ByName("request_id"); id != nil && !request.Has(id) {
		request.Set(id, protoreflect.ValueOfString(NewRequestID()))
	}
	if batch := fields.ByName("requests"); batch != nil {
		for i := range request.Get(batch).List().Len() {
			fillRequestIDs(request.Get(batch).List().Get(i).Message())
		}
	}
}
