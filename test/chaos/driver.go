package main

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"google.golang.org/grpc"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

const (
	callTimeout = 3 * time.Second
	// patience is how long anything may take before the run is given up.
	patience     = 2 * time.Minute
	firstBackOff = 50 * time.Millisecond
	maxBackOff   = 400 * time.Millisecond
	pollInterval = 20 * time.Millisecond
)

// driver is a caller that writes down what it is told. Once the run is aborted, its calls return at once.
type driver struct {
	*client.Client
	// replicas has a client for each replica of the services.
	replicas []*client.Client
	ctx      context.Context
	abort    context.CancelCauseFunc
	history  *history
	orders   *orderSystem
	markets  []*market
	random   *rand.Rand
	// beat, if set, holds each call back until the next multiple of it.
	beat time.Duration
	// timeout, if set, replaces callTimeout.
	timeout time.Duration
}

// withDice is the same driver for another goroutine.
func (d driver) withDice(seed, stream uint64) driver {
	d.random = rand.New(rand.NewPCG(seed, stream))
	return d
}

func (d driver) fork() driver { return d.withDice(d.random.Uint64(), 0) }

type method[Q, R any] func(context.Context, Q, ...grpc.CallOption) (R, error)

// exchange is a call from its first attempt to its answer.
type exchange struct {
	called, answered time.Duration
	// refusal is empty for a success.
	refusal string
	// repeated says that an earlier attempt had an unknown outcome. It may still be on its way.
	repeated bool
}

// ask repeats a call unchanged until it has an answer.
func ask[Q, R any](d driver, call method[Q, R], request Q) (response R, e exchange) {
	if d.beat > 0 {
		time.Sleep(d.beat - d.history.now()%d.beat)
	}
	e.called = d.history.now()
	for pause := firstBackOff; d.ctx.Err() == nil; pause = min(2*pause, maxBackOff) {
		// On a starved machine, a fixed timeout could end every attempt.
		waited := d.history.now() - e.called
		ctx, cancel := context.WithTimeout(d.ctx, max(cmp.Or(d.timeout, callTimeout), waited/2))
		response, err := call(ctx, request)
		cancel()
		if !client.Undecided(err) && client.Reason(err) != commonv1.ErrorReason_ERROR_REASON_TASK_BUSY {
			if e.answered = d.history.now(); err != nil {
				e.refusal = short(client.Reason(err), "ERROR_REASON_")
			}
			d.history.count(e)
			return response, e
		}
		if e.repeated = true; waited > patience {
			d.abort(fmt.Errorf("%T %v has had no answer for %v: %w", request, request, patience, err))
		}
		sleep(d.ctx, pause/2+rand.N(pause/2))
	}
	return response, e
}

// must is ask for a call that nothing should refuse.
func must[Q, R any](d driver, call method[Q, R], request Q) R {
	response, e := ask(d, call, request)
	if e.refusal != "" {
		d.history.surprise("%T %v was refused with %s", request, request, e.refusal)
	}
	return response
}

// want checks an answer that no race leaves open.
func (d driver) want(what, got, want string) {
	if got != want {
		d.history.surprise("%s is %q, and should be %q", what, got, want)
	}
}

func short(value fmt.Stringer, prefix string) string {
	return strings.TrimPrefix(value.String(), prefix)
}

// until polls for a condition, within patience.
func until(ctx context.Context, what string, holds func() (bool, error)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("waited %v until %s", patience, what))
	defer cancel()
	for ; ctx.Err() == nil; sleep(ctx, pollInterval) {
		if done, err := holds(); done || err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

// await is until for a caller, whose run ends if it waits in vain.
func (d driver) await(what string, holds func() bool) {
	err := until(d.ctx, what, func() (bool, error) { return holds(), nil })
	if err != nil {
		d.abort(err)
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

func pick[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

func between(random *rand.Rand, least, most time.Duration) time.Duration {
	return least + time.Duration(random.Int64N(int64(most-least)))
}
