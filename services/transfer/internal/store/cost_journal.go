package store

import (
	"cmp"
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"google.golang.org/protobuf/proto"

	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/transfer/internal/cost"
	"github.com/tallyport/tallyport/services/transfer/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/transfer/internal/wire"
)

// The journal's lock comes after that of a transfer or purchase order, and before the feed's.

// Currency is the reporting currency.
func (s *Store) Currency() string { return s.currency }

// CheckCurrency fails if the journal's records depend on another reporting currency.
func (s *Store) CheckCurrency(ctx context.Context) error {
	journal, err := queries.GetCostJournal(ctx, s.db.Keyed)
	if err != nil {
		return err
	}
	return s.checkCurrency(journal.Currency)
}

func (s *Store) checkCurrency(recorded string) error {
	if recorded == "" || recorded == s.currency {
		return nil
	}
	return fmt.Errorf("--reporting-currency is %s, but exchange rates, charges, opening costs or closed months have been recorded under %s, "+
		"and would be misread: set it to %[2]s", s.currency, recorded)
}

// lockJournal returns the last sequence. It checks the currency again, since a replica with
// another one may have recorded the first fact after this one started.
func (s *Store) lockJournal(ctx context.Context, tx pgx.Tx) (head int64, err error) {
	journal, err := queries.LockCostJournal(ctx, tx)
	if err != nil {
		return 0, err
	}
	return journal.HeadSequence, s.checkCurrency(journal.Currency)
}

// queueRecords appends facts of one kind. currency is the reporting currency, or empty if they hold under any.
func queueRecords(batch *pgx.Batch, currency string, records ...*transferv1.CostRecord) error {
	if len(records) == 0 {
		return nil
	}
	params := sqlc.AppendCostRecordsParams{Currency: currency, IsClosing: records[0].GetClosing() != nil}
	for _, record := range records {
		payload, err := proto.Marshal(record)
		if err != nil {
			return fmt.Errorf("encode cost record: %w", err)
		}
		params.Payloads = append(params.Payloads, payload)
	}
	postgres.Queue(batch, queries.AppendCostRecords, params)
	return nil
}

// CostPage is a page of the journal.
type CostPage struct {
	Records  []*transferv1.CostRecord
	Head     int64
	Currency string
}

// CostRecords needs no snapshot, since a record up to the head never changes.
func (s *Store) CostRecords(ctx context.Context, after, size int64, closingsOnly bool) (CostPage, error) {
	journal, err := queries.GetCostJournal(ctx, s.db.Keyed)
	if err != nil {
		return CostPage{}, err
	}
	listed := CostPage{Head: journal.HeadSequence, Currency: cmp.Or(journal.Currency, s.currency)}
	if after >= listed.Head {
		return listed, nil
	}
	var rows []storedRecord
	if closingsOnly {
		var closings []sqlc.ListClosingsRow
		closings, err = queries.ListClosings(ctx, s.db.Keyed, sqlc.ListClosingsParams{After: after, Through: listed.Head, MaxRows: size})
		rows = postgres.Convert(closings, func(row sqlc.ListClosingsRow) storedRecord { return storedRecord(row) })
	} else {
		wanted := sqlc.ListCostRecordsParams{After: after, Through: min(listed.Head, after+size), MaxBytes: page.MaxBytes}
		rows, err = queries.ListCostRecords(ctx, s.db.Reports, wanted)
	}
	if err != nil {
		return CostPage{}, err
	}
	listed.Records, err = postgres.Decode(rows, decodeRecord)
	return listed, err
}

// storedRecord is what every statement that reads records selects.
type storedRecord = sqlc.ListCostRecordsRow

func decodeRecord(row storedRecord) (*transferv1.CostRecord, error) {
	record := new(transferv1.CostRecord)
	err := proto.Unmarshal(row.Payload, record)
	if err != nil {
		return nil, fmt.Errorf("decode cost record %d: %w", row.Sequence, err)
	}
	record.Sequence, record.RecordTime = row.Sequence, stamp.Proto(row.Time)
	return record, nil
}

// RecordClosing answers a repeat with the first record.
func (s *Store) RecordClosing(ctx context.Context, by caller.ID, closing cost.Closing, seen int64) (last *transferv1.CostRecord, err error) {
	err = postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		head, err := s.lockJournal(ctx, tx)
		if err != nil {
			return err
		}
		last, err = lastClosing(ctx, tx)
		if err != nil {
			return err
		}
		journal := cost.Journal{Head: head, LastClosing: wire.ClosingOf(last.GetClosing()), LastClosingAt: last.GetSequence()}
		isNew, err := journal.Admit(closing, seen)
		if err != nil || !isNew {
			return err
		}
		var writes pgx.Batch
		err = queueRecords(&writes, s.currency, wire.ClosingRecord(by, closing))
		if err != nil {
			return err
		}
		err = tx.SendBatch(ctx, &writes).Close()
		if err != nil {
			return err
		}
		last, err = lastClosing(ctx, tx)
		return err
	})
	return last, err
}

// lastClosing is nil before the first.
func lastClosing(ctx context.Context, tx pgx.Tx) (*transferv1.CostRecord, error) {
	row, err := queries.GetLastClosing(ctx, tx)
	if err != nil {
		return nil, postgres.IfNoRows(err, nil)
	}
	return decodeRecord(storedRecord(row))
}
