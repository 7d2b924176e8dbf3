// Package remedy holds the rules of compensation: which orders give way to a shortfall, what is
// done about each, in which order, and what a person must allow first. The store loads a Book, the
// rules apply commands to it, and the store writes its changes. state.go has every transition.
//
// The JSON forms in this package are stored. They may gain members that are omitted when zero,
// and no more.
package remedy

import (
	"maps"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/etag"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/services/reconciliation/internal/anomaly"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

// Mode is whether a level of repair needs a person.
type Mode string

const (
	Automatic Mode = "automatic"
	Approval  Mode = "approval"
	Off       Mode = "off"
)

// Level is how much a step can harm.
type Level string

const (
	repairs Level = "repair"
	freezes Level = "freeze"
	refunds Level = "refund"
)

// Policy says how much reconciliation may do by itself.
type Policy struct {
	Repair         Mode                              `json:"repair"`
	Freeze         Mode                              `json:"freeze"`
	Refund         Mode                              `json:"refund"`
	GracePeriod    time.Duration                     `json:"grace_period"`
	PaymentWindow  time.Duration                     `json:"payment_window"`
	MaxOrders      int32                             `json:"max_orders"`
	MaxAmounts     []money.Money                     `json:"max_amounts,omitzero"`
	BreakerTripped bool                              `json:"breaker_tripped,omitzero"`
	Coupons        map[finding.ChannelID]money.Money `json:"coupons,omitzero"`
	Threshold      float64                           `json:"threshold"`
	Promotions     anomaly.Promotions                `json:"promotions,omitzero"`
	// LateShipmentWindow is how soon stock must be due for a late shipment to be proposed.
	LateShipmentWindow time.Duration `json:"late_shipment_window"`
	// PartialShipment proposes that plan wherever it is possible.
	PartialShipment bool `json:"partial_shipment,omitzero"`
	// Revision has a column of its own, and also rises when the breaker trips.
	Revision etag.Revision `json:"-"`
}

// DefaultPolicy moves no money without a person.
func DefaultPolicy() Policy {
	return Policy{
		Repair: Automatic, Freeze: Automatic, Refund: Approval,
		GracePeriod: 30 * time.Minute, PaymentWindow: 30 * time.Minute, MaxOrders: 100, Threshold: anomaly.DefaultThreshold,
		LateShipmentWindow: 7 * 24 * time.Hour,
	}
}

// SameSettings reports whether two policies differ at most in their revisions.
func (p Policy) SameSettings(other Policy) bool {
	samePromotion := func(a, b anomaly.Promotion) bool {
		return a.Channel == b.Channel && a.Start.Equal(b.Start) && a.End.Equal(b.End)
	}
	return p.Repair == other.Repair && p.Freeze == other.Freeze && p.Refund == other.Refund &&
		p.GracePeriod == other.GracePeriod && p.PaymentWindow == other.PaymentWindow &&
		p.LateShipmentWindow == other.LateShipmentWindow && p.PartialShipment == other.PartialShipment &&
		p.MaxOrders == other.MaxOrders && slices.Equal(p.MaxAmounts, other.MaxAmounts) && p.BreakerTripped == other.BreakerTripped &&
		maps.Equal(p.Coupons, other.Coupons) && p.Threshold == other.Threshold && slices.EqualFunc(p.Promotions, other.Promotions, samePromotion)
}

func (p Policy) mode(level Level) Mode {
	switch {
	case level == repairs:
		return p.Repair
	case level == freezes:
		return p.Freeze
	case p.Refund == Automatic && p.BreakerTripped:
		return Approval
	default:
		return p.Refund
	}
}

// Spent is what has been paid out without approval in the last hour.
type Spent struct {
	Orders int32
	// Amounts are by currency.
	Amounts map[string]int64
}

// Allows reports whether one more order's payouts stay within the caps.
func (p Policy) Allows(spent Spent, payouts ...money.Money) bool {
	for _, limit := range p.MaxAmounts {
		total := spent.Amounts[limit.Currency]
		for _, payout := range payouts {
			if payout.Currency == limit.Currency {
				total += payout.Amount
			}
		}
		if total > limit.Amount {
			return false
		}
	}
	return spent.Orders < p.MaxOrders
}
