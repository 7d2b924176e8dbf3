package fba

import (
	"context"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/sku"
)

// resolveSize keeps an answer within SKU mapping's limit, even if every listing is a full kit.
const resolveSize = 100

// beforePromotions is the time that listings are read as of. A promotion changes what the seller
// packs for an order, and not what Amazon has on its shelf.
var beforePromotions = time.Unix(1, 0)

// Recipes says what some listings are in the warehouse. A kit is packed if that has ever had or been sent it so.
func (w Warehouse) Recipes(ctx context.Context, listings []sku.Listing) (Recipes, error) {
	stocked := map[sku.Master]bool{}
	lines, err := w.resolve(ctx, listings, true)
	if err != nil {
		return nil, err
	}
	for _, line := range lines {
		for _, k := range line.GetKits() {
			stocked[sku.Master(k.GetSku())] = false
		}
	}
	for master := range stocked {
		stocked[master], err = w.hasStocked(ctx, master)
		if err != nil {
			return nil, err
		}
	}
	return recipesOf(lines, func(master sku.Master) bool { return stocked[master] }), nil
}

// RecipesPacking is Recipes for a caller that knows which kits are packed.
func (w Warehouse) RecipesPacking(ctx context.Context, listings []sku.Listing, packed func(sku.Master) bool) (Recipes, error) {
	lines, err := w.resolve(ctx, listings, true)
	return recipesOf(lines, packed), err
}

// Queue puts listings that are not mapped in SKU mapping's queue.
func (w Warehouse) Queue(ctx context.Context, unmapped []sku.Listing) error {
	_, err := w.resolve(ctx, unmapped, false)
	return err
}

// resolve leaves out the names that no listing can have.
func (w Warehouse) resolve(ctx context.Context, listings []sku.Listing, peek bool) (map[sku.Listing]*skumappingv1.ResolvedLine, error) {
	listings = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(listings))), func(name sku.Listing) bool {
		_, err := sku.ParseListing(string(name))
		return err != nil
	})
	lines := map[sku.Listing]*skumappingv1.ResolvedLine{}
	for chunk := range slices.Chunk(listings, resolveSize) {
		request := &skumappingv1.ResolveRequest{ChannelId: w.Channel, OrderTime: timestamppb.New(beforePromotions), LinesOnly: true, WithKits: true, Peek: peek}
		for _, name := range chunk {
			request.Lines = append(request.Lines, &skumappingv1.ResolveRequest_Line{ListingSku: string(name), Quantity: 1})
		}
		answer, err := w.Services.SKUMapping.Resolve(ctx, request)
		if err != nil {
			return nil, err
		}
		for i, line := range answer.GetLines() {
			lines[chunk[i]] = line
		}
	}
	return lines, nil
}

// recipesOf takes a kit as packed if it is stocked so, and else as its components.
func recipesOf(lines map[sku.Listing]*skumappingv1.ResolvedLine, stocked func(sku.Master) bool) Recipes {
	recipes := Recipes{}
	for name, line := range lines {
		units := sku.Totals{}
		kit.Add(units, kit.Items(line.GetItems()), 1)
		kits := kit.Read(line.GetKits())
		quota := kits.Quota(1)
		for _, k := range kits {
			if stocked(k.SKU) {
				k.Pack(units, quota[k.SKU])
				quota.Use(k, quota[k.SKU])
			}
		}
		recipes[name] = units.Items()
	}
	return recipes
}
