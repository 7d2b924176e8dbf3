package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
)

// UnknownUse is a master SKU that things are made of, and that has no product record.
type UnknownUse struct {
	SKU       sku.Master
	FirstUser catalog.Ref
	Users     int64
}

// UnknownUses lists those in kits and in the listings of one channel, or of all.
func (s *Store) UnknownUses(ctx context.Context, p page.Page[sku.Master], channel catalog.ChannelID) (feed.Listed[UnknownUse], error) {
	return feed.List(ctx, s.pool, func(row pgx.CollectableRow) (u UnknownUse, err error) {
		err = row.Scan(&u.SKU, &u.FirstUser.Channel, &u.FirstUser.Code, &u.Users)
		return u, err
	}, queries.Get("list_unknown_uses"), p.After, channel, p.Limit())
}

// ProductsLike returns a few products for each SKU that look like it.
func (s *Store) ProductsLike(ctx context.Context, skus []sku.Master) ([]sku.Master, error) {
	if len(skus) == 0 {
		return nil, nil
	}
	return postgres.Select(ctx, s.pool, pgx.RowTo[sku.Master], queries.Get("get_products_like"), postgres.Texts(skus))
}

// HasChannel reports whether a channel has any listing, or was ever given rules.
func (s *Store) HasChannel(ctx context.Context, channel catalog.ChannelID) (bool, error) {
	return postgres.One(ctx, s.pool, pgx.RowTo[bool], nil, queries.Get("has_channel"), channel)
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
