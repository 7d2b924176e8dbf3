package main

import (
	"context"
	"fmt"
	"os"

	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// running is a handler's process, and a client of it.
type running struct {
	kind    string
	process *rig.Process
	client  *client.Client
}

func (r *running) name() string { return r.kind }

func (r *running) stop() {
	if r.client != nil {
		_ = r.client.Close()
	}
	if r.process != nil {
		_ = r.process.Stop()
	}
}

// serve runs `tallyport serve all` with its default settings on empty databases.
func (b *bench) serve(ctx context.Context) (*rig.Process, *client.Client, error) {
	deployment, err := rig.NewDeployment(ctx, b.stack)
	if err != nil {
		return nil, nil, err
	}
	process, err := rig.Start(ctx, append(deployment.Env(), b.settings...), b.binary, "serve", "all")
	if err != nil {
		return nil, nil, err
	}
	c, err := client.New(process.Address)
	return process, c, err
}

func (b *bench) serveBaseline(ctx context.Context, r *running, databaseURL string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	env := []string{"BENCH_DATABASE_URL=" + databaseURL, "BENCH_REDIS_URL=" + b.stack.Redis.URL()}
	if r.process, err = rig.Start(ctx, env, self, "baseline", r.kind, fmt.Sprint("--connections=", b.Connections)); err != nil {
		return err
	}
	r.client, err = client.New(r.process.Address)
	return err
}

// scattered is the nth id. Real ones do not arrive in order, so these spread over an index too.
func scattered(n int64) string { return fmt.Sprintf("%016x", uint64(n)*0x9E3779B97F4A7C15) }

// entrant is a handler under one workload.
type entrant interface {
	name() string
	call(context.Context) error
	// audit fails unless what is stored agrees with the answers so far.
	audit(context.Context) error
}

// interleave runs measure on each entrant in turn, round after round, so that a change in the
// machine's mood falls on all of them. Each run is audited.
func interleave[E entrant](ctx context.Context, b *bench, entrants []E, measure func(int, E) error) error {
	for round := range b.Rounds {
		for turn := range entrants {
			i := (round + turn) % len(entrants)
			// No run pays for flushing what another wrote.
			if _, err := b.postgres.Exec(ctx, "CHECKPOINT"); err != nil {
				return err
			}
			if err := measure(i, entrants[i]); err != nil {
				return fmt.Errorf("%s: %w", entrants[i].name(), err)
			}
			if err := entrants[i].audit(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func measureRates[E entrant](ctx context.Context, b *bench, entrants []E) ([][]float64, error) {
	rates := make([][]float64, len(entrants))
	err := interleave(ctx, b, entrants, func(i int, e E) error {
		rate, err := closedLoop(ctx, b.Callers, b.Duration, e.call)
		rates[i] = append(rates[i], rate)
		return err
	})
	return rates, err
}
