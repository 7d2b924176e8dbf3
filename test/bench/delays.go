package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
)

const delayTrials = 20

// delays measures how long background work takes to show, while orders flow.
func (b *bench) delays(ctx context.Context) error {
	fmt.Printf("\nWorst of %d delays at %d orders a second, in ms\n", delayTrials, ordersPerSecond)
	c, err := b.enter(ctx, tallyport, spread("hot", "", 1, 0))
	if err != nil {
		return err
	}
	defer c.stop()
	loading, stop := context.WithCancel(ctx)
	loaded := make(chan error, 1)
	go func() {
		var err error
		for err == nil && loading.Err() == nil {
			_, err = openLoop(ctx, ordersPerSecond, time.Second, c.call)
		}
		loaded <- err
	}()
	var expiry, edit time.Duration
	for n := int64(1); n <= delayTrials && err == nil; n++ {
		var took time.Duration
		if took, err = c.expiryDelay(ctx, n); err == nil {
			expiry = max(expiry, took)
			took, err = c.editDelay(ctx, n)
			edit = max(edit, took)
		}
	}
	stop()
	if loadErr := <-loaded; err != nil || loadErr != nil {
		return cmp.Or(err, loadErr)
	}
	b.report.figure("expiry_worst_ms", "From a deadline to its expiry", float64(expiry)/float64(time.Millisecond))
	b.report.figure("edit_worst_ms", "From a mapping edit to inventory", float64(edit)/float64(time.Millisecond))
	return nil
}

func (c *contender) expiryDelay(ctx context.Context, n int64) (time.Duration, error) {
	order := fmt.Sprint("unpaid-", n)
	held, err := c.client.Inventory.Reserve(ctx, &inventoryv1.ReserveRequest{
		ChannelId: channel, OrderId: order, Lines: c.workload.orders[0].lines, Expiry: &inventoryv1.ReserveRequest_Ttl{Ttl: durationpb.New(time.Millisecond)},
	})
	if err != nil {
		return 0, err
	}
	return await(held.GetReservation().GetExpireTime().AsTime(), func() (bool, error) {
		now, err := c.client.Inventory.GetReservation(ctx, &inventoryv1.GetReservationRequest{ChannelId: channel, OrderId: order})
		return now.GetReservation().GetState() == inventoryv1.ReservationState_RESERVATION_STATE_EXPIRED, err
	})
}

// editDelay points a listing, which the trial before has cached, at a SKU with stock or one without.
func (c *contender) editDelay(ctx context.Context, n int64) (time.Duration, error) {
	start := time.Now()
	_, err := c.client.SKUMapping.SetListing(ctx, &skumappingv1.SetListingRequest{Listing: &skumappingv1.Listing{
		ChannelId: channel, ListingSku: "edited", Components: []*skumappingv1.Component{{Part: &skumappingv1.Component_Sku{Sku: skuName(int(n % 2))}, Quantity: 1}},
	}})
	if err != nil {
		return 0, err
	}
	return await(start, func() (bool, error) {
		shown, err := c.client.Inventory.GetAvailability(ctx, &inventoryv1.GetAvailabilityRequest{ChannelId: channel, ListingSkus: []string{"edited"}})
		return err == nil && (shown.GetAvailabilities()[0].GetAvailable() > 0) == (n%2 == 0), err
	})
}

func await(since time.Time, done func() (bool, error)) (time.Duration, error) {
	for time.Since(since) < time.Minute {
		if happened, err := done(); happened || err != nil {
			return time.Since(since), err
		}
		time.Sleep(5 * time.Millisecond)
	}
	return 0, errors.New("it did not happen within a minute")
}
