package worker

import (
	"context"
	"slices"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
	"github.com/tallyport/tallyport/services/channelsync/internal/wire"
)

func (s *Supervisor) followInventory(ctx context.Context) error {
	head := func() (int64, error) {
		listed, err := s.Others.Inventory.ListWarehouses(ctx, &inventoryv1.ListWarehousesRequest{PageSize: 1})
		return listed.GetAsOfSequence(), err
	}
	return s.follow(ctx, store.Inventory, head, func(after int64) error {
		return feed.Follow(ctx, s.Others.Inventory.WatchEvents, &inventoryv1.WatchEventsRequest{AfterSequence: after},
			applying(ctx, s.Store, store.Inventory, func(changes *store.Changes, event *inventoryv1.Event) {
				for _, row := range event.GetStocks() {
					changes.SKUs = append(changes.SKUs, row.GetSku())
				}
				// An order that draws on an allotment changes what its channel has left, and no row.
				for _, allocation := range event.GetReservationChanged().GetReservation().GetAllocations() {
					changes.SKUs = append(changes.SKUs, allocation.GetSku())
				}
				if channel := event.GetChannelSet(); channel != nil {
					changes.Channels = append(changes.Channels, listing.ChannelID(channel.GetId()))
				}
			}))
	})
}

func (s *Supervisor) followMapping(ctx context.Context) error {
	head := func() (int64, error) {
		listed, err := s.Others.SKUMapping.ListProducts(ctx, &skumappingv1.ListProductsRequest{PageSize: 1})
		return listed.GetAsOfSequence(), err
	}
	return s.follow(ctx, store.SKUMapping, head, func(after int64) error {
		return feed.Follow(ctx, s.Others.SKUMapping.WatchEvents, &skumappingv1.WatchEventsRequest{AfterSequence: after},
			applying(ctx, s.Store, store.SKUMapping, func(changes *store.Changes, event *skumappingv1.Event) {
				changes.Dependencies = append(changes.Dependencies, event.GetInvalidates()...)
				if l := event.GetListingSet(); l != nil {
					changes.Edits = append(changes.Edits, edit(l, event.GetSequence()))
				} else if l := event.GetListingDeleted(); l != nil {
					changes.Edits = append(changes.Edits, store.Edit{Key: edit(l, 0).Key, Deleted: true, Sequence: event.GetSequence()})
				}
			}))
	})
}

// follow starts from the head if there is no cursor, or if the feed no longer reaches back to it.
func (s *Supervisor) follow(ctx context.Context, source store.Source, head func() (int64, error), watch func(after int64) error) error {
	cursor, err := s.Store.Cursor(ctx, source)
	if err == nil && cursor != nil {
		err = watch(*cursor)
	}
	if err != nil && client.Reason(err) != commonv1.ErrorReason_ERROR_REASON_OUT_OF_RANGE {
		return err
	}
	sequence, err := head()
	if err != nil {
		return err
	}
	return s.Store.Restart(ctx, source, sequence)
}

func applying[E feed.Event](ctx context.Context, db *store.Store, source store.Source, add func(*store.Changes, E)) func(feed.Batch[E]) error {
	return func(batch feed.Batch[E]) error {
		if len(batch.Events) == 0 {
			return nil
		}
		var changes store.Changes
		for _, event := range batch.Events {
			add(&changes, event)
		}
		slices.Sort(changes.SKUs)
		changes.SKUs = slices.Compact(changes.SKUs)
		return db.Follow(ctx, source, batch.Sequence, changes)
	}
}

func edit(l *skumappingv1.Listing, sequence int64) store.Edit {
	return store.Edit{
		Key:               store.Key{Channel: listing.ChannelID(l.GetChannelId()), SKU: sku.Listing(l.GetListingSku())},
		IDs:               wire.Items(l.GetPlatformIds()),
		PlatformFulfilled: l.GetPlatformFulfilled(), Sequence: sequence,
	}
}
