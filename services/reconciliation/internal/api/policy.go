package api

import (
	"cmp"
	"context"

	"google.golang.org/protobuf/types/known/durationpb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/mask"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reconciliation/internal/anomaly"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
)

var modes = enum.Map[remedy.Mode, reconciliationv1.Mode]()

func (s *Server) GetPolicy(ctx context.Context, _ *reconciliationv1.GetPolicyRequest) (*reconciliationv1.GetPolicyResponse, error) {
	policy, err := s.Store.Policy(ctx)
	return &reconciliationv1.GetPolicyResponse{Policy: policyMessage(policy)}, err
}

func (s *Server) SetPolicy(ctx context.Context, req *reconciliationv1.SetPolicyRequest) (*reconciliationv1.SetPolicyResponse, error) {
	edit, err := mask.Read("policy", req.GetPolicy(), req.GetUpdateMask())
	if err := cmp.Or(err, checkCurrencies(req.GetPolicy())); err != nil {
		return nil, err
	}
	policy, err := s.Store.SetPolicy(ctx, req.GetPolicy().GetEtag(), func(current remedy.Policy) (remedy.Policy, error) {
		merged, err := edit.Apply(policyMessage(current))
		if err != nil {
			return current, err
		}
		return parsePolicy(merged)
	})
	return &reconciliationv1.SetPolicyResponse{Policy: policyMessage(policy)}, err
}

// checkCurrencies looks only at what was sent, so that a stored code cannot block other edits.
func checkCurrencies(m *reconciliationv1.Policy) error {
	var fields apierr.Fields
	for i, limit := range m.GetMaxAmountsPerHour() {
		fields.Currency(limit.GetCurrency(), "policy.max_amounts_per_hour[%d].currency", i)
	}
	for _, coupon := range m.GetCoupons() {
		fields.Currency(coupon.GetCurrency(), "policy.coupons")
	}
	return fields.Err()
}

func parsePolicy(m *reconciliationv1.Policy) (remedy.Policy, error) {
	p := remedy.DefaultPolicy()
	p.Repair, p.Freeze, p.Refund = cmp.Or(modes.Name(m.GetRepair()), p.Repair), cmp.Or(modes.Name(m.GetFreeze()), p.Freeze), cmp.Or(modes.Name(m.GetRefund()), p.Refund)
	p.GracePeriod = cmp.Or(m.GetGracePeriod(), durationpb.New(p.GracePeriod)).AsDuration()
	p.PaymentWindow = cmp.Or(m.GetPaymentWindow(), durationpb.New(p.PaymentWindow)).AsDuration()
	p.LateShipmentWindow = cmp.Or(m.GetLateShipmentWindow(), durationpb.New(p.LateShipmentWindow)).AsDuration()
	p.PartialShipment = m.GetPartialShipment()
	p.MaxOrders, p.Threshold, p.BreakerTripped = *cmp.Or(m.MaxOrdersPerHour, &p.MaxOrders), cmp.Or(m.GetAnomalyThreshold(), p.Threshold), m.GetBreakerTripped()
	for _, limit := range m.GetMaxAmountsPerHour() {
		p.MaxAmounts = append(p.MaxAmounts, money.Of(limit))
	}
	p.Coupons = map[finding.ChannelID]money.Money{}
	for channel, coupon := range m.GetCoupons() {
		p.Coupons[finding.ChannelID(channel)] = money.Of(coupon)
	}
	var fields apierr.Fields
	for _, promotion := range m.GetPromotions() {
		p.Promotions = append(p.Promotions, anomaly.Promotion{
			Channel: finding.ChannelID(promotion.GetChannelId()),
			Start:   fields.Time(promotion.GetStartTime(), "promotions.start_time"), End: fields.Time(promotion.GetEndTime(), "promotions.end_time"),
		})
	}
	return p, fields.Err()
}

func policyMessage(p remedy.Policy) *reconciliationv1.Policy {
	m := &reconciliationv1.Policy{
		Repair: modes.Proto(p.Repair), Freeze: modes.Proto(p.Freeze), Refund: modes.Proto(p.Refund),
		GracePeriod: durationpb.New(p.GracePeriod), PaymentWindow: durationpb.New(p.PaymentWindow),
		MaxOrdersPerHour: &p.MaxOrders, BreakerTripped: p.BreakerTripped, AnomalyThreshold: &p.Threshold, Coupons: map[string]*commonv1.Money{},
		LateShipmentWindow: durationpb.New(p.LateShipmentWindow), PartialShipment: p.PartialShipment, Etag: p.Revision.Etag(),
	}
	for _, limit := range p.MaxAmounts {
		m.MaxAmountsPerHour = append(m.MaxAmountsPerHour, limit.Proto())
	}
	for channel, coupon := range p.Coupons {
		m.Coupons[string(channel)] = coupon.Proto()
	}
	for _, promotion := range p.Promotions {
		m.Promotions = append(m.Promotions, &reconciliationv1.Promotion{ChannelId: string(promotion.Channel), StartTime: stamp.Proto(promotion.Start), EndTime: stamp.Proto(promotion.End)})
	}
	return m
}
