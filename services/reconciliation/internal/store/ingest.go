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
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/reconciliation/internal/unreadable"
)

// Delivery is what one partition of a source has sent.
type Delivery struct {
	Source    order.SourceID
	Partition int32
	// Watermark is zero unless the source has declared one.
	Watermark time.Time
	Events    []order.Event
	Dead      []DeadLetter
	// Unreadable are the payments and refunds among the dead letters.
	Unreadable []unreadable.Payment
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
		var commands []remedy.Command
		var lines []*order.Event
		reports := make([]*remedy.Report, len(deliveries))
		for i, d := range deliveries {
			for _, found := range d.Found {
				commands = append(commands, remedy.Observe{Order: found.Order, Reservation: found.Reservation})
			}
			reports[i] = &remedy.Report{Events: d.Events}
			commands = append(commands, reports[i])
			for k, e := range d.Events {
				if e.Type == order.Created || e.Type == order.Amended {
					lines = append(lines, &d.Events[k])
				}
			}
		}
		var reads pgx.Batch
		queuePrices(&reads, lines)
		_, err := c.apply(ctx, &reads, commands)
		if err != nil {
			return err
		}
		deliveries, minutes := slices.Clone(deliveries), map[minuteKey]minuteCounts{}
		receipts = make([]Receipt, len(deliveries))
		for i := range deliveries {
			receipts[i] = deliveries[i].tally(reports[i].Fates, minutes)
		}
		return c.trackUnreadable(ctx, sourceUpdates(deliveries, minutes), deliveries)
	})
	return receipts, err
}

// tally counts what became of the delivery's events, also towards their minutes.
func (d *Delivery) tally(fates []remedy.Fate, minutes map[minuteKey]minuteCounts) (r Receipt) {
	for i, e := range d.Events {
		switch fates[i] {
		case remedy.TooMany:
			d.Dead = append(slices.Clip(d.Dead), DeadLetter{Cause: fmt.Sprintf("its order has %d events already", order.MaxEvents), Payload: e.Order.String() + " " + e.ID})
			continue
		case remedy.Repeated:
			r.Repeated++
			continue
		}
		r.Accepted++
		key := minuteKey{e.Order.Channel, e.Time.Truncate(time.Minute).Unix()}
		counts := minutes[key]
		switch {
		case fates[i] == remedy.BeganOrder:
			counts.orders++
		case e.Type == order.Paid:
			counts.payments++
			counts.paid += e.Money.Amount
		default:
			continue
		}
		minutes[key] = counts
	}
	return r
}

// sourceUpdates changes the rows that all deliveries share, in sorted order.
func sourceUpdates(deliveries []Delivery, minutes map[minuteKey]minuteCounts) *pgx.Batch {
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
		postgres.Queue(batch, queries.HearSource, sqlc.HearSourceParams{SourceID: d.Source, Partition: d.Partition, Declared: d.Watermark, Followed: followed})
		for key, at := range since {
			postgres.Queue(batch, queries.AddStream, sqlc.AddStreamParams{ChannelID: key.channel, Stream: key.stream, SourceID: d.Source, Since: at})
		}
		if len(d.Dead) > 0 {
			postgres.Queue(batch, queries.AddDeadLetters, sqlc.AddDeadLettersParams{
				SourceID: d.Source,
				Causes:   postgres.Column(d.Dead, func(l *DeadLetter) string { return l.Cause }),
				Payloads: postgres.Column(d.Dead, func(l *DeadLetter) string { return l.Payload }),
			})
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(minutes), func(a, b minuteKey) int {
		return cmp.Or(cmp.Compare(a.channel, b.channel), cmp.Compare(a.minute, b.minute))
	}) {
		counts := minutes[key]
		postgres.Queue(batch, queries.CountMinute, sqlc.CountMinuteParams{
			ChannelID: key.channel, Minute: time.Unix(key.minute, 0), Orders: counts.orders, Payments: counts.payments, Paid: counts.paid,
		})
	}
	return batch
}
