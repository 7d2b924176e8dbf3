package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/store/sqlc"
)

func toListing(row sqlc.GetListingsRow) *listing.Listing {
	return &listing.Listing{
		SKU: row.ListingSKU, IDs: row.IDs.IDs, MoreIDs: row.IDs.More, PlatformFulfilled: row.PlatformFulfilled, Deleted: row.Deleted, Gone: row.Gone,
		Mark:  listing.Mark{Count: row.Marks, Time: row.MarkTime, Urgent: row.Urgent, Resolve: row.Resolve, Recheck: row.Recheck, Traded: row.Traded},
		Parts: row.Parts, Shares: row.Shares,
		Revision: row.Revision, Figures: row.Figures, Priority: row.Priority,
		Due: row.DueTime, Raise: row.RaiseTime, Unsent: row.UnsentTime, Visited: row.VisitTime, Drifted: row.DriftTime,
		Failures: int(row.Failures), Error: row.Error, Unwritable: row.Unwritable,
		Slots: row.Slots, Addresses: row.Addresses, Exposed: row.ExposedTime,
	}
}

// Listings returns those of the named listings that are known, in the order given.
func (s *Store) Listings(ctx context.Context, channel listing.ChannelID, names []sku.Listing) ([]*listing.Listing, error) {
	if len(names) == 0 {
		return nil, nil
	}
	rows, err := queries.GetListings(ctx, s.db.Keyed, sqlc.GetListingsParams{Channel: channel, Names: postgres.Texts(names)})
	return postgres.Convert(rows, toListing), err
}

// Marked returns listings whose figures may be out of date, the urgent ones first.
func (s *Store) Marked(ctx context.Context, channel listing.ChannelID, limit int) ([]*listing.Listing, error) {
	names, err := queries.ListMarked(ctx, s.db.Keyed, sqlc.ListMarkedParams{Channel: channel, MaxRows: int64(limit)})
	if err != nil {
		return nil, err
	}
	return s.Listings(ctx, channel, names)
}

// Due returns the listings to visit next, by priority.
func (s *Store) Due(ctx context.Context, channel listing.ChannelID, limit int) ([]*listing.Listing, error) {
	names, err := queries.ListDue(ctx, s.db.Keyed, sqlc.ListDueParams{Channel: channel, Now: time.Now(), MaxRows: int64(limit)})
	if err != nil {
		return nil, err
	}
	return s.Listings(ctx, channel, names)
}

// Wake marks the listings whose time has come, and makes due those that waited for orders.
func (s *Store) Wake(ctx context.Context, channel listing.ChannelID, ordersIn time.Time) error {
	var batch pgx.Batch
	postgres.Queue(&batch, queries.WakeListings, sqlc.WakeListingsParams{Channel: channel, Now: time.Now()})
	postgres.Queue(&batch, queries.ReleaseRaises, sqlc.ReleaseRaisesParams{Channel: channel, Now: time.Now(), OrdersIn: ordersIn})
	return s.db.Keyed.SendBatch(ctx, &batch).Close()
}

// Recipe is what a listing is made of, until when, and what could change that.
type Recipe struct {
	Listing         sku.Listing
	Parts           listing.Parts
	SKUs, DependsOn []string
	Until           time.Time
}

// SaveRecipes must come before their stock is read: a change from then on finds the listing.
func (s *Store) SaveRecipes(ctx context.Context, channel listing.ChannelID, recipes []Recipe, sequence int64) error {
	slices.SortFunc(recipes, func(a, b Recipe) int { return cmp.Compare(a.Listing, b.Listing) })
	return s.asOf(ctx, sequence, func(batch *pgx.Batch) {
		for _, r := range recipes {
			postgres.Queue(batch, queries.SaveRecipe, sqlc.SaveRecipeParams{Channel: channel, Listing: r.Listing, Parts: r.Parts, SKUs: r.SKUs, DependsOn: r.DependsOn, Until: r.Until})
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
			postgres.QueueResult(&batch, queries.SaveListing, sqlc.SaveListingParams{
				Channel: channel, Listing: l.SKU, Marks: marks(l), Revision: l.Revision, Figures: l.Figures, Priority: l.Priority,
				Due: l.Due, Raise: l.Raise, Unsent: l.Unsent, Visited: l.Visited, Drifted: l.Drifted, Verify: l.Verify,
				Failures: int32(l.Failures), Error: l.Error, Unwritable: l.Unwritable,
				Slots: l.Slots, Addresses: l.Addresses, Exposed: l.Exposed, Change: l.Change(), SellsUnmanaged: l.SellsUnmanaged(), Exposure: l.Exposure(),
				Unlimited: string(l.Unlimited()),
			}, func(saved int64) {
				if saved == 0 {
					contested = append(contested, string(l.SKU))
				}
			})
		}
		queueRefusedReviews(&batch, channel, events)
		err := tx.SendBatch(ctx, &batch).Close()
		if err == nil && len(contested) > 0 {
			err = queries.ForgetFigures(ctx, tx, sqlc.ForgetFiguresParams{Channel: channel, Names: contested})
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
	Unmanaged, Exposed, Gone bool
}

func (s *Store) Figures(ctx context.Context, p page.Page[sku.Listing], f FigureFilter) (feed.Listed[*listing.Listing], error) {
	names, err := feed.ReadList(ctx, s.db.Reports, queries.ListFigures, sqlc.ListFiguresParams{
		Channel: f.Channel, Listing: string(f.Listing), Unsent: f.Unsent, Failing: f.Failing, Drifted: f.Drifted,
		Unmanaged: f.Unmanaged, Exposed: f.Exposed, Gone: f.Gone, After: p.After, MaxRows: int64(p.Limit()),
	})
	if err != nil {
		return feed.Listed[*listing.Listing]{}, err
	}
	listings, err := s.Listings(ctx, f.Channel, names.Items)
	return feed.Listed[*listing.Listing]{Items: listings, AsOf: names.AsOf}, err
}

// Owner is a listing whose quantities are managed, or are the platform's own.
type Owner struct {
	Listing           sku.Listing
	Addresses         []string
	PlatformFulfilled bool
}

// Owners returns those that have any of the addresses.
func (s *Store) Owners(ctx context.Context, channel listing.ChannelID, addresses []string) ([]Owner, error) {
	if len(addresses) == 0 {
		return nil, nil
	}
	var rows []sqlc.ListOwnersRow
	err := postgres.Snapshot(ctx, s.db.Keyed, func(tx pgx.Tx) error {
		err := queries.AllowBitmaps(ctx, tx)
		if err != nil {
			return err
		}
		rows, err = queries.ListOwners(ctx, postgres.Planned(tx), sqlc.ListOwnersParams{Channel: channel, Addresses: addresses})
		return err
	})
	return postgres.Convert(rows, func(row sqlc.ListOwnersRow) Owner { return Owner(row) }), err
}
