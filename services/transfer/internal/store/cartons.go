package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

func scanCount(row pgx.CollectableRow) (c transfer.Count, err error) {
	err = row.Scan(&c.Carton, &c.SKU, &c.Quantity, &c.Damaged)
	return c, err
}

// cartonColumns are the transfer's id, and each count's carton, SKU, quantity and damaged units.
func (v *view) cartonColumns(counts []transfer.Count) []any {
	return []any{
		v.head.ID,
		postgres.Column(counts, func(c *transfer.Count) string { return string(c.Carton) }),
		postgres.Column(counts, func(c *transfer.Count) string { return string(c.SKU) }),
		postgres.Column(counts, func(c *transfer.Count) int64 { return c.Quantity }),
		postgres.Column(counts, func(c *transfer.Count) int64 { return c.Damaged }),
	}
}

func (v *view) repack(cartons []transfer.Count) {
	v.writes.Queue(queries.Get("clear_cartons"), v.head.ID)
	v.writes.Queue(queries.Get("pack_cartons"), v.cartonColumns(cartons)[:4]...)
}

func (v *view) scanned(ctx context.Context) ([]transfer.Count, error) {
	return postgres.Select(ctx, v.tx, scanCount, queries.Get("sum_scans"), v.head.ID)
}

// RecordScans stores scans under the lock that a tally takes to begin, so each scan is either in
// the tally or refused. They bypass the workflow, whose history they would fill.
func (s *Store) RecordScans(ctx context.Context, r transfer.Request) (answer *Result, err error) {
	err = s.locked(ctx, r.Transfer, func(ctx context.Context, v *view) (err error) {
		if answer, err = v.replay(ctx, r); answer != nil || err != nil {
			return err
		}
		if why := v.admitScans(r); why != nil {
			answer = &Result{Refusal: v.refuse(r, why)}
			return nil
		}
		known, err := postgres.Select(ctx, v.tx, scanCount, queries.Get("get_scans"), v.cartonColumns(r.Command.Cartons)[:3]...)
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
		v.writes.Queue(queries.Get("save_scans"), v.cartonColumns(sorted.ToStore)...)
		v.writes.Queue(queries.Get("save_head"), head.ID, head)
		v.writes.Queue(queries.Get("append_timeline"), head.ID, r.Entry(v.now, head.State))
		return v.remember(r, *answer)
	})
	return answer, err
}

func (v *view) admitScans(r transfer.Request) error {
	switch err := v.head.Admit(r.Command, v.now); {
	case err != nil:
		return err
	case v.begun.RequestID == r.ID:
		return &idempotency.ReusedError{RequestID: string(r.ID)}
	case v.begun.ID != "" && v.begun.Step != transfer.IssueDeliveryOrder:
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
	return feed.List(ctx, s.db.Reports, pgx.RowToStructByPos[transfer.CartonCount], queries.Get("list_carton_discrepancies"),
		id, loaded, p.After.Carton, p.After.SKU, p.Limit())
}
