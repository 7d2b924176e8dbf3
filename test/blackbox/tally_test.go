package blackbox

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

func (v *voyage) discrepancies() (found []string) {
	for _, d := range v.story().GetTransfer().GetDiscrepancies() {
		found = append(found, fmt.Sprintf("%s %s %d, %d open", d.GetSku(), short(d.GetKind(), "DISCREPANCY_KIND_"), d.GetQuantity(), d.GetOpen()))
	}
	return found
}

func (v *voyage) cartonDiscrepancies() (found []string) {
	for d, err := range client.All(func(token string) (*tr.ListCartonDiscrepanciesResponse, error) {
		return v.ListCartonDiscrepancies(v.ctx, &tr.ListCartonDiscrepanciesRequest{TransferId: v.id, PageSize: 2, PageToken: token})
	}, (*tr.ListCartonDiscrepanciesResponse).GetDiscrepancies) {
		ok(v.t, err)
		found = append(found, strings.ReplaceAll(fmt.Sprint(d.GetCartonId(), "/", d.GetSku(), " ", d.GetKinds()), "DISCREPANCY_KIND_", ""))
	}
	return found
}

func TestTheTallyReportsByCartonAndSKUAndHoldsOnlyLinesThatAreOff(t *testing.T) {
	v := newVoyage(t, stock{"CLEAN": 100, "NEAR": 100, "SHORT": 100, "OVER": 100})
	v.arrive(lines{"1/CLEAN": 100, "2/NEAR": 100, "3/SHORT": 50, "4/SHORT": 50, "5/OVER": 100})
	ok(t, v.scan(lines{"1/CLEAN": 100, "2/NEAR": 98, "3/SHORT": 45, "3/SHORT!": 5, "5/OVER": 110, "6/STRAY": 3}))
	wantInvalid(t, v.tally(totals(lines{"CLEAN": 100}, nil)...), "totals")

	ok(t, v.tally())

	equal(t, "by carton", v.cartonDiscrepancies(), []string{"2/NEAR [SHORT]", "3/SHORT [DAMAGED]", "4/SHORT [SHORT]", "5/OVER [OVER]", "6/STRAY [UNEXPECTED]"})
	equal(t, "by SKU", v.discrepancies(), []string{
		"NEAR SHORT 2, 0 open", "OVER OVER 10, 10 open", "SHORT SHORT 50, 50 open", "SHORT DAMAGED 5, 5 open", "STRAY UNEXPECTED 3, 3 open",
	})
	wantReason(t, v.putAway(lines{"OVER": 1}), "QUANTITY_EXCEEDED")
	ok(t, v.putAway(nil))
	v.wantAt("AVAILABLE, 110 OVER QUARANTINE@east, 100 SHORT QUARANTINE@east, 3 STRAY QUARANTINE@east")
	contains(t, tallyport(t, "transfer", "show", v.id, "--address", v.address).succeeded(t), "is AVAILABLE", "4 open", "unexpected", "REFUSED: cannot put away")

	missing := func(quantity int64) func(*tr.ResolveExceptionRequest) {
		return func(r *tr.ResolveExceptionRequest) {
			r.Kind, r.Quantity = tr.DiscrepancyKind_DISCREPANCY_KIND_SHORT, &quantity
		}
	}
	wantInvalid(t, v.resolve("SHORT", tr.Resolution_RESOLUTION_WRITE_OFF), "kind")
	wantInvalid(t, v.resolve("OVER", tr.Resolution_RESOLUTION_RECEIVE_LATE), "resolution")
	wantReason(t, v.resolve("CLEAN", tr.Resolution_RESOLUTION_ACCEPT), "NOT_FOUND")
	wantReason(t, v.resolve("SHORT", tr.Resolution_RESOLUTION_RECEIVE_LATE, missing(51)), "QUANTITY_EXCEEDED")
	ok(t, v.resolve("SHORT", tr.Resolution_RESOLUTION_RECEIVE_LATE, missing(40)))
	ok(t, v.resolve("SHORT", tr.Resolution_RESOLUTION_WRITE_OFF, missing(10)))
	ok(t, v.resolve("SHORT", tr.Resolution_RESOLUTION_ACCEPT))
	ok(t, v.resolve("OVER", tr.Resolution_RESOLUTION_ACCEPT))
	ok(t, v.resolve("STRAY", tr.Resolution_RESOLUTION_WRITE_OFF))
	ok(t, v.putAway(nil))

	v.wantAt("AVAILABLE")
	for sku, want := range map[string]int64{"CLEAN": 100, "NEAR": 98, "SHORT": 90, "OVER": 110, "STRAY": 0} {
		equal(t, sku, v.shop.stock(sku).GetPhysical(), want)
	}
}

func TestTotalsServeAWarehouseWithoutScans(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 10, "CUP": 10})
	v.sail(lines{"1/MUG": 10, "2/CUP": 10}, func(r *tr.CreateTransferRequest) { r.ToleranceBasisPoints = new(int32(1000)) })
	ok(t, v.clear())

	ok(t, v.tally(totals(lines{"MUG": 9, "CUP": 8}, nil)...))
	v.wantAt("WAREHOUSE_INBOUND, 10 CUP QUARANTINE@east, 9 MUG RECEIVING@east")
	equal(t, "by carton", v.cartonDiscrepancies(), nil)

	ok(t, v.resolve("CUP", tr.Resolution_RESOLUTION_KEEP_WAITING))
	v.wantAt("WAREHOUSE_INBOUND, 2 CUP QUARANTINE@east, 8 CUP RECEIVING@east, 9 MUG RECEIVING@east")
}

func TestAScanThatDiffersStandsOnlyAsACorrection(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 10}).arrive(lines{"MUG": 10})
	ok(t, v.scan(lines{"1/MUG": 7, "2/MUG": 1, "9/STRAY": 1}))
	equal(t, "by carton", v.cartonDiscrepancies(), []string{"9/STRAY [UNEXPECTED]"})

	again := must(v.RecordScans(v.ctx, v.scans(lines{"1/MUG": 9, "2/MUG": 1})))(t)
	equal(t, "conflicts", again.GetConflictingCartonIds(), []string{"1"})
	equal(t, "repeated", again.GetRepeated(), 2)
	correction := v.scans(lines{"1/MUG": 9, "9/STRAY": 0})
	correction.Replace = true
	equal(t, "scans", must(v.RecordScans(v.ctx, correction))(t).GetTransfer().GetScanCount(), 2)

	wantReason(t, v.recall(), "ILLEGAL_TRANSITION")
	ok(t, v.tally())
	v.wantAt("WAREHOUSE_INBOUND, 10 MUG RECEIVING@east")
}

func TestACountThatHasSeenTheGoodsDoesNotGetThemTwice(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 10}).arrive(lines{"MUG": 10})
	ok(t, v.tally(totals(lines{"MUG": 10}, nil)...))
	shelved := timestamppb.Now()
	ok(t, v.shop.count("MUG", 6))

	ok(t, v.putAway(lines{"MUG": 6}, func(r *tr.PutAwayRequest) { r.OccurredAt = shelved }))
	v.wantAt("WAREHOUSE_INBOUND, 4 MUG RECEIVING@east")
	v.shop.wantStock("MUG", "6/0/6")

	counted := timestamppb.Now()
	ok(t, v.putAway(nil))
	ok(t, v.shop.count("MUG", 6, func(r *inv.CountStockRequest) { r.CountedAt = counted }))
	v.shop.wantStock("MUG", "10/0/10")
}

func TestAPackingListBecomesATransfer(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 20, "CUP": 20})
	must(v.shop.mapping.SKUMapping.SetProduct(v.ctx, &mapping.SetProductRequest{
		Product: &mapping.Product{Sku: "CUP", DeclaredValue: &commonv1.Money{Amount: 70, Currency: "CNY"}},
	}))(t)
	create := func(id, text string, args ...string) result {
		return tallyport(t, append([]string{
			"transfer", "create", file(t, text), "--id", id, "--from", "cn", "--to", "east", "--address", v.address, "--sku-mapping-address", v.shop.mapping.address,
		}, args...)...)
	}
	const list = "Packing list 7\n\nCarton No;SKU;Qty;Unit value\n1;mug;6;1,5\n2;MUG;6;1,50\n2;CUP;4;\nTotal;;16;\n"

	create(v.id, "carton,sku,quantity,unit value\n1,MUG,0,\n2,MUG,1,1.5\n,CUP,1,\n4,CUP,1,\n").failed(t, "line 2: quantity", "line 3: its value needs a currency", "line 4: has no carton")
	contains(t, create(v.id, list, "--currency", "usd").succeeded(t), "DRAFT. SKUs: 2. Units: 16. Cartons: 2.")
	contains(t, create(v.id, list, "--currency", "usd").succeeded(t), "An earlier run created it")
	create(v.id, "sku,quantity\nMUG,1\n").failed(t, "already exists")

	v.wantAt("DRAFT, 4 CUP RESERVED@cn, 12 MUG RESERVED@cn")
	contains(t, tallyport(t, "transfer", "show", v.id, "--address", v.address).succeeded(t), "1.50 USD", "0.70 CNY", "load it")

	old := v.named("old")
	create(old.id, "sku,quantity\nMUG,90\n", "--underway", "on_ocean", "--containers", container+"=S1", "--eta", "2020-01-01T00:00:00Z",
		"--documents", "export_declaration=E1,bill_of_lading=B1").succeeded(t)
	eventually(t, "the late one is stuck", func() bool { return old.story().GetTransfer().GetStuck() })
	stuck := tallyport(t, "transfer", "list", "--stuck", "--address", v.address).succeeded(t)
	contains(t, stuck, old.id, "STUCK", "UpdateEta")
	equal(t, "lines", strings.Count(stuck, "\n"), 1)
}
