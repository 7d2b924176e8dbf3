package stream

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/tallyport/tallyport/pkg/apierr"
)

type row = *wrapperspb.StringValue

// numbered is a row's text, of which 64 fill a chunk.
func numbered(n int64) string { return fmt.Sprintf("%1021d", n) }

// counting emits 1 to last.
func counting(last int64) Read[row] {
	return func(_ context.Context, emit func(row) error) error {
		for n := range last {
			err := emit(wrapperspb.String(numbered(n + 1)))
			if err != nil {
				return err
			}
		}
		return nil
	}
}

func discard([]row) error { return nil }

func TestEveryRowComesOnceAndInOrder(t *testing.T) {
	for rows, wantChunks := range map[int64]int{0: 1, 1: 1, 64: 1, 65: 2, 640: 10} {
		var chunks int
		var last int64
		err := Serve(t.Context(), NewLimiter(), counting(rows), func(chunk []row) error {
			chunks++
			for _, r := range chunk {
				last++
				if r.GetValue() != numbered(last) {
					t.Fatalf("row %d is %s", last, r.GetValue())
				}
			}
			return nil
		})
		if err != nil || last != rows || chunks != wantChunks {
			t.Errorf("of %d rows, %d came in %d chunks: %v", rows, last, chunks, err)
		}
	}
}

func TestARefusalComesWithNoChunk(t *testing.T) {
	refusal := errors.New("no such warehouse")
	refuse := func(context.Context, func(row) error) error { return refusal }

	err := Serve(t.Context(), NewLimiter(), refuse, func([]row) error { return errors.New("a chunk was sent") })

	if !errors.Is(err, refusal) {
		t.Error(err)
	}
}

func TestAFailedSendEndsTheReadingAndItsTurn(t *testing.T) {
	limiter := NewLimiter()
	gone := errors.New("the client has gone")
	for range maxOpen + 1 {
		err := Serve(t.Context(), limiter, counting(math.MaxInt64), func([]row) error { return gone })
		if !errors.Is(err, gone) {
			t.Fatal(err)
		}
	}
}

func TestClientsThatStopReadingLoseTheirTurnsAndAreTold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limiter := NewLimiter()
		resume := make(chan struct{})
		var clients sync.WaitGroup
		for range MaxReading {
			clients.Go(func() {
				err := Serve(t.Context(), limiter, counting(math.MaxInt64), func([]row) error {
					<-resume
					return nil
				})
				if !errors.Is(err, errStalled) {
					t.Errorf("a stalled client is told: %v", err)
				}
			})
		}
		synctest.Wait()

		err := Serve(t.Context(), limiter, counting(1), discard)
		_, isFull := errors.AsType[*apierr.FullError](err)
		if !isFull {
			t.Errorf("while they have every turn: %v", err)
		}
		time.Sleep(stallTimeout)
		err = Serve(t.Context(), limiter, counting(1), discard)
		if err != nil {
			t.Errorf("once they have lost them: %v", err)
		}

		close(resume)
		clients.Wait()
	})
}

func TestAClientThatTricklesIsCutShort(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		err := Serve(t.Context(), NewLimiter(), counting(math.MaxInt64), func([]row) error {
			time.Sleep(stallTimeout - time.Second)
			return nil
		})
		if !errors.Is(err, errTooLong) {
			t.Error(err)
		}
	})
}
