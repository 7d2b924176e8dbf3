package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/transfer/internal/cost"
	"github.com/tallyport/tallyport/services/transfer/internal/purchase"
	"github.com/tallyport/tallyport/services/transfer/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
	"github.com/tallyport/tallyport/services/transfer/internal/wire"
)

// documentView is a transfer or a purchase order under its lock, as its charges see it. They never
// write the document itself, so they need no workflow, and go on beside a step that is under way.
type documentView struct {
	tx     pgx.Tx
	writes *pgx.Batch
	now    time.Time
	goods  cost.Goods
	// pending is the request id of the step that is under way. It has no record yet.
	pending string
	// announce adds to the timeline and the feed.
	announce func(cost.Charge, caller.ID) error
}

func (s *Store) lockedDocument(ctx context.Context, d cost.Document, change func(context.Context, documentView) error) error {
	if d.Transfer != "" {
		return s.locked(ctx, transfer.ID(d.Transfer), func(ctx context.Context, v *view) error {
			if v.head.State == "" {
				return v.head.ID.NotFound()
			}
			t, err := v.whole(ctx)
			if err != nil {
				return err
			}
			return change(ctx, documentView{
				tx: v.tx, writes: &v.writes, now: v.now, goods: t.Goods(), pending: string(v.begun.RequestID),
				announce: func(c cost.Charge, by caller.ID) error { return v.announce(v.head, v.head.ChargeEntry(c, by, v.now)) },
			})
		})
	}
	return s.lockedPurchase(ctx, purchase.ID(d.PurchaseOrder), func(ctx context.Context, v *purchaseView) error {
		if v.order.State == "" {
			return v.order.ID.NotFound()
		}
		document := documentView{
			tx: v.tx, writes: &v.writes, now: v.now, goods: v.order.Goods(),
			announce: func(c cost.Charge, by caller.ID) error { return v.announce(v.order, v.order.ChargeEntry(c, by, v.now)) },
		}
		if v.pending.Plan != nil {
			document.pending = string(v.pending.Plan.Request.ID)
		}
		return change(ctx, document)
	})
}

// targetOf is where a document's charges and requests are kept. It is empty for no document.
func targetOf(d cost.Document) string {
	if d.PurchaseOrder != "" {
		return purchase.ID(d.PurchaseOrder).Target()
	}
	return d.Transfer
}

// AddCharge answers a repeat with the charge as it is now, so that one that was voided says so.
func (s *Store) AddCharge(ctx context.Context, r cost.ChargeRequest) (charge cost.Charge, replayed bool, err error) {
	key := idempotency.Key{Target: targetOf(r.Document), RequestID: string(r.ID)}
	err = s.lockedDocument(ctx, r.Document, func(ctx context.Context, v documentView) error {
		record, err := loadRequest(ctx, v.tx, key)
		if err != nil {
			return err
		}
		replayed = record != nil
		if replayed {
			err = record.Admit(r.Hash)
			if err != nil {
				return err
			}
			charge, err = getCharge(ctx, v.tx, r.Document, r.ID)
			return err
		}
		if v.pending == key.RequestID {
			return &idempotency.ReusedError{RequestID: key.RequestID}
		}
		charge, err = r.Decide(v.goods, v.now)
		if err != nil {
			return err
		}
		idempotency.QueueSave(v.writes, []idempotency.Record{{Key: key, Hash: r.Hash}})
		return s.saveCharge(ctx, v, charge, r.Caller)
	})
	return charge, replayed, err
}

func (s *Store) VoidCharge(ctx context.Context, of cost.Document, id cost.ChargeID, by caller.ID) (charge cost.Charge, err error) {
	err = s.lockedDocument(ctx, of, func(ctx context.Context, v documentView) error {
		charge, err = getCharge(ctx, v.tx, of, id)
		if err != nil || charge.Voided {
			return err
		}
		charge.Voided = true
		return s.saveCharge(ctx, v, charge, by)
	})
	return charge, err
}

func getCharge(ctx context.Context, tx pgx.Tx, of cost.Document, id cost.ChargeID) (cost.Charge, error) {
	charge, err := queries.GetCharge(ctx, tx, sqlc.GetChargeParams{Target: targetOf(of), ID: id})
	return charge, postgres.IfNoRows(err, &apierr.NotFoundError{Kind: "charge", ID: string(id)})
}

func (s *Store) saveCharge(ctx context.Context, v documentView, charge cost.Charge, by caller.ID) error {
	_, err := s.lockJournal(ctx, v.tx)
	if err != nil {
		return err
	}
	postgres.Queue(v.writes, queries.SaveCharge, sqlc.SaveChargeParams{Target: targetOf(charge.Document), ID: charge.ID, Body: charge})
	err = queueRecords(v.writes, s.currency, wire.ChargeRecord(by, charge))
	if err != nil {
		return err
	}
	return v.announce(charge, by)
}

// ListedCharge is a charge with the position that a list is sorted by.
type ListedCharge struct {
	Position int64
	Charge   cost.Charge
}

// Charges lists those of a document or, given none, all.
func (s *Store) Charges(ctx context.Context, p page.Page[int64], of cost.Document) ([]ListedCharge, error) {
	var rows []sqlc.ListChargesRow
	err := postgres.Snapshot(ctx, s.db.Reports, func(tx pgx.Tx) (err error) {
		rows, err = queries.ListCharges(ctx, postgres.Planned(tx), sqlc.ListChargesParams{Target: targetOf(of), After: p.After, MaxRows: int64(p.Limit())})
		return err
	})
	return postgres.Convert(rows, func(row sqlc.ListChargesRow) ListedCharge {
		return ListedCharge{Position: row.Position, Charge: row.Body}
	}), err
}
