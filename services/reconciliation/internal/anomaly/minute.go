// Package anomaly scores each minute of a channel, to ask for a review of what no rule covers.
//
// The JSON forms in this package are stored. A new feature goes at the end of Features.
package anomaly

import (
	"math"
	"slices"
	"time"

	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

// Minute is what was measured of one channel in one minute.
type Minute struct {
	Start time.Time `json:"start"`
	// Orders is as the order system reported them or, with none, as inventory was asked.
	Orders int64 `json:"orders"`
	// These count calls to Reserve.
	Accepted int64 `json:"accepted"`
	Replayed int64 `json:"replayed"`
	SoldOut  int64 `json:"sold_out"`
	Failed   int64 `json:"failed"`
	TimedOut int64 `json:"timed_out"`

	MeanLatency time.Duration `json:"mean_latency"`
	P99Latency  time.Duration `json:"p99_latency"`
	// MeanPayment is in minor units, and 0 with no payments.
	MeanPayment float64 `json:"mean_payment"`
	Remaining   int64   `json:"remaining"`
	// Expected is the orders at the same point of past promotions during one, and otherwise at this
	// time of past days.
	Expected float64 `json:"expected"`
}

// Features names the numbers of a point.
var Features = []string{
	"orders", "deductions", "deduction_ratio", "success_rate", "failure_rate", "mean_latency_ms", "p99_latency_ms",
	"timeout_rate", "retry_rate", "mean_payment", "remaining_stock", "traffic_vs_expected",
}

const (
	orders = iota
	deductions
	deductionRatio
	successRate
	failureRate
	meanLatency
	p99Latency
	timeoutRate
	retryRate
	meanPayment
	remainingStock
	trafficVsExpected
)

// prior is how many healthy orders are added to each ratio, so that one order of a quiet minute does not swing it.
const prior = 5

// Values are the minute's features as people read them.
func (m Minute) Values() []float64 {
	calls := float64(m.Accepted+m.Replayed+m.SoldOut+m.Failed+m.TimedOut) + prior
	milliseconds := func(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
	return []float64{
		float64(m.Orders), float64(m.Accepted), float64(m.Accepted+prior) / float64(m.Orders+prior),
		float64(m.Accepted+m.Replayed+prior) / calls, float64(m.Failed) / calls, milliseconds(m.MeanLatency), milliseconds(m.P99Latency),
		float64(m.TimedOut) / calls, float64(m.Replayed) / calls, m.MeanPayment, float64(m.Remaining), float64(m.Orders+prior) / (m.Expected + prior),
	}
}

// point has sizes as logarithms, so that doubling is one step at any size. A minute with no orders
// or payments says nothing of their latency or amount, and takes the usual ones.
func (m Minute) point(usual []float64) []float64 {
	point := m.Values()
	for _, i := range []int{meanLatency, p99Latency, meanPayment} {
		if point[i] == 0 {
			point[i] = usual[i]
		}
	}
	for _, i := range []int{orders, deductions, meanLatency, p99Latency, meanPayment, remainingStock} {
		point[i] = math.Log1p(point[i])
	}
	point[deductionRatio], point[trafficVsExpected] = math.Log(point[deductionRatio]), math.Log(point[trafficVsExpected])
	return point
}

// scaled is the minute with more traffic, all of it expected.
func (m Minute) scaled(by int64) Minute {
	m.Orders, m.Accepted, m.Replayed, m.SoldOut, m.Failed, m.TimedOut = m.Orders*by, m.Accepted*by, m.Replayed*by, m.SoldOut*by, m.Failed*by, m.TimedOut*by
	m.Expected *= float64(by)
	return m
}

// Promotion is a time of high traffic that an operator has declared.
type Promotion struct {
	// Channel is empty for all of them.
	Channel finding.ChannelID `json:"channel,omitzero"`
	Start   time.Time         `json:"start"`
	End     time.Time         `json:"end"`
}

// Promotions are all that have been declared.
type Promotions []Promotion

func (p Promotion) covers(channel finding.ChannelID, at time.Time) bool {
	return (p.Channel == "" || p.Channel == channel) && !at.Before(p.Start) && at.Before(p.End)
}

func (all Promotions) at(channel finding.ChannelID, at time.Time) int {
	return slices.IndexFunc(all, func(p Promotion) bool { return p.covers(channel, at) })
}

// pastDays is how many days a minute is compared with.
const pastDays = 7

// Peers are the earlier minutes that a minute's traffic should be like.
func (all Promotions) Peers(channel finding.ChannelID, at time.Time) (peers []time.Time) {
	if now := all.at(channel, at); now >= 0 {
		for _, past := range all {
			if then := past.Start.Add(at.Sub(all[now].Start)).Truncate(time.Minute); then.Before(all[now].Start) && past.covers(channel, then) {
				peers = append(peers, then)
			}
		}
		return peers
	}
	for day := 1; day <= pastDays; day++ {
		if then := at.AddDate(0, 0, -day); all.at(channel, then) < 0 {
			peers = append(peers, then)
		}
	}
	return peers
}

// Expect sets the minute's expected traffic from its peers' orders. With none, any is as expected.
func (m *Minute) Expect(peerOrders []float64) {
	if m.Expected = float64(m.Orders); len(peerOrders) > 0 {
		m.Expected = median(peerOrders)
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
