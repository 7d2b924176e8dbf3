package store

import (
	"context"

	"github.com/tallyport/tallyport/services/skumapping/internal/store/sqlc"
)

// AddHints marks the listings and parts whose product was created after they were stored, so that
// the lists of unmapped listings and unknown SKUs no longer read them.
func (s *Store) AddHints(ctx context.Context) error {
	for _, hint := range []func(context.Context, sqlc.DBTX) (int64, error){queries.HintListings, queries.HintUses} {
		for {
			hinted, err := hint(ctx, s.pool)
			if err != nil {
				return err
			}
			if hinted == 0 {
				break
			}
		}
	}
	return nil
}
