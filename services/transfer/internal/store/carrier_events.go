package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/transfer/internal/carrier"
	"github.com/tallyport/tallyport/services/transfer/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

const (
	carrierEventRetention = 400 * 24 * time.Hour
	// maxCarrierEvents is how many of a transfer's events are read, the last to come first.
	maxCarrierEvents = 10_000
	maxBehind        = 200
)

// SaveCarrierEvents stores the events, and reports for each whether it is new.
func (s *Store) SaveCarrierEvents(ctx context.Context, events []carrier.Event) (isNew []bool, err error) {
	err = postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		isNew = make([]bool, len(events))
		var batch pgx.Batch
		postgres.Queue(&batch, queries.LockCarrierEvents, "carrier events")
		for i, e := range events {
			params := sqlc.InsertCarrierEventParams{Key: e.Key(), Event: e, Caller: caller.From(ctx), Numbers: e.References()}
			postgres.QueueRows(&batch, queries.InsertCarrierEvent, params, func(int64) { isNew[i] = true })
		}
		return tx.SendBatch(ctx, &batch).Close()
	})
	return isNew, err
}

// TransfersNamed returns the open transfers that have a container or bill of lading of the events.
func (s *Store) TransfersNamed(ctx context.Context, events []carrier.Event) ([]transfer.ID, error) {
	var numbers []string
	for _, e := range events {
		numbers = append(numbers, e.References()...)
	}
	return queries.ListTransfersByReference(ctx, postgres.Planned(s.db.Keyed), numbers)
}

// BehindCarrier returns some of the transfers whose events have not had all their effect.
func (s *Store) BehindCarrier(ctx context.Context) ([]transfer.ID, error) {
	return queries.ListBehindCarrier(ctx, postgres.Planned(s.db.Reports), sqlc.ListBehindCarrierParams{MaxRows: maxBehind})
}

// IsBehindCarrier is the same for one transfer.
func (s *Store) IsBehindCarrier(ctx context.Context, id transfer.ID) (bool, error) {
	behind, err := queries.ListBehindCarrier(ctx, postgres.Planned(s.db.Keyed), sqlc.ListBehindCarrierParams{OnlyID: string(id), MaxRows: 1})
	return len(behind) > 0, err
}

// ReadCarrierEvents puts a transfer's new events on its timeline, and returns what they all come to.
// The transfer stays behind its carrier until a reading has no step left to take.
func (s *Store) ReadCarrierEvents(ctx context.Context, id transfer.ID, countries carrier.Countries, refused carrier.Refusals) (reading carrier.Reading, err error) {
	err = s.locked(ctx, id, func(ctx context.Context, v *view) error {
		timeline, err := queries.GetStepsTaken(ctx, v.tx, sqlc.GetStepsTakenParams{TransferID: id, Steps: postgres.Texts(carrier.Steps)})
		if err != nil {
			return err
		}
		rows, err := queries.ListCarrierEvents(ctx, v.tx, sqlc.ListCarrierEventsParams{TransferID: id, MaxRows: maxCarrierEvents})
		if err != nil || len(rows) == 0 {
			return err
		}
		voyage := carrier.Voyage{Head: v.head, Countries: countries, Timeline: timeline, Refused: refused}
		reading, err = carrier.Read(voyage, postgres.Convert(rows, toReport), v.now)
		if err != nil {
			return err
		}
		return v.saveReading(reading, rows[0].ID)
	})
	return reading, err
}

func (v *view) saveReading(reading carrier.Reading, lastEvent int64) error {
	head := v.head
	head.Tracking = transfer.Tracking{}
	if reading.Next == nil {
		head.Tracking = transfer.Tracking{Through: lastEvent, Waiting: reading.Waiting}
	}
	v.saveHead(head)
	for _, entry := range reading.News {
		err := v.announce(head, entry)
		if err != nil {
			return err
		}
	}
	return nil
}

func toReport(row sqlc.CarrierEvent) carrier.Report {
	return carrier.Report{Event: row.Event, Key: row.Key, Caller: row.Caller, Received: row.CreateTime}
}
