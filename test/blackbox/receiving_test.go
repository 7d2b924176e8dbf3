package blackbox

import (
	"testing"

	"golang.org/x/sync/errgroup"

	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

// receive sends a request that lacks only its ids.
func (v *voyage) receive(part *tr.ReceiveTransferRequest) error {
	part.RequestId, part.TransferId = v.requestID(), v.id
	return errOf(v.ReceiveTransfer(v.ctx, part))
}

func TestAWarehouseBooksEachPartAsItComes(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 100}).arrive(lines{"MUG": 100})

	var tabs errgroup.Group
	for range 2 {
		tabs.Go(func() error {
			return v.as("monday").receive(&tr.ReceiveTransferRequest{Lines: totals(lines{"MUG": 60}, nil), PutAway: true})
		})
	}
	ok(t, tabs.Wait())
	v.wantAt("PORT_ARRIVED, 40 MUG PORT@east")
	v.shop.wantStock("MUG", "60/0/60")
	equal(t, "incoming", v.shop.stock("MUG").GetIncoming(), 40)
	equal(t, "discrepancies", v.discrepancies(), nil)
	contains(t, tallyport(t, "transfer", "in-transit", "--address", v.address).succeeded(t), "port", "40")

	wantInvalid(t, v.receive(&tr.ReceiveTransferRequest{Totals: totals(lines{"MUG": 50}, nil)}), "totals")
	wantReason(t, v.scan(lines{"1/MUG": 60}), "ILLEGAL_TRANSITION")
	ok(t, v.receive(&tr.ReceiveTransferRequest{Totals: totals(lines{"MUG": 50}, nil), Replace: true}))
	v.shop.wantStock("MUG", "50/0/50")
	ok(t, v.receive(&tr.ReceiveTransferRequest{Totals: totals(lines{"MUG": 88}, lines{"MUG": 2})}))
	ok(t, v.putAway(nil))
	v.shop.wantStock("MUG", "88/0/88")
	equal(t, "incoming", v.shop.stock("MUG").GetIncoming(), 10)

	ok(t, v.tally())
	v.wantAt("AVAILABLE, 12 MUG QUARANTINE@east")
	equal(t, "discrepancies", v.discrepancies(), []string{"MUG SHORT 10, 10 open", "MUG DAMAGED 2, 2 open"})
}
