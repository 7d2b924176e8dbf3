package store

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/dispatch/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
)

// Commit locks the jobs' sites, applies the jobs in turn and stores the changes, in two round
// trips. It is deaf to ctx ending. After an error the batch may or may not be stored.
func (s *Store) Commit(ctx context.Context, jobs []task.Job) (results []task.Result, err error) {
	// Two sites' locks do not exclude each other, so both may insert one task id. The second try sees the winner.
	for range 2 {
		results, err = s.commit(ctx, jobs)
		if !postgres.Collided(err) {
			break
		}
	}
	return results, err
}

func (s *Store) commit(ctx context.Context, jobs []task.Job) ([]task.Result, error) {
	ctx, cancel := postgres.Detach(ctx)
	defer cancel()
	results := make([]task.Result, len(jobs))
	return results, postgres.Pipeline(ctx, s.db.Keyed, func(conn *pgxpool.Conn) error {
		board := task.NewBoard()
		if err := conn.SendBatch(ctx, load(board, task.Plan(jobs))).Close(); err != nil {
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
	postgres.QueueRows(batch, queries.LockSites, postgres.Texts(needs.Sites), func(row sqlc.Site) { board.PutSite(toSite(row)) })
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
