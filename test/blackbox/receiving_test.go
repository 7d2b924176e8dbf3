package blackbox

import (
	"fmt"
	"testing"

	"golang.org/x/sync/errgroup"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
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

// command runs one of the commands for transfers.
func (v *voyage) command(t *testing.T, args ...string) result {
	args = append([]string{"transfer"}, append(args, "--address", v.address)...)
	switch args[1] {
	case "create", "receive":
		args = append(args, "--id", v.id, "--inventory-address", v.shop.node.address, "--sku-mapping-address", v.shop.mapping.address)
	default:
		args = append(args, v.id)
	}
	return tallyport(t, args...)
}

func TestACourierTakesLotsOutOfBondAndAThirdPartyReportsThemInFiles(t *testing.T) {
	v := newVoyage(t, nil)
	ok(t, errOf(v.shop.CreateWarehouse(v.ctx, &inv.CreateWarehouseRequest{
		Warehouse: &inv.Warehouse{Id: "bond", Kind: inv.WarehouseKind_WAREHOUSE_KIND_BONDED, Country: "US"},
	})))
	soon, later := inDays(100), inDays(200)
	ok(t, v.shop.adjust("CREAM@bond", 100, ofLot("A", soon)))
	ok(t, v.shop.adjust("CREAM@bond", 100, ofLot("B", later)))

	ok(t, v.shop.adjust("SOAP@bond", 5, ofLot("0071", later)))
	v.command(t, "create", file(t, "sku,quantity,lot\nSOAP,5,71\n"), "--from", "bond", "--to", "east").failed(t, `"0071"`, "zeros")

	list := file(t, "箱号,商品编码,数量,生产批号,有效期至\n1,CREAM,30,A,"+soon+"\n1,CREAM,20,B,"+later+"\n2,CREAM,50,B,"+later+"\n")
	v.command(t, "create", list, "--from", "bond", "--to", "east", "--mode", "express").succeeded(t)
	v.command(t, "dispatch").succeeded(t)
	v.command(t, "depart", "--tracking-number", "SF1", "--eta", soon).failed(t, "export_declaration", "bonded warehouse bond")
	v.command(t, "depart", "--tracking-number", "SF1", "--eta", soon, "--export-declaration", "E1").succeeded(t)
	v.command(t, "clear").succeeded(t)

	first := file(t, "收货单号,商品编码,实收数量,次品数量,批号\nRK-1,CREAM,50,0,B\n")
	contains(t, v.command(t, "receive", first).succeeded(t), "Under way: 50. Ready to put away: 50.")
	contains(t, v.command(t, "receive", first).succeeded(t), "booked before", "Ready to put away: 50.")
	v.command(t, "receive", file(t, "sku,received\nCREAM,60\n")).failed(t, "--counts so-far", "--counts part")
	v.command(t, "receive", file(t, "sku,本次实收数量\nCREAM,50\nCREAM,10\n")).failed(t, "--counts so-far", "--counts part")
	v.command(t, "receive", file(t, "收货单号,sku,received,lot\nRK-2,SOAP,5,71\n")).failed(t, `"0071"`, "zeros")
	contains(t, v.command(t, "receive", file(t, "上架单号,商品编码,上架数量,批号\nSJ-1,CREAM,40,B\n")).succeeded(t), "Under way: 50. Ready to put away: 10.")
	equal(t, "lots", v.shop.lotsOfCream(), "A@bond 70/0, B@bond 30/0, A@east 0/0, B@east 40/0")

	all := file(t, "商品编码,预报数量,累计收货数量,上架数量,批号\nCREAM,30,30,30,A\nCREAM,70,69,69,B\n")
	for range 2 {
		contains(t, v.command(t, "receive", all, "--close").succeeded(t), "AVAILABLE. Under way: 0. Ready to put away: 0. In quarantine: 0. Put away: 99.")
	}
	equal(t, "lots", v.shop.lotsOfCream(), "A@bond 70/0, B@bond 30/0, A@east 30/0, B@east 69/0")
	contains(t, v.command(t, "show").succeeded(t), "LOT", later, "tracking number SF1")
}

func TestALotThatIsRefusedCanBeCorrectedAndWhatIsMissingIsTheRightOne(t *testing.T) {
	v := newVoyage(t, nil)
	ok(t, v.shop.adjust("CREAM@cn", 10, ofLot("A", inDays(100))))
	ok(t, v.shop.adjust("CREAM@cn", 10, ofLot("B", inDays(200))))
	ok(t, v.shop.adjust("CREAM@cn", 5, ofLot("C", inDays(300))))
	ok(t, errOf(v.shop.BlockLot(v.ctx, &inv.BlockLotRequest{RequestId: "recall", Sku: "CREAM", Lot: "C", Reason: "mould"})))
	ok(t, v.create(lines{"CREAM": 20}))
	wantReason(t, v.load(func(r *tr.DispatchTransferRequest) { r.Lines = []*tr.Line{{Sku: "CREAM", Quantity: 5, Lot: "C"}} }), "LOT_BLOCKED")
	ok(t, v.load())
	ok(t, v.depart())
	ok(t, v.clear())

	scans := func(expiry string) string {
		return file(t, fmt.Sprintf("carton,sku,received,damaged,lot,expiry\n1,CREAM,10,2,A,%s\n", expiry))
	}
	v.command(t, "receive", scans(inDays(465))).failed(t, inDays(100))
	v.command(t, "receive", scans(inDays(100))).failed(t, "scanned before", "--replace")
	v.command(t, "receive", scans(inDays(100)), "--replace", "--put-away", "--close").succeeded(t)

	ok(t, v.resolve("CREAM", tr.Resolution_RESOLUTION_WRITE_OFF, func(r *tr.ResolveExceptionRequest) { r.Kind = tr.DiscrepancyKind_DISCREPANCY_KIND_SHORT }))
	ok(t, v.resolve("CREAM", tr.Resolution_RESOLUTION_ACCEPT))
	ok(t, v.putAway(nil))
	equal(t, "lots", v.shop.lotsOfCream(), "C@cn 0/5, A@east 10/0")
}
