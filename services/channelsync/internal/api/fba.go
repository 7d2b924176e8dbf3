package api

import (
	"context"
	"strings"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/worker"
)

// maxNamedListings is how many of a warehouse's unmapped listings a status names.
const maxNamedListings = 20

// platformWarehouses returns inventory's, if a request names any.
func (s *Server) platformWarehouses(ctx context.Context, asked *channelsyncv1.Connection) (connection.Countries, error) {
	if len(asked.GetAmazon().GetPlatformWarehouses()) == 0 {
		return nil, nil
	}
	countries, err := worker.PlatformWarehouses(ctx, s.Others.Inventory)
	return countries, apierr.Relay("inventory", err)
}

// fbaStatus is nil for a channel that has nothing to do with FBA.
func (s *Server) fbaStatus(ctx context.Context, settings connection.Settings) (*channelsyncv1.FbaStatus, error) {
	_, isAmazon := settings.Platform.(connection.Amazon)
	if !isAmazon {
		return nil, nil
	}
	state, err := s.Store.Fulfilled(ctx, settings.Channel)
	if err != nil {
		return nil, err
	}
	work, err := s.Store.PlatformWork(ctx, settings.Channel)
	if err != nil {
		return nil, err
	}
	status := &channelsyncv1.FbaStatus{
		Problem:      strings.Join(state.Stock.Doubts, "; "),
		SalesTime:    stamp.Proto(state.Sales.Through),
		SalesError:   state.Sales.Error,
		WaitingSales: work.WaitingSales, WaitingFor: work.WaitingFor,
	}
	for _, w := range state.Stock.Warehouses {
		if w.Unused {
			continue
		}
		message := &channelsyncv1.FbaStatus_Warehouse{
			WarehouseId: w.ID, MarketplaceIds: w.Marketplaces, CountTime: stamp.Proto(w.Counted), Error: w.Error, UnmappedListings: int64(len(w.Unmapped)),
		}
		for _, name := range w.Unmapped[:min(len(w.Unmapped), maxNamedListings)] {
			message.UnmappedListingSkus = append(message.UnmappedListingSkus, string(name))
		}
		status.Warehouses = append(status.Warehouses, message)
	}
	switch {
	case status.GetProblem() != "" || len(state.Stock.Warehouses) > 0:
		return status, nil
	case work.HasListings:
		status.Problem = "Amazon fulfils some listings, and their stock and sales are not followed: create a platform warehouse in their marketplace's country"
		return status, nil
	default:
		return nil, nil
	}
}
