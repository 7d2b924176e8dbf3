package blackbox

import (
	"testing"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	rep "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

func TestGoodsThatWereUnderWayCarryTheirOriginsCost(t *testing.T) {
	v := newVoyage(t, nil)
	reports, order := v.reporting().Reporting, v.named("bought")
	ok(t, order.buy(lines{"MUG": 10}, func(r *tr.CreatePurchaseOrderRequest) {
		r.WarehouseId, r.Lines[0].UnitCost = "cn", &commonv1.Money{Amount: 500, Currency: "USD"}
	}))
	must(order.takeDelivery(&tr.ReceiptItem{Sku: "MUG", Quantity: 10}))(t)
	landed := worded((*rep.ReportLandedCostResponse).GetRows, func(r *rep.LandedCostRow) string { return unitsAndCents(r.GetLanded()) })

	ok(t, v.create(lines{"MUG": 40}, func(r *tr.CreateTransferRequest) {
		r.Underway = &tr.Underway{State: tr.TransferState_TRANSFER_STATE_DISPATCHED, LooseCargo: true}
	}))
	freight := &commonv1.Money{Amount: 8000, Currency: "USD"}
	must(v.AddCharge(v.ctx, &tr.AddChargeRequest{RequestId: "bill", TransferId: v.id, Kind: tr.ChargeKind_CHARGE_KIND_FREIGHT, Amount: freight}))(t)

	equal(t, "landed", landed(reports.ReportLandedCost(v.ctx, &rep.ReportLandedCostRequest{})), []string{"40=28000"})
}
