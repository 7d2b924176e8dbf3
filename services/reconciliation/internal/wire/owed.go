package wire

import (
	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

var (
	RefundStates    = enum.Map[order.RefundState, reconciliationv1.RefundState]()
	owedKinds       = enum.Map[order.OwedKind, reconciliationv1.OwedKind]()
	paymentStatuses = enum.Map[order.PaymentStatus, reconciliationv1.PaymentStatus]()
	doubts          = enum.Map[order.Doubt, reconciliationv1.Doubt]()
)

// Owed is nil where nothing is owed, and nothing is in doubt.
func Owed(o order.Owed) *reconciliationv1.Owed {
	if o.Total.Amount == 0 && o.Doubt == "" {
		return nil
	}
	message := &reconciliationv1.Owed{Total: o.Total.Proto(), Doubt: doubts.Proto(o.Doubt)}
	for _, item := range o.Items {
		message.Items = append(message.Items, &reconciliationv1.Owed_Item{
			Kind: owedKinds.Proto(item.Kind), Sku: string(item.SKU), ListingSku: string(item.Listing), Quantity: item.Quantity, Amount: item.Amount,
		})
	}
	return message
}

// Payment converts an order's money.
func Payment(p order.Payment) *reconciliationv1.OrderPayment {
	return &reconciliationv1.OrderPayment{
		Status: paymentStatuses.Proto(p.Status), Total: p.Total.Proto(), Paid: p.Paid.Proto(), Refunded: p.Refunded.Proto(), Booked: p.Booked.Proto(),
	}
}
