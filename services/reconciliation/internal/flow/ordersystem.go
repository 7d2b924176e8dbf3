package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
	"github.com/tallyport/tallyport/services/reconciliation/internal/wire"
)

// refusals are the answers of the order system that another try would not change.
var refusals = []codes.Code{codes.InvalidArgument, codes.NotFound, codes.FailedPrecondition, codes.PermissionDenied, codes.Unimplemented}

func (c call) outside(ctx context.Context, step remedy.Step) (remedy.Outcome, error) {
	if c.OrderSystem == nil {
		return remedy.Outcome{Result: remedy.ByHand}, nil
	}
	reference, err := c.ask(ctx, step)
	answer := status.Convert(err)
	why := fmt.Sprintf("the order system says %s: %s", answer.Code(), printable(cmp.Or(answer.Message(), "nothing more")))
	switch {
	case err == nil:
		return remedy.Outcome{Result: remedy.Done, Reference: printable(reference)}, nil
	case step == remedy.RemoveLines && answer.Code() == codes.Unimplemented: // which an order system need not have
		return remedy.Outcome{Result: remedy.Unsupported}, nil
	case slices.Contains(refusals, answer.Code()):
		return remedy.Outcome{Result: remedy.Failed, Error: why}, nil
	default:
		return remedy.Outcome{}, errors.New(why)
	}
}

// ask makes the call, and returns the reference of a refund.
func (c call) ask(ctx context.Context, step remedy.Step) (reference string, err error) {
	system := c.OrderSystem
	switch step {
	case remedy.FreezeOrder:
		_, err = system.FreezeOrder(ctx, &reconciliationv1.FreezeOrderRequest{IdempotencyKey: c.key, ChannelId: c.channel, OrderId: c.order, Reason: c.reason})
	case remedy.UnfreezeOrder:
		_, err = system.UnfreezeOrder(ctx, &reconciliationv1.UnfreezeOrderRequest{IdempotencyKey: c.key, ChannelId: c.channel, OrderId: c.order, Reason: c.reason})
	case remedy.CancelOrder:
		_, err = system.CancelOrder(ctx, &reconciliationv1.CancelOrderRequest{IdempotencyKey: c.key, ChannelId: c.channel, OrderId: c.order, Reason: c.reason})
	case remedy.RemoveLines:
		_, err = system.RemoveOrderLines(ctx, &reconciliationv1.RemoveOrderLinesRequest{
			IdempotencyKey: c.key, ChannelId: c.channel, OrderId: c.order, Reason: c.reason, Lines: wire.Lines(c.Taking.Lines),
		})
	case remedy.GiveCoupon:
		_, err = system.IssueCoupon(ctx, &reconciliationv1.IssueCouponRequest{
			IdempotencyKey: c.key, ChannelId: c.channel, OrderId: c.order, Reason: c.reason, Amount: c.Payout.Coupon.Proto(),
		})
	default:
		refunded, err := system.RefundOrder(ctx, &reconciliationv1.RefundOrderRequest{
			IdempotencyKey: c.key, ChannelId: c.channel, OrderId: c.order, Reason: c.reason, Amount: c.Payout.Refund.Proto(), PaymentReferences: c.Payout.Payments,
		})
		return refunded.GetRefundReference(), err
	}
	return "", err
}
