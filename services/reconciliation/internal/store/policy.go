package store

import (
	"context"
	"encoding/json"

	"github.com/tallyport/tallyport/pkg/etag"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
)

// policyRow is what each statement that reads the policy returns.
type policyRow = struct {
	Policy   []byte
	Revision etag.Revision
}

// toPolicy gives each setting that is not stored its default.
func toPolicy(row policyRow) (remedy.Policy, error) {
	policy := remedy.DefaultPolicy()
	policy.Revision = row.Revision
	err := json.Unmarshal(row.Policy, &policy)
	return policy, err
}

func (s *Store) Policy(ctx context.Context) (remedy.Policy, error) {
	row, err := queries.GetPolicy(ctx, s.db.Keyed)
	if err != nil {
		return remedy.Policy{}, err
	}
	return toPolicy(row)
}

// SetPolicy stores what edit makes of the policy, and applies it to the compensations that wait
// and the findings that stand.
func (s *Store) SetPolicy(ctx context.Context, seen string, edit func(remedy.Policy) (remedy.Policy, error)) (policy remedy.Policy, err error) {
	err = s.write(ctx, func(ctx context.Context, c *change) error {
		row, err := queries.LockPolicy(ctx, c)
		if err != nil {
			return err
		}
		current, err := toPolicy(row)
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
		err = current.Revision.Check(seen)
		if err != nil {
			return err
		}
		policy.Revision++
		text, err := json.Marshal(policy)
		if err != nil {
			return err
		}
		return queries.SavePolicy(ctx, c, text)
	})
	if err == nil {
		err = s.Review(ctx)
	}
	return policy, err
}
