package store

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/store/sqlc"
)

// maxRevised is how many orders one transaction locks.
const maxRevised = 500

// AcceptReturns takes only the returns of some snapshots, and makes due the orders that they change.
func (s *Store) AcceptReturns(ctx context.Context, channel listing.ChannelID, told []order.Snapshot, cut order.CutOver) error {
	for chunk := range slices.Chunk(told, maxRevised) {
		returns := map[string][]order.Return{}
		for _, each := range chunk {
			returns[string(each.ID)] = each.Returns
		}
		ids := slices.Collect(maps.Keys(returns))
		err := s.revise(ctx, channel, ids, goodsAndMoney, func(o order.Order) order.Snapshot { return o.WithReturns(returns[string(o.ID)], cut) })
		if err != nil {
			return err
		}
	}
	return nil
}

// SettleRefunds has the platform's refund reported for each cancelled order that was stored without one.
func (s *Store) SettleRefunds(ctx context.Context, channel listing.ChannelID) error {
	var after order.ID
	for {
		rows, err := queries.ListSnapshots(ctx, s.db.Reports, sqlc.ListSnapshotsParams{Channel: channel, After: after, MaxRows: maxRevised})
		if err != nil || len(rows) == 0 {
			return err
		}
		after = rows[len(rows)-1].OrderID
		var ids []string
		for _, row := range rows {
			if row.Snapshot.RefundedByPlatform().Refunded > row.Snapshot.Refunded {
				ids = append(ids, string(row.OrderID))
			}
		}
		err = s.revise(ctx, channel, ids, moneyOnly, order.Order.RefundedByPlatform)
		if err != nil {
			return err
		}
	}
}

// ReturnPoll is empty for a channel whose returns have never been fetched.
func (s *Store) ReturnPoll(ctx context.Context, channel listing.ChannelID) (platform.ReturnPoll, error) {
	poll, err := queries.GetReturnPoll(ctx, s.db.Keyed, channel)
	if errors.Is(err, pgx.ErrNoRows) {
		return platform.ReturnPoll{}, nil
	}
	return poll, err
}

func (s *Store) SaveReturnPoll(ctx context.Context, channel listing.ChannelID, poll platform.ReturnPoll) error {
	return queries.SaveReturnPoll(ctx, s.db.Keyed, sqlc.SaveReturnPollParams{Channel: channel, Poll: poll})
}

// DueReturn is an awaited return whose turn it is to be asked about.
type DueReturn struct {
	platform.AwaitedReturn
	Since, Due time.Time
}

// AwaitReturns makes them due at once.
func (s *Store) AwaitReturns(ctx context.Context, channel listing.ChannelID, awaited []platform.AwaitedReturn) error {
	if len(awaited) == 0 {
		return nil
	}
	return queries.AwaitReturns(ctx, s.db.Keyed, sqlc.AwaitReturnsParams{
		Channel:   string(channel),
		OrderIDs:  postgres.Column(awaited, func(a *platform.AwaitedReturn) string { return string(a.Order) }),
		ReturnIds: postgres.Column(awaited, func(a *platform.AwaitedReturn) string { return string(a.Return) }),
	})
}

// HurryReturns makes all of a channel's awaited returns due.
func (s *Store) HurryReturns(ctx context.Context, channel listing.ChannelID) error {
	return queries.HurryAwaitedReturns(ctx, s.db.Keyed, channel)
}

func (s *Store) DueReturns(ctx context.Context, channel listing.ChannelID, limit int) ([]DueReturn, error) {
	rows, err := queries.ListDueReturns(ctx, s.db.Keyed, sqlc.ListDueReturnsParams{Channel: channel, MaxRows: int64(limit)})
	return postgres.Convert(rows, func(row sqlc.ListDueReturnsRow) DueReturn {
		return DueReturn{AwaitedReturn: platform.AwaitedReturn{Order: row.OrderID, Return: row.ReturnID}, Since: row.Since, Due: row.DueTime}
	}), err
}

func (s *Store) PostponeReturn(ctx context.Context, channel listing.ChannelID, r DueReturn, wait time.Duration) error {
	return queries.PostponeAwaitedReturn(ctx, s.db.Keyed, sqlc.PostponeAwaitedReturnParams{Channel: channel, OrderID: r.Order, ReturnID: r.Return, DueTime: r.Due, Wait: wait})
}

func (s *Store) StopAwaitingReturn(ctx context.Context, channel listing.ChannelID, r DueReturn) error {
	return queries.DeleteAwaitedReturn(ctx, s.db.Keyed, sqlc.DeleteAwaitedReturnParams{Channel: channel, OrderID: r.Order, ReturnID: r.Return, DueTime: r.Due})
}
