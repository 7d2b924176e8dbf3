// Package gauge exports figures that a service reads from its database at each scrape. Every
// replica reports the same ones, so a query over them takes the maximum, not the sum.
package gauge

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/postgres"
)

// readTimeout lets a scrape end in time while the database hangs.
const readTimeout = time.Second

// Query is one gauge.
type Query struct {
	Name, Help string
	Labels     []string
	Read       Reader
}

// point is a figure, with a value for each of its gauge's labels.
type point = struct {
	Labels []string
	Figure int64
}

// Reader reads a gauge's figures.
type Reader func(context.Context, postgres.Querier) ([]point, error)

// Rows reads a gauge with a :many statement whose columns are labels, an array, and figure.
func Rows[D postgres.Querier, R ~point](statement func(context.Context, D) ([]R, error)) Reader {
	return func(ctx context.Context, db postgres.Querier) ([]point, error) {
		rows, err := statement(ctx, db.(D))
		return postgres.Convert(rows, func(row R) point { return point(row) }), err
	}
}

// FeedCursor is the gauge of a service that follows feeds. Its labels are the feed and the consumer.
func FeedCursor(read Reader) Query {
	return Query{Name: "feed.cursor", Help: "The last event of a feed that a consumer has applied.", Labels: []string{"feed", "consumer"}, Read: read}
}

// Register exports a service's own gauges, the head of its feed, and whether they could be read.
func Register(meter metric.Meter, pool *pgxpool.Pool, schema string, queries ...Query) error {
	return register(meter, pool, schema, true, queries)
}

// RegisterWithoutFeed is Register for a service that has no feed.
func RegisterWithoutFeed(meter metric.Meter, pool *pgxpool.Pool, schema string, queries ...Query) error {
	return register(meter, pool, schema, false, queries)
}

func register(meter metric.Meter, pool *pgxpool.Pool, schema string, hasFeed bool, queries []Query) error {
	up, upErr := meter.Int64ObservableGauge("tallyport.database.up", metric.WithDescription("1 if the database answered this scrape in time."))
	head, headErr := meter.Int64ObservableGauge("tallyport.feed.head", metric.WithDescription("The last event of a feed."))
	own, all, err := make([]metric.Int64Observable, len(queries)), []metric.Observable{up, head}, errors.Join(upErr, headErr)
	for i, q := range queries {
		gauge, gaugeErr := meter.Int64ObservableGauge("tallyport."+q.Name, metric.WithDescription(q.Help))
		own[i], all, err = gauge, append(all, gauge), errors.Join(err, gaugeErr)
	}
	_, registerErr := meter.RegisterCallback(func(ctx context.Context, observer metric.Observer) error {
		ctx, cancel := context.WithTimeout(ctx, readTimeout)
		defer cancel()
		var err error
		if hasFeed {
			err = observeHead(ctx, pool, schema, observer, head)
		}
		for i := 0; i < len(queries) && err == nil; i++ {
			err = queries[i].observe(ctx, pool, observer, own[i])
		}
		observer.ObserveInt64(up, Of(err == nil), metric.WithAttributes(attribute.String("database", schema)))
		return nil
	}, all...)
	return errors.Join(err, registerErr)
}

func observeHead(ctx context.Context, pool *pgxpool.Pool, schema string, observer metric.Observer, head metric.Int64Observable) error {
	bounds, err := feed.ReadBounds(ctx, pool)
	if err != nil {
		return err
	}
	observer.ObserveInt64(head, bounds.Head, metric.WithAttributes(attribute.String("feed", schema)))
	return nil
}

func (q Query) observe(ctx context.Context, pool *pgxpool.Pool, observer metric.Observer, gauge metric.Int64Observable) error {
	points, err := q.Read(ctx, pool)
	for _, p := range points {
		labels := make([]attribute.KeyValue, len(q.Labels))
		for i, name := range q.Labels {
			labels[i] = attribute.String(name, p.Labels[i])
		}
		observer.ObserveInt64(gauge, p.Figure, metric.WithAttributes(labels...))
	}
	return err
}

// Of is 1 for true and 0 for false.
func Of(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}
