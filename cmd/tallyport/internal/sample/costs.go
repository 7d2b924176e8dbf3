package sample

import (
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

const (
	// yuanRate is a made-up price of one yuan in dollars.
	yuanRate = "0.14"

	freight, duty = transferv1.ChargeKind_CHARGE_KIND_FREIGHT, transferv1.ChargeKind_CHARGE_KIND_DUTY
)

func fen(amount int64) *commonv1.Money { return &commonv1.Money{Amount: amount, Currency: "CNY"} }

// factoryPrice is about a quarter of the web shop's.
func (p product) factoryPrice() *commonv1.Money { return fen(2 * p.price) }

// costOpeningStock leaves out the mugs at Amazon, so that the reports have units of unknown cost to show.
func (s script) costOpeningStock() {
	var costs []*transferv1.OpeningCost
	for _, p := range append([]product{kettle, clayPot}, staples...) {
		bought := &commonv1.Price{UnitCost: p.factoryPrice(), ExchangeRate: yuanRate}
		landed := &commonv1.Price{UnitCost: cents(p.price / 3)}
		costs = append(costs, &transferv1.OpeningCost{WarehouseId: shenzhen, Sku: p.sku, Price: bought})
		for _, warehouse := range selling {
			costs = append(costs, &transferv1.OpeningCost{WarehouseId: warehouse, Sku: p.sku, Price: landed})
		}
	}
	s.do(s.Transfer.RecordOpeningCosts(s.ctx, &transferv1.RecordOpeningCostsRequest{Costs: costs}))
}

// bill is the step that adds a charge, in cents. Freight is spread by quantity, and the rest by cost.
func bill(kind transferv1.ChargeKind, amount int64) step {
	return func(s script, v voyage) {
		request := &transferv1.AddChargeRequest{RequestId: v.document("DUTY"), TransferId: v.id, Kind: kind, Amount: cents(amount)}
		if kind == freight {
			request.RequestId = v.document("FREIGHT")
			request.Spread = transferv1.Spread_SPREAD_QUANTITY
		}
		s.do(s.Transfer.AddCharge(s.ctx, request))
	}
}

// billPurchase adds the supplier's freight, in fen.
func (s script) billPurchase(id string, amount int64) {
	s.do(s.Transfer.AddCharge(s.ctx, &transferv1.AddChargeRequest{
		RequestId: "SAMPLE-FREIGHT-" + id, PurchaseOrderId: id, Kind: freight, Amount: fen(amount), ExchangeRate: yuanRate,
	}))
}

// setLeadTimes gives the time by sea, which no voyage of the sample's one week has lasted long enough to measure.
func (s script) setLeadTimes() {
	for warehouse, days := range map[string]int32{losAngeles: 28, newJersey: 40, singapore: 10} {
		s.do(s.Transfer.SetLeadTime(s.ctx, &transferv1.SetLeadTimeRequest{LeadTime: &transferv1.LeadTime{
			WarehouseId: warehouse, OriginWarehouseId: shenzhen, Days: days,
		}}))
	}
}
