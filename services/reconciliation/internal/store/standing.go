package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

// RemedyStanding starts the compensations that open findings call for under the policy as it is now.
func (s *Store) RemedyStanding(ctx context.Context) error {
	orders, err := postgres.Select(ctx, s.db.Reports, pgx.RowToStructByPos[finding.OrderKey], queries.Get("list_repairable_orders"))
	for keys := range slices.Chunk(orders, maxAtOnce) {
		err = cmp.Or(err, s.write(ctx, func(ctx context.Context, c *change) error {
			j, err := c.lockOrders(ctx, new(pgx.Batch), keys)
			if err != nil {
				return err
			}
			return j.remedyStanding(ctx)
		}))
	}
	return err
}

// remedyStanding gives another chance to findings that the policy, or another compensation, held up.
func (j *join) remedyStanding(ctx context.Context) error {
	var subjects []string
	for key, o := range j.orders {
		if len(o.Raised) > 0 {
			subjects = append(subjects, key.Subject())
		}
	}
	if len(subjects) == 0 {
		return nil
	}
	untried, err := postgres.Select(ctx, j, pgx.RowTo[finding.Finding], queries.Get("list_untried"), subjects)
	if err != nil {
		return err
	}
	return j.remedyAll(ctx, untried, nil)
}
