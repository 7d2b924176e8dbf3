package blackbox

import (
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

// beginVoyages comes after beginTransfers, which makes the warehouse cn.
func beginVoyages(old *installation) func(*installation) {
	t := old.t
	ok(t, old.shop.adjust("PHONE@cn", 200))
	old.voyage("phones").sail(lines{"PHONE": 100}, phones)
	before := timestamppb.Now()
	latest := must(old.Transfer.UpdateEta(old.ctx, &tr.UpdateEtaRequest{
		RequestId: "latest", TransferId: "phones", Eta: timestamppb.New(time.Now().AddDate(0, 2, 0)),
	}))(t).GetTransfer().GetEta()
	_ = old.voyage("海运-1").as("create").create(lines{"PHONE": 10}) // the first release could not start its workflow

	return func(now *installation) {
		t, v := now.t, now.voyage("phones")
		late := must(v.UpdateEta(v.ctx, &tr.UpdateEtaRequest{RequestId: "late", TransferId: v.id, OccurredAt: before, Eta: nextMonth}))(t)
		equal(t, "ETA", late.GetTransfer().GetEta(), latest)
		ok(t, v.clear())
		ok(t, v.tally(totals(lines{"PHONE": 99}, nil)...))
		v.wantAt("WAREHOUSE_INBOUND, 1 PHONE QUARANTINE@east, 99 PHONE RECEIVING@east")

		ok(t, now.voyage("海运-1").as("create").create(lines{"PHONE": 10}))
		now.shop.wantStock("PHONE@cn", "100/10/90")
	}
}
