package budget

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
)

// fill takes all that a connection can get, in equal grants.
func fill(p *pool, holder *connection, each int) (grants []grant) {
	for {
		taken, err := p.take(holder, each)
		if err != nil {
			return grants
		}
		grants = append(grants, taken)
	}
}

func TestEachGreedyConnectionLeavesRoomForTheNext(t *testing.T) {
	p := newPool(6400)
	for i, want := range []int{4800, 1200, 300, 75} {
		got := len(fill(p, new(connection), 1))
		if got != want {
			t.Errorf("connection %d got %d, want %d", i, got, want)
		}
	}
}

func TestFreedRoomGoesToTheConnectionThatHoldsLeast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, flood, other := newPool(100), new(connection), new(connection)
		held := fill(p, flood, 25)
		served := make(chan *connection, 2)
		for _, holder := range []*connection{flood, other} {
			go func() {
				_, err := p.await(t.Context(), holder, 30)
				if err == nil {
					served <- holder
				}
			}()
			synctest.Wait()
		}

		held[0].release()
		synctest.Wait()

		if len(served) != 1 || <-served != other {
			t.Error("the flood's older call went first")
		}
	})
}

func TestAWaitEndsAndLeavesNothingHeld(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, holder := newPool(100), new(connection)
		all, err := p.await(t.Context(), holder, 1_000_000)
		if err != nil {
			t.Fatalf("a call that is larger than the pool must run alone: %v", err)
		}
		left, leave := context.WithCancel(t.Context())
		leave()

		_, patient := p.await(t.Context(), holder, 50)
		_, gone := p.await(left, holder, 50)
		all.release()
		all.release()

		if !errors.Is(patient, ErrFull) || !errors.Is(gone, context.Canceled) {
			t.Errorf("the waits ended with %v and %v", patient, gone)
		}
		if p.used != 0 || len(p.held) != 0 || len(p.waiting) != 0 {
			t.Errorf("%d are still held by %d connections, and %d wait", p.used, len(p.held), len(p.waiting))
		}
	})
}
