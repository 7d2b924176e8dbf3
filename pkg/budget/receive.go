package budget

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/gzip"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// headerBytes are a flag for compression, and the length of the message.
const headerBytes = 5

// transportStream is the stream under a call. gRPC's RecvMsg learns a message's length, asks the
// client for all of it, and decodes it, in one step; these are the methods that it does so with.
// They are no promised part of its API, so every test that makes a call fails if they change.
type transportStream interface {
	// ReadMessageHeader fills a buffer of any length, and lets the client send that much.
	ReadMessageHeader([]byte) error
	RecvCompress() string
	WriteStatus(*status.Status) error
}

// TooLargeError refuses a request as gRPC itself would: with no reason, since none invites a retry.
type TooLargeError struct {
	Bytes uint32
}

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("the request has %d bytes, and may have %d: send it in parts", e.Bytes, MaxRequestBytes)
}

func (e *TooLargeError) GRPCStatus() *status.Status {
	return status.New(codes.ResourceExhausted, e.Error())
}

// Receive reads a call's only request.
func (c *Call) Receive(ctx context.Context, request proto.Message) error {
	err := c.receive(ctx, request, true)
	if errors.Is(err, io.EOF) {
		return apierr.Invalid("request", "is missing")
	}
	return err
}

// ReceiveNext reads one of a stream of requests, and returns io.EOF after the last.
func (c *Call) ReceiveNext(ctx context.Context, request proto.Message) error {
	return c.receive(ctx, request, false)
}

func (c *Call) receive(ctx context.Context, request proto.Message, only bool) error {
	stream, ok := grpc.ServerTransportStreamFromContext(ctx).(transportStream)
	if !ok {
		return errors.New("this version of gRPC does not let a message's length be read first")
	}
	defer c.arrival.release()
	scratch := smallBuffers.Get().(*[]byte)
	defer smallBuffers.Put(scratch)
	encoded, err := c.read(ctx, stream, only, (*scratch)[:minBufferBytes])
	if err != nil {
		return err
	}

	parts := 0
	if len(encoded) > uncountedBytes {
		parts = countParts(encoded, request.ProtoReflect().Descriptor())
	}
	if parts > maxParts {
		return apierr.Invalid("request", "has %d messages and list items, and may have %d: send it in parts", parts, maxParts)
	}
	err = c.awaitWork(ctx, len(encoded), parts)
	if err != nil {
		return err
	}
	err = proto.Unmarshal(encoded, request)
	if err != nil {
		return apierr.Invalid("request", "cannot be decoded: %v", err)
	}
	return nil
}

// read returns the next message's bytes, in scratch if they fit. Until it asks for them, flow
// control keeps all but the first 64 KiB with the client.
func (c *Call) read(ctx context.Context, stream transportStream, only bool, scratch []byte) ([]byte, error) {
	limit := c.budget.receiveTimeout
	tooSlow := time.AfterFunc(limit, func() {
		_ = stream.WriteStatus(status.Newf(codes.DeadlineExceeded, "the request did not arrive within %v", limit)) // which ends the read
	})
	defer tooSlow.Stop()

	header, body := scratch[:headerBytes], scratch[headerBytes:]
	err := stream.ReadMessageHeader(header)
	if errors.Is(err, io.EOF) {
		return nil, io.EOF
	}
	if err != nil {
		return nil, brokenOff(ctx)
	}
	compressed, size := header[0] != 0, binary.BigEndian.Uint32(header[1:])
	err = c.expect(size)
	if err != nil {
		return nil, err
	}
	if int(size) > len(body) {
		body = make([]byte, size)
	}
	body = body[:size]
	err = stream.ReadMessageHeader(body)
	if err != nil {
		return nil, brokenOff(ctx)
	}
	if only {
		err = stream.ReadMessageHeader(header)
		if !errors.Is(err, io.EOF) {
			return nil, brokenOff(ctx)
		}
	}
	c.compressed = stream.RecvCompress() != ""
	if compressed {
		return c.inflate(stream.RecvCompress(), body)
	}
	return body, nil
}

func brokenOff(ctx context.Context) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return apierr.Invalid("request", "must be one whole message")
}

// expect takes room for a request of a stated size.
func (c *Call) expect(size uint32) error {
	switch {
	case size > MaxRequestBytes:
		return &TooLargeError{Bytes: size}
	case size > lightBytes:
		return c.arrive(int(size))
	default:
		return nil
	}
}

// inflate takes room for the size that gzip states in its last four bytes, and holds it to that.
func (c *Call) inflate(compression string, packed []byte) ([]byte, error) {
	if compression != gzip.Name || len(packed) < 4 {
		return nil, apierr.Invalid("request", "is marked as compressed, but is not gzip")
	}
	size := binary.LittleEndian.Uint32(packed[len(packed)-4:])
	err := c.expect(size)
	if err != nil {
		return nil, err
	}
	reader, err := encoding.GetCompressor(gzip.Name).Decompress(bytes.NewReader(packed))
	if err != nil {
		return nil, apierr.Invalid("request", "cannot be decompressed: %v", err)
	}
	plain := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err = plain.ReadFrom(io.LimitReader(reader, int64(size)+1))
	if err != nil || plain.Len() != int(size) {
		return nil, apierr.Invalid("request", "does not decompress to the %d bytes that it states", size)
	}
	return plain.Bytes(), nil
}
