package store

import (
	"context"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

const lotDatesPage = 2000

var lotsTable = numbering{table: "lots", lastID: queries.GetLastLotRevision}

// LotDate is a lot's expiry date, and the revision that it last took.
type LotDate = sqlc.ReadLotDatesRow

// LotDates returns the next dated lots after a revision, and the last revision of any.
func (s *Store) LotDates(ctx context.Context, after int64) (dates []LotDate, head int64, err error) {
	head, err = lotsTable.lastID(ctx, s.db.Reports)
	if err != nil || head <= after { // it was settled when the caller read it
		return nil, head, err
	}
	head, err = s.settledID(ctx, lotsTable)
	if err != nil {
		return nil, 0, err
	}
	dates, err = queries.ReadLotDates(ctx, postgres.Planned(s.db.Reports), sqlc.ReadLotDatesParams{After: after, Through: head, MaxRows: lotDatesPage})
	return dates, head, err
}
