package blackbox

import (
	"slices"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

func TestFilesAndBillsGiveStockItsValue(t *testing.T) {
	v := newVoyage(t, nil)
	s, reports := v.shop, v.reporting()
	importStock := func(text string, flags ...string) result {
		return s.importStock(text, append(flags, "--transfer-address", v.address, "--currency", "CNY", "--exchange-rate", "0.14")...)
	}
	purchase := func(args ...string) result {
		return tallyport(t, slices.Concat([]string{"purchase"}, args, []string{"--address", v.address, "--inventory-address", s.node.address, "--sku-mapping-address", s.mapping.address})...)
	}

	// With no transfer service at hand the counts go in, and the same file brings their costs later.
	const opening = "warehouse,sku,quantity,成本价\neast,MUG,100,¥50\neast,0088,10000,0.035\neast,LID,7,\n"
	withoutCosts := s.importStock(opening)
	contains(t, withoutCosts.succeeded(t)+withoutCosts.stderr, "3 counted", "unit costs are left out")
	inDoubt := s.importStock(opening, "--transfer-address", v.address)
	contains(t, inDoubt.succeeded(t)+inDoubt.stderr, "3 applied before", "Unit costs: 0 set", "pass --currency CNY --exchange-rate RATE")
	contains(t, importStock(opening).succeeded(t), "3 applied before", "Unit costs: 2 set, 0 as before, 0 left with an earlier cost, 1 with none. 1 CNY = 0.14 USD.")

	// A count that is too old still corrects a cost, if it is told to.
	const correction = "warehouse,sku,quantity,成本价\neast,MUG,1,25\n"
	yesterday := time.Now().AddDate(0, 0, -1).Format(time.RFC3339)
	importStock(correction, "--as-of", yesterday).failed(t, "keeps its opening cost of 50.00 CNY", "--replace-costs")
	contains(t, importStock(correction, "--as-of", yesterday, "--replace-costs").succeeded(t), "1 left with a later count", "Unit costs: 1 set")

	create := []string{"create", "--id", v.id, "--supplier", "东莞瓷业", "--warehouse", "east", "--eta", "2040-01-01"}
	purchase(append(create, file(t, "sku,qty\n88,5\n"))...).failed(t, "there is 0088")
	created := purchase(append(create, file(t, "sku,qty,单价,币种\nCUP,1000,0.135,CNY\n"))...)
	contains(t, created.succeeded(t)+created.stderr, "have no exchange rate")
	must(v.takeDelivery(&tr.ReceiptItem{Sku: "CUP", Quantity: 1000}))(t)
	amended := purchase("amend", v.id, file(t, "sku,qty,单价,币种,汇率\nCUP,1000,0.2,CNY,0.14\n"))
	contains(t, amended.succeeded(t)+amended.stderr, "1 CNY = 0.14 USD", "--reprice-received")

	bill := []string{"charge", "add", "--purchase-order", v.id, "--kind", "freight", "--amount", "12.50", "--address", v.address}
	tallyport(t, bill...).succeeded(t)
	contains(t, tallyport(t, bill...).succeeded(t), "nothing was added now")

	contains(t, tallyport(t, "report", "stock", "--output", "-", "--address", reports.address).succeeded(t),
		"east,'0088,,10000,49.00,0,", "east,CUP,,1000,31.40,0,", "east,LID,,7,,7,", "east,MUG,,100,350.00,0,")

	// A bill that is withdrawn stays so in a rebuilt copy.
	run := func(at string, args ...string) string {
		return tallyport(t, append(args, "--address", at)...).succeeded(t)
	}
	run(v.address, "charge", "void", "freight-12.50-USD", "--purchase-order", v.id)
	contains(t, run(v.address, "charge", "list", "--purchase-order", v.id), "freight-12.50-USD", "voided")
	contains(t, run(reports.address, "report", "rebuild"), "Rebuilt.")
	contains(t, run(reports.address, "report", "stock", "--sku", "cup", "--output", "-"), "east,CUP,,1000,18.90,0,")

	contains(t, run(reports.address, "month", "close", "2020-02"), "including 2020-02 are closed")
	run(reports.address, "month", "reopen", "2020-02")
	contains(t, run(reports.address, "report", "status"), "Currency: USD", "including 2020-01 are closed")

	run(v.address, "lead-time", "set", "--supplier", "东莞瓷业", "--warehouse", "east", "--days", "12")
	contains(t, run(v.address, "lead-time", "list", "--json"), `"东莞瓷业"`, "12")
	run(v.address, "lead-time", "delete", "--supplier", "东莞瓷业", "--warehouse", "east")
	if left := run(v.address, "lead-time", "list", "--json"); left != "" {
		t.Errorf("a deleted lead time is still listed: %s", left)
	}
}

// wantOnlyOperatorsToSetCosts runs in an installation that has the warehouse west.
func wantOnlyOperatorsToSetCosts(t *testing.T, g *guarded) {
	importAs := func(role access.Role, text string) string {
		done := tallyport(t, "stock", "import", file(t, text), "--address", g.process.Address, "--token", g.token(role, access.Scope{access.ByWarehouse: {"west"}}, time.Hour),
			"--tls-ca", g.own.CA, "--tls-cert", g.own.Cert, "--tls-key", g.own.Key)
		return done.succeeded(t) + done.stderr
	}
	contains(t, importAs(access.Warehouse, "warehouse,sku,quantity,成本价\nwest,BOWL,5,¥12\n"), "1 counted", "this token may not set costs")
	contains(t, importAs(access.Operator, "warehouse,sku,quantity,unit cost\nwest,BOWL,5,2\n"), "Unit costs: 1 set")
}
