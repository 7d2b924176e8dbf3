package blackbox

import (
	"testing"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/services/reconciliation"
)

func phones(r *tr.CreateTransferRequest) {
	r.Lines[0].DeclaredValue = &commonv1.Money{Amount: 999_00, Currency: "USD"}
}

func TestPhonesThatGoMissingWithinToleranceAreAnException(t *testing.T) {
	v := newVoyage(t, stock{"PHONE": 5000}).sail(lines{"PHONE": 5000}, phones)
	ok(t, v.clear())

	ok(t, v.tally(totals(lines{"PHONE": 4900}, nil)...))

	equal(t, "by SKU", v.discrepancies(), []string{"PHONE SHORT 100, 100 open"})
	contains(t, tallyport(t, "transfer", "show", v.id, "--address", v.address).succeeded(t), "99900.00 USD")
	ok(t, v.putAway(nil))
	v.shop.wantStock("PHONE", "4900/0/4900")
	v.wantAt("AVAILABLE, 100 PHONE QUARANTINE@east")
	ok(t, v.resolve("PHONE", tr.Resolution_RESOLUTION_WRITE_OFF))
	v.wantAt("AVAILABLE")
}

func TestPhonesThatAreMissingFromAReturnAreAnException(t *testing.T) {
	b := newShop(t, nil).books().withTransfers().start(reconciliation.Outside{})
	v := b.voyage
	ok(t, b.adjust("PHONE@cn", 10))
	ok(t, v.sail(lines{"PHONE": 10}, phones).recall())

	ok(t, v.confirmReturn(totals(lines{"PHONE": 8}, nil)...))

	v.wantAt("RETURNED, 2 PHONE QUARANTINE@cn")
	b.wantStock("PHONE@cn", "8/0/8")
	must(b.RunChecks(b.ctx, &rec.RunChecksRequest{}))(t)
	equal(t, "findings", b.findings(0), "")
	ok(t, v.resolve("PHONE", tr.Resolution_RESOLUTION_RECEIVE_LATE))
	v.wantAt("RETURNED")
	b.wantStock("PHONE@cn", "10/0/10")
}

func TestLoadingOneSKUShortKeepsTheCartonsOfTheOthers(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 10, "CUP": 10})
	ok(t, v.create(lines{"1/MUG": 5, "2/MUG": 5, "3/CUP": 5, "4/CUP": 5}))
	ok(t, v.load(func(r *tr.DispatchTransferRequest) { r.Lines = lines{"MUG": 10, "CUP": 5}.packed() }))
	ok(t, v.depart())
	ok(t, v.clear())

	ok(t, v.scan(lines{"1/MUG": 5, "4/CUP": 5, "9/MUG": 1}))

	equal(t, "by carton", v.cartonDiscrepancies(), []string{"2/MUG [SHORT]", "9/MUG [UNEXPECTED]"})
}
