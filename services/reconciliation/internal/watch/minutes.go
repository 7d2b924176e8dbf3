package watch

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/services/reconciliation/internal/anomaly"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
)

// settleTime is how long after its end a minute has all its events and every replica's counts.
const settleTime = 10 * time.Second

// ScoreMinute measures and scores each channel's last whole minute, once. A run of unusual minutes
// is one finding, and one ticket.
func (w *Watcher) ScoreMinute(ctx context.Context) error {
	start := time.Now().Add(-settleTime).Truncate(time.Minute).Add(-time.Minute).UTC()
	policy, policyErr := w.Store.Policy(ctx)
	channels, err := w.channels(ctx)
	if err := errors.Join(policyErr, err); err != nil {
		return err
	}
	var found []finding.Finding
	var available map[string]int64
	scored := map[finding.ChannelID]store.ScoredMinute{}
	for _, channel := range channels {
		id := finding.ChannelID(channel.GetId())
		counted, err := w.Store.Counted(ctx, id, start)
		if err != nil || counted.Scored {
			return err
		}
		if available == nil {
			if available, err = w.available(ctx); err != nil {
				return err
			}
		}
		minute := anomaly.Minute{Start: start, Orders: counted.Orders, MeanPayment: counted.MeanPayment}
		for _, warehouse := range channel.GetWarehouseIds() {
			minute.Remaining += available[warehouse]
		}
		if err := w.measure(ctx, id, &minute, counted.Reported, policy.Promotions); err != nil {
			return err
		}
		var unusual []finding.Finding
		if scored[id], unusual, err = w.score(ctx, id, minute, policy.Threshold); err != nil {
			return err
		}
		found = append(found, unusual...)
	}
	err = w.Store.ReplaceFindings(ctx, finding.Anomaly, found, func(f finding.Finding) *remedy.Ticket {
		return &remedy.Ticket{Kind: f.Kind, Subject: finding.Subject(f.Subject, start.Format(time.RFC3339)), OrderKey: f.OrderKey, Minute: start, State: remedy.NeedsReview, Summary: f.Summary}
	})
	if err != nil || len(scored) == 0 {
		return err
	}
	// Last, since this marks the minute as done: a pass that fails before it is made again in full.
	return w.Store.SaveMinutes(ctx, scored)
}

// available adds up each warehouse's stock.
func (w *Watcher) available(ctx context.Context) (map[string]int64, error) {
	units := map[string]int64{}
	for s, err := range w.stock(ctx, new(inventoryv1.ListStockRequest)) {
		if err != nil {
			return nil, err
		}
		units[s.GetWarehouseId()] += s.GetAvailable()
	}
	return units, nil
}

func (w *Watcher) measure(ctx context.Context, channel finding.ChannelID, m *anomaly.Minute, reported bool, promotions anomaly.Promotions) error {
	traffic, err := w.Others.Inventory.GetTrafficStats(ctx, &inventoryv1.GetTrafficStatsRequest{
		ChannelId: string(channel), StartTime: timestamppb.New(m.Start), EndTime: timestamppb.New(m.Start.Add(time.Second)),
	})
	if err != nil {
		return err
	}
	for _, s := range traffic.GetStats() { // there is at most one
		m.Accepted, m.Replayed, m.SoldOut, m.Failed, m.TimedOut = s.GetAccepted(), s.GetReplayed(), s.GetSoldOut(), s.GetFailed()+s.GetRefused(), s.GetTimedOut()
		m.MeanLatency, m.P99Latency = s.GetMeanLatency().AsDuration(), s.GetP99Latency().AsDuration()
	}
	if !reported {
		m.Orders = m.Accepted + m.SoldOut + m.Failed + m.TimedOut
	}
	peers, err := w.Store.PeerOrders(ctx, channel, promotions.Peers(channel, m.Start))
	m.Expect(peers)
	return err
}

func (w *Watcher) score(ctx context.Context, channel finding.ChannelID, minute anomaly.Minute, threshold float64) (scored store.ScoredMinute, found []finding.Finding, err error) {
	stored, err := w.Store.Model(ctx, channel)
	if err != nil {
		return scored, nil, err
	}
	scored = store.ScoredMinute{Minute: minute, ModelVersion: stored.Version}
	if stored.Version > 0 {
		verdict := stored.Model.Judge(minute, threshold)
		if scored.Score = &verdict.Score; verdict.Unusual {
			evidence := finding.Evidence{"model version": fmt.Sprint(stored.Version)}
			for i, value := range minute.Values() {
				evidence[anomaly.Features[i]] = fmt.Sprintf("%.4g", value)
			}
			found = append(found, finding.Finding{
				Subject: string(channel), OrderKey: finding.OrderKey{Channel: channel}, Evidence: evidence,
				Summary: fmt.Sprintf("the minute %s scores %.2f, for its %s", minute.Start.Format(time.RFC3339), verdict.Score, strings.Join(verdict.Drivers, ", ")),
			})
		}
	}
	return scored, found, nil
}

// Train makes a channel's next model, unless it has too few minutes.
func (w *Watcher) Train(ctx context.Context, channel finding.ChannelID) error {
	policy, err := w.Store.Policy(ctx)
	if err != nil {
		return err
	}
	samples, err := w.Store.Samples(ctx, channel, policy.Promotions)
	if ordinary := slices.DeleteFunc(slices.Clone(samples), func(s anomaly.Sample) bool { return s.Anomalous }); err != nil || len(ordinary) < anomaly.MinMinutes {
		return err
	}
	// The same minutes give the same model.
	return w.Store.SaveModel(ctx, channel, anomaly.Train(samples, rand.New(rand.NewPCG(uint64(len(samples)), 0))))
}

// TrainAll trains every channel's.
func (w *Watcher) TrainAll(ctx context.Context) error {
	channels, err := w.channels(ctx)
	for _, channel := range channels {
		err = errors.Join(err, w.Train(ctx, finding.ChannelID(channel.GetId())))
	}
	return err
}
