package main

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/access"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// retryPause is a refused caller's back-off.
const retryPause = time.Second

// troublemaker is the client of a trouble. Its token is a service's, which has no limit on calls or streams.
type troublemaker struct {
	bench             *bench
	contender         *contender
	conns             []*grpc.ClientConn
	answered, refused atomic.Int64
}

func (m *troublemaker) lines() []*inventoryv1.OrderLine { return m.contender.workload.orders[0].lines }

func (m *troublemaker) dial(count int, options ...grpc.DialOption) ([]*grpc.ClientConn, error) {
	token, err := m.bench.token(access.Service, nil)
	if err != nil {
		return nil, err
	}
	for range count {
		conn, err := client.Dial(m.contender.process.Address, append(options, client.WithToken(token))...)
		if err != nil {
			return nil, err
		}
		m.conns = append(m.conns, conn)
	}
	return m.conns, nil
}

func (m *troublemaker) hangUp() {
	for _, conn := range m.conns {
		_ = conn.Close()
	}
}

// flood has callers repeat one BatchReserve.
func (m *troublemaker) flood(connections, callers int, request proto.Message, options ...grpc.DialOption) (troubleRun, error) {
	encoded, err := proto.Marshal(request)
	if err != nil {
		return nil, err
	}
	conns, err := m.dial(connections, options...)
	return m.repeat(conns, callers, batchReserve, func(int) []byte { return encoded }), err
}

// repeat starts all callers at once, and each calls again when it has an answer.
func (m *troublemaker) repeat(conns []*grpc.ClientConn, callers int, method string, request func(caller int) []byte) troubleRun {
	return func(ctx context.Context) error {
		var calling errgroup.Group
		for caller := range callers {
			calling.Go(func() error {
				for ctx.Err() == nil {
					err := conns[caller%len(conns)].Invoke(ctx, method, request(caller), nil, grpc.ForceCodecV2(asEncoded{}))
					switch status.Code(err) {
					case codes.OK, codes.InvalidArgument:
						m.answered.Add(1)
					case codes.ResourceExhausted:
						m.refused.Add(1)
						time.Sleep(retryPause)
					default:
						return unlessEnded(ctx, err)
					}
				}
				return nil
			})
		}
		return calling.Wait()
	}
}

// stall opens calls, and reads none of their answers.
func (m *troublemaker) stall(conns []*grpc.ClientConn, calls int, method string, request func(call int) proto.Message) troubleRun {
	return func(ctx context.Context) error {
		for call := range calls {
			stream, err := conns[call%len(conns)].NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, method)
			if err == nil {
				err = stream.SendMsg(request(call))
			}
			if err != nil {
				return unlessEnded(ctx, err)
			}
		}
		<-ctx.Done()
		return nil
	}
}

func unlessEnded(ctx context.Context, err error) error {
	if ctx.Err() == nil {
		return err
	}
	return nil
}

// asEncoded sends bytes as they are and ignores the answer, so that a flood costs its sender little.
type asEncoded struct{}

func (asEncoded) Name() string { return "proto" }

func (asEncoded) Marshal(request any) (mem.BufferSlice, error) {
	return mem.BufferSlice{mem.SliceBuffer(request.([]byte))}, nil
}

func (asEncoded) Unmarshal(mem.BufferSlice, any) error { return nil }
