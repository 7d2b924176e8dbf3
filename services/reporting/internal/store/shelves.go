package store

import (
	"cmp"
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
	"github.com/tallyport/tallyport/services/reporting/internal/replenishment"
	"github.com/tallyport/tallyport/services/reporting/internal/store/sqlc"
)

const (
	// maxStretch is how many entries one transaction adds up. They are read by SKU, so the more there are, the fewer times a shelf is written.
	maxStretch = 1_000_000
	// stretchTime bounds that transaction.
	stretchTime = 10 * time.Minute
	// bookEntries is how many of them are in memory at a time.
	bookEntries = 5000
)

// AddUpShelves brings the shelves up to the last entry that has been copied. They start again if their days were another zone's.
func (s *Store) AddUpShelves(ctx context.Context, zone *time.Location) error {
	for {
		from, err := s.Cursor(ctx, sourceShelves)
		if err != nil {
			return err
		}
		to := Cursor{Source: sourceShelves, Token: zone.String()}
		if from.Token != to.Token {
			err = s.advance(ctx, Move{from, to}, func(ctx context.Context, tx pgx.Tx) error { return queries.ClearShelves(ctx, tx) })
			if err != nil {
				return err
			}
			continue
		}
		to.Sequence, err = queries.GetEntriesAhead(ctx, s.db.Keyed, sqlc.GetEntriesAheadParams{After: from.Sequence, MaxRows: maxStretch})
		if err != nil || to == from {
			return err
		}
		err = s.advance(ctx, Move{from, to}, func(_ context.Context, tx pgx.Tx) error {
			// Only the commit must not be cancelled, and this may take long.
			return s.addStretch(ctx, tx, zone, sqlc.ListEntriesBySKUParams{After: from.Sequence, Through: to.Sequence})
		})
		if err != nil {
			return err
		}
	}
}

// addStretch reads on a second connection, since one that is streaming rows can do nothing else.
func (s *Store) addStretch(ctx context.Context, tx pgx.Tx, zone *time.Location, stretch sqlc.ListEntriesBySKUParams) error {
	return postgres.LongSnapshot(ctx, s.db.Reports, func(reading pgx.Tx) error {
		limit := stretchTime.Milliseconds()
		err := cmp.Or(queries.ConfigureSnapshot(ctx, tx, limit), queries.ConfigureSnapshot(ctx, reading, limit))
		if err != nil {
			return err
		}
		var entries []replenishment.Entry
		err = eachRow(ctx, Snapshot{tx: reading}, queries.ListEntriesBySKU, stretch, func(row sqlc.ListEntriesBySKURow) error {
			entries = append(entries, shelfEntryOf(row))
			if len(entries) < bookEntries {
				return nil
			}
			err := addEntries(ctx, tx, zone, entries)
			entries = entries[:0]
			return err
		})
		if err != nil {
			return err
		}
		return addEntries(ctx, tx, zone, entries)
	})
}

func addEntries(ctx context.Context, tx pgx.Tx, zone *time.Location, entries []replenishment.Entry) error {
	book := replenishment.NewBook(zone)
	err := loadBook(ctx, tx, book, entries)
	if err != nil {
		return err
	}
	for _, e := range entries {
		book.Add(e)
	}
	return saveBook(ctx, tx, book)
}

func shelfEntryOf(row sqlc.ListEntriesBySKURow) replenishment.Entry {
	e := replenishment.Entry{SKU: sku.Master(row.SKU), RecordTime: row.RecordTime, Allotment: row.AllotmentID, Kit: sku.Master(row.KitSKU)}
	e.Entry = costing.Entry{
		OccurredAt:     row.OccurredAt,
		Quantity:       row.Quantity,
		From:           costing.Place{Warehouse: costing.WarehouseID(row.FromWarehouseID), Bucket: costing.Bucket(row.FromBucket)},
		To:             costing.Place{Warehouse: costing.WarehouseID(row.ToWarehouseID), Bucket: costing.Bucket(row.ToBucket)},
		Cause:          costing.Cause(row.Cause),
		Order:          costing.Order{Channel: costing.ChannelID(row.ChannelID), ID: costing.OrderID(row.OrderID)},
		AheadOfReceipt: row.AheadOfReceipt,
	}
	switch {
	case row.TransferID != "":
		e.Document = costing.Document{Kind: costing.Transfer, ID: costing.DocumentID(row.TransferID)}
	case row.PurchaseOrderID != "":
		e.Document = costing.Document{Kind: costing.Purchase, ID: costing.DocumentID(row.PurchaseOrderID)}
	}
	return e
}
