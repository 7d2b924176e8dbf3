package server

import (
	"context"
	"errors"
	"time"

	"go.opentelemetry.io/otel/metric"

	"github.com/tallyport/tallyport/pkg/access"
)

// keyFileInterval is how soon a revocation, or a change of keys, takes effect.
const keyFileInterval = time.Second

// measureKeyFile lets an operator see that a revocation has reached every replica.
func measureKeyFile(meter metric.Meter, guard *access.Guard) error {
	broken, brokenErr := meter.Int64ObservableGauge("tallyport.key_file.broken",
		metric.WithDescription("1 while the key file cannot be read, or lacks a revocation that it had."))
	revocations, revocationsErr := meter.Int64ObservableGauge("tallyport.key_file.revocations",
		metric.WithDescription("The tokens and subjects that this replica holds to be revoked."))
	_, err := meter.RegisterCallback(func(_ context.Context, observer metric.Observer) error {
		var status access.KeyFileStatus
		if guard != nil {
			status = guard.KeyFileStatus()
		}
		var isBroken int64
		if status.Broken {
			isBroken = 1
		}
		observer.ObserveInt64(broken, isBroken)
		observer.ObserveInt64(revocations, int64(status.Revocations))
		return nil
	}, broken, revocations)
	return errors.Join(brokenErr, revocationsErr, err)
}
