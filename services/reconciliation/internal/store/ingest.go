package store

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

// Delivery is what one partition of a source has sent.
type Delivery struct {
	Source    order.SourceID
	Partition int32
	// Watermark is zero unless the source has declared one.
	Watermark time.Time
	Events    []order.Event
	Dead      []DeadLetter
	// Found are reservations that the feed may not have brought.
	Found []Reserved
}

// Receipt says what became of a delivery's events.
type Receipt struct {
	Accepted, Repeated int32
	Err                error
}

func (Receipt) Failed(err error) Receipt { return Receipt{Err: err} }

type (
	minuteKey struct {
		channel finding.ChannelID
		minute  int64
	}
	minuteCounts struct{ orders, payments, paid int64 }
	streamKey    struct {
		channel finding.ChannelID
		stream  order.Stream
	}
)

// Ingest joins deliveries' events to their orders, and commits them with their watermarks.
func (s *Store) Ingest(ctx context.Context, deliveries []Delivery) (receipts []Receipt, err error) {
	err = s.write(ctx, func(ctx context.Context, c *change) error {
		var keys []finding.OrderKey
		var lines []*order.Event
		var cancelled []string
		for _, d := range deliveries {
			keys = append(keys, postgres.Column(d.Found, func(r *Reserved) finding.OrderKey { return r.Order })...)
			for i, e := range d.Events {
				if keys = append(keys, e.Order); e.Type == order.Created || e.Type == order.Amended {
					lines = append(lines, &d.Events[i])
				} else if e.Type == order.Cancelled {
					cancelled = append(cancelled, e.Order.Subject())
				}
			}
		}
		var reads pgx.Batch
		queuePrices(&reads, lines)
		j, err := c.lockOrders(ctx, &reads, keys)
		if err != nil {
			return err
		}
		deliveries, minutes := slices.Clone(deliveries), map[minuteKey]minuteCounts{}
		receipts = make([]Receipt, len(deliveries))
		for i := range deliveries {
			receipts[i] = j.add(&deliveries[i], minutes)
		}
		if err := j.heed(ctx, cancelled); err != nil {
			return err
		}
		if err := j.save(ctx); err != nil {
			return err
		}
		return c.send(ctx, heard(deliveries, minutes))
	})
	return receipts, err
}

func (j *join) add(d *Delivery, minutes map[minuteKey]minuteCounts) (r Receipt) {
	for _, found := range d.Found {
		j.orders[found.Order].Reserve(found.Reservation, false)
	}
	for _, e := range d.Events {
		o := j.orders[e.Order]
		first := e.Type == order.Created && !slices.ContainsFunc(o.Events, func(e order.Event) bool { return e.Type == order.Created })
		switch {
		case len(o.Events) >= order.MaxEvents:
			d.Dead = append(slices.Clip(d.Dead), DeadLetter{Cause: fmt.Sprintf("its order has %d events already", order.MaxEvents), Payload: e.Order.String() + " " + e.ID})
			continue
		case !o.Add(e):
			r.Repeated++
			continue
		}
		r.Accepted++
		key := minuteKey{e.Order.Channel, e.Time.Truncate(time.Minute).Unix()}
		if counts := minutes[key]; first {
			counts.orders++
			minutes[key] = counts
		} else if e.Type == order.Paid {
			minutes[key] = minuteCounts{counts.orders, counts.payments + 1, counts.paid + e.Money.Amount}
		}
		// Its source owes the stream from now on, though no watermark vouches for anything yet.
		if stream, marks := e.Type.Stream(), j.marks[e.Order.Channel]; stream != "" && marks != nil {
			if mark, owed := marks[stream]; !owed || e.Time.Before(mark.Since) {
				marks[stream] = order.Mark{Since: e.Time, Watermark: mark.Watermark}
			}
		}
	}
	return r
}

// heard updates the rows that all deliveries share, in sorted order.
func heard(deliveries []Delivery, minutes map[minuteKey]minuteCounts) *pgx.Batch {
	batch := new(pgx.Batch)
	slices.SortStableFunc(deliveries, func(a, b Delivery) int { return cmp.Compare(a.Source, b.Source) })
	for _, d := range deliveries {
		var followed time.Time
		since := map[streamKey]time.Time{}
		for _, e := range d.Events {
			followed = stamp.Latest(followed, e.Time)
			if key := (streamKey{e.Order.Channel, e.Type.Stream()}); key.stream != "" && (since[key].IsZero() || e.Time.Before(since[key])) {
				since[key] = e.Time
			}
		}
		batch.Queue(queries.Get("hear_source"), d.Source, d.Partition, postgres.Time(d.Watermark), postgres.Time(followed))
		for key, at := range since {
			batch.Queue(queries.Get("add_stream"), key.channel, key.stream, d.Source, at)
		}
		if len(d.Dead) > 0 {
			batch.Queue(queries.Get("add_dead_letters"), d.Source,
				postgres.Column(d.Dead, func(l *DeadLetter) string { return l.Cause }), postgres.Column(d.Dead, func(l *DeadLetter) string { return l.Payload }))
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(minutes), func(a, b minuteKey) int {
		return cmp.Or(cmp.Compare(a.channel, b.channel), cmp.Compare(a.minute, b.minute))
	}) {
		batch.Queue(queries.Get("count_minute"), key.channel, time.Unix(key.minute, 0), minutes[key].orders, minutes[key].payments, minutes[key].paid)
	}
	return batch
}
