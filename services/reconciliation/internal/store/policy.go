package store

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
)

func scanPolicy(row pgx.CollectableRow) (remedy.Policy, error) {
	var text []byte
	policy := remedy.DefaultPolicy()
	err := row.Scan(&text, &policy.Revision)
	return policy, errors.Join(err, json.Unmarshal(text, &policy))
}

func (s *Store) Policy(ctx context.Context) (remedy.Policy, error) {
	return postgres.One(ctx, s.db.Keyed, scanPolicy, nil, queries.Get("get_policy"))
}

// SetPolicy stores what edit makes of the policy, and applies it to the compensations that wait
// and the findings that stand.
func (s *Store) SetPolicy(ctx context.Context, etag string, edit func(remedy.Policy) (remedy.Policy, error)) (policy remedy.Policy, err error) {
	err = s.write(ctx, func(ctx context.Context, c *change) error {
		current, err := postgres.One(ctx, c, scanPolicy, nil, queries.Get("lock_policy"))
		if err != nil {
			return err
		}
		policy, err = edit(current)
		if err != nil {
			return err
		}
		policy.Revision = current.Revision
		if policy.SameSettings(current) {
			return nil
		}
		if err := current.Revision.Check(etag); err != nil {
			return err
		}
		policy.Revision++
		_, err = c.Exec(ctx, queries.Get("save_policy"), policy)
		return err
	})
	if err == nil {
		err = s.Review(ctx)
	}
	return policy, err
}
