package follow

import (
	"context"
	"time"

	"github.com/tallyport/tallyport/services/reporting/internal/books"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

// dropPatience is how long a rebuild waits for those who are reading the old copy.
const dropPatience = time.Minute

// Rebuild stops all reports at once, and has the copy dropped and built again.
func (f *Follower) Rebuild(ctx context.Context) error {
	err := f.Store.Change(ctx, func(ctx context.Context, tx *store.Tx) error {
		f.condemn(ctx, tx, "it was asked for")
		return nil
	})
	f.hurry()
	return err
}

// condemn comes before the drop, which has to wait for the reports that are under way.
func (f *Follower) condemn(ctx context.Context, tx *store.Tx, why string) {
	f.Log.WarnContext(ctx, "reporting is rebuilding its copy", "why", why)
	tx.Progress.Stage = books.Condemned
	tx.Progress.Revision++
}

func (j *job) drop(ctx context.Context) error {
	j.copiesFresh = time.Time{}
	return j.Store.Change(ctx, func(ctx context.Context, tx *store.Tx) error {
		if tx.Progress.Stage != books.Condemned { // another replica has done it
			return nil
		}
		if j.waitedToDrop(tx.Progress.Revision) >= dropPatience {
			return tx.DeleteAll(ctx)
		}
		err := tx.Drop(ctx)
		if err != nil {
			return err
		}
		for _, other := range j.Copies {
			err = other.Drop(ctx, tx)
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// dropTry is when this replica first tried to drop a revision of the copy.
type dropTry struct {
	revision int64
	at       time.Time
}

func (f *Follower) waitedToDrop(revision int64) time.Duration {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.firstDropTry.revision != revision {
		f.firstDropTry = dropTry{revision, time.Now()}
	}
	return time.Since(f.firstDropTry.at)
}
