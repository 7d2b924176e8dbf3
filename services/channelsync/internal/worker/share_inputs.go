package worker

import (
	"context"
	"slices"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/share"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
)

type sharingMarket struct {
	settings connection.Settings
	orders   share.Channel
}

// takesPart is false until the channel's first orders are in, since nothing is written before.
func (m sharingMarket) takesPart() bool {
	return m.settings.SharesLastUnits() && !m.orders.OrdersIn.IsZero()
}

// contestedSales are the recent sales, or none unless two channels share. Without sales, a round only ends the shares that stand.
func (s *sharing) contestedSales(ctx context.Context) (map[store.Key][]share.Sale, error) {
	connections, err := s.Store.AllConnections(ctx)
	if err != nil {
		return nil, err
	}
	sharers := slices.DeleteFunc(connections, func(c store.Connection) bool { return !c.Settings.SharesLastUnits() })
	if len(sharers) < 2 {
		return nil, nil
	}
	return s.Store.RecentSales(ctx)
}

// load reads how far each channel's orders are in, and then its listings.
func (s *sharing) load(ctx context.Context, contenders []store.Key) error {
	names := map[listing.ChannelID][]sku.Listing{}
	for _, key := range contenders {
		names[key.Channel] = append(names[key.Channel], key.SKU)
	}
	connections, err := s.Store.AllConnections(ctx)
	if err != nil {
		return err
	}
	s.markets, s.listings = map[listing.ChannelID]sharingMarket{}, map[store.Key]*listing.Listing{}
	for _, c := range connections {
		if len(names[c.Channel]) == 0 {
			continue
		}
		progress, err := s.Store.Progress(ctx, c.Channel)
		if err != nil {
			return err
		}
		c, _ = amongSiblings(c, connections)
		progress.OrdersIn, err = s.accountOrdersIn(ctx, c.Settings, progress.OrdersIn)
		if err != nil {
			return err
		}
		s.markets[c.Channel] = sharingMarket{c.Settings, share.Channel{ID: c.Channel, PollInterval: c.Settings.PollInterval, OrdersIn: progress.OrdersIn}}
		listings, err := s.Store.Listings(ctx, c.Channel, names[c.Channel])
		if err != nil {
			return err
		}
		for _, l := range listings {
			s.listings[store.Key{Channel: c.Channel, SKU: l.SKU}] = l
		}
	}
	return nil
}

// place is one location of one channel.
type place struct {
	channel  listing.ChannelID
	location listing.LocationID
}

// stockQuestion is an offer whose stock is to be looked up.
type stockQuestion struct {
	listing sku.Listing
	sku     sku.Master
	offer   *share.Offer
}

// addStock tells each contest's offers what they could have of its SKU, and from which warehouses.
func (s *sharing) addStock(ctx context.Context) error {
	questions := map[place][]stockQuestion{}
	for _, c := range s.contests {
		for i, figure := range c.figures {
			at := place{figure.Channel, s.listings[figure.Key].Figures[figure.index].Location}
			questions[at] = append(questions[at], stockQuestion{figure.SKU, c.sku, &c.offers[i]})
		}
	}
	for at, all := range questions {
		for chunk := range slices.Chunk(all, askChunk) {
			if err := s.askStock(ctx, at, chunk); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *sharing) askStock(ctx context.Context, at place, questions []stockQuestion) error {
	request := &inventoryv1.GetAvailabilityRequest{
		ChannelId: string(at.channel), WarehouseIds: s.markets[at.channel].settings.WarehousesBehind(at.location), Consistent: true, EveryCountry: true,
	}
	for _, q := range questions {
		request.ListingSkus, request.Skus = append(request.ListingSkus, string(q.listing)), append(request.Skus, string(q.sku))
	}
	answer, err := s.Others.Inventory.GetAvailability(ctx, request)
	if err != nil {
		return err
	}
	for i, q := range questions {
		// A kit that is packed already has units that its part's own stock lacks.
		ofListing, ofSKU := answer.GetAvailabilities()[i], answer.GetAvailabilities()[len(questions)+i]
		q.offer.Stock = max(ofSKU.GetAvailable(), ofListing.GetAvailable()*q.offer.Uses)
		for _, warehouse := range slices.Concat(ofListing.GetWarehouses(), ofSKU.GetWarehouses()) {
			if warehouse.GetAvailable() > 0 && !slices.Contains(q.offer.Warehouses, warehouse.GetWarehouseId()) {
				q.offer.Warehouses = append(q.offer.Warehouses, warehouse.GetWarehouseId())
			}
		}
	}
	return nil
}
