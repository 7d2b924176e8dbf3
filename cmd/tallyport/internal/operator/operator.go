// Package operator holds the commands that read from a running Tallyport, and what every
// command that calls one shares.
package operator

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

const callerName = "tallyport-cli"

// Remote is the flag that says where Tallyport runs.
type Remote struct {
	Address string `default:"127.0.0.1:7070" placeholder:"ADDR" help:"Where Tallyport listens (${default})."`
}

// Connect returns a client whose calls are recorded as the command line's.
func (r Remote) Connect() (*client.Client, error) {
	return client.New(r.Address, client.WithCaller(callerName))
}

// Remotes is Remote for a command that also needs SKU mapping.
type Remotes struct {
	Remote            `embed:""`
	SKUMappingAddress string `name:"sku-mapping-address" placeholder:"ADDR" help:"Where SKU mapping listens, if not at --address."`
}

// Connect returns a client that reaches each service where it runs.
func (r Remotes) Connect() (*client.Client, error) {
	return client.NewSplit(client.Addresses{Default: r.Address, SKUMapping: r.SKUMappingAddress}, client.WithCaller(callerName))
}

// Explain words an error for a person, without gRPC's wrapping.
func Explain(err error) string {
	failure, remote := errors.AsType[interface {
		error
		GRPCStatus() *status.Status
	}](err)
	switch {
	case !remote:
		return err.Error()
	case failure.GRPCStatus().Code() == codes.Unavailable && client.Reason(failure) == 0:
		return fmt.Sprintf("cannot reach Tallyport: start it with `tallyport dev`, or pass --address (%s)", failure.GRPCStatus().Message())
	case strings.HasPrefix(failure.GRPCStatus().Message(), "unknown service"):
		return failure.GRPCStatus().Message() + ": it runs at another address; see --help"
	default:
		return failure.GRPCStatus().Message()
	}
}

// Stock yields every row that matches the request.
func Stock(ctx context.Context, c *client.Client, request *inventoryv1.ListStockRequest) iter.Seq2[*inventoryv1.Stock, error] {
	return client.All(func(token string) (*inventoryv1.ListStockResponse, error) {
		request.PageSize, request.PageToken = 1000, token
		return c.Inventory.ListStock(ctx, request)
	}, (*inventoryv1.ListStockResponse).GetStocks)
}
