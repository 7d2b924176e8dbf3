package api

import (
	"context"
	"fmt"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
	"github.com/tallyport/tallyport/services/skumapping/internal/wire"
)

// maxResolvedItems bounds an answer: lines times the master SKUs in each.
const maxResolvedItems = 100_000

func (s *Server) Resolve(ctx context.Context, req *skumappingv1.ResolveRequest) (*skumappingv1.ResolveResponse, error) {
	var fields apierr.Fields
	fields.Time(req.GetOrderTime(), "order_time")
	listings := make([]sku.Listing, len(req.GetLines()))
	for i, line := range req.GetLines() {
		listings[i] = fields.Listing(line.GetListingSku(), "lines[%d].listing_sku", i)
	}
	if err := fields.Err(); err != nil {
		return nil, err
	}
	resolved, err := s.Store.Resolve(ctx, catalog.ChannelID(req.GetChannelId()), listings)
	if err != nil {
		return nil, err
	}

	response := &skumappingv1.ResolveResponse{AsOfSequence: resolved.AsOf}
	totals, items := sku.Totals{}, 0
	for i, listing := range listings {
		recipe, mapped := resolved.Recipes[listing]
		if !mapped && !req.GetLinesOnly() {
			return nil, &apierr.NotMappedError{ChannelID: req.GetChannelId(), ListingSKU: string(listing)}
		}
		quantity := req.GetLines()[i].GetQuantity()
		if master, ok := totals.Add(recipe.Items, quantity); !ok {
			return nil, apierr.Invalid(fmt.Sprintf("lines[%d].quantity", i), "brings %s to more than %d", master, sku.MaxQuantity)
		}
		if items += len(recipe.Items); items > maxResolvedItems {
			return nil, apierr.Invalid("lines", "expand to more than %d items", maxResolvedItems)
		}
		response.Lines = append(response.Lines, &skumappingv1.ResolvedLine{
			ListingSku: string(listing),
			Items:      wire.Items(recipe.Items, quantity),
			Unmapped:   !mapped,
			DependsOn:  recipe.DependsOn,
		})
		if req.GetLinesOnly() {
			clear(totals)
		}
	}
	response.Items = wire.Items(totals.Items(), 1)
	return response, nil
}
