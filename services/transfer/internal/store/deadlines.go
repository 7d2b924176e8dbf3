package store

import (
	"context"
	"time"

	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

const maxFlagsAtOnce = 1000

// FlagOverdue flags the transfers that are past their deadline. A workflow's timer does that on
// the dot, but only while there is a workflow and Temporal is up.
func (s *Store) FlagOverdue(ctx context.Context) error {
	overdue, err := queries.ListOverdue(ctx, s.db.Reports, maxFlagsAtOnce)
	if err != nil {
		return err
	}
	for _, h := range overdue {
		if ctx.Err() != nil { // a write does not look
			return ctx.Err()
		}
		_, err := s.Flag(ctx, h.ID, h.DueTime)
		if err != nil {
			return err
		}
	}
	return nil
}

// Flag marks a transfer as stuck, unless its deadline has moved.
func (s *Store) Flag(ctx context.Context, id transfer.ID, due time.Time) (p Progress, err error) {
	err = s.locked(ctx, id, func(_ context.Context, v *view) error {
		p = Progress{Head: v.head, Now: v.now}
		if v.head.Stuck || !v.head.DueTime.Equal(due) {
			return nil
		}
		p.Head.Stuck = true
		v.saveHead(p.Head)
		return v.announce(p.Head, transfer.Entry{
			Step: transfer.FlagStuck, Caller: caller.System, OccurredAt: due, RecordTime: v.now, State: p.Head.State, Note: p.Head.NextStep(),
		})
	})
	return p, err
}
