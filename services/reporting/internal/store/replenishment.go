package store

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reporting/internal/replenishment"
	"github.com/tallyport/tallyport/services/reporting/internal/store/sqlc"
)

// pageSKUs is how many SKUs of a replenishment report are in memory at a time.
const pageSKUs = 1000

// Advise gives use the advice for one SKU, or for all if that is empty, by SKU and then warehouse.
func (s Snapshot) Advise(ctx context.Context, only sku.Master, policy replenishment.Policy, use func(*replenishment.Advice) error) error {
	network, packedKits, err := s.network(ctx, only)
	if err != nil {
		return err
	}
	planner := replenishment.NewPlanner(network, policy)
	for kits := range slices.Chunk(packedKits, pageSKUs) {
		products, err := s.products(ctx, kits)
		if err != nil {
			return err
		}
		for _, kit := range products {
			planner.AddKit(kit)
		}
	}

	// PostgreSQL reads the next page while this one is planned.
	pages := make(chan []replenishment.Product)
	group, ctx := errgroup.WithContext(ctx)
	read := func(skus []sku.Master) error {
		products, err := s.products(ctx, skus)
		if err != nil {
			return err
		}
		select {
		case pages <- products:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	group.Go(func() error {
		defer close(pages)
		if only != "" {
			return read([]sku.Master{only})
		}
		return s.eachPageOfSKUs(ctx, planner.Components(), read)
	})
	group.Go(func() error { return adviseOnPages(planner, pages, use) })
	return group.Wait()
}

func adviseOnPages(planner *replenishment.Planner, pages <-chan []replenishment.Product, use func(*replenishment.Advice) error) error {
	for page := range pages {
		for _, product := range page {
			for advice := range planner.Advise(product) {
				err := use(advice)
				if err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// eachPageOfSKUs goes in order through the SKUs that have a shelf, and some sorted others.
func (s Snapshot) eachPageOfSKUs(ctx context.Context, others []sku.Master, use func([]sku.Master) error) error {
	for after := ""; ; {
		shelved, err := queries.ListShelvedSKUs(ctx, postgres.Planned(s.tx), sqlc.ListShelvedSKUsParams{After: after, MaxRows: pageSKUs})
		if err != nil {
			return err
		}
		if len(shelved) == 0 {
			return use(others)
		}
		after = shelved[len(shelved)-1]
		page := postgres.Convert(shelved, func(master string) sku.Master { return sku.Master(master) })
		for len(others) > 0 && others[0] <= sku.Master(after) {
			page, others = append(page, others[0]), others[1:]
		}
		slices.Sort(page)
		err = use(slices.Compact(page))
		if err != nil {
			return err
		}
	}
}

// products returns one for each SKU, in their order.
func (s Snapshot) products(ctx context.Context, skus []sku.Master) ([]replenishment.Product, error) {
	products := make([]replenishment.Product, len(skus))
	bySKU := make(map[string]*replenishment.Product, len(skus))
	for i, master := range skus {
		products[i].SKU, bySKU[string(master)] = master, &products[i]
	}
	db, texts := postgres.Planned(s.tx), postgres.Texts(skus)

	names, err := queries.GetNames(ctx, db, texts)
	if err != nil {
		return nil, err
	}
	for _, row := range names {
		bySKU[row.SKU].Name = row.Name
	}
	supplies, err := queries.GetSupplies(ctx, db, sqlc.GetSuppliesParams{SKUs: texts, Since: s.Now.AddDate(0, 0, -replenishment.LookBack)})
	if err != nil {
		return nil, err
	}
	for _, row := range supplies {
		bySKU[row.SKU].Supplies = append(bySKU[row.SKU].Supplies, supplyOf(row))
	}
	shelves, err := queries.GetShelves(ctx, db, texts)
	if err != nil {
		return nil, err
	}
	for _, row := range shelves {
		shelf, err := shelfOf(row)
		if err != nil {
			return nil, err
		}
		bySKU[row.SKU].Shelves = append(bySKU[row.SKU].Shelves, shelf)
	}
	return products, nil
}

func supplyOf(row sqlc.GetSuppliesRow) replenishment.Supply {
	return replenishment.Supply{
		Route: routeOf(row.WarehouseID, row.OriginID, row.Supplier), Units: row.Units, Last: row.Last,
		Price: money.Price{Money: money.Money{Amount: row.Amount, Currency: row.Currency}, Per: row.PricedPer},
	}
}

func routeOf(warehouse, origin, supplier string) replenishment.Route {
	return replenishment.Route{Warehouse: replenishment.WarehouseID(warehouse), Origin: replenishment.WarehouseID(origin), Supplier: supplier}
}

// today returns the date in the zone of the copy, and that zone.
func (s Snapshot) today() (replenishment.Day, *time.Location, error) {
	zone, err := time.LoadLocation(s.TimeZone)
	if err != nil {
		return 0, nil, err
	}
	return replenishment.DayOf(s.Now, zone), zone, nil
}
