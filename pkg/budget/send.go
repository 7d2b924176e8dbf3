package budget

import (
	"context"
	"fmt"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"
	protocodec "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
)

const (
	// streamWindow is the least that HTTP/2 lets gRPC offer. Left to itself, gRPC raises it up to
	// 16 MiB, which each stream could then send before any handler had seen it.
	streamWindow = 64 << 10
	// connectionWindow holds no memory. It only lets a distant client send at full speed.
	connectionWindow = 16 << 20
	handshakeTimeout = 20 * time.Second

	// gRPC says when it is done with a buffer only if that is larger than 1 KiB.
	minBufferBytes = 1152
	// costOfStream is what gRPC keeps of a call until its answer has left.
	costOfStream  = 2 << 10
	retryInterval = 50 * time.Millisecond
)

var smallBuffers = sync.Pool{New: func() any { return new(make([]byte, minBufferBytes)) }}

// ServerOptions are what a gRPC server needs for its calls to keep to a budget.
func ServerOptions() []grpc.ServerOption {
	return []grpc.ServerOption{
		grpc.StaticStreamWindowSize(streamWindow),
		grpc.StaticConnWindowSize(connectionWindow),
		grpc.ConnectionTimeout(handshakeTimeout),
		grpc.ForceServerCodecV2(codec{encoding.GetCodecV2(protocodec.Name)}),
	}
}

// codec passes on the buffers that Send has filled.
type codec struct {
	encoding.CodecV2
}

func (c codec) Marshal(message any) (mem.BufferSlice, error) {
	if encoded, ok := message.(mem.Buffer); ok {
		return mem.BufferSlice{encoded}, nil
	}
	return c.CodecV2.Marshal(message)
}

// Send sends a call's only answer, whose proto.Size has just been taken.
func (c *Call) Send(stream grpc.ServerStream, answer proto.Message, size int) error {
	if c.from == nil {
		return stream.SendMsg(answer)
	}
	if !c.budget.outbox.take(c.from, costOfAnswer(size)) {
		return &UnreadError{to: c.from, size: size}
	}
	buffer := c.from.Get(size)
	_, err := proto.MarshalOptions{UseCachedSize: true}.MarshalAppend((*buffer)[:0], answer)
	if err != nil {
		c.from.Put(buffer)
		return fmt.Errorf("encode the answer: %w", err)
	}
	if c.compressed { // gRPC would answer in kind, from buffers of its own
		_ = grpc.SetSendCompressor(stream.Context(), encoding.Identity) // it fails after a stream's first message
	}
	return stream.SendMsg(mem.NewBuffer(buffer, c.from))
}

// SendNext sends one of a stream of answers. Small ones are not counted: gRPC itself makes a
// stream wait once 64 KiB of them are unsent.
func (c *Call) SendNext(stream grpc.ServerStream, answer proto.Message, size int) error {
	if size < minBufferBytes && !c.compressed {
		return stream.SendMsg(answer)
	}
	return c.Send(stream, answer, size)
}

func costOfAnswer(size int) int { return max(size, minBufferBytes) + costOfStream }

// Get makes a connection the mem.BufferPool of its answers.
func (*connection) Get(size int) *[]byte {
	if size > minBufferBytes {
		return new(make([]byte, size))
	}
	buffer := smallBuffers.Get().(*[]byte)
	*buffer = (*buffer)[:size]
	return buffer
}

// Put is how gRPC says that an answer has left.
func (c *connection) Put(buffer *[]byte) {
	c.budget.outbox.release(c, costOfAnswer(len(*buffer)))
	if cap(*buffer) == minBufferBytes {
		smallBuffers.Put(buffer)
	}
}

// UnreadError reports an answer that was not sent, because too many before it are still unread.
// A stream may wait for room and go on.
type UnreadError struct {
	to   *connection
	size int
}

func (e *UnreadError) Error() string {
	return "too many large answers are waiting to be read, so this one was dropped and the call may have taken effect: repeat it unchanged"
}

func (e *UnreadError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_UNAVAILABLE, nil
}

// AwaitRoom returns when the answer is worth making again.
func (e *UnreadError) AwaitRoom(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(retryInterval):
		}
		if e.to.budget.outbox.hasRoom(e.to, costOfAnswer(e.size)) {
			return nil
		}
	}
}
