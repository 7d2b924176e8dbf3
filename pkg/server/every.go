package server

import (
	"context"
	"log/slog"
	"time"
)

// Every runs job now and after each pause until ctx ends. It logs when the job starts failing
// and when it recovers, so that an outage is two lines.
func Every(ctx context.Context, log *slog.Logger, name string, pause time.Duration, job func(context.Context) error) {
	failing := false
	for {
		err := job(ctx)
		switch {
		case ctx.Err() != nil:
			return
		case err != nil && !failing && !stopping(ctx):
			log.WarnContext(ctx, "background job is failing", "job", name, "error", err)
		case err == nil && failing:
			log.InfoContext(ctx, "background job recovered", "job", name)
		}
		failing = err != nil
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

// servingKey holds, in the context of background work, the context that ends when shutdown begins.
type servingKey struct{}

// stopping reports whether the server is shutting down, which fails the jobs that call it.
func stopping(ctx context.Context) bool {
	serving, ok := ctx.Value(servingKey{}).(context.Context)
	return ok && serving.Err() != nil
}
