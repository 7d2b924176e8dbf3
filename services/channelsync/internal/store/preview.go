package store

import (
	"context"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/store/sqlc"
)

// CountChanges counts a channel's listings by what being live does to them, and those whose place in
// the count is still to be worked out.
func (s *Store) CountChanges(ctx context.Context, channel listing.ChannelID) (counts map[listing.Change]int64, pending int64, err error) {
	rows, err := queries.CountChanges(ctx, s.db.Reports, channel)
	counts = map[listing.Change]int64{}
	for _, row := range rows {
		counts[row.Change] = row.Listings
		pending += row.Pending
	}
	return counts, pending, err
}

// Changes lists the listings that have one change, or with none given, all but the unchanged.
func (s *Store) Changes(ctx context.Context, p page.Page[sku.Listing], channel listing.ChannelID, change listing.Change) (feed.Listed[*listing.Listing], error) {
	names, err := feed.ReadList(ctx, s.db.Reports, queries.ListChanges, sqlc.ListChangesParams{
		Channel: channel, Change: string(change), After: p.After, MaxRows: int64(p.Limit()),
	})
	if err != nil {
		return feed.Listed[*listing.Listing]{}, err
	}
	listings, err := s.Listings(ctx, channel, names.Items)
	return feed.Listed[*listing.Listing]{Items: listings, AsOf: names.AsOf}, err
}
