// Package traffic counts each channel's orders by the minute. Refusals and latencies leave no
// other trace.
package traffic

import (
	"context"
	"math/bits"
	"sync"
	"time"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// Counts are what can be added up over replicas. Their JSON form is stored.
type Counts struct {
	Accepted int64 `json:"accepted"`
	Replayed int64 `json:"replayed"`
	SoldOut  int64 `json:"sold_out"`
	Refused  int64 `json:"refused"`
	TimedOut int64 `json:"timed_out"`
	Failed   int64 `json:"failed"`
	// Latencies[i] counts the orders that took less than 2^i microseconds, and no fewer than half that.
	Latencies [28]int64     `json:"latencies"`
	Waited    time.Duration `json:"waited_ns"`
}

func (c *Counts) orders() int64 {
	return c.Accepted + c.Replayed + c.SoldOut + c.Refused + c.TimedOut + c.Failed
}

// Mean is the mean latency.
func (c *Counts) Mean() time.Duration { return c.Waited / time.Duration(max(1, c.orders())) }

// P99 is an upper bound of the 99th percentile of latency.
func (c *Counts) P99() time.Duration {
	slower, bucket := c.orders()/100, len(c.Latencies)-1
	for ; bucket > 0 && c.Latencies[bucket] <= slower; bucket-- {
		slower -= c.Latencies[bucket]
	}
	return time.Microsecond << bucket
}

func (c *Counts) count(result stock.Result, took time.Duration) {
	c.Waited += took
	c.Latencies[min(bits.Len64(uint64(took.Microseconds())), len(c.Latencies)-1)]++
	if result.Err == nil {
		if result.Replayed {
			c.Replayed++
		} else {
			c.Accepted++
		}
		return
	}
	switch apierr.ReasonOf(result.Err) {
	case commonv1.ErrorReason_ERROR_REASON_INSUFFICIENT_STOCK:
		c.SoldOut++
	case commonv1.ErrorReason_ERROR_REASON_DEADLINE_EXCEEDED, commonv1.ErrorReason_ERROR_REASON_CANCELLED:
		c.TimedOut++
	case commonv1.ErrorReason_ERROR_REASON_INTERNAL, commonv1.ErrorReason_ERROR_REASON_UNAVAILABLE, commonv1.ErrorReason_ERROR_REASON_RESOURCE_EXHAUSTED,
		commonv1.ErrorReason_ERROR_REASON_LOCKED:
		c.Failed++
	default:
		c.Refused++
	}
}

// Minute is one minute of one channel.
type Minute struct {
	Start   time.Time
	Channel stock.ChannelID
	Counts  Counts
}

// Merge adds up neighbouring entries for the same minute and channel.
func Merge(minutes []Minute) []Minute {
	var merged []Minute
	for _, m := range minutes {
		last := len(merged) - 1
		if last < 0 || merged[last].Channel != m.Channel || !merged[last].Start.Equal(m.Start) {
			merged = append(merged, m)
			continue
		}
		sum, c := &merged[last].Counts, m.Counts
		sum.Accepted, sum.Replayed, sum.SoldOut = sum.Accepted+c.Accepted, sum.Replayed+c.Replayed, sum.SoldOut+c.SoldOut
		sum.Refused, sum.TimedOut, sum.Failed = sum.Refused+c.Refused, sum.TimedOut+c.TimedOut, sum.Failed+c.Failed
		sum.Waited += c.Waited
		for i, n := range c.Latencies {
			sum.Latencies[i] += n
		}
	}
	return merged
}

// keepFor is how long a minute stays in memory, and so how long a database outage loses nothing.
const keepFor = 10 * time.Minute

// Recorder counts one replica's orders.
type Recorder struct {
	save func(context.Context, []Minute) error
	// flushing keeps an older flush from overwriting a newer one.
	flushing sync.Mutex

	mu      sync.Mutex
	minutes map[key]*tally
}

type key struct {
	minute  int64
	channel stock.ChannelID
}

type tally struct {
	Counts
	saved int64
}

// NewRecorder returns a recorder that hands its running totals to save.
func NewRecorder(save func(context.Context, []Minute) error) *Recorder {
	return &Recorder{save: save, minutes: map[key]*tally{}}
}

// Record counts an order that has just been answered.
func (r *Recorder) Record(channel stock.ChannelID, result stock.Result, started time.Time) {
	now := time.Now()
	k := key{now.Unix() / 60, channel}
	r.mu.Lock()
	defer r.mu.Unlock()
	t := r.minutes[k]
	if t == nil {
		t = new(tally)
		r.minutes[k] = t
	}
	t.count(result, now.Sub(started))
}

// Flush saves the minutes that have changed.
func (r *Recorder) Flush(ctx context.Context) error {
	r.flushing.Lock()
	defer r.flushing.Unlock()
	changed := r.changed()
	if len(changed) == 0 {
		return nil
	}
	if err := r.save(ctx, changed); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range changed {
		r.minutes[key{m.Start.Unix() / 60, m.Channel}].saved = m.Counts.orders()
	}
	return nil
}

func (r *Recorder) changed() (changed []Minute) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for k, t := range r.minutes {
		if start := time.Unix(k.minute*60, 0); time.Since(start) > keepFor {
			delete(r.minutes, k)
		} else if t.saved != t.orders() {
			changed = append(changed, Minute{Start: start, Channel: k.channel, Counts: t.Counts})
		}
	}
	return changed
}
