package store

import (
	"cmp"
	"context"
	"time"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

const (
	// maxLedgerReaders leaves connections to lists and the feed while readers wait for a writer.
	maxLedgerReaders = 2
	// maxReaderWait outlasts a paused replica's transaction, and a writer's wait for the feed's counter.
	maxReaderWait = 6 * time.Second
)

// LedgerRange is up to Size entries with ids above After. Until is the highest id wanted, or 0.
type LedgerRange struct {
	After, Until int64
	Size         int
}

// LedgerPart is entries in the order of their ids, with none missing between them.
type LedgerPart struct {
	Entries []stock.Entry
	// Head was the last entry at HeadTime. None can appear below it any more.
	Head     int64
	HeadTime time.Time
	// AfterRecordTime is that of the entry which the range starts after, or zero if there is none.
	AfterRecordTime time.Time
}

// ReadLedger reads settled entries. It keeps to one connection, so all that it sees is of one server.
func (s *Store) ReadLedger(ctx context.Context, wanted LedgerRange) (part LedgerPart, err error) {
	err = s.following.Acquire(ctx, 1)
	if err != nil {
		return part, err
	}
	defer s.following.Release(1)
	err = postgres.Confirmed(ctx, s.db.Reports, func(db postgres.Querier) (_ bool, err error) {
		part, err = readLedger(ctx, db, wanted, maxReaderWait)
		return part.Head > wanted.After, err
	})
	return part, err
}

func readLedger(ctx context.Context, db postgres.Querier, wanted LedgerRange, patience time.Duration) (LedgerPart, error) {
	planned := postgres.Planned(db) // a plan made for an empty ledger would read all of a full one
	head, err := queries.GetLedgerHead(ctx, planned, wanted.After)
	if err != nil {
		return LedgerPart{}, err
	}
	part := LedgerPart{Head: head.ID, HeadTime: head.Time, AfterRecordTime: head.AfterRecordTime}
	if head.ID <= wanted.After { // it was settled when the caller read it
		return part, nil
	}
	err = ledgerIDs.awaitWriters(ctx, db, patience)
	if err != nil {
		return LedgerPart{}, err
	}
	rows, err := queries.ReadEntries(ctx, planned, sqlc.ReadEntriesParams{
		FirstRowID: head.AfterRowID, After: wanted.After, Through: min(head.ID, cmp.Or(wanted.Until, head.ID)), MaxEntries: int64(wanted.Size),
	})
	part.Entries = postgres.Convert(rows, func(row sqlc.ReadEntriesRow) stock.Entry { return asEntry(sqlc.GetEntriesRow(row)) })
	return part, err
}
