// Package client connects Go programs to Tallyport. With pkg/api, it is the project's only stable
// Go API.
package client

import (
	"context"
	"fmt"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/caller"
)

// maxResponseBytes leaves room for a full batch of large kits.
const maxResponseBytes = 64 << 20

// Client holds the services at one address. It is safe for concurrent use.
type Client struct {
	Inventory  inventoryv1.InventoryServiceClient
	SKUMapping skumappingv1.SkuMappingServiceClient

	conn *grpc.ClientConn
}

// New returns a client for address. It connects on first use, without TLS unless options say
// otherwise.
func New(address string, options ...grpc.DialOption) (*Client, error) {
	defaults := []grpc.DialOption{
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxResponseBytes)),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 10 * time.Second, Timeout: 5 * time.Second}),
		// gRPC's own back-off grows to two minutes, long after a restarted server is back.
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: 50 * time.Millisecond, Multiplier: 1.6, Jitter: 0.2, MaxDelay: 500 * time.Millisecond},
			MinConnectTimeout: 5 * time.Second,
		}),
	}
	conn, err := grpc.NewClient(address, append(defaults, options...)...)
	if err != nil {
		return nil, fmt.Errorf("connect to %s: %w", address, err)
	}
	return &Client{
		Inventory:  inventoryv1.NewInventoryServiceClient(conn),
		SKUMapping: skumappingv1.NewSkuMappingServiceClient(conn),
		conn:       conn,
	}, nil
}

// Close ends the connection and the calls on it.
func (c *Client) Close() error { return c.conn.Close() }

// WithCaller names the program in the ledger entries and events that its calls cause.
func WithCaller(name string) grpc.DialOption { return grpc.WithPerRPCCredentials(callerName(name)) }

type callerName string

func (n callerName) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{caller.Header: string(n)}, nil
}

func (callerName) RequireTransportSecurity() bool { return false }
