package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/transfer/internal/store/sqlc"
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
	heads, err := queries.GetHead(ctx, s.db.Keyed, id)
	if err != nil {
		return transfer.Head{}, err
	}
	if len(heads) == 0 {
		return transfer.Head{}, id.NotFound()
	}
	return heads[0], nil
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
		story.Transfer, err = v.whole(ctx)
		if err != nil {
			return err
		}
		rows, err := queries.ListTimeline(ctx, v.tx, sqlc.ListTimelineParams{TransferID: id, After: p.After, MaxRows: int64(p.Limit())})
		story.Timeline = postgres.Convert(rows, func(row sqlc.ListTimelineRow) TimelineEntry { return TimelineEntry(row) })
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
	return feed.ReadList(ctx, s.db.Reports, queries.ListTransfers, sqlc.ListTransfersParams{
		State: string(f.State), Origin: string(f.Origin), Destination: string(f.Destination), SKU: string(f.SKU),
		Container: f.Container, OpenOnly: f.OpenOnly, StuckOnly: f.StuckOnly,
		After: p.After, MaxRows: int64(p.Limit()),
	})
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
	params := sqlc.ListGoodsParams{
		Pool: string(f.Pool), Origin: string(f.Origin), Destination: string(f.Destination), SKU: string(f.SKU),
		AfterPool: string(p.After.Pool), AfterOrigin: string(p.After.Origin), AfterDestination: string(p.After.Destination),
		AfterSKU: string(p.After.SKU), AfterCurrency: p.After.Currency, MaxRows: int64(p.Limit()),
	}
	listed, err = feed.ReadListAs(ctx, s.db.Reports, queries.ListGoods, params, toGoods)
	for len(listed.Items) > 0 && listed.Items[0].Pool == "" {
		total := listed.Items[0]
		totals = append(totals, money.Money{Amount: total.Value, Currency: total.Currency})
		listed.Items = listed.Items[1:]
	}
	return listed, totals, err
}

func toGoods(row sqlc.ListGoodsRow) Goods {
	key := GoodsKey{
		Pool: transfer.Pool(row.Pool), Origin: transfer.WarehouseID(row.Origin), Destination: transfer.WarehouseID(row.Destination),
		SKU: row.SKU, Currency: row.Currency,
	}
	return Goods{GoodsKey: key, Quantity: row.Quantity, Value: row.Value}
}
