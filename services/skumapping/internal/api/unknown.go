package api

import (
	"context"
	"maps"
	"slices"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
	"github.com/tallyport/tallyport/services/skumapping/internal/store"
)

// maxNearest bounds the similarity searches of one call.
const maxNearest = 25

// nearestProducts has, for some unknown SKUs, the product that is most like each.
type nearestProducts map[sku.Master]sku.Master

// findNearest runs after an edit has been stored, so a failure only costs the hints.
func (s *Server) findNearest(ctx context.Context, unknown []sku.Master) nearestProducts {
	nearest := nearestProducts{}
	for _, master := range unknown {
		if len(nearest) < maxNearest {
			nearest[master] = ""
		}
	}
	alike, err := s.Store.ProductsLike(ctx, slices.Collect(maps.Keys(nearest)))
	if err != nil {
		s.Log.WarnContext(ctx, "the products nearest to unknown SKUs were not found", "error", err)
	}
	speller := sku.NewSpeller(alike)
	for master := range nearest {
		nearest[master] = speller.Nearest(master)
	}
	return nearest
}

func (n nearestProducts) name(unknown []sku.Master) (messages []*skumappingv1.UnknownSku) {
	for _, master := range unknown {
		messages = append(messages, &skumappingv1.UnknownSku{Sku: string(master), NearestSku: string(n[master])})
	}
	return messages
}

func (s *Server) nameUnknown(ctx context.Context, unknown []sku.Master) []*skumappingv1.UnknownSku {
	return s.findNearest(ctx, unknown).name(unknown)
}

func (s *Server) ListUnknownSkus(ctx context.Context, req *skumappingv1.ListUnknownSkusRequest) (*skumappingv1.ListUnknownSkusResponse, error) {
	p, err := page.Parse[sku.Master](req)
	if err != nil {
		return nil, err
	}
	listed, err := s.Store.UnknownUses(ctx, p, catalog.ChannelID(req.GetChannelId()))
	if err != nil {
		return nil, err
	}
	uses, next, err := page.Cut(p, listed.Items, func(u store.UnknownUse) sku.Master { return u.SKU }, unknownUse)
	return &skumappingv1.ListUnknownSkusResponse{Uses: uses, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}

func unknownUse(u store.UnknownUse) *skumappingv1.ListUnknownSkusResponse_Use {
	use := &skumappingv1.ListUnknownSkusResponse_Use{
		Sku: string(u.SKU), UserCount: u.Users, User: &skumappingv1.ListUnknownSkusResponse_Use_KitSku{KitSku: u.FirstUser.Code},
	}
	if u.FirstUser.IsListing() {
		key := &skumappingv1.ListingKey{ChannelId: string(u.FirstUser.Channel), ListingSku: u.FirstUser.Code}
		use.User = &skumappingv1.ListUnknownSkusResponse_Use_Listing{Listing: key}
	}
	return use
}
