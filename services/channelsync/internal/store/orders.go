package store

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/channelsync/internal/wire"
)

const (
	maxOrderWait = 10 * time.Minute
	// WaitsToBeRead begins the Waiting of an order that is to be fetched again. It is stored.
	WaitsToBeRead = "a description that can be read: "
	maxUnreadable = 10_000
)

// orderRow is what each statement that reads orders returns.
type orderRow = struct {
	OrderID    order.ID
	Snapshot   order.Snapshot
	Revision   int64
	Unreported []order.Event
	Waiting    string
	Unmapped   []sku.Listing
	Attempts   int32
	Placed     string
}

func toOrder[R ~orderRow](stored R) order.Order {
	row := orderRow(stored)
	o := order.Order{
		Snapshot: row.Snapshot, Revision: row.Revision, Unreported: row.Unreported,
		Waiting: row.Waiting, Unmapped: row.Unmapped, Attempts: int(row.Attempts), Placed: row.Placed,
	}
	o.ID = row.OrderID // a new order has no snapshot yet
	return o
}

// Accept merges snapshots into their orders, and makes due those that they change.
func (s *Store) Accept(ctx context.Context, channel listing.ChannelID, snapshots []order.Snapshot, cut order.CutOver) error {
	ids := postgres.Column(snapshots, func(s *order.Snapshot) string { return string(s.ID) })
	return s.revise(ctx, channel, ids, goodsAndMoney, func(o order.Order) order.Snapshot {
		merged := o.Snapshot
		for _, snapshot := range snapshots {
			if snapshot.ID == o.ID {
				merged = merged.Take(snapshot, cut)
			}
		}
		return merged
	})
}

// Relist brings an order in line with the locations that its connection lists now.
func (s *Store) Relist(ctx context.Context, channel listing.ChannelID, id order.ID, listed []listing.LocationID) error {
	return s.revise(ctx, channel, []string{string(id)}, goodsAndMoney, func(o order.Order) order.Snapshot { return o.Relist(listed, o.Snapshot) })
}

// reach is what a revision of orders may change.
type reach int

const (
	goodsAndMoney reach = iota
	// moneyOnly is reported, and leaves the orders' reservations alone.
	moneyOnly
)

// revise replaces the snapshots of some orders. Those whose goods may have changed become due.
func (s *Store) revise(ctx context.Context, channel listing.ChannelID, ids []string, changes reach, revised func(order.Order) order.Snapshot) error {
	if len(ids) == 0 {
		return nil
	}
	return s.write(ctx, func(ctx context.Context, tx pgx.Tx) error {
		rows, err := queries.LockOrders(ctx, tx, sqlc.LockOrdersParams{Channel: string(channel), IDs: ids})
		if err != nil {
			return err
		}
		var batch pgx.Batch
		for _, o := range postgres.Convert(rows, toOrder) {
			merged := revised(o)
			before, beforeErr := json.Marshal(o.Snapshot)
			after, err := json.Marshal(merged)
			if err := cmp.Or(beforeErr, err); err != nil {
				return err
			}
			if !slices.Equal(before, after) || strings.HasPrefix(o.Waiting, WaitsToBeRead) && merged.Doubt == "" {
				events := order.Events(o.Snapshot, merged, o.Revision+1)
				merged.DateRefunds(events, time.Now())
				postgres.Queue(&batch, queries.SaveOrder, sqlc.SaveOrderParams{
					Channel: channel, OrderID: o.ID, Snapshot: merged, Revision: o.Revision + 1,
					Unreported: append(o.Unreported, events...), MakeDue: changes == goodsAndMoney,
				})
			}
		}
		return tx.SendBatch(ctx, &batch).Close()
	})
}

// UnreadableOrders are those that wait until their platform describes them properly.
func (s *Store) UnreadableOrders(ctx context.Context, channel listing.ChannelID) ([]order.ID, error) {
	return queries.ListUnreadable(ctx, s.db.Keyed, sqlc.ListUnreadableParams{Channel: channel, Prefix: WaitsToBeRead, MaxRows: maxUnreadable})
}

// RetryWaiting makes due the orders that wait for a later attempt.
func (s *Store) RetryWaiting(ctx context.Context, channel listing.ChannelID) error {
	return queries.RetryWaiting(ctx, s.db.Keyed, channel)
}

// Claim returns orders that are due, each under a new revision.
func (s *Store) Claim(ctx context.Context, channel listing.ChannelID, limit int) ([]order.Order, error) {
	rows, err := queries.ClaimOrders(ctx, s.db.Keyed, sqlc.ClaimOrdersParams{Channel: channel, MaxRows: int64(limit)})
	return postgres.Convert(rows, toOrder), err
}

// Attempt is how far an order's reservation could be brought.
type Attempt struct {
	Waiting  string
	Unmapped []sku.Listing
	// MappingSequence is the last edit of SKU mapping that Unmapped reflects.
	MappingSequence *int64
	// Traded are listings whose figure the platform may have moved. Ours need not have, as under a cap.
	Traded []sku.Listing
	// Sold is what a recent order has reserved.
	Sold order.Units
	// Placed becomes the order's.
	Placed string
}

// Finish stores an attempt. An order that has changed since it was claimed stays due.
func (s *Store) Finish(ctx context.Context, channel listing.ChannelID, o order.Order, a Attempt) error {
	return s.write(ctx, func(ctx context.Context, tx pgx.Tx) error {
		var batch pgx.Batch
		postgres.Queue(&batch, queries.FinishOrder, sqlc.FinishOrderParams{
			Channel: channel, OrderID: o.ID, Revision: o.Revision, Waiting: a.Waiting, Unmapped: a.Unmapped, Placed: a.Placed,
			MappingSequence: a.MappingSequence, Backoff: listing.RefusalBackoff(o.Attempts, maxOrderWait),
		})
		queueSales(&batch, channel, o, a.Sold)
		queueMark(&batch, postgres.Column(a.Traded, func(name *sku.Listing) Key { return Key{channel, *name} }), listing.Mark{Urgent: true, Recheck: true, Traded: true})
		if a.Waiting != "" && a.Waiting != o.Waiting {
			waiting, event := o, newEvent(ctx, channel)
			waiting.Waiting, waiting.Unmapped = a.Waiting, a.Unmapped
			event.Payload = &channelsyncv1.Event_OrderWaiting{OrderWaiting: wire.Order(channel, waiting)}
			if err := feed.QueueAppend(&batch, event); err != nil {
				return err
			}
		}
		return tx.SendBatch(ctx, &batch).Close()
	})
}

func (s *Store) Unreported(ctx context.Context, channel listing.ChannelID, limit int) ([]order.Order, error) {
	rows, err := queries.ListUnreported(ctx, s.db.Keyed, sqlc.ListUnreportedParams{Channel: channel, MaxRows: int64(limit)})
	return postgres.Convert(rows, toOrder), err
}

// Reported empties the orders' lists of events, but for those that have changed meanwhile.
func (s *Store) Reported(ctx context.Context, channel listing.ChannelID, orders []order.Order) error {
	var batch pgx.Batch
	for _, o := range orders {
		postgres.Queue(&batch, queries.SaveReported, sqlc.SaveReportedParams{Channel: channel, OrderID: o.ID, Revision: o.Revision})
	}
	return s.db.Keyed.SendBatch(ctx, &batch).Close()
}

func (s *Store) Orders(ctx context.Context, p page.Page[order.ID], channel listing.ChannelID, id order.ID, waiting bool) (feed.Listed[order.Order], error) {
	return feed.ReadListAs(ctx, s.db.Reports, queries.ListOrders, sqlc.ListOrdersParams{
		Channel: channel, OrderID: string(id), WaitingOnly: waiting, After: p.After, MaxRows: int64(p.Limit()),
	}, toOrder[sqlc.ListOrdersRow])
}
