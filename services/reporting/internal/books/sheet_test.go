package books

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
)

func TestSharesThatIgnoreCostStayWhenACostChanges(t *testing.T) {
	sheet := Sheet{
		Document: costing.Document{Kind: costing.Transfer, ID: "tr-1"},
		Sums:     []costing.Line{{SKU: "CUP", Goods: costing.Goods{Units: 1, Value: 900}}, {SKU: "LID", Goods: costing.Goods{Units: 1, Value: 100}}},
		Since:    map[sku.Master]time.Time{"CUP": {}, "LID": {}},
		Charges:  []costing.Charge{{ID: "freight", Amount: 50, Spread: costing.ByCost}},
	}
	respread := func(ignoresCost bool) Respread {
		r, err := sheet.Respread("USD", ignoresCost)
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	first := respread(true)
	sheet.Lines, sheet.Allocations = first.NewLines, first.NewAllocations

	sheet.Sums[1].Goods.Value = 300

	want := []costing.Allocation{
		{Charge: "freight", SKU: "CUP", Amount: 25, Spread: costing.ByQuantity},
		{Charge: "freight", SKU: "LID", Amount: 25, Spread: costing.ByQuantity},
	}
	if !slices.Equal(first.NewAllocations, want) {
		t.Errorf("the charge is spread as %v", first.NewAllocations)
	}
	if len(respread(true).Affected) != 0 || len(respread(false).Affected) != 2 {
		t.Errorf("without cost %v are affected, and with it %v", respread(true).Affected, respread(false).Affected)
	}
}

func TestAFaultInTheRulesNamesItsSubjectAndEndsNoProcess(t *testing.T) {
	value := func() (err error) {
		defer blame("SKU MUG", &err)
		panic("a fault")
	}

	err := value()

	if err == nil || !strings.Contains(err.Error(), "SKU MUG cannot be valued") {
		t.Errorf("got %v", err)
	}
}
