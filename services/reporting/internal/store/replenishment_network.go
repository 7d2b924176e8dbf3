package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
	"github.com/tallyport/tallyport/services/reporting/internal/replenishment"
	"github.com/tallyport/tallyport/services/reporting/internal/store/sqlc"
)

// stages has the states of a delivery that is not simply under way.
var stages = map[string]replenishment.Stage{
	"draft":             replenishment.Draft,
	"port_arrived":      replenishment.Landed,
	"warehouse_inbound": replenishment.Landed,
	"available":         replenishment.Landed,
}

// network reads what all SKUs share. It also returns the kits that are packed, outer first: all, or those that concern one SKU.
func (s Snapshot) network(ctx context.Context, only sku.Master) (replenishment.Network, []sku.Master, error) {
	today, zone, err := s.today()
	if err != nil {
		return replenishment.Network{}, nil, err
	}
	n := replenishment.NewNetwork(today)
	var (
		platforms []string
		set       []sqlc.LeadTime
		open      []sqlc.Delivery
	)
	batch := new(pgx.Batch)
	postgres.QueueInto(batch, queries.ListPlatforms, &platforms)
	postgres.QueueInto(batch, queries.ListLeadTimes, &set)
	postgres.QueueInto(batch, queries.ListOpenDeliveries, &open)
	postgres.QueueRows(batch, queries.ListRoutes, replenishment.MaxSamples, func(row sqlc.ListRoutesRow) {
		timings := n.TimingsOf(routeOf(row.WarehouseID, row.OriginID, row.Supplier))
		timings.Deliveries = row.Deliveries
		timings.Taken = postgres.Convert(row.Seconds, func(seconds int64) time.Duration { return time.Duration(seconds) * time.Second })
	})
	err = s.tx.SendBatch(ctx, batch).Close()
	if err != nil {
		return n, nil, err
	}
	for _, id := range platforms {
		n.Platforms[replenishment.WarehouseID(id)] = true
	}
	for _, row := range set {
		n.TimingsOf(routeOf(row.WarehouseID, row.OriginID, row.Supplier)).Set = int(row.Days)
	}
	for _, row := range open {
		n.AddDelivery(costing.Document{Kind: costing.DocumentKind(row.Kind), ID: costing.DocumentID(row.ID)}, deliveryOf(row, zone))
	}
	kits, err := s.addKits(ctx, n, only)
	return n, kits, err
}

func deliveryOf(row sqlc.Delivery, zone *time.Location) replenishment.Delivery {
	delivery := replenishment.Delivery{
		Route: routeOf(row.WarehouseID, row.OriginID, row.Supplier), Stage: stages[row.State], Stuck: row.Stuck,
		Start: replenishment.DayOf(row.StartTime, zone),
	}
	if !row.Eta.IsZero() {
		delivery.ETA = replenishment.DayOf(row.Eta, zone)
	}
	return delivery
}

func (s Snapshot) addKits(ctx context.Context, n replenishment.Network, only sku.Master) ([]sku.Master, error) {
	db := postgres.Planned(s.tx)
	packed, err := queries.ListPackedKits(ctx, db, string(only))
	if err != nil || len(packed) == 0 {
		return nil, err
	}
	parts, err := queries.ListRecipes(ctx, db, packed)
	if err != nil {
		return nil, err
	}
	for _, row := range parts {
		kit := sku.Master(row.Kit)
		n.Recipes[kit] = append(n.Recipes[kit], sku.Item{SKU: sku.Master(row.Part), Quantity: row.Quantity})
	}
	stocked, err := queries.ListShelvesOf(ctx, db, postgres.Texts(slices.Collect(maps.Keys(n.Recipes))))
	if err != nil {
		return nil, err
	}
	for _, row := range stocked {
		n.StockedKits[shelfKey(row.SKU, row.WarehouseID)] = true
	}
	kits := postgres.Convert(packed, func(kit string) sku.Master { return sku.Master(kit) })
	n.Recipes.OuterFirst(kits)
	return kits, nil
}
