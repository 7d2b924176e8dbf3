package store

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/dispatch/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
)

// Commit locks the jobs' sites, applies the jobs in turn and stores the changes, in two round
// trips. It is deaf to ctx ending. After an error the batch may or may not be stored. A job whose
// result is a LockedError has done nothing, and can be tried again.
func (s *Store) Commit(ctx context.Context, jobs []task.Job) ([]task.Result, error) {
	ctx, cancel := postgres.Detach(ctx)
	defer cancel()
	needs := task.Plan(jobs)
	held, err := s.findHeld(ctx, needs.Sites...)
	if err != nil {
		return nil, err
	}
	isHeld := func(job task.Job) bool { return held.refusal(task.KeyOf(job)) != nil }
	free := slices.DeleteFunc(slices.Clone(jobs), isHeld)
	if len(free) < len(jobs) {
		needs = task.Plan(free)
	}

	decided, err := s.commit(ctx, free, needs)
	if postgres.Collided(err) {
		// Two sites' locks do not exclude each other, so both may insert one task id. The second try sees the winner.
		decided, err = s.commit(ctx, free, needs)
	}
	timedOut := postgres.LockTimedOut(err)
	if timedOut {
		s.suspects.add(postgres.Convert(free, task.KeyOf)...)
	} else if err != nil {
		return nil, err
	}

	results := make([]task.Result, len(jobs))
	for i, job := range jobs {
		key := task.KeyOf(job)
		switch {
		case isHeld(job):
			results[i].Err = held.refusal(key)
		case timedOut:
			results[i].Err = &LockedError{Key: siteKey(key.Site)}
		default:
			results[i], decided = decided[0], decided[1:]
		}
	}
	return results, nil
}

func (s *Store) commit(ctx context.Context, jobs []task.Job, needs task.Needs) ([]task.Result, error) {
	if len(jobs) == 0 {
		return nil, nil
	}
	results := make([]task.Result, len(jobs))
	return results, postgres.Pipeline(ctx, s.db.Keyed, func(conn *pgxpool.Conn) error {
		board := task.NewBoard()
		if err := conn.SendBatch(ctx, load(board, needs)).Close(); err != nil {
			return err
		}
		for i, job := range jobs {
			results[i] = board.Apply(job)
		}
		batch, err := save(board)
		if err != nil || batch.Len() == 0 {
			return err
		}
		batch.Queue("COMMIT")
		return conn.SendBatch(ctx, batch).Close()
	})
}

// load reads in statements after the one that locks: one that waited sees the past.
func load(board *task.Board, needs task.Needs) *pgx.Batch {
	batch := new(pgx.Batch)
	batch.Queue("BEGIN ISOLATION LEVEL READ COMMITTED")
	tasks := postgres.Texts(needs.Tasks)
	putRider := func(row sqlc.Rider) { board.PutRider(toRider(row)) }
	queueLockSites(batch, needs.Sites, board.PutSite)
	postgres.QueueRows(batch, queries.GetTasks, tasks, func(row sqlc.Task) { board.Tasks[row.ID] = toTask(row).Task })
	postgres.QueueRows(batch, queries.GetRiders, sqlc.GetRidersParams{
		Sites:  postgres.Column(needs.Riders, func(k *task.RiderKey) string { return string(k.Site) }),
		Riders: postgres.Column(needs.Riders, func(k *task.RiderKey) string { return string(k.ID) }),
		Tasks:  tasks,
	}, putRider)
	if len(needs.Shifts) > 0 {
		postgres.QueueRows(batch, queries.GetShifts, postgres.Texts(needs.Shifts), putRider)
	}
	idempotency.QueueLoad(batch, needs.Requests, func(r idempotency.Record) { board.Requests[r.Key] = r })
	postgres.QueueInto(batch, queries.GetClock, &board.Now)
	return batch
}

// queueLockSites also limits each wait for a lock, from here to queueEvents.
func queueLockSites(batch *pgx.Batch, ids []task.SiteID, use func(task.Site)) {
	postgres.Queue(batch, queries.LimitLockWait, lockWait)
	postgres.QueueRows(batch, queries.LockSites, postgres.Texts(ids), func(row sqlc.Site) { use(toSite(row)) })
}
