package store

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
	"github.com/tallyport/tallyport/services/reporting/internal/replenishment"
	"github.com/tallyport/tallyport/services/reporting/internal/store/sqlc"
)

// loadBook gives a book the shelves and holds that some entries name. It takes the holds out of their table.
func loadBook(ctx context.Context, tx pgx.Tx, book *replenishment.Book, entries []replenishment.Entry) error {
	var holds sqlc.TakeHoldsParams
	shelvesNamed, holdsNamed := map[replenishment.ShelfKey]bool{}, map[replenishment.HoldKey]bool{}
	for _, e := range entries {
		for _, key := range e.Shelves() {
			shelvesNamed[key] = true
		}
		key, isHold := e.Hold()
		if isHold && !holdsNamed[key] {
			holdsNamed[key] = true
			holds.SKUs = append(holds.SKUs, string(key.SKU))
			holds.WarehouseIDs = append(holds.WarehouseIDs, string(key.Warehouse))
			holds.ChannelIDs = append(holds.ChannelIDs, string(key.Order.Channel))
			holds.OrderIDs = append(holds.OrderIDs, string(key.Order.ID))
		}
	}
	skus := slices.Compact(postgres.Column(entries, func(e *replenishment.Entry) string { return string(e.SKU) }))

	var rows []sqlc.Shelf
	batch := new(pgx.Batch)
	postgres.QueueResult(batch, queries.GetShelves, skus, func(found []sqlc.Shelf) { rows = found })
	postgres.QueueRows(batch, queries.TakeHolds, holds, func(row sqlc.Hold) {
		order := costing.Order{Channel: costing.ChannelID(row.ChannelID), ID: costing.OrderID(row.OrderID)}
		key := replenishment.HoldKey{ShelfKey: shelfKey(row.SKU, row.WarehouseID), Order: order}
		book.Holds[key] = replenishment.Hold{Units: row.Units, Day: replenishment.Day(row.Day)}
	})
	err := tx.SendBatch(ctx, batch).Close()
	if err != nil {
		return err
	}
	rows = slices.DeleteFunc(rows, func(row sqlc.Shelf) bool { return !shelvesNamed[shelfKey(row.SKU, row.WarehouseID)] })
	shelves, err := postgres.Decode(rows, shelfOf)
	for i := range shelves {
		book.Shelves[shelves[i].ShelfKey] = &shelves[i]
	}
	return err
}

func saveBook(ctx context.Context, tx pgx.Tx, book *replenishment.Book) error {
	var shelves sqlc.SaveShelvesParams
	for _, shelf := range book.Shelves {
		coming, comingErr := holdingsText(shelf.Coming)
		drafts, draftsErr := holdingsText(shelf.Drafts)
		err := cmp.Or(comingErr, draftsErr)
		if err != nil {
			return err
		}
		shelves.SKUs = append(shelves.SKUs, string(shelf.SKU))
		shelves.WarehouseIDs = append(shelves.WarehouseIDs, string(shelf.Warehouse))
		shelves.Free = append(shelves.Free, shelf.Free)
		shelves.Allotted = append(shelves.Allotted, shelf.Allotted)
		shelves.Withheld = append(shelves.Withheld, shelf.Withheld)
		shelves.Arrived = append(shelves.Arrived, shelf.Arrived)
		shelves.Packed = append(shelves.Packed, shelf.Packed)
		shelves.LastPacked = append(shelves.LastPacked, int32(shelf.LastPacked))
		shelves.Coming = append(shelves.Coming, coming)
		shelves.Drafts = append(shelves.Drafts, drafts)
		shelves.Histories = append(shelves.Histories, shelf.History.Pack())
	}
	var holds sqlc.AddHoldsParams
	for key, hold := range book.Holds {
		if hold.Units == 0 {
			continue
		}
		holds.SKUs = append(holds.SKUs, string(key.SKU))
		holds.WarehouseIDs = append(holds.WarehouseIDs, string(key.Warehouse))
		holds.ChannelIDs = append(holds.ChannelIDs, string(key.Order.Channel))
		holds.OrderIDs = append(holds.OrderIDs, string(key.Order.ID))
		holds.Units = append(holds.Units, hold.Units)
		holds.Days = append(holds.Days, int32(hold.Day))
	}
	batch := new(pgx.Batch)
	postgres.Queue(batch, queries.SaveShelves, shelves)
	postgres.Queue(batch, queries.AddHolds, holds)
	return tx.SendBatch(ctx, batch).Close()
}

// holdingsText is empty for none, which most shelves have.
func holdingsText(holdings replenishment.Holdings) (string, error) {
	if len(holdings) == 0 {
		return "", nil
	}
	text, err := json.Marshal(holdings)
	return string(text), err
}

func shelfKey(master, warehouse string) replenishment.ShelfKey {
	return replenishment.ShelfKey{SKU: sku.Master(master), Warehouse: replenishment.WarehouseID(warehouse)}
}

func shelfOf(row sqlc.Shelf) (replenishment.Shelf, error) {
	history, err := replenishment.UnpackHistory(row.History)
	return replenishment.Shelf{
		ShelfKey: shelfKey(row.SKU, row.WarehouseID),
		Free:     row.Free, Allotted: row.Allotted, Withheld: row.Withheld, Coming: row.Coming, Arrived: row.Arrived, Drafts: row.Drafts,
		Packed: row.Packed, LastPacked: replenishment.Day(row.LastPacked), History: history,
	}, err
}
