// Package client connects Go programs to Tallyport. With pkg/api, it is the project's only stable
// Go API.
package client

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/fit"
)

// Client holds the services of one installation. It is safe for concurrent use.
type Client struct {
	Inventory      inventoryv1.InventoryServiceClient
	SKUMapping     skumappingv1.SkuMappingServiceClient
	Dispatch       dispatchv1.DispatchServiceClient
	Transfer       transferv1.TransferServiceClient
	Reconciliation reconciliationv1.ReconciliationServiceClient
	ChannelSync    channelsyncv1.ChannelSyncServiceClient
	Reporting      reportingv1.ReportingServiceClient

	conns map[string]*grpc.ClientConn
}

// Addresses say where each service listens. One that is left empty is at Default.
type Addresses struct {
	Default, Inventory, SKUMapping, Dispatch, Transfer, Reconciliation, ChannelSync, Reporting string
}

// New returns a client for the services at one address. It connects on first use, without TLS
// unless options say otherwise. It joins concurrent Reserve calls: see WithoutJoining.
func New(address string, options ...grpc.DialOption) (*Client, error) {
	return NewSplit(Addresses{Default: address}, options...)
}

// NewSplit is New for services that run apart.
func NewSplit(at Addresses, options ...grpc.DialOption) (*Client, error) {
	c := &Client{conns: map[string]*grpc.ClientConn{}}
	var failure error
	conn := func(address string) *grpc.ClientConn {
		if address = cmp.Or(address, at.Default); c.conns[address] == nil && failure == nil {
			c.conns[address], failure = Dial(address, options...)
		}
		return c.conns[address]
	}
	c.Inventory = inventoryv1.NewInventoryServiceClient(conn(at.Inventory))
	c.SKUMapping = skumappingv1.NewSkuMappingServiceClient(conn(at.SKUMapping))
	c.Dispatch = dispatchv1.NewDispatchServiceClient(conn(at.Dispatch))
	c.Transfer = transferv1.NewTransferServiceClient(conn(at.Transfer))
	c.Reconciliation = reconciliationv1.NewReconciliationServiceClient(conn(at.Reconciliation))
	c.ChannelSync = channelsyncv1.NewChannelSyncServiceClient(conn(at.ChannelSync))
	c.Reporting = reportingv1.NewReportingServiceClient(conn(at.Reporting))
	if failure != nil {
		return nil, errors.Join(failure, c.Close())
	}
	return c, nil
}

// Dial returns a connection with the settings that a Client's have. Calls are spread over the
// replicas that are up: those that the address resolves to, or a list such as "a:7070,b:7070".
func Dial(address string, options ...grpc.DialOption) (*grpc.ClientConn, error) {
	defaults := []grpc.DialOption{
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultServiceConfig(`{"loadBalancingConfig": [{"round_robin": {}}]}`),
		grpc.WithChainUnaryInterceptor(typeCall),
		grpc.WithChainStreamInterceptor(typeStream),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(fit.MaxBytes)),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 10 * time.Second, Timeout: 5 * time.Second}),
		// gRPC's own back-off grows to two minutes, long after a restarted server is back.
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: 50 * time.Millisecond, Multiplier: 1.6, Jitter: 0.2, MaxDelay: 500 * time.Millisecond},
			MinConnectTimeout: 5 * time.Second,
		}),
	}
	target := address
	if strings.Contains(address, ",") {
		replicas := listResolver(address)
		target, defaults = replicas.Scheme()+":///replicas", append(defaults, grpc.WithResolvers(replicas))
	}
	options = slices.Concat(defaults, options)
	if !slices.Contains(options, WithoutJoining()) {
		options = append(options, grpc.WithChainUnaryInterceptor(newJoiner(slotTime).intercept))
	}
	options = append(options, grpc.WithChainUnaryInterceptor(limitCall), grpc.WithChainStreamInterceptor(limitStream))
	conn, err := grpc.NewClient(target, options...)
	if err != nil {
		return nil, fmt.Errorf("connect to %s: %w", address, err)
	}
	return conn, nil
}

func listResolver(list string) *manual.Resolver {
	var state resolver.State
	for address := range strings.SplitSeq(list, ",") {
		address = strings.TrimSpace(address)
		state.Addresses = append(state.Addresses, resolver.Address{Addr: address, ServerName: address})
	}
	replicas := manual.NewBuilderWithScheme("list")
	replicas.InitialState(state)
	return replicas
}

// Close ends the connections and the calls on them.
func (c *Client) Close() (err error) {
	for _, conn := range c.conns {
		if conn != nil {
			err = errors.Join(err, conn.Close())
		}
	}
	return err
}
