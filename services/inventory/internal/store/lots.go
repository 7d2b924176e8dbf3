package store

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

// StockedLot is a lot's part of a row, with the lot's record.
type StockedLot struct {
	Figures stock.LotStock
	Lot     stock.Lot
}

// LotPosition is what lists of lots are sorted by.
type LotPosition struct {
	stock.RowKey
	Folded lot.ID
}

// Position returns where in a list the lot is.
func (l StockedLot) Position() LotPosition { return LotPosition{l.Figures.RowKey, l.Lot.ID.Folded()} }

func asLot(row sqlc.Lot) stock.Lot {
	l := stock.Lot{SKU: sku.Master(row.SKU), ID: lot.ID(row.Lot), Expiry: lot.Date(row.ExpiryDate), Contents: row.Contents}
	if row.Block != nil {
		l.Block = *row.Block
	}
	return l
}

func asStockedLot(row sqlc.ListLotsRow) StockedLot {
	part := row.LotStock
	return StockedLot{Lot: asLot(row.Lot), Figures: stock.LotStock{
		RowKey: rowKey(part.WarehouseID, part.SKU), Lot: lot.ID(row.Lot.Lot), StopTime: part.StopTime, CountedAt: part.CountedAt,
		LotFigures: stock.LotFigures{Physical: part.Physical, Blocked: part.Blocked, SetAside: part.SetAside, Damaged: part.Damaged, Incoming: part.Incoming},
	}}
}

func ofLots(keys []stock.LotKey) sqlc.LockLotsParams {
	return sqlc.LockLotsParams{
		SKUs:   postgres.Column(keys, func(k *stock.LotKey) string { return string(k.SKU) }),
		Folded: postgres.Column(keys, func(k *stock.LotKey) string { return string(k.Folded) }),
	}
}

func queueLockLots(batch *pgx.Batch, keys []stock.LotKey) {
	if len(keys) > 0 {
		postgres.Queue(batch, queries.LockLots, ofLots(keys))
	}
}

// queueLots reads the lots of the rows, and those that the jobs name.
func (t *transaction) queueLots(batch *pgx.Batch, needs stock.Needs) {
	putLot := func(l stock.Lot) { t.book.Lots[l.Key()] = l }
	put := func(stocked StockedLot) {
		putLot(stocked.Lot)
		t.book.PutLotStock(stocked.Figures)
	}
	if needs.WithLots && len(needs.Rows) > 0 {
		rows := ofRows(needs.Rows)
		rows.WarehouseIDs = slices.Compact(rows.WarehouseIDs)
		postgres.QueueRows(batch, queries.GetLotsOfRows, sqlc.GetLotsOfRowsParams(rows), func(row sqlc.GetLotsOfRowsRow) {
			put(asStockedLot(sqlc.ListLotsRow(row)))
		})
	}
	if len(needs.Lots) > 0 {
		named := ofLots(needs.Lots)
		postgres.QueueRows(batch, queries.GetLots, sqlc.GetLotsParams(named), func(row sqlc.Lot) { putLot(asLot(row)) })
		postgres.QueueRows(batch, queries.GetStockOfLots, sqlc.GetStockOfLotsParams(named), func(row sqlc.GetStockOfLotsRow) {
			put(asStockedLot(sqlc.ListLotsRow(row)))
		})
	}
	if len(needs.AllLotsOf) > 0 {
		postgres.QueueRows(batch, queries.GetAllLotsOf, postgres.Texts(needs.AllLotsOf), func(row sqlc.Lot) { putLot(asLot(row)) })
	}
	if len(needs.Departures) > 0 {
		postgres.QueueRows(batch, queries.GetLotsMissedSince, sqlc.GetLotsMissedSinceParams(ofCounts(needs.Departures)), func(row sqlc.GetLotsMissedSinceRow) {
			stocked := asStockedLot(sqlc.ListLotsRow{LotStock: row.LotStock, Lot: row.Lot})
			put(stocked)
			t.book.MissedSince[stock.LotSince{CountKey: needs.Departures[row.Position-1], Lot: stocked.Lot.ID}] = row.Units
		})
	}
	t.queueKitLots(batch, needs.KitLots)
	if len(needs.Counts) > 0 {
		postgres.QueueRows(batch, queries.GetLotsMovedSince, sqlc.GetLotsMovedSinceParams(ofCounts(needs.Counts)), func(row sqlc.GetLotsMovedSinceRow) {
			count := needs.Counts[row.Position-1]
			if t.book.LotsMovedSince[count] == nil {
				t.book.LotsMovedSince[count] = map[lot.ID]stock.LotMovement{}
			}
			t.book.LotsMovedSince[count][lot.ID(row.Lot)] = stock.LotMovement{Sellable: row.Sellable, Blocked: row.Blocked, SetAside: row.SetAside}
		})
	}
}

func queueSaveLots(batch *pgx.Batch, lots []stock.Lot) error {
	if len(lots) == 0 {
		return nil
	}
	blocks, contents := make([][]byte, len(lots)), make([][]byte, len(lots))
	for i, l := range lots {
		var blockErr, contentsErr error
		if !l.Block.IsZero() {
			blocks[i], blockErr = json.Marshal(l.Block)
		}
		if l.Contents != nil {
			contents[i], contentsErr = json.Marshal(l.Contents)
		}
		if err := cmp.Or(blockErr, contentsErr); err != nil {
			return err
		}
	}
	postgres.Queue(batch, queries.SaveLots, sqlc.SaveLotsParams{
		SKUs:        postgres.Column(lots, func(l *stock.Lot) string { return string(l.SKU) }),
		Folded:      postgres.Column(lots, func(l *stock.Lot) string { return string(l.ID.Folded()) }),
		Lots:        postgres.Column(lots, func(l *stock.Lot) string { return string(l.ID) }),
		ExpiryDates: postgres.Column(lots, func(l *stock.Lot) string { return string(l.Expiry) }),
		Blocks:      blocks,
		Contents:    contents,
	})
	return nil
}

func queueSaveLotStock(batch *pgx.Batch, parts []stock.LotStock) {
	if len(parts) == 0 {
		return
	}
	postgres.Queue(batch, queries.SaveLotStock, sqlc.SaveLotStockParams{
		WarehouseIDs: postgres.Column(parts, func(l *stock.LotStock) string { return string(l.Warehouse) }),
		SKUs:         postgres.Column(parts, func(l *stock.LotStock) string { return string(l.SKU) }),
		Folded:       postgres.Column(parts, func(l *stock.LotStock) string { return string(l.Lot.Folded()) }),
		Physical:     postgres.Column(parts, func(l *stock.LotStock) int64 { return l.Physical }),
		Blocked:      postgres.Column(parts, func(l *stock.LotStock) int64 { return l.Blocked }),
		SetAside:     postgres.Column(parts, func(l *stock.LotStock) int64 { return l.SetAside }),
		Damaged:      postgres.Column(parts, func(l *stock.LotStock) int64 { return l.Damaged }),
		Incoming:     postgres.Column(parts, func(l *stock.LotStock) int64 { return l.Incoming }),
		StopTimes:    postgres.Column(parts, func(l *stock.LotStock) time.Time { return l.StopTime }),
		CountedAt:    postgres.Column(parts, func(l *stock.LotStock) time.Time { return l.CountedAt }),
	})
}

// Lots lists the lots that have units.
func (s *Store) Lots(ctx context.Context, p page.Page[LotPosition], f Filter) (feed.Listed[StockedLot], error) {
	return feed.ReadListAs(ctx, s.db.Reports, queries.ListLots, sqlc.ListLotsParams{
		WarehouseID: string(f.Warehouse), SKU: string(f.SKU), Folded: string(f.Lot.Folded()), ExpiresBy: string(f.ExpiresBy),
		AfterWarehouseID: string(p.After.Warehouse), AfterSKU: string(p.After.SKU), AfterFolded: string(p.After.Folded), MaxRows: int64(p.Limit()),
	}, asStockedLot)
}

// Calendar has the first expiry date that each warehouse still sells.
type Calendar map[stock.WarehouseID]lot.Date

// Calendar returns what the warehouses accept now.
func (s *Store) Calendar(ctx context.Context) (Calendar, error) {
	network, err := s.Network(ctx)
	if err != nil {
		return nil, err
	}
	now, err := queries.GetClock(ctx, s.db.Keyed)
	calendar := Calendar{}
	for id, warehouse := range network.Warehouses {
		calendar[id] = warehouse.ShelfLife(now).Earliest
	}
	return calendar, err
}

// LotsToReview returns a command for each row whose lots do not fit the calendar. It reads every lot that has units.
func (s *Store) LotsToReview(ctx context.Context, calendar Calendar) ([]stock.Command, error) {
	var accepted sqlc.ListRowsToReviewParams
	for id, earliest := range calendar {
		accepted.WarehouseIDs = append(accepted.WarehouseIDs, string(id))
		accepted.EarliestDates = append(accepted.EarliestDates, string(earliest))
	}
	rows, err := queries.ListRowsToReview(ctx, postgres.Planned(s.db.Reports), accepted)
	if err != nil {
		return nil, err
	}
	kits, err := s.kitLotsToReview(ctx)
	review := func(row sqlc.ListRowsToReviewRow) stock.Command {
		return stock.ReviewLots{Row: rowKey(row.WarehouseID, row.SKU)}
	}
	return append(postgres.Convert(rows, review), kits...), err
}
