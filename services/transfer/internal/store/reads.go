package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

// read looks at an existing transfer, on one snapshot.
func (s *Store) read(ctx context.Context, id transfer.ID, look func(*view) error) error {
	return postgres.Snapshot(ctx, s.db.Keyed, func(tx pgx.Tx) error {
		v, err := load(ctx, tx, new(pgx.Batch), id)
		if err != nil {
			return err
		}
		if v.head.State == "" {
			return id.NotFound()
		}
		return look(v)
	})
}

// Head reads a transfer without its lines.
func (s *Store) Head(ctx context.Context, id transfer.ID) (transfer.Head, error) {
	return postgres.One(ctx, s.db.Keyed, pgx.RowTo[transfer.Head], id.NotFound(), queries.Get("get_head"), id)
}

// Transfer reads a transfer with its lines.
func (s *Store) Transfer(ctx context.Context, id transfer.ID) (t transfer.Transfer, err error) {
	err = s.read(ctx, id, func(v *view) error {
		t, err = v.whole(ctx)
		return err
	})
	return t, err
}

// TimelineEntry is an entry with the id that a timeline is sorted by.
type TimelineEntry struct {
	ID    int64
	Entry transfer.Entry
}

// Story is a transfer, a page of its timeline, and the step that is under way, if any.
type Story struct {
	Transfer transfer.Transfer
	Timeline []TimelineEntry
	Pending  transfer.Step
}

func (s *Store) Story(ctx context.Context, id transfer.ID, p page.Page[int64]) (story Story, err error) {
	err = s.read(ctx, id, func(v *view) (err error) {
		story.Pending = v.begun.Step
		if story.Transfer, err = v.whole(ctx); err == nil {
			story.Timeline, err = postgres.Select(ctx, v.tx, pgx.RowToStructByPos[TimelineEntry], queries.Get("list_timeline"), id, p.After, p.Limit())
		}
		return err
	})
	return story, err
}

// Filter narrows a list. A zero field matches everything, and each list reads those that it has.
type Filter struct {
	State               transfer.State
	Pool                transfer.Pool
	Origin, Destination transfer.WarehouseID
	SKU                 sku.Master
	Container           string
	OpenOnly, StuckOnly bool
}

func (s *Store) Transfers(ctx context.Context, p page.Page[transfer.ID], f Filter) (feed.Listed[transfer.Head], error) {
	return feed.List(ctx, s.db.Reports, pgx.RowTo[transfer.Head], queries.Get("list_transfers"),
		p.After, f.State, f.Origin, f.Destination, f.SKU, f.Container, f.OpenOnly, f.StuckOnly, p.Limit())
}

// GoodsKey is what the report of goods in transit adds up by.
type GoodsKey struct {
	Pool                transfer.Pool
	Origin, Destination transfer.WarehouseID
	SKU                 sku.Master
	Currency            string
}

// Goods is a row of that report.
type Goods struct {
	GoodsKey
	Quantity, Value int64
}

// GoodsInTransit returns a page of the report and, with the first, the total of each currency.
func (s *Store) GoodsInTransit(ctx context.Context, p page.Page[GoodsKey], f Filter) (listed feed.Listed[Goods], totals []money.Money, err error) {
	after := p.After
	listed, err = feed.List(ctx, s.db.Reports, pgx.RowToStructByPos[Goods], queries.Get("list_goods"),
		f.Pool, f.Origin, f.Destination, f.SKU, after.Pool, after.Origin, after.Destination, after.SKU, after.Currency, p.Limit())
	for len(listed.Items) > 0 && listed.Items[0].Pool == "" {
		totals, listed.Items = append(totals, money.Money{Amount: listed.Items[0].Value, Currency: listed.Items[0].Currency}), listed.Items[1:]
	}
	return listed, totals, err
}
