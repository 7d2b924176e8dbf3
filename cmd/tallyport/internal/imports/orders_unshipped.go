package imports

import (
	"context"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sku"
)

// isService reports whether a row takes no stock. One that needs no shipping may still be goods, as
// when they are collected, and is taken for that if its listing is mapped.
func (r *ordersRun) isService(row *table.Row) (bool, error) {
	needsNoShipping := row.Err() == nil && row.Says(fieldShipping)
	if !needsNoShipping {
		return false, nil
	}
	name, invalid := sku.ParseListing(row.Text(fieldListing))
	if invalid != nil {
		return true, nil //nolint:nilerr // a tip has no SKU
	}
	mapped, err := r.isMapped(name)
	return !mapped, err
}

// mappedIn returns a function that says whether a channel's listing is mapped, and asks once for each.
func mappedIn(ctx context.Context, c *client.Client, channel string) func(sku.Listing) (bool, error) {
	mapped := map[sku.Listing]bool{}
	note := func(name sku.Listing, line *skumappingv1.ResolvedLine) { mapped[name] = !line.GetUnmapped() }
	return func(name sku.Listing) (_ bool, err error) {
		if _, asked := mapped[name]; !asked {
			err = peek(ctx, c, channel, []sku.Listing{name}, note)
		}
		return mapped[name], err
	}
}
