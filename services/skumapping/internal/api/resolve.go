package api

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tallyport/tallyport/pkg/access"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
	"github.com/tallyport/tallyport/services/skumapping/internal/wire"
)

// maxResolvedItems bounds an answer: lines times the master SKUs in each.
const maxResolvedItems = 100_000

// maxResolvedKitItems bounds its kits in the same way. Any 100 lines are within both.
const maxResolvedKitItems = 100 * catalog.MaxKitItems

func (s *Server) Resolve(ctx context.Context, req *skumappingv1.ResolveRequest) (*skumappingv1.ResolveResponse, error) {
	var fields apierr.Fields
	channel, at := catalog.ChannelID(req.GetChannelId()), fields.Time(req.GetOrderTime(), "order_time")
	listings := make([]sku.Listing, len(req.GetLines()))
	for i, line := range req.GetLines() {
		listings[i] = fields.Listing(line.GetListingSku(), "lines[%d].listing_sku", i)
	}
	if err := fields.Err(); err != nil {
		return nil, err
	}
	resolved, err := s.Store.Resolve(ctx, channel, at, listings)
	if err != nil {
		return nil, err
	}
	sighted := resolved.NewByRule
	if !req.GetPeek() {
		sighted = append(sighted, resolved.Unmapped...)
	}
	if scope := access.ScopeFrom(ctx); len(scope) > 0 && !scope.Limits(access.ByChannel) {
		sighted = nil // a warehouse reads a channel's listings for its pick lists, and adds none
	}
	err = s.Store.RecordSightings(ctx, resolved, sighted)
	if err != nil {
		s.Log.WarnContext(ctx, "listings were resolved but not recorded", "channel", channel, "error", err)
	}

	response := &skumappingv1.ResolveResponse{AsOfSequence: resolved.AsOf}
	totals, items, kitItems := sku.Totals{}, 0, 0
	for i, listing := range listings {
		recipe := resolved.Recipes[listing]
		mapped := len(recipe.Items) > 0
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
		var kits kit.List
		if req.GetWithKits() {
			kits = resolved.Kits[listing]
		}
		kitItems += kits.Size()
		if kitItems > maxResolvedKitItems {
			return nil, apierr.Invalid("lines", "have kits of more than %d items", maxResolvedKitItems)
		}
		response.Lines = append(response.Lines, &skumappingv1.ResolvedLine{
			ListingSku: string(listing),
			Items:      wire.Items(recipe.Items, quantity),
			Unmapped:   !mapped,
			ValidFrom:  stamp.Proto(recipe.From),
			ValidUntil: stamp.Proto(recipe.Until),
			DependsOn:  recipe.DependsOn,
			Kits:       wire.Kits(kits),
		})
		if req.GetLinesOnly() {
			clear(totals)
		}
	}
	response.Items = wire.Items(totals.Items(), 1)
	if req.GetWarehouseId() != "" {
		response.PickList, err = s.pickList(ctx, catalog.WarehouseID(req.GetWarehouseId()), totals.Items())
	}
	return response, err
}

func (s *Server) pickList(ctx context.Context, warehouse catalog.WarehouseID, items []sku.Item) ([]*skumappingv1.Pick, error) {
	found, err := s.Store.ProductsOf(ctx, items)
	products := map[sku.Master]catalog.Product{}
	for _, product := range found {
		products[product.SKU] = product
	}
	var binned, others []*skumappingv1.Pick
	for _, item := range items {
		product := products[item.SKU]
		there := product.In(warehouse)
		pick := &skumappingv1.Pick{Sku: string(item.SKU), Quantity: item.Quantity, Name: product.Name, ItemCode: string(there.Code), Bin: there.Bin}
		if there.Bin != "" {
			binned = append(binned, pick)
		} else {
			others = append(others, pick)
		}
	}
	slices.SortStableFunc(binned, func(a, b *skumappingv1.Pick) int { return cmp.Compare(a.GetBin(), b.GetBin()) })
	return append(binned, others...), err
}
