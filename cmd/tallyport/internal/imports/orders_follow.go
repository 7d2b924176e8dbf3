package imports

import (
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/status"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sale"
	"github.com/tallyport/tallyport/pkg/sku"
)

const (
	maxFollowing = 16
	// A token's rate limit is waited out this often, for this long each time.
	maxBusyAttempts = 300
	busyPause       = 100 * time.Millisecond
)

// change is a known or cancelled order, and what became of it.
type change struct {
	*order
	sale        sale.Order
	reservation *inventoryv1.Reservation
	taken       []sale.Step
	refusal     error
}

// followKnown sees to every order but those that need a new reservation, which it returns.
func (r *ordersRun) followKnown(ctx context.Context, c *client.Client) (fresh []*order, err error) {
	r.begin("Comparing", len(r.orders))
	for chunk := range slices.Chunk(r.orders, batchSize) {
		orders := slices.DeleteFunc(slices.Clone(chunk), r.refuseFaulty)
		known, err := r.reservations(ctx, c, orders)
		if err != nil {
			return nil, err
		}
		var changes []*change
		for _, o := range orders {
			each := &change{order: o, reservation: known[o.id], sale: r.sale(o, known[o.id])}
			switch {
			case o.closed:
				r.leaveOut(each)
			case each.sale.Needs(sale.Reserve, each.reservation):
				fresh = append(fresh, o)
			default:
				changes = append(changes, each)
			}
		}
		if err := r.followAll(ctx, c, changes); err != nil {
			return nil, err
		}
		r.advance(len(chunk))
	}
	return fresh, nil
}

func (r *ordersRun) refuseFaulty(o *order) bool {
	err := apierr.Validate(&inventoryv1.GetReservationRequest{ChannelId: r.Channel, OrderId: o.id})
	switch {
	case o.fault != "":
		r.refuse(o, o.fault)
	case err != nil:
		r.refuse(o, err.Error())
	default:
		return false
	}
	return true
}

func (r *ordersRun) reservations(ctx context.Context, c *client.Client, orders []*order) (map[string]*inventoryv1.Reservation, error) {
	ids := make([]string, len(orders))
	for i, o := range orders {
		ids[i] = o.id
	}
	return sale.Reservations(ctx, c.Inventory, r.Channel, ids)
}

// leaveOut skips an order that is over, unless its stock has to go one way or the other.
func (r *ordersRun) leaveOut(each *change) {
	holds := slices.ContainsFunc(each.reservation.GetAllocations(), func(a *inventoryv1.Allocation) bool { return a.GetReserved() > 0 })
	if holds || len(each.ordered) > 0 {
		r.bad(each.first, "order %q needs stock, and --closed-status does not say what became of it: use --shipped-status or --cancelled-status", each.id)
		return
	}
	r.summary.SkippedRows += each.rows
	r.note(each.first, "skipped: order %q is closed", each.id)
}

func (r *ordersRun) followAll(ctx context.Context, c *client.Client, changes []*change) error {
	following, ctx := errgroup.WithContext(ctx)
	following.SetLimit(maxFollowing)
	var contested []*change
	for _, each := range changes {
		switch {
		case r.DryRun:
			each.taken = each.sale.Steps(each.reservation)
		case each.sale.Sold || each.sale.Cancelled:
			following.Go(func() error { return r.follow(ctx, c, each) })
		default:
			contested = append(contested, each)
		}
	}
	// The stock decides these, so they take turns in file order.
	following.Go(func() error {
		for _, each := range contested {
			if err := r.follow(ctx, c, each); err != nil {
				return err
			}
		}
		return nil
	})
	if err := following.Wait(); err != nil {
		return err
	}
	for _, each := range changes {
		r.record(each)
	}
	return nil
}

// follow fails only if inventory did not answer.
func (r *ordersRun) follow(ctx context.Context, c *client.Client, each *change) error {
	if err := r.addRecipes(ctx, c, each); err != nil {
		return err
	}
	for range maxBusyAttempts {
		taken, err := each.sale.Follow(ctx, c.Inventory, each.reservation)
		each.taken, each.refusal = append(each.taken, taken...), err
		if client.Reason(err) != commonv1.ErrorReason_ERROR_REASON_RESOURCE_EXHAUSTED {
			break
		}
		time.Sleep(busyPause)
	}
	if client.Undecided(each.refusal) {
		return each.refusal
	}
	return nil
}

// addRecipes looks up the shipped listings that the reservation lacks.
func (r *ordersRun) addRecipes(ctx context.Context, c *client.Client, each *change) error {
	lines := sale.Lines(each.reservation)
	var lacking []sku.Listing
	for item := range each.sale.Shipped {
		if item.Listing != "" && lines[item] == 0 {
			lacking = append(lacking, item.Listing)
		}
	}
	each.sale.Recipes = map[sku.Listing][]sku.Item{}
	return peek(ctx, c, r.Channel, lacking, func(listing sku.Listing, line *skumappingv1.ResolvedLine) {
		each.sale.Recipes[listing] = sale.Parts(line.GetItems())
	})
}

func (r *ordersRun) record(each *change) {
	if each.refusal != nil {
		r.refuseWith(each.order, each.refusal)
		return
	}
	r.summary.add(each.taken)
	open := each.reservation.GetState() == inventoryv1.ReservationState_RESERVATION_STATE_HELD ||
		each.reservation.GetState() == inventoryv1.ReservationState_RESERVATION_STATE_CONFIRMED
	switch {
	case r.DryRun && len(each.taken) > 0:
		steps := make([]string, len(each.taken))
		for i, step := range each.taken {
			steps[i] = string(step)
		}
		r.note(each.first, "order %q is to %s", each.id, strings.Join(steps, ", "))
	case open && each.sale.HasOtherLines(each.reservation) && !slices.Contains(each.taken, sale.Amend):
		r.note(each.first, "order %q keeps its lines, since these are from before its last edit; if the file is newer, say so with --as-of", each.id)
	case !open && len(each.taken) == 0 && each.stage() == paid && each.reservation.GetState() == inventoryv1.ReservationState_RESERVATION_STATE_RELEASED:
		r.note(each.first, "order %q is open here, but has been released for good", each.id)
	}
}

func (r *ordersRun) refuseWith(o *order, err error) {
	why := status.Convert(err).Message()
	switch {
	case client.Reason(err) != commonv1.ErrorReason_ERROR_REASON_TIME_NEEDED:
	case client.Metadata(err)["field"] == "order_time":
		why += ": give the file a column order time with the time of day, or pass --ordered-at"
	default:
		why += ": give the file a column ship time with the time of day, or pass --shipped-at"
	}
	r.refuse(o, why)
}

func (r *ordersRun) refuse(o *order, why string) {
	r.summary.Refused++
	if o.sold || o.cancelled() {
		r.unrecorded++
	}
	r.note(o.first, "order %q refused: %s", o.id, why)
}
