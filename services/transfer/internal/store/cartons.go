package store

import (
	"context"
	"encoding/json"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/transfer/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

func cartonOf(c *transfer.Count) string  { return string(c.Carton) }
func skuOf(c *transfer.Count) string     { return string(c.SKU) }
func quantityOf(c *transfer.Count) int64 { return c.Quantity }
func damagedOf(c *transfer.Count) int64  { return c.Damaged }

func packedLotsOf(c *transfer.Count) []byte  { return lotsColumn(c, c.Lots.Good) }
func scannedLotsOf(c *transfer.Count) []byte { return lotsColumn(c, c.Lots) }

// lotsColumn is NULL for a count that names no lot.
func lotsColumn[L transfer.Lots | transfer.CountedLots](c *transfer.Count, lots L) []byte {
	if len(c.Lots.Good)+len(c.Lots.Damaged) == 0 {
		return nil
	}
	encoded, _ := json.Marshal(lots) // text and numbers cannot fail
	return encoded
}

func orNoLots(lots *transfer.CountedLots) transfer.CountedLots {
	if lots == nil {
		return transfer.CountedLots{}
	}
	return *lots
}

func (v *view) repack(counts []transfer.Count) {
	postgres.Queue(&v.writes, queries.ClearCartons, v.head.ID)
	postgres.Queue(&v.writes, queries.PackCartons, sqlc.PackCartonsParams{
		TransferID: v.head.ID,
		Cartons:    postgres.Column(counts, cartonOf),
		SKUs:       postgres.Column(counts, skuOf),
		Packed:     postgres.Column(counts, quantityOf),
		Lots:       postgres.Column(counts, packedLotsOf),
	})
}

// scanned reads the scans of cartons that have lots one by one, and the others as a sum for each SKU.
func (v *view) scanned(ctx context.Context) (scans []transfer.Scanned, err error) {
	var batch pgx.Batch
	postgres.QueueRows(&batch, queries.SumScans, v.head.ID, func(row sqlc.SumScansRow) {
		scans = append(scans, transfer.Scanned{Count: transfer.Count{SKU: row.SKU, Quantity: row.Scanned, Damaged: row.Damaged}})
	})
	postgres.QueueRows(&batch, queries.ListScansWithLots, v.head.ID, func(row sqlc.ListScansWithLotsRow) {
		count := transfer.Count{Carton: row.CartonID, SKU: row.SKU, Quantity: row.Scanned, Damaged: row.Damaged, Lots: orNoLots(row.ScannedLots)}
		scans = append(scans, transfer.Scanned{Count: count, Packed: row.Packed, PackedLots: row.PackedLots})
	})
	err = v.tx.SendBatch(ctx, &batch).Close()
	return scans, err
}

// earlierScans reads what has been scanned of the same cartons and SKUs.
func (v *view) earlierScans(ctx context.Context, counts []transfer.Count) ([]transfer.Count, error) {
	rows, err := queries.GetScans(ctx, v.tx, sqlc.GetScansParams{
		TransferID: v.head.ID,
		Cartons:    postgres.Column(counts, cartonOf),
		SKUs:       postgres.Column(counts, skuOf),
	})
	return postgres.Convert(rows, func(row sqlc.GetScansRow) transfer.Count {
		return transfer.Count{Carton: row.CartonID, SKU: row.SKU, Quantity: row.Scanned, Damaged: row.Damaged, Lots: orNoLots(row.ScannedLots)}
	}), err
}

func (v *view) saveScans(counts []transfer.Count) {
	postgres.Queue(&v.writes, queries.SaveScans, sqlc.SaveScansParams{
		TransferID: v.head.ID,
		Cartons:    postgres.Column(counts, cartonOf),
		SKUs:       postgres.Column(counts, skuOf),
		Scanned:    postgres.Column(counts, quantityOf),
		Damaged:    postgres.Column(counts, damagedOf),
		Lots:       postgres.Column(counts, scannedLotsOf),
	})
}

// RecordScans stores scans under the lock that a tally takes to begin, so each scan is either in
// the tally or refused. They bypass the workflow, whose history they would fill.
func (s *Store) RecordScans(ctx context.Context, r transfer.Request) (answer *Result, err error) {
	err = s.locked(ctx, r.Transfer, func(ctx context.Context, v *view) (err error) {
		answer, err = v.replay(ctx, r)
		if answer != nil || err != nil {
			return err
		}
		why := v.admitScans(r)
		if why != nil {
			answer = &Result{Refusal: v.refuse(r, why)}
			return nil
		}
		known, err := v.earlierScans(ctx, r.Command.Cartons)
		if err != nil {
			return err
		}
		head, sorted, why := v.head.Scan(r.Command, known)
		if why != nil {
			answer = &Result{Refusal: v.refuse(r, why)}
			return nil
		}
		head.UpdateTime = v.now
		answer = &Result{Transfer: transfer.Transfer{Head: head}, Scans: sorted.ScanResult}
		v.saveScans(sorted.ToStore)
		v.saveHead(head)
		v.record(r.Entry(v.now, head.State))
		return v.remember(r, *answer)
	})
	return answer, err
}

func (v *view) admitScans(r transfer.Request) error {
	err := v.head.Admit(r.Command, v.now)
	switch {
	case err != nil:
		return err
	case v.begun.RequestID == r.ID:
		return &idempotency.ReusedError{RequestID: string(r.ID)}
	case v.begun.ID != "" && !v.head.ScansBeside(v.begun.Step):
		return &transfer.ScanningClosedError{Head: v.head, By: v.begun.Step}
	default:
		return nil
	}
}

// CartonPosition is a place in a transfer's list of cartons.
type CartonPosition struct {
	Carton transfer.CartonID
	SKU    sku.Master
}

func (s *Store) CartonDiscrepancies(ctx context.Context, p page.Page[CartonPosition], id transfer.ID) (listed feed.Listed[transfer.CartonCount], err error) {
	loaded := []string{}
	err = s.read(ctx, id, func(v *view) error {
		t, err := v.whole(ctx)
		for _, line := range t.Lines {
			if line.Loaded > 0 {
				loaded = append(loaded, string(line.SKU))
			}
		}
		return err
	})
	if err != nil {
		return listed, err
	}
	params := sqlc.ListCartonDiscrepanciesParams{
		TransferID: string(id), Loaded: loaded, AfterCarton: string(p.After.Carton), AfterSKU: string(p.After.SKU), MaxRows: int64(p.Limit()),
	}
	return feed.ReadListAs(ctx, s.db.Reports, queries.ListCartonDiscrepancies, params, toCartonCount)
}

func toCartonCount(row sqlc.ListCartonDiscrepanciesRow) transfer.CartonCount {
	return transfer.CartonCount{
		Carton: row.CartonID, SKU: row.SKU, Packed: row.Packed, Scanned: row.Scanned, Damaged: row.Damaged, Expected: row.Expected,
	}
}
