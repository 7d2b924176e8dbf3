package intake

import (
	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

var (
	lineKinds = enum.Map[order.LineKind, reconciliationv1.LineKind]()
	refunders = enum.Map[order.Refunder, reconciliationv1.Refunder]()
)

// checkKind refuses a line whose other fields do not fit what it says it is.
func checkKind(e order.Event, fields *apierr.Fields) {
	hasItem, isCharge := e.Item != (order.Item{}), e.Kind != "" && !e.Kind.IsGoods()
	switch {
	case e.For != "" && !e.Kind.Attaches():
		fields.Fail("for_line", "is only for a line whose line_kind is postage, tax or a discount")
	case e.For != "" && e.For == e.Line:
		fields.Fail("for_line", "names the line itself")
	case e.Kind == order.Goods && !hasItem:
		fields.Fail("sku", "is needed for goods that take stock")
	case isCharge && hasItem:
		fields.Fail("sku", "is only for goods: name the line that this one is for in for_line")
	case isCharge && e.PlatformFulfilled:
		fields.Fail("platform_fulfilled", "is only for goods")
	case e.Kind != "" && !hasItem && e.Line == "":
		fields.Fail("line_id", "is needed for a line with no item")
	case e.Kind != "" && !hasItem && e.Type == order.Created && e.Money.Currency == "":
		fields.Fail("amount", "is needed for a line with no item")
	}
}
