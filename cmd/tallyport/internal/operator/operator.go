// Package operator holds the commands that read from a running Tallyport, and what every
// command that calls one shares.
package operator

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// Remote is the flag that says where Tallyport runs.
type Remote struct {
	Address string `default:"127.0.0.1:7070" placeholder:"ADDR" help:"Where Tallyport listens (${default})."`
}

// Connect returns a client whose calls are recorded as the command line's.
func (r Remote) Connect() (*client.Client, error) {
	return client.New(r.Address, client.WithCaller("tallyport-cli"))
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
