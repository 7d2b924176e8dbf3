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
		case err != nil && !failing:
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
