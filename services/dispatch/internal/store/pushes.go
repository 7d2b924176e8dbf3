package store

import (
	"context"

	"github.com/jackc/pgx/v5"
	"google.golang.org/protobuf/proto"

	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
)

// PushBounds says which of a rider's pushes exist.
func (s *Store) PushBounds(ctx context.Context, rider task.RiderKey) (feed.Bounds, error) {
	return postgres.One(ctx, s.db.Keyed, pgx.RowToStructByPos[feed.Bounds], rider.NotFound(), queries.Get("get_push_bounds"), rider.Site, rider.ID)
}

// Pushes returns the first few pushes after a sequence.
func (s *Store) Pushes(ctx context.Context, rider task.RiderKey, after int64) ([]*dispatchv1.Push, error) {
	return postgres.SelectConfirmed(ctx, s.db.Keyed, func(row pgx.CollectableRow) (*dispatchv1.Push, error) {
		stored, err := scanPush(row)
		return stored.GetPush(), err
	}, queries.Get("read_pushes"), rider.Site, rider.ID, after)
}

// MarkSent records that a stream has taken the pushes up to a sequence.
func (s *Store) MarkSent(ctx context.Context, rider task.RiderKey, through int64) error {
	ctx, cancel := postgres.Detach(ctx)
	defer cancel()
	_, err := s.db.Keyed.Exec(ctx, queries.Get("mark_sent"), rider.Site, rider.ID, through)
	return err
}

// Acknowledge returns the highest sequence that the rider has acknowledged.
func (s *Store) Acknowledge(ctx context.Context, rider task.RiderKey, through int64) (int64, error) {
	bounds, err := s.PushBounds(ctx, rider)
	if err != nil {
		return 0, err
	}
	if through > bounds.Head {
		return 0, apierr.Invalid("through_sequence", "is past the rider's last push, %d", bounds.Head)
	}
	ctx, cancel := postgres.Detach(ctx)
	defer cancel()
	return postgres.One(ctx, s.db.Keyed, pgx.RowTo[int64], rider.NotFound(), queries.Get("acknowledge"), rider.Site, rider.ID, through)
}

// PushPosition is a push's place in a site's list.
type PushPosition struct {
	Rider    task.RiderID
	Sequence int64
}

// Unacknowledged lists a site's pushes, or one rider's if the key names one.
func (s *Store) Unacknowledged(ctx context.Context, p page.Page[PushPosition], of task.RiderKey) (feed.Listed[*dispatchv1.UnacknowledgedPush], error) {
	return feed.List(ctx, s.db.Reports, scanPush, queries.Get("list_unacknowledged"), of.Site, of.ID, p.After.Rider, p.After.Sequence, p.Limit())
}

func scanPush(row pgx.CollectableRow) (*dispatchv1.UnacknowledgedPush, error) {
	stored := &dispatchv1.UnacknowledgedPush{Push: new(dispatchv1.Push)}
	var payload []byte
	if err := row.Scan(&payload, &stored.Sent); err != nil {
		return nil, err
	}
	return stored, proto.Unmarshal(payload, stored.Push)
}
