package pipeline

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// Levels reads rows from Redis, and from PostgreSQL what Redis lacks or, if consistent, all of them.
func (p *Pipeline) Levels(ctx context.Context, keys []stock.RowKey, consistent bool) (stock.Levels, error) {
	levels := stock.Levels{}
	if !consistent {
		levels = p.gate.Read(ctx, keys)
	}
	missing := slices.DeleteFunc(slices.Clone(keys), func(key stock.RowKey) bool {
		_, cached := levels[key]
		return cached
	})
	if len(missing) == 0 {
		return levels, nil
	}
	asOf := time.Now()
	book, err := p.store.Look(ctx, missing)
	if err != nil {
		return nil, err
	}
	fresh := book.Levels()
	if !consistent {
		p.gate.Refresh(ctx, fresh, asOf)
	}
	maps.Copy(levels, fresh)
	return levels, nil
}

// OverwriteGate forces PostgreSQL's figures for some rows into Redis, and returns them.
func (p *Pipeline) OverwriteGate(ctx context.Context, keys []stock.RowKey) ([]stock.Row, error) {
	asOf := time.Now()
	book, err := p.store.Look(ctx, keys)
	if err != nil {
		return nil, err
	}
	rows := make([]stock.Row, len(keys))
	for i, key := range keys {
		if _, err := book.Warehouse(key.Warehouse); err != nil {
			return nil, err
		}
		rows[i] = book.Row(key)
	}
	if err := p.gate.Overwrite(ctx, book.Levels(), asOf); err != nil {
		return nil, &apierr.UnavailableError{Server: "Redis", Cause: err}
	}
	return rows, nil
}
