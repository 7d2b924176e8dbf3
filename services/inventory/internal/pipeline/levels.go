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
		p.hints.update(levels, time.Now()) // Redis is not told of each change to plentiful stock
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

// CheckGate returns PostgreSQL's figures for some rows, and the rows for which Redis has figures
// that PostgreSQL never had. With overwrite it then forces the former into Redis.
func (p *Pipeline) CheckGate(ctx context.Context, keys []stock.RowKey, overwrite bool) (rows []stock.Row, wrong []stock.RowKey, err error) {
	cached, asOf := p.gate.Read(ctx, keys), time.Now() // first, so that a right one cannot be ahead
	book, err := p.store.Look(ctx, keys)
	if err != nil {
		return nil, nil, err
	}
	for _, key := range keys {
		if _, err := book.Warehouse(key.Warehouse); err != nil {
			return nil, nil, err
		}
		row := book.Row(key)
		if level, there := cached[key]; there && (level.Version > row.Version || level.Version == row.Version && (level.Physical != row.Physical || level.Reserved != row.Reserved)) {
			wrong = append(wrong, key)
		}
		rows = append(rows, row)
	}
	if overwrite {
		if err := p.gate.Overwrite(ctx, book.Levels(), asOf); err != nil {
			return nil, nil, &apierr.UnavailableError{Server: "Redis", Cause: err}
		}
	}
	return rows, wrong, nil
}
