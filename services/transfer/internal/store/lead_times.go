package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/transfer/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

// Supply is how goods reach a warehouse: from another one, or from a supplier.
type Supply struct {
	Warehouse, Origin transfer.WarehouseID
	Supplier          string
}

// LeadTime is how long a supply takes, as someone has set it.
type LeadTime struct {
	Supply
	Days int32
}

func (s *Store) SetLeadTime(ctx context.Context, l LeadTime) error {
	return postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		return queries.SaveLeadTime(ctx, tx, sqlc.SaveLeadTimeParams{WarehouseID: string(l.Warehouse), Origin: string(l.Origin), Supplier: l.Supplier, Days: l.Days})
	})
}

func (s *Store) DeleteLeadTime(ctx context.Context, of Supply) error {
	return postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		return queries.DeleteLeadTime(ctx, tx, sqlc.DeleteLeadTimeParams{WarehouseID: string(of.Warehouse), Origin: string(of.Origin), Supplier: of.Supplier})
	})
}

// LeadTimes lists those of some warehouses or, given nil, of all.
func (s *Store) LeadTimes(ctx context.Context, p page.Page[Supply], warehouses []string) ([]LeadTime, error) {
	rows, err := queries.ListLeadTimes(ctx, s.db.Reports, sqlc.ListLeadTimesParams{
		AfterWarehouseID: string(p.After.Warehouse), AfterOrigin: string(p.After.Origin), AfterSupplier: p.After.Supplier,
		WarehouseIDs: warehouses, MaxRows: int64(p.Limit()),
	})
	return postgres.Convert(rows, func(row sqlc.LeadTime) LeadTime {
		supply := Supply{Warehouse: transfer.WarehouseID(row.WarehouseID), Origin: transfer.WarehouseID(row.Origin), Supplier: row.Supplier}
		return LeadTime{Supply: supply, Days: row.Days}
	}), err
}
