package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"net"
	"strconv"
	"sync"
	"time"

	"golang.org/x/net/http2"
	"golang.org/x/net/http2/hpack"
	"google.golang.org/grpc/codes"
)

const (
	// maxHoseCalls is how many calls the server takes at once on a connection.
	maxHoseCalls = 4096
	// These are HTTP/2's defaults.
	headerTableBytes = 4096
	firstWindow      = 65_535
)

// hose is a connection that writes small calls of one method as bare HTTP/2 frames. A gRPC client
// spends more on a call than the server does on refusing it, and here they share the processors.
type hose struct {
	conn    net.Conn
	headers []hpack.HeaderField
	// open has an element for each unanswered call.
	open chan struct{}
	// due has when each was due, by its stream.
	due sync.Map

	writing    sync.Mutex
	buffer     *bufio.Writer
	framer     *http2.Framer
	encoder    *hpack.Encoder
	block      bytes.Buffer
	nextStream uint32
}

func dialHose(ctx context.Context, address, method, token string) (*hose, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	h := &hose{conn: conn, open: make(chan struct{}, maxHoseCalls), buffer: bufio.NewWriterSize(conn, 64<<10), nextStream: 1}
	h.headers = []hpack.HeaderField{
		{Name: ":method", Value: "POST"}, {Name: ":scheme", Value: "http"}, {Name: ":path", Value: method}, {Name: ":authority", Value: address},
		{Name: "content-type", Value: "application/grpc"}, {Name: "te", Value: "trailers"}, {Name: "authorization", Value: "Bearer " + token},
	}
	h.encoder = hpack.NewEncoder(&h.block)
	h.framer = http2.NewFramer(h.buffer, bufio.NewReaderSize(conn, 64<<10))
	h.framer.ReadMetaHeaders = hpack.NewDecoder(headerTableBytes, nil)
	_, err = h.buffer.WriteString(http2.ClientPreface)
	return h, errors.Join(err, h.framer.WriteSettings(), h.framer.WriteWindowUpdate(0, math.MaxInt32-firstWindow))
}

// send buffers a call, which leaves by the next flush.
func (h *hose) send(ctx context.Context, request []byte, due time.Time) error {
	select {
	case h.open <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	h.writing.Lock()
	defer h.writing.Unlock()
	stream := h.nextStream
	h.nextStream += 2
	h.due.Store(stream, due)
	h.block.Reset()
	for _, header := range h.headers {
		_ = h.encoder.WriteField(header) // a bytes.Buffer takes anything
	}
	message := binary.BigEndian.AppendUint32([]byte{0}, uint32(len(request)))
	return errors.Join(
		h.framer.WriteHeaders(http2.HeadersFrameParam{StreamID: stream, BlockFragment: h.block.Bytes(), EndHeaders: true}),
		h.framer.WriteData(stream, true, append(message, request...)),
	)
}

func (h *hose) flush() error {
	h.writing.Lock()
	defer h.writing.Unlock()
	return h.buffer.Flush()
}

// receive reports each answer's code and how long after its call was due it came, until the hose is closed.
func (h *hose) receive(answered func(codes.Code, time.Duration) error) error {
	for {
		frame, err := h.framer.ReadFrame()
		if errors.Is(err, net.ErrClosed) {
			return nil
		}
		switch frame := frame.(type) {
		case *http2.MetaHeadersFrame:
			if frame.StreamEnded() {
				due, _ := h.due.LoadAndDelete(frame.StreamID)
				err = answered(codeOf(frame), time.Since(due.(time.Time)))
				<-h.open
			}
		case *http2.RSTStreamFrame:
			if frame.ErrCode != http2.ErrCodeNo {
				err = fmt.Errorf("the server reset a call: %v", frame.ErrCode)
			}
		}
		if err != nil {
			return err
		}
	}
}

func codeOf(trailers *http2.MetaHeadersFrame) codes.Code {
	for _, field := range trailers.Fields {
		if field.Name != "grpc-status" {
			continue
		}
		code, err := strconv.ParseUint(field.Value, 10, 32)
		if err == nil {
			return codes.Code(code)
		}
	}
	return codes.Unknown
}

// close waits for every answer, or for ctx to end.
func (h *hose) close(ctx context.Context) {
	for range maxHoseCalls {
		select {
		case h.open <- struct{}{}:
		case <-ctx.Done():
		}
	}
	_ = h.conn.Close()
}
