package store

import (
	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store/sqlc"
)

func toSpent(rows []sqlc.SumSpentRow) *remedy.Spent {
	spent := &remedy.Spent{Amounts: map[string]int64{}}
	for _, row := range rows {
		spent.Orders = row.Orders // the same in each
		spent.Amounts[row.Currency] = row.Amount
	}
	return spent
}

func queuePayouts(batch *pgx.Batch, payouts []remedy.BookedPayout) {
	for _, p := range payouts {
		if p.Refund.Amount > 0 {
			postgres.Queue(batch, queries.BookPayout, sqlc.BookPayoutParams{
				ChannelID: p.Order.Channel, OrderID: p.Order.Order, Number: int32(p.Number),
				Amount: p.Refund.Amount, Currency: p.Refund.Currency, Capped: p.Capped,
			})
		}
		if p.Coupon.Amount > 0 { // it has no number, since an order gets only one
			postgres.Queue(batch, queries.BookPayout, sqlc.BookPayoutParams{
				ChannelID: p.Order.Channel, OrderID: p.Order.Order, Coupon: true,
				Amount: p.Coupon.Amount, Currency: p.Coupon.Currency, Capped: p.Capped,
			})
		}
	}
}
