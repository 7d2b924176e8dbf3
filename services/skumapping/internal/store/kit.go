package store

import (
	"context"
	"maps"
	"math"
	"time"

	"github.com/jackc/pgx/v5"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
	"github.com/tallyport/tallyport/services/skumapping/internal/store/sqlc"
)

// historyStep is how many of a product's edits are read at a time.
const historyStep = 100

// ResolvedKit is what a kit is made of.
type ResolvedKit struct {
	Recipe []sku.Item
	Inner  kit.List
	// Changed is when other components last gave way to these, at any depth.
	Changed time.Time
}

// ResolveKit flattens a kit on one snapshot.
func (s *Store) ResolveKit(ctx context.Context, master sku.Master) (resolved ResolvedKit, err error) {
	err = postgres.Snapshot(ctx, s.pool, func(tx pgx.Tx) error {
		product, err := getProduct(ctx, tx, master, &apierr.NotFoundError{Kind: "product", ID: string(master)})
		if err != nil {
			return err
		}
		if len(product.Components) == 0 {
			return apierr.Invalid("sku", "must be a kit, and product %s has no components: give it some with SetProduct", master)
		}
		graph := catalog.Graph{}
		err = completeGraph(ctx, tx, graph, product.Ref())
		if err != nil {
			return err
		}
		flattener := catalog.NewFlattener(graph, time.Time{})
		recipe, err := flattener.Flatten(product.Ref())
		if err != nil {
			return err
		}
		resolved = ResolvedKit{Recipe: recipe.Items, Inner: flattener.InnerKits(product.Ref())}
		resolved.Changed, err = lastChange(ctx, tx, graph)
		return err
	})
	return resolved, err
}

// lastChange is the latest change of components among a graph's kits.
func lastChange(ctx context.Context, db postgres.Querier, graph catalog.Graph) (latest time.Time, err error) {
	for ref, definition := range graph {
		if !definition.Defined() {
			continue
		}
		changed, err := componentsChanged(ctx, db, ref)
		if err != nil {
			return latest, err
		}
		latest = stamp.Latest(latest, changed)
	}
	return latest, nil
}

// componentsChanged goes back through a kit's history until it had other components, and returns the
// time of the edit after that. It is zero if the kit never had.
func componentsChanged(ctx context.Context, db postgres.Querier, product catalog.Ref) (time.Time, error) {
	var current sku.Totals
	var since time.Time
	params := sqlc.ListHistoryOfParams{Code: product.Code, Before: math.MaxInt64, MaxRows: historyStep}
	for {
		rows, err := queries.ListHistoryOf(ctx, db, params)
		if err != nil || len(rows) == 0 {
			return time.Time{}, err
		}
		for _, row := range rows {
			components, err := componentsAfter(feed.Entry(row))
			switch {
			case err != nil:
				return time.Time{}, err
			case current == nil || maps.Equal(components, current):
				current, since = components, row.Time
			case len(components) > 0:
				return since, nil
			}
			params.Before = row.Sequence
		}
	}
}

func componentsAfter(edit feed.Entry) (sku.Totals, error) {
	event := new(skumappingv1.Event)
	err := edit.Decode(event)
	components := sku.Totals{}
	for _, item := range event.GetProductSet().GetComponents() {
		components[sku.Master(item.GetSku())] += item.GetQuantity()
	}
	return components, err
}
