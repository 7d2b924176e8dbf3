package store

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
)

// ErrOvertaken says that orders have been chosen since a round was read, perhaps for the same shortfall.
var ErrOvertaken = errors.New("another replica has chosen orders first")

// Round counts the times that orders have been chosen to cover a shortfall.
type Round int64

// Round must be read before the tickets and the stock that a choice rests on.
func (s *Store) Round(ctx context.Context) (Round, error) {
	return postgres.One(ctx, s.db.Keyed, pgx.RowTo[Round], nil, queries.Get("get_round"))
}

// Choose applies the choice of some orders, and returns the next round and their tickets, or else ErrOvertaken.
func (s *Store) Choose(ctx context.Context, round Round, chosen []remedy.Command) (next Round, opened []*remedy.Ticket, err error) {
	err = s.write(ctx, func(ctx context.Context, c *change) (err error) {
		next, err = postgres.One(ctx, c, pgx.RowTo[Round], ErrOvertaken, queries.Get("end_round"), round)
		if err != nil {
			return err
		}
		changes, err := c.apply(ctx, new(pgx.Batch), chosen)
		opened = changes.Opened
		return err
	})
	return next, opened, err
}
