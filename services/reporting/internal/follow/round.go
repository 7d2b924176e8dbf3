package follow

import (
	"context"
	"errors"
	"time"

	"github.com/tallyport/tallyport/services/reporting/internal/books"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

// errOvertaken ends a transaction that finds the copy changed since its round began.
var errOvertaken = errors.New("the copy has changed meanwhile")

// job is the work of one turn.
type job struct {
	*Follower
	turn *turn
	// goal is where the sources ended at the first round. They may never stop growing.
	goal books.Head
	// isBuilding is as of the last round.
	isBuilding bool
}

func (j *job) isAwaited() bool { return j.turn.isWanted() || j.nextTurn().isWanted() }

// isPaced reports whether the follower should leave most of the time to the other services.
func (j *job) isPaced() bool { return !j.isBuilding && !j.isAwaited() }

func (j *job) pageSize() int32 {
	if j.isPaced() {
		return pacedPage
	}
	return fullPage
}

// keepLease fails if the work is another replica's, and nobody here waits for it.
func (j *job) keepLease(ctx context.Context) error {
	if time.Since(j.leased) < leaseTerm/3 {
		return ctx.Err()
	}
	isHeld, err := j.leases.Take(ctx, "follow", leaseTerm)
	switch {
	case err != nil:
		return err
	case isHeld:
		j.leased = time.Now()
	case !j.isAwaited():
		return errNotLeading
	}
	return nil
}

// round takes the copy one step towards the goal, and reports whether it is there.
func (j *job) round(ctx context.Context) (isDone bool, err error) {
	progress, err := j.Store.Progress(ctx)
	if err != nil {
		return false, err
	}
	j.isBuilding = progress.Stage != books.Following
	if progress.Stage == books.Condemned {
		return false, j.drop(ctx)
	}
	if progress.HasReached(j.goal) { // by another replica's work
		return true, nil
	}
	err = books.CheckRules(progress)
	if err != nil {
		return false, err
	}
	portion, err := j.Sources.fetch(ctx, progress, j.Settings, j.pageSize())
	if err != nil {
		return false, err
	}
	if j.goal.Time.IsZero() {
		j.goal = portion.Head
	}
	isDone, err = j.take(ctx, progress, portion)
	if errors.Is(err, errOvertaken) {
		return false, nil
	}
	return isDone, err
}

// take adds a portion to the copy that it was fetched for.
func (j *job) take(ctx context.Context, before books.Progress, portion books.Portion) (isDone bool, err error) {
	why := j.Settings.Contradiction(before, portion)
	if why != "" {
		return false, j.changeUnlessOvertaken(ctx, before, func(ctx context.Context, tx *store.Tx) error {
			j.condemn(ctx, tx, why)
			return nil
		})
	}
	step := before.Next(portion, j.goal)
	if before.Stage == books.Building {
		return step.IsLast, j.build(ctx, before, step)
	}
	return step.IsLast, j.changeUnlessOvertaken(ctx, before, func(ctx context.Context, tx *store.Tx) error {
		err := j.save(ctx, tx, step)
		if err != nil {
			return err
		}
		return j.conclude(ctx, tx, step)
	})
}

// build values only where it must, at a closing and at the end, and commits often so that a restart loses little.
func (j *job) build(ctx context.Context, before books.Progress, step books.Step) error {
	err := j.changeUnlessOvertaken(ctx, before, func(ctx context.Context, tx *store.Tx) error {
		return j.save(ctx, tx, step)
	})
	if err != nil || step.Closing == nil && !step.IsLast {
		return err
	}
	if step.IsLast { // no report is given until the copies are whole too
		err = j.refreshCopies(ctx)
		if err != nil {
			return err
		}
	}
	work := j.newSweep()
	for isConcluded := false; !isConcluded; {
		err = j.keepLease(ctx)
		if err != nil {
			return err
		}
		err = j.Store.Change(ctx, func(ctx context.Context, tx *store.Tx) error {
			if !step.IsStoredIn(tx.Progress) {
				return errOvertaken
			}
			err := work.step(ctx, tx)
			if err != nil || !work.isSettled() {
				return err
			}
			isConcluded = true
			return j.conclude(ctx, tx, step)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (j *job) changeUnlessOvertaken(ctx context.Context, before books.Progress, change func(context.Context, *store.Tx) error) error {
	return j.Store.Change(ctx, func(ctx context.Context, tx *store.Tx) error {
		if tx.Progress.Revision != before.Revision {
			return errOvertaken
		}
		return change(ctx, tx)
	})
}

func (j *job) save(ctx context.Context, tx *store.Tx, step books.Step) error {
	tx.Progress = j.Settings.Mark(tx.Progress.With(step))
	err := tx.AddEntries(ctx, step.Entries)
	if err != nil {
		return err
	}
	return tx.AddCostRecords(ctx, step.Records)
}

// conclude values what a step has left stale, and does what is then due.
func (j *job) conclude(ctx context.Context, tx *store.Tx, step books.Step) error {
	if !step.IsEmpty() {
		err := j.settle(ctx, tx)
		if err != nil {
			return err
		}
	}
	if step.Closing != nil {
		return j.apply(ctx, tx, *step.Closing)
	}
	if !step.IsLast {
		return nil
	}
	tx.Progress = tx.Progress.CaughtUp(j.goal)
	if tx.Progress.HasOutgrownAnalysis() {
		return tx.Analyse(ctx)
	}
	return nil
}

// finish refreshes the other copies, and notes that all is well again.
func (j *job) finish(ctx context.Context) error {
	if j.turn.isWanted() || time.Since(j.copiesFresh) >= copiesPause {
		err := j.refreshCopies(ctx)
		if err != nil {
			return err
		}
		j.copiesFresh = time.Now()
	}
	return j.Store.ClearError(ctx)
}

func (j *job) refreshCopies(ctx context.Context) error {
	for _, other := range j.Copies {
		err := other.Refresh(ctx)
		if err != nil {
			return err
		}
	}
	return nil
}
