package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/transfer/internal/carrier"
	"github.com/tallyport/tallyport/services/transfer/internal/store"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

const (
	// maxReadings is enough for every step of a voyage, with some lost to other callers.
	maxReadings  = 20
	maxFollowing = 4
)

// Follower has transfers take the steps that their carriers' events call for. It sends the workflow
// the same requests as a person would, and any number of replicas may do so at once.
type Follower struct {
	Store     *store.Store
	Runner    Runner
	Inventory inventoryv1.InventoryServiceClient
}

// Followed is how far one transfer came with its events.
type Followed struct {
	ID       transfer.ID
	Verdicts map[carrier.Key]carrier.Verdict
	// Err means that the rest is left to a later Sweep.
	Err error
}

// Sweep finishes what a crash, an outage or a caller that left has cut short.
func (f Follower) Sweep(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, roundTimeout)
	defer cancel()
	behind, err := f.Store.BehindCarrier(ctx)
	if err != nil {
		return err
	}
	for _, followed := range f.Follow(ctx, behind) {
		if followed.Err != nil {
			return fmt.Errorf("transfer %s: %w", followed.ID, followed.Err)
		}
	}
	return nil
}

// CatchUp is for a transfer that has just taken a step, which an event may have waited for.
func (f Follower) CatchUp(ctx context.Context, id transfer.ID) error {
	behind, err := f.Store.IsBehindCarrier(ctx, id)
	if err != nil || !behind {
		return err
	}
	return f.follow(ctx, id).Err
}

// Follow takes each transfer as far as its events allow.
func (f Follower) Follow(ctx context.Context, ids []transfer.ID) []Followed {
	all := make([]Followed, len(ids))
	var following errgroup.Group
	following.SetLimit(maxFollowing)
	for i, id := range ids {
		following.Go(func() error {
			all[i] = f.follow(ctx, id)
			return nil
		})
	}
	_ = following.Wait() // each has its own error
	return all
}

func (f Follower) follow(ctx context.Context, id transfer.ID) Followed {
	followed := Followed{ID: id}
	countries, err := f.countries(ctx, id)
	refused := carrier.Refusals{}
	for range maxReadings {
		followed.Err = cmp.Or(err, ctx.Err())
		if followed.Err != nil {
			return followed
		}
		var reading carrier.Reading
		reading, followed.Err = f.Store.ReadCarrierEvents(ctx, id, countries, refused)
		if followed.Err != nil {
			return followed
		}
		followed.Verdicts = reading.Verdicts
		if reading.Next == nil {
			return followed
		}
		err = f.take(ctx, *reading.Next, refused)
	}
	followed.Err = &apierr.UnavailableError{Server: store.Workflow, Cause: errors.New("the transfer kept changing")}
	return followed
}

// take notes a refusal that would stand if the request were repeated.
func (f Follower) take(ctx context.Context, request transfer.Request, refused carrier.Refusals) error {
	result, err := f.Runner.Do(ctx, request)
	refusal, _ := errors.AsType[*apierr.Told](err)
	if err == nil {
		refusal = result.Refusal
	}
	switch {
	case refusal == nil || refusal.Reason == commonv1.ErrorReason_ERROR_REASON_UNAVAILABLE:
		return err
	case refusal.Reason != commonv1.ErrorReason_ERROR_REASON_STALE_VERSION:
		refused[request.ID] = refusal.Message
	}
	return nil
}

func (f Follower) countries(ctx context.Context, id transfer.ID) (carrier.Countries, error) {
	head, err := f.Store.Head(ctx, id)
	if err != nil {
		return carrier.Countries{}, err
	}
	origin, originErr := f.country(ctx, head.Origin)
	destination, destinationErr := f.country(ctx, head.Destination)
	return carrier.Countries{Origin: origin, Destination: destination}, cmp.Or(originErr, destinationErr)
}

func (f Follower) country(ctx context.Context, id transfer.WarehouseID) (string, error) {
	found, err := f.Inventory.GetWarehouse(ctx, &inventoryv1.GetWarehouseRequest{WarehouseId: string(id)})
	return found.GetWarehouse().GetCountry(), apierr.Relay("inventory", err)
}
