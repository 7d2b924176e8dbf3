package sandbox

import (
	"context"
	"math/rand/v2"

	"github.com/tallyport/tallyport/services/reconciliation/internal/anomaly"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
)

// Minute is a channel's traffic in one minute.
type Minute = anomaly.Minute

// GiveModel trains a channel that has no model on made-up minutes, so that its real ones are scored
// from the start. The minutes are not kept, and the first training on real ones replaces the model.
func GiveModel(ctx context.Context, databaseURL, channel string, makeUp func(*rand.Rand) Minute) error {
	db, err := store.Open(ctx, databaseURL)
	if err != nil {
		return err
	}
	defer db.Close()
	if stored, err := db.Model(ctx, finding.ChannelID(channel)); err != nil || stored.Version > 0 {
		return err
	}
	random, samples := rand.New(rand.NewPCG(0, 0)), make([]anomaly.Sample, anomaly.MinMinutes)
	for i := range samples {
		samples[i].Minute = makeUp(random)
		samples[i].Minute.Expect(nil)
	}
	return db.SaveModel(ctx, finding.ChannelID(channel), anomaly.Train(samples, random))
}
