package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
)

// Steps are the sagas' activities. Each may run again, or late, and takes effect once.
type Steps struct {
	Store     *store.Store
	Inventory inventoryv1.InventoryServiceClient
	// OrderSystem is nil if none is configured.
	OrderSystem reconciliationv1.OrderActionServiceClient
}

// Finished is how a run's last step ended. It has no Step before the first.
type Finished struct {
	Run     store.Run      `json:"run"`
	Step    remedy.Step    `json:"step,omitzero"`
	Outcome remedy.Outcome `json:"outcome,omitzero"`
}

// Advance records a step, and begins the next or ends the run.
func (s *Steps) Advance(ctx context.Context, f Finished) (store.Begun, error) {
	begun, err := s.Store.Advance(ctx, f.Run, f.Step, f.Outcome, func(next remedy.Step) bool { return f.Run.Queued || !next.Queued() })
	if err == nil && begun.Step == "" {
		err = s.Store.EndRun(ctx, f.Run)
	}
	return begun, err
}

// Freeze takes a new compensation's first step at once, which needs neither Temporal nor a turn.
func (s *Steps) Freeze(ctx context.Context, t remedy.Ticket) error {
	run := store.Run{Ticket: t.ID, OrderKey: t.OrderKey}
	begun, err := s.Store.Advance(ctx, run, "", remedy.Outcome{}, func(next remedy.Step) bool { return next == remedy.FreezeStock })
	if err != nil || begun.Step == "" {
		return err
	}
	outcome, err := s.Take(ctx, t.ID, begun)
	if err == nil {
		_, err = s.Store.Advance(ctx, run, begun.Step, outcome, func(remedy.Step) bool { return false })
	}
	return err
}

// Take makes a step's call. An error means that it should be tried again.
func (s *Steps) Take(ctx context.Context, ticket int64, begun store.Begun) (remedy.Outcome, error) {
	c := call{Steps: s, Begun: begun, key: begun.Compensation.Key(ticket, begun.Step)}
	c.channel, c.order = string(begun.Compensation.Order.Channel), string(begun.Compensation.Order.Order)
	c.reason = fmt.Sprintf("%s, ticket %d", strings.ReplaceAll(string(begun.Compensation.Cause), "_", " "), ticket)
	switch begun.Step {
	case remedy.FreezeStock:
		return c.freeze(ctx)
	case remedy.ReleaseStock:
		return c.release(ctx)
	case remedy.UnfreezeStock:
		_, err := s.Inventory.UnfreezeReservation(ctx, &inventoryv1.UnfreezeReservationRequest{RequestId: c.key, ChannelId: c.channel, OrderId: c.order, Reason: c.reason})
		return remedy.Outcome{Done: true}, undecided(err)
	default:
		return c.outside(ctx)
	}
}

func undecided(err error) error {
	if client.Undecided(err) {
		return err
	}
	return nil
}

// call is one step being taken.
type call struct {
	*Steps
	store.Begun
	key, channel, order, reason string
}

// final returns the reservation as a call left it, or nil if the call was refused and never will
// take effect: inventory forgets a refusal, so its id is voided against a copy that is on its way.
func (c call) final(ctx context.Context, id string, send func() (*inventoryv1.Reservation, error)) (*inventoryv1.Reservation, error) {
	r, err := send()
	if err == nil || client.Undecided(err) {
		return r, err
	}
	voided, err := c.Inventory.VoidRequest(ctx, &inventoryv1.VoidRequestRequest{
		RequestId: id, Target: &inventoryv1.VoidRequestRequest_Reservation{Reservation: &inventoryv1.ReservationKey{ChannelId: c.channel, OrderId: c.order}},
	})
	if voided.GetApplied() {
		return send()
	}
	return nil, err
}

// relocate reports whether another warehouse of the channel has taken the order over.
func (c call) relocate(ctx context.Context) (bool, error) {
	_, err := c.Inventory.RelocateReservation(ctx, &inventoryv1.RelocateReservationRequest{RequestId: c.key + "-relocate", ChannelId: c.channel, OrderId: c.order})
	return err == nil, undecided(err)
}

func (c call) freeze(ctx context.Context) (remedy.Outcome, error) {
	frozen, err := c.final(ctx, c.key, func() (*inventoryv1.Reservation, error) {
		response, err := c.Inventory.FreezeReservation(ctx, &inventoryv1.FreezeReservationRequest{
			RequestId: c.key, ChannelId: c.channel, OrderId: c.order, Reason: c.reason, OnlyIfShort: true,
		})
		return response.GetReservation(), err
	})
	if frozen == nil {
		return remedy.Outcome{Spared: true}, err
	}
	moved, err := c.relocate(ctx)
	return remedy.Outcome{Done: true, Spared: moved, Holds: Holds(frozen)}, err
}

// Holds are a reservation's open units.
func Holds(r *inventoryv1.Reservation) (holds []remedy.Hold) {
	for _, a := range r.GetAllocations() {
		if a.GetReserved() > 0 {
			holds = append(holds, remedy.Hold{RowKey: finding.RowKey{Warehouse: finding.WarehouseID(a.GetWarehouseId()), SKU: sku.Master(a.GetSku())}, Units: a.GetReserved()})
		}
	}
	return holds
}

func (c call) release(ctx context.Context) (remedy.Outcome, error) {
	forShortfall := c.Compensation.Cause == finding.Shortfall && c.Compensation.Plan != remedy.Release
	if forShortfall {
		// If this succeeds the order is short no more, so the release is refused.
		if _, err := c.relocate(ctx); err != nil {
			return remedy.Outcome{}, err
		}
	}
	// A try that finds it released cannot tell whether it was only held, and so leaves that to a person.
	before, err := c.Inventory.GetReservation(ctx, &inventoryv1.GetReservationRequest{ChannelId: c.channel, OrderId: c.order})
	if client.Undecided(err) {
		return remedy.Outcome{}, err
	}
	released, err := c.final(ctx, c.key, func() (*inventoryv1.Reservation, error) {
		response, err := c.Inventory.ReleaseReservation(ctx, &inventoryv1.ReleaseReservationRequest{
			RequestId: c.key, ChannelId: c.channel, OrderId: c.order, Reason: c.reason, OnlyIfShort: forShortfall,
		})
		return response.GetReservation(), err
	})
	if released == nil {
		return remedy.Outcome{Spared: true}, err
	}
	loss := order.Loss{Units: sku.Totals{}, Unpaid: before.GetReservation().GetState() == inventoryv1.ReservationState_RESERVATION_STATE_HELD}
	for entry, err := range client.All(func(token string) (*inventoryv1.ListLedgerEntriesResponse, error) {
		return c.Inventory.ListLedgerEntries(ctx, &inventoryv1.ListLedgerEntriesRequest{ChannelId: c.channel, OrderId: c.order, PageSize: 1000, PageToken: token})
	}, (*inventoryv1.ListLedgerEntriesResponse).GetEntries) {
		switch {
		case err != nil:
			return remedy.Outcome{}, err
		case entry.GetRequestId() == c.key:
			loss.Units[sku.Master(entry.GetSku())] += entry.GetQuantity()
		case entry.GetTo().GetBucket() == inventoryv1.Bucket_BUCKET_SHIPPED || entry.GetCause() == inventoryv1.Cause_CAUSE_RELEASED:
			loss.Partial = true
		}
	}
	return remedy.Outcome{Done: true, Loss: loss}, nil
}

// refusals are the answers of the order system that another try would not change.
var refusals = []codes.Code{codes.InvalidArgument, codes.NotFound, codes.FailedPrecondition, codes.PermissionDenied, codes.Unimplemented}

func (c call) outside(ctx context.Context) (outcome remedy.Outcome, err error) {
	comp, system := c.Compensation, c.OrderSystem
	switch {
	case c.Step == remedy.PayRefund && comp.Refund.Amount == 0, c.Step == remedy.GiveCoupon && comp.Coupon.Amount == 0:
	case system == nil:
		return remedy.Outcome{ByHand: true}, nil
	case c.Step == remedy.FreezeOrder:
		_, err = system.FreezeOrder(ctx, &reconciliationv1.FreezeOrderRequest{IdempotencyKey: c.key, ChannelId: c.channel, OrderId: c.order, Reason: c.reason})
	case c.Step == remedy.UnfreezeOrder:
		_, err = system.UnfreezeOrder(ctx, &reconciliationv1.UnfreezeOrderRequest{IdempotencyKey: c.key, ChannelId: c.channel, OrderId: c.order, Reason: c.reason})
	case c.Step == remedy.CancelOrder:
		_, err = system.CancelOrder(ctx, &reconciliationv1.CancelOrderRequest{IdempotencyKey: c.key, ChannelId: c.channel, OrderId: c.order, Reason: c.reason})
	case c.Step == remedy.PayRefund:
		var refunded *reconciliationv1.RefundOrderResponse
		refunded, err = system.RefundOrder(ctx, &reconciliationv1.RefundOrderRequest{
			IdempotencyKey: c.key, ChannelId: c.channel, OrderId: c.order, Reason: c.reason, Amount: comp.Refund.Proto(), PaymentReferences: c.Payments,
		})
		outcome.RefundReference = printable(refunded.GetRefundReference())
	default:
		_, err = system.IssueCoupon(ctx, &reconciliationv1.IssueCouponRequest{IdempotencyKey: c.key, ChannelId: c.channel, OrderId: c.order, Reason: c.reason, Amount: comp.Coupon.Proto()})
	}
	if outcome.Done = err == nil; outcome.Done {
		return outcome, nil
	}
	answer := status.Convert(err)
	why := fmt.Sprintf("the order system says %s: %s", answer.Code(), printable(cmp.Or(answer.Message(), "nothing more")))
	if slices.Contains(refusals, answer.Code()) {
		return remedy.Outcome{Trouble: why}, nil
	}
	return outcome, errors.New(why)
}

// printable bounds what another system says, which PostgreSQL must be able to store.
func printable(text string) string {
	return strings.ReplaceAll(fmt.Sprintf("%.300s", text), "\x00", "")
}
