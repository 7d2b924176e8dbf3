package store

import (
	"context"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
	"github.com/tallyport/tallyport/services/skumapping/internal/store/sqlc"
)

// UnknownUse is a master SKU that things are made of, and that has no product record.
type UnknownUse struct {
	SKU       sku.Master
	FirstUser catalog.Ref
	Users     int64
}

// UnknownUses lists those in kits and in the listings of one channel, or of all.
func (s *Store) UnknownUses(ctx context.Context, p page.Page[sku.Master], channel catalog.ChannelID) (feed.Listed[UnknownUse], error) {
	params := sqlc.ListUnknownUsesParams{Channel: string(channel), After: string(p.After), MaxRows: int64(p.Limit())}
	return feed.ReadListAs(ctx, s.pool, queries.ListUnknownUses, params, func(row sqlc.ListUnknownUsesRow) UnknownUse {
		return UnknownUse{SKU: sku.Master(row.PartCode), FirstUser: catalog.Ref{Channel: row.UserChannelID, Code: row.UserCode}, Users: row.Users}
	})
}

// ProductsLike returns a few products for each SKU that look like it.
func (s *Store) ProductsLike(ctx context.Context, skus []sku.Master) ([]sku.Master, error) {
	if len(skus) == 0 {
		return nil, nil
	}
	return queries.GetProductsLike(ctx, s.pool, postgres.Texts(skus))
}

// HasChannel reports whether a channel has any listing, or was ever given rules.
func (s *Store) HasChannel(ctx context.Context, channel catalog.ChannelID) (bool, error) {
	return queries.HasChannel(ctx, s.pool, channel)
}

// unknownParts returns the master SKUs in a definition that have no product record, each once.
func (e *editor) unknownParts(definition catalog.Definition) (unknown []sku.Master) {
	seen := map[catalog.Ref]bool{}
	for _, part := range definition.Parts() {
		_, exists := e.graph[part]
		if !exists && !part.IsListing() && !seen[part] {
			seen[part] = true
			unknown = append(unknown, sku.Master(part.Code))
		}
	}
	return unknown
}
