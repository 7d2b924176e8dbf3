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
	round, err := queries.GetRound(ctx, s.db.Keyed)
	return Round(round), err
}

// Choose applies the choice of some orders, and returns the next round and their tickets, or else ErrOvertaken.
func (s *Store) Choose(ctx context.Context, round Round, chosen []remedy.Command) (next Round, opened []*remedy.Ticket, err error) {
	err = s.write(ctx, func(ctx context.Context, c *change) error {
		following, err := queries.EndRound(ctx, c, int64(round))
		if err != nil {
			return postgres.IfNoRows(err, ErrOvertaken)
		}
		next = Round(following)
		changes, err := c.apply(ctx, new(pgx.Batch), chosen)
		opened = changes.Opened
		return err
	})
	return next, opened, err
}
