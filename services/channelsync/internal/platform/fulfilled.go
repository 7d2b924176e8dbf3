package platform

import (
	"context"
	"errors"

	"github.com/tallyport/tallyport/pkg/fba"
	"github.com/tallyport/tallyport/services/channelsync/internal/fulfilled"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
)

var (
	// ErrTheirs is for an entry whose listing the platform fulfils itself, and whose figure is not ours to set.
	ErrTheirs = errors.New("the platform fulfils this listing")
	// ErrNotReady and ErrNoReport say that a report is still being made, or that it never will be.
	ErrNotReady = errors.New("the report is not ready")
	ErrNoReport = errors.New("the report was cancelled")
)

// Fulfiller is a marketplace that also holds the seller's stock, and ships it. Its search for orders
// leaves out those that it ships.
type Fulfiller interface {
	// Holdings returns all that it could ship to a marketplace's buyers.
	Holdings(ctx context.Context, marketplace string) ([]fba.Holding, error)
	// RequestSales asks for a report of what it has shipped, and returns the report's id.
	RequestSales(ctx context.Context, marketplaces []string, period fulfilled.Period) (string, error)
	// ReadSales gives use each sale of a report, and returns why any rows were left out. After a Refusal
	// the report is lost.
	ReadSales(ctx context.Context, report string, use func(fulfilled.Sale) error) (leftOut, err error)
	// Order returns one order, whoever ships it.
	Order(ctx context.Context, id order.ID) (order.Snapshot, error)
}
