package store

import (
	"context"

	"google.golang.org/protobuf/proto"

	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/dispatch/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
)

// PushBounds says which of a rider's pushes exist.
func (s *Store) PushBounds(ctx context.Context, rider task.RiderKey) (feed.Bounds, error) {
	row, err := queries.GetPushBounds(ctx, s.db.Keyed, sqlc.GetPushBoundsParams{Site: rider.Site, Rider: rider.ID})
	return feed.Bounds(row), postgres.IfNoRows(err, rider.NotFound())
}

// Pushes returns the first few pushes after a sequence.
func (s *Store) Pushes(ctx context.Context, rider task.RiderKey, after int64) ([]*dispatchv1.Push, error) {
	var payloads [][]byte
	err := postgres.Confirmed(ctx, s.db.Keyed, func(db postgres.Querier) (found bool, err error) {
		payloads, err = queries.ReadPushes(ctx, db, sqlc.ReadPushesParams{Site: rider.Site, Rider: rider.ID, After: after})
		return len(payloads) > 0, err
	})
	if err != nil {
		return nil, err
	}
	return postgres.Decode(payloads, toPush)
}

// MarkSent records that a stream has taken the pushes up to a sequence.
func (s *Store) MarkSent(ctx context.Context, rider task.RiderKey, through int64) error {
	ctx, cancel := postgres.Detach(ctx)
	defer cancel()
	return queries.MarkSent(ctx, s.db.Keyed, sqlc.MarkSentParams{Site: rider.Site, Rider: rider.ID, Through: through})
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
	acknowledged, err := queries.Acknowledge(ctx, s.db.Keyed, sqlc.AcknowledgeParams{Site: rider.Site, Rider: rider.ID, Through: through})
	return acknowledged, postgres.IfNoRows(err, rider.NotFound())
}

// PushPosition is a push's place in a site's list.
type PushPosition struct {
	Rider    task.RiderID
	Sequence int64
}

// Unacknowledged lists a site's pushes, or one rider's if the key names one.
func (s *Store) Unacknowledged(ctx context.Context, p page.Page[PushPosition], of task.RiderKey) (feed.Listed[*dispatchv1.UnacknowledgedPush], error) {
	return feed.DecodeList(ctx, s.db.Reports, queries.ListUnacknowledged, sqlc.ListUnacknowledgedParams{
		Site: of.Site, Rider: string(of.ID), AfterRider: p.After.Rider, AfterSequence: p.After.Sequence, MaxRows: int64(p.Limit()),
	}, toUnacknowledged)
}

func toPush(payload []byte) (*dispatchv1.Push, error) {
	push := new(dispatchv1.Push)
	return push, proto.Unmarshal(payload, push)
}

func toUnacknowledged(row sqlc.ListUnacknowledgedRow) (*dispatchv1.UnacknowledgedPush, error) {
	push, err := toPush(row.Payload)
	return &dispatchv1.UnacknowledgedPush{Push: push, Sent: row.Sent}, err
}
