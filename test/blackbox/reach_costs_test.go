package blackbox

import (
	"fmt"

	"github.com/tallyport/tallyport/pkg/access"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

func (x *trial) costCalls() generators {
	const freight = `"kind": "CHARGE_KIND_FREIGHT", "amount": {"amount": 100, "currency": "USD"}`
	office := x.g.as(access.Admin, nil).Transfer
	document := func() (key string) {
		if x.maybe() {
			create, key := x.transfer("DRAFT")
			x.arrange("CreateTransfer", "%s", create)
			return key
		}
		create, key := x.purchaseOrder()
		x.arrange("CreatePurchaseOrder", "%s", create)
		return key
	}
	supply := func() string { return fmt.Sprintf(`"warehouseId": %q, "supplier": %q`, x.warehouse(), x.fresh()) }
	opening := func() string {
		return fmt.Sprintf(`{"warehouseId": %q, "sku": %q, "price": {"unitCost": {"amount": 1, "currency": "USD"}}}`, x.warehouse(), x.fresh())
	}
	return generators{
		"AddCharge": func() string { return document() + ", " + freight },
		"VoidCharge": func() string {
			key := document()
			x.arrange("AddCharge", "%s, %s", key, freight)
			charges := must(office.ListCharges(x.t.Context(), &tr.ListChargesRequest{}))(x.t).GetCharges()
			return fmt.Sprintf(`%s, "chargeId": %q`, key, charges[len(charges)-1].GetId())
		},
		"RecordOpeningCosts": func() string { return fmt.Sprintf(`"costs": [%s, %s]`, opening(), opening()) },
		"RecordClosing":      fixed(`"closing": {"timeZone": "UTC"}`),
		"SetLeadTime":        func() string { return fmt.Sprintf(`"leadTime": {%s, "days": 30}`, supply()) },
		"DeleteLeadTime": func() string {
			doomed := supply()
			x.arrange("SetLeadTime", `"leadTime": {%s, "days": 30}`, doomed)
			return doomed
		},
	}
}
