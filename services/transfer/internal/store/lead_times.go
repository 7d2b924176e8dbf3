package store

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/etag"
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
	Days     int32
	Note     string
	Revision etag.Revision
}

func asLeadTime(row sqlc.LeadTime) LeadTime {
	supply := Supply{Warehouse: transfer.WarehouseID(row.WarehouseID), Origin: transfer.WarehouseID(row.Origin), Supplier: row.Supplier}
	return LeadTime{Supply: supply, Days: row.Days, Note: row.Note, Revision: etag.Revision(row.Revision)}
}

// EditLeadTime stores what edit makes of a supply's lead time, which has no days if none is set.
func (s *Store) EditLeadTime(ctx context.Context, of Supply, seen string, edit func(LeadTime) (LeadTime, error)) (result LeadTime, err error) {
	key := sqlc.GetLeadTimeParams{WarehouseID: string(of.Warehouse), Origin: string(of.Origin), Supplier: of.Supplier}
	err = postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		err := queries.LockLeadTimes(ctx, tx)
		if err != nil {
			return err
		}
		row, err := queries.GetLeadTime(ctx, tx, key)
		if err != nil && !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		current := asLeadTime(row)
		current.Supply = of
		result, err = edit(current)
		if err != nil || result == current {
			return err
		}
		err = current.Revision.Check(seen)
		if err != nil {
			return err
		}
		row, err = queries.SaveLeadTime(ctx, tx, sqlc.SaveLeadTimeParams{
			WarehouseID: key.WarehouseID, Origin: key.Origin, Supplier: key.Supplier, Days: result.Days, Note: result.Note,
		})
		result = asLeadTime(row)
		return err
	})
	return result, err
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
	return postgres.Convert(rows, asLeadTime), err
}
