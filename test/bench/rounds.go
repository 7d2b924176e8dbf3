package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"google.golang.org/grpc"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// running is a handler's process, and a client of it.
type running struct {
	kind string
	// binary is empty for this tree's build.
	binary  string
	process *rig.Process
	// client is an admin's, and platform an order platform's with one channel. Neither joins calls.
	client, platform *client.Client
	// beside is SKU mapping, where it runs apart.
	beside      *rig.Process
	databaseURL string
	// env has the settings of its deployment, for starting more of its services.
	env []string
}

func (r *running) name() string { return r.kind }

func (r *running) stop() {
	for _, c := range []*client.Client{r.client, r.platform} {
		if c != nil {
			_ = c.Close()
		}
	}
	for _, p := range []*rig.Process{r.process, r.beside} {
		if p != nil {
			_ = p.Stop()
		}
	}
}

func (b *bench) token(role access.Role, scope access.Scope) (string, error) {
	return b.authority.Token(access.Identity{Subject: "bench", Role: role, Scope: scope}, time.Now().Add(24*time.Hour))
}

// serve runs Tallyport with tokens on empty databases: every service, or if alone, just inventory
// and SKU mapping. Its settings are the default ones, but that an admin's rate has no limit.
func (b *bench) serve(ctx context.Context, r *running, alone bool) error {
	deployment, err := rig.NewDeployment(ctx, b.stack)
	admin, adminErr := b.token(access.Admin, nil)
	service, serviceErr := b.token(access.Service, nil)
	serviceFile := filepath.Join(b.dir, "service.token")
	if err := errors.Join(err, adminErr, serviceErr, os.WriteFile(serviceFile, []byte(service), 0o600)); err != nil {
		return err
	}
	r.databaseURL = deployment.DatabaseURL
	env := slices.Concat(deployment.Env(), b.settings, []string{
		"TALLYPORT_TOKEN_KEYS=" + b.authority.TokenKeys, "TALLYPORT_RATE_LIMITS=admin=0", "TALLYPORT_SERVICE_TOKEN_FILE=" + serviceFile,
	})
	r.env = env
	binary := cmp.Or(r.binary, b.binary)
	var at client.Addresses
	args := []string{"serve", "all"}
	if alone {
		if r.beside, err = rig.Start(ctx, env, binary, "serve", "sku-mapping"); err != nil {
			return err
		}
		at.SKUMapping, args = r.beside.Address, []string{"serve", "inventory", "--sku-mapping-address", r.beside.Address}
	}
	if r.process, err = rig.Start(ctx, env, binary, args...); err != nil {
		return err
	}
	at.Default = r.process.Address
	if r.client, err = client.NewSplit(at, client.WithToken(admin), client.WithoutJoining()); err != nil {
		return err
	}
	r.platform, err = b.connectPlatform(r.process)
	return err
}

// connectPlatform returns a client that makes plain calls.
func (b *bench) connectPlatform(process *rig.Process) (*client.Client, error) {
	return b.connectPlatformWith(process, client.WithoutJoining())
}

func (b *bench) connectPlatformWith(process *rig.Process, options ...grpc.DialOption) (*client.Client, error) {
	token, err := b.token(access.OrderPlatform, access.Scope{access.ByChannel: {channel}})
	if err != nil {
		return nil, err
	}
	return client.New(process.Address, append(options, client.WithToken(token))...)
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
	r.client, err = client.New(r.process.Address, client.WithoutJoining())
	r.platform = r.client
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
