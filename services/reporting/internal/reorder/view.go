package reorder

import (
	"context"
	"hash/fnv"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/services/reporting/internal/replenishment"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

// restFactor is how many times as long as a refresh took the next one waits, up to longestRest.
const (
	restFactor  = 19
	longestRest = 10 * time.Minute
)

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
	err := v.store.RefreshAdvice(ctx, advise)
	v.rest = min(restFactor*time.Since(began), longestRest)
	if store.IsPartial(err) { // the end of the rebuild wakes it again
		return nil
	}
	return err
}

func advise(ctx context.Context, snapshot store.Snapshot, emit func(store.AdviceRow) error) error {
	policy := replenishment.DefaultPolicy()
	return snapshot.Advise(ctx, "", policy, func(advice *replenishment.Advice) error {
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
