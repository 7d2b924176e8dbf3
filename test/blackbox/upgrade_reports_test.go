package blackbox

import (
	"fmt"
	"testing"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// beginReports moves and sells goods on a release that knows no costs. It comes after beginTransfers, which makes the warehouse cn.
func beginReports(old *installation) func(*installation) {
	t, s := old.t, old.shop
	old.command("stock", "import", old.save("lamps.csv", "warehouse,sku,quantity\ncn,LAMP,200\n"))
	lamps := old.voyage("lamps").arrive(lines{"LAMP": 80})
	ok(t, lamps.tally(totals(lines{"LAMP": 80}, nil)...))
	ok(t, lamps.putAway(nil))
	ok(t, s.reserve("lamps", lines{"LAMP": 30}, confirmed))
	ok(t, s.ship("lamps", nil))

	return func(now *installation) {
		t := now.t
		wantLamps(t, now.Client, "cn: 120, 120 uncosted, no value", "east: 50, 50 uncosted, no value")

		costs := now.save("lamp-costs.csv", "warehouse,sku,quantity,unit cost\ncn,LAMP,120,5.00\n")
		now.run(must(buildBinary())(t), "stock", "import", costs).succeeded(t)
		wantLamps(t, now.Client, "cn: 120, 0 uncosted, 60000 USD", "east: 50, 0 uncosted, 25000 USD")

		must(now.Transfer.AddCharge(now.ctx, &tr.AddChargeRequest{
			RequestId: "bill", TransferId: "lamps", Kind: tr.ChargeKind_CHARGE_KIND_FREIGHT, Amount: &commonv1.Money{Amount: 16000, Currency: "USD"},
		}))(t)
		wantLamps(t, now.Client, "cn: 120, 0 uncosted, 60000 USD", "east: 50, 0 uncosted, 35000 USD")
	}
}

func wantLamps(t *testing.T, c *client.Client, want ...string) {
	t.Helper()
	var got []string
	for _, row := range reportedStock(t, c, &reportingv1.ReportStockRequest{Sku: "LAMP"}) {
		value := "no value"
		if row.GetValue() != nil {
			value = fmt.Sprint(row.GetValue().GetAmount(), " ", row.GetValue().GetCurrency())
		}
		got = append(got, fmt.Sprintf("%s: %d, %d uncosted, %s", row.GetWarehouseId(), row.GetPhysical(), row.GetUncosted(), value))
	}
	equal(t, "lamps", got, want)
}
