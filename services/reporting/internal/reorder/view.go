package reorder

import (
	"context"
	"errors"
	"hash/fnv"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/services/reporting/internal/books"
	"github.com/tallyport/tallyport/services/reporting/internal/replenishment"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

const (
	// A refresh pauses after each stintRows, for pauseFactor times as long as they took, so that it does not slow a report down.
	stintRows    = 1000
	pauseFactor  = 3
	longestPause = 250 * time.Millisecond
	// restFactor is how many times as long as a refresh took the next one waits.
	restFactor  = 4
	longestRest = 10 * time.Minute
)

// errRebuilding ends a refresh, which a rebuild would otherwise have to wait for.
var errRebuilding = errors.New("the copy is to be rebuilt")

// columns gives a row's fields the names of the table's columns.
var columns = protojson.MarshalOptions{UseProtoNames: true, EmitDefaultValues: true}

// View keeps the table behind reports.replenishment, since SQL cannot run the rules.
type View struct {
	store *store.Store
	woken chan struct{}
	rest  time.Duration
}

func NewView(s *store.Store) *View { return &View{store: s, woken: make(chan struct{}, 1)} }

// Wake says that the copies may have changed. It never waits.
func (v *View) Wake() {
	select {
	case v.woken <- struct{}{}:
	default:
	}
}

// RefreshWhenWoken rests, waits for a Wake, and refreshes the table once.
func (v *View) RefreshWhenWoken(ctx context.Context) error {
	select {
	case <-time.After(v.rest):
	case <-ctx.Done():
	}
	select {
	case <-v.woken:
	case <-ctx.Done():
		return ctx.Err()
	}
	began := time.Now()
	err := v.store.RefreshAdvice(ctx, v.advise)
	v.rest = min(restFactor*time.Since(began), longestRest)
	if store.IsPartial(err) || errors.Is(err, errRebuilding) { // the end of the rebuild wakes it again
		v.rest = 0
		return nil
	}
	return err
}

func (v *View) advise(ctx context.Context, snapshot store.Snapshot, emit func(store.AdviceRow) error) error {
	policy := replenishment.DefaultPolicy()
	rows, stintBegan := 0, time.Now()
	return snapshot.Advise(ctx, "", policy, func(advice *replenishment.Advice) error {
		rows++
		if rows%stintRows == 0 {
			err := v.pause(ctx, time.Since(stintBegan))
			if err != nil {
				return err
			}
			stintBegan = time.Now()
		}
		row := Row(advice, policy)
		wire, err := proto.MarshalOptions{Deterministic: true}.Marshal(row)
		if err != nil {
			return err
		}
		digest := fnv.New64a()
		digest.Write(wire)
		return emit(store.AdviceRow{Key: advice.Key, Digest: int64(digest.Sum64()), JSON: func() ([]byte, error) { return columns.Marshal(row) }})
	})
}

func (v *View) pause(ctx context.Context, worked time.Duration) error {
	time.Sleep(min(pauseFactor*worked, longestPause))
	progress, err := v.store.Progress(ctx)
	if err == nil && progress.Stage != books.Following {
		return errRebuilding
	}
	return err
}
