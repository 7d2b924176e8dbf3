package worker

import (
	"context"
	"slices"
	"time"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
)

const (
	// askChunk keeps an answer within the other services' limits, even if every listing is a full kit.
	askChunk = 100
	planSize = 500
)

// plan works out the figures of marked listings, and reports whether there are more.
func (c *channel) plan(ctx context.Context, ordersIn time.Time) (bool, error) {
	marked, err := c.Store.Marked(ctx, c.Channel, planSize)
	if len(marked) == 0 || err != nil {
		return false, err
	}
	if marked[0].Mark.Urgent { // they do not wait for bulk work to be planned
		marked = slices.DeleteFunc(marked, func(l *listing.Listing) bool { return !l.Mark.Urgent })
	}
	// While SKU mapping is down, a listing goes by the recipe that inventory has, and stays marked.
	resolveErr := c.resolve(ctx, slices.DeleteFunc(slices.Clone(marked), func(l *listing.Listing) bool { return !l.Mark.Resolve }))
	for _, l := range marked {
		l.AdoptShares()
	}
	if err := c.want(ctx, marked, ordersIn); err != nil {
		return false, err
	}
	for _, l := range marked {
		l.DoubtWithdrawn(time.Now(), c.market != nil)
		if l.Mark.Recheck && c.market == nil { // it cannot be read, so it is sent again
			for i := range l.Figures {
				l.Figures[i].Known = false
			}
		}
		if l.Mark.Recheck {
			l.Recheck(time.Now())
		}
		if l.Mark.Recheck && c.market != nil {
			l.RecheckSlots(time.Now())
		}
		if l.Mark.Resolve && resolveErr != nil {
			l.Mark.Count = 0
		}
	}
	if err := c.Store.SavePlans(ctx, c.Channel, marked); err != nil || resolveErr == nil {
		return true, err
	}
	return false, resolveErr
}

func (c *channel) resolve(ctx context.Context, listings []*listing.Listing) error {
	for chunk := range slices.Chunk(listings, askChunk) {
		answer, err := c.lookUp(ctx, &skumappingv1.ResolveRequest{Peek: true, WithKits: true}, names(chunk))
		if err != nil {
			return err
		}
		var recipes []store.Recipe
		for i, line := range answer.GetLines() {
			recipe := store.Recipe{Listing: chunk[i].SKU, Parts: listing.Parts{}, DependsOn: line.GetDependsOn(), Until: stamp.Time(line.GetValidUntil())}
			for _, item := range line.GetItems() {
				recipe.SKUs = append(recipe.SKUs, item.GetSku())
				recipe.Parts[sku.Master(item.GetSku())] += item.GetQuantity()
			}
			for _, kit := range line.GetKits() {
				recipe.SKUs = append(recipe.SKUs, kit.GetSku())
			}
			recipes = append(recipes, recipe)
		}
		if err := c.Store.SaveRecipes(ctx, c.Channel, recipes, answer.GetAsOfSequence()); err != nil {
			return err
		}
	}
	return nil
}

// lookUp asks what one of each listing is made of.
func (c *channel) lookUp(ctx context.Context, request *skumappingv1.ResolveRequest, listings []sku.Listing) (*skumappingv1.ResolveResponse, error) {
	request.ChannelId, request.LinesOnly = string(c.Channel), true
	for _, name := range listings {
		request.Lines = append(request.Lines, &skumappingv1.ResolveRequest_Line{ListingSku: string(name), Quantity: 1})
	}
	return c.Others.SKUMapping.Resolve(ctx, request)
}

func names(listings []*listing.Listing) (names []sku.Listing) {
	for _, l := range listings {
		names = append(names, l.SKU)
	}
	return names
}

// want sets the listings' wanted figures from PostgreSQL's stock as it is now.
func (c *channel) want(ctx context.Context, listings []*listing.Listing, ordersIn time.Time) error {
	cursor, err := c.Store.Cursor(ctx, store.SKUMapping)
	if cursor == nil || err != nil {
		return err
	}
	scope := c.Settings.Scope()
	for chunk := range slices.Chunk(listings, askChunk) {
		request := &inventoryv1.GetAvailabilityRequest{ChannelId: string(c.Channel), Consistent: true, MinMappingSequence: *cursor}
		request.EveryCountry = c.market != nil // it sells without asking, where an own shop's Reserve can be refused
		for _, l := range chunk {
			request.ListingSkus = append(request.ListingSkus, string(l.SKU))
		}
		wanted := make([][]listing.Figure, len(chunk))
		for _, location := range c.Settings.Places() {
			request.WarehouseIds = location.Warehouses
			answer, err := c.Others.Inventory.GetAvailability(ctx, request)
			if err != nil {
				return err
			}
			for i, a := range answer.GetAvailabilities() {
				if !a.GetUnmapped() && !chunk[i].PlatformFulfilled && !chunk[i].Deleted && !chunk[i].Gone {
					wanted[i] = append(wanted[i], listing.Figure{Location: location.ID, Wanted: a.GetAvailable()})
				}
			}
		}
		err = c.leaveOutLateSales(ctx, chunk, wanted, ordersIn)
		if err != nil {
			return err
		}
		for i, l := range chunk {
			c.Settings.Display().Apply(wanted[i])
			wanted[i] = l.OnEachItem(wanted[i])
			l.Want(wanted[i], time.Now())
			l.Track(scope, time.Now())
		}
	}
	return nil
}
