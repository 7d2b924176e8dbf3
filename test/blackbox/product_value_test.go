package blackbox

import (
	"testing"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

func TestALineWithNoDeclaredValueIsJudgedByItsProducts(t *testing.T) {
	v := newVoyage(t, stock{"PHONE": 10_000, "PIN": 10_000, "RAG": 10_000})
	price := func(sku string, cents int64) {
		product := &mapping.Product{Sku: sku, DeclaredValue: &commonv1.Money{Amount: cents, Currency: "USD"}}
		must(v.shop.mapping.SKUMapping.SetProduct(v.ctx, &mapping.SetProductRequest{Product: product}))(t)
	}
	price("PHONE", 999_00)
	price("PIN", 1)
	sent := lines{"PHONE": 5000, "PIN": 5000, "RAG": 5000}
	came := totals(lines{"PHONE": 4900, "PIN": 4900, "RAG": 4900}, nil)

	ok(t, v.sail(sent).clear())
	ok(t, v.as("tally").tally(came...))
	ok(t, v.putAway(nil))
	v.wantAt("AVAILABLE, 100 PHONE QUARANTINE@east")

	recalled := v.named("recalled").sail(sent)
	ok(t, recalled.recall())
	ok(t, recalled.confirmReturn(came...))
	recalled.wantAt("RETURNED, 100 PHONE QUARANTINE@cn")

	price("PHONE", 1)
	repeat := must(v.CompleteTally(v.ctx, &tr.CompleteTallyRequest{RequestId: "tally", TransferId: v.id, Totals: came}))(t)
	equal(t, "replayed after the product has changed", repeat.GetReplayed(), true)
}
