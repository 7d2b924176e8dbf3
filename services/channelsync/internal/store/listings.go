package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

func scanListing(row pgx.CollectableRow) (*listing.Listing, error) {
	l := new(listing.Listing)
	return l, row.Scan(&l.SKU, &l.IDs, &l.PlatformFulfilled, &l.Mark.Count, postgres.ScanTime(&l.Mark.Time), &l.Mark.Urgent, &l.Mark.Resolve, &l.Mark.Recheck,
		&l.Revision, &l.Figures, &l.Priority, postgres.ScanTime(&l.Due), postgres.ScanTime(&l.Raise), postgres.ScanTime(&l.Unsent),
		postgres.ScanTime(&l.Visited), postgres.ScanTime(&l.Drifted), &l.Failures, &l.Error)
}

// Listings returns those of the named listings that are known, in the order given.
func (s *Store) Listings(ctx context.Context, channel listing.ChannelID, names []sku.Listing) ([]*listing.Listing, error) {
	if len(names) == 0 {
		return nil, nil
	}
	return postgres.Select(ctx, s.db.Keyed, scanListing, queries.Get("get_listings"), channel, postgres.Texts(names))
}

func (s *Store) pick(ctx context.Context, query string, channel listing.ChannelID, args ...any) ([]*listing.Listing, error) {
	names, err := postgres.Select(ctx, s.db.Keyed, pgx.RowTo[sku.Listing], queries.Get(query), append([]any{channel}, args...)...)
	if err != nil {
		return nil, err
	}
	return s.Listings(ctx, channel, names)
}

// Marked returns listings whose figures may be out of date, the urgent ones first.
func (s *Store) Marked(ctx context.Context, channel listing.ChannelID, limit int) ([]*listing.Listing, error) {
	return s.pick(ctx, "list_marked", channel, limit)
}

// Due returns the listings to visit next, by priority.
func (s *Store) Due(ctx context.Context, channel listing.ChannelID, limit int) ([]*listing.Listing, error) {
	return s.pick(ctx, "list_due", channel, time.Now(), limit)
}

// Wake marks the listings whose time has come, and makes due those that waited for orders.
func (s *Store) Wake(ctx context.Context, channel listing.ChannelID, ordersIn time.Time) error {
	var batch pgx.Batch
	batch.Queue(queries.Get("wake_listings"), channel, time.Now())
	batch.Queue(queries.Get("release_raises"), channel, time.Now(), postgres.Time(ordersIn))
	return s.db.Keyed.SendBatch(ctx, &batch).Close()
}

// Recipe is what a listing is made of, until when, and what could change that.
type Recipe struct {
	Listing         sku.Listing
	SKUs, DependsOn []string
	Until           time.Time
}

// SaveRecipes must come before their stock is read: a change from then on finds the listing.
func (s *Store) SaveRecipes(ctx context.Context, channel listing.ChannelID, recipes []Recipe, sequence int64) error {
	slices.SortFunc(recipes, func(a, b Recipe) int { return cmp.Compare(a.Listing, b.Listing) })
	return s.asOf(ctx, sequence, func(batch *pgx.Batch) {
		for _, r := range recipes {
			batch.Queue(queries.Get("save_recipe"), channel, r.Listing, append([]string{}, r.SKUs...), append([]string{}, r.DependsOn...), postgres.Time(r.Until))
		}
	})
}

// SavePlans stores listings, and clears the marks that they were loaded with.
func (s *Store) SavePlans(ctx context.Context, channel listing.ChannelID, listings []*listing.Listing) error {
	return s.save(ctx, channel, listings, func(l *listing.Listing) int64 { return l.Mark.Count }, nil)
}

// SaveVisits stores listings, and appends the events of their visit.
func (s *Store) SaveVisits(ctx context.Context, channel listing.ChannelID, listings []*listing.Listing, events []*channelsyncv1.Event) error {
	for _, event := range events {
		event.Caller, event.ChannelId = newEvent(ctx, channel).GetCaller(), string(channel)
	}
	return s.save(ctx, channel, listings, func(*listing.Listing) int64 { return 0 }, events)
}

// save forgets what is known of a listing that another replica has saved meanwhile. Their writes
// may have reached the platform in either order, so it is read and set anew.
func (s *Store) save(ctx context.Context, channel listing.ChannelID, listings []*listing.Listing, marks func(*listing.Listing) int64, events []*channelsyncv1.Event) error {
	listings = slices.SortedFunc(slices.Values(listings), func(a, b *listing.Listing) int { return cmp.Compare(a.SKU, b.SKU) })
	return s.write(ctx, func(ctx context.Context, tx pgx.Tx) error {
		var batch pgx.Batch
		var contested []string
		for _, l := range listings {
			batch.Queue(queries.Get("save_listing"), channel, l.SKU, marks(l), l.Revision, l.Figures, l.Priority, postgres.Time(l.Due), postgres.Time(l.Raise),
				postgres.Time(l.Unsent), postgres.Time(l.Visited), postgres.Time(l.Drifted), l.Failures, l.Error, postgres.Time(l.Verify),
			).Exec(func(saved pgconn.CommandTag) error {
				if saved.RowsAffected() == 0 {
					contested = append(contested, string(l.SKU))
				}
				return nil
			})
		}
		err := tx.SendBatch(ctx, &batch).Close()
		if err == nil && len(contested) > 0 {
			_, err = tx.Exec(ctx, queries.Get("forget_figures"), channel, contested)
		}
		if err != nil {
			return err
		}
		return feed.Append(ctx, tx, events...)
	})
}

// FigureFilter narrows a list of a channel's listings.
type FigureFilter struct {
	Channel                  listing.ChannelID
	Listing                  sku.Listing
	Unsent, Failing, Drifted bool
}

func (s *Store) Figures(ctx context.Context, p page.Page[sku.Listing], f FigureFilter) (feed.Listed[*listing.Listing], error) {
	names, err := feed.List(ctx, s.db.Reports, pgx.RowTo[sku.Listing], queries.Get("list_figures"), f.Channel, p.After, f.Listing, f.Unsent, f.Failing, f.Drifted, p.Limit())
	if err != nil {
		return feed.Listed[*listing.Listing]{}, err
	}
	listings, err := s.Listings(ctx, f.Channel, names.Items)
	return feed.Listed[*listing.Listing]{Items: listings, AsOf: names.AsOf}, err
}
