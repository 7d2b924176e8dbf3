package tiktok

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform/platformtest"
)

func TestOnlyAnApprovedReturnOfGoodsBringsThemBack(t *testing.T) {
	const goods = `"return_type": "RETURN_AND_REFUND"`
	for _, c := range []struct{ status, fields, want string }{
		{"RETURN_OR_REFUND_REQUEST_PENDING", goods, ""},
		{"BUYER_SHIPPED_ITEM", goods, ""},
		{"REJECT_RECEIVE_PACKAGE", goods, ""},
		{statusApproved, goods, "1 MUG"},
		{statusRefunded, goods, "1 MUG, 1000 USD"},
		{statusRefunded, `"return_type": "REFUND"`, "1000 USD"},
		{statusRefunded, goods + `, "can_buyer_keep_item": true`, "1000 USD"},
		{statusRefunded, goods + `, "is_quick_refund": true`, "1000 USD"},
		{statusRefunded, goods + `, "partial_refund": {"amount": "4"}`, "400 USD"},
		{statusRefunded, goods + `, "partial_refund": {"amount": "4"}, "buyer_rejected_partial_refund": true`, "1 MUG, 1000 USD"},
		{statusNotReplaced, `"return_type": "REPLACEMENT"`, "1000 USD"},
	} {
		var r tiktokReturn
		err := json.Unmarshal(fmt.Appendf(nil, `{"return_status": %q, %s, "return_line_items": [{"seller_sku": "MUG"}],
			"refund_amount": {"refund_total": "10.00", "currency": "USD"}}`, c.status, c.fields), &r)

		if got := platformtest.DescribeReturns(r.whole()); got != c.want || err != nil {
			t.Errorf("%s with %s: got %q and %v, want %q", c.status, c.fields, got, err, c.want)
		}
	}
}

func TestACombinedListingComesBackAsItsParts(t *testing.T) {
	var o tiktokOrder
	err := json.Unmarshal([]byte(`{"status": "DELIVERED", "create_time": 1, "line_items": [{"seller_sku": "SET",
		"combined_listing_skus": [{"seller_sku": "CUP", "sku_count": 2}, {"seller_sku": "LID", "sku_count": 1}]}]}`), &o)
	r := tiktokReturn{Type: "RETURN_AND_REFUND", Status: statusApproved, Lines: []part{{SKU: "SET"}}}

	receipts, waiting := o.snapshot().WithReturns([]order.Return{r.whole()}, order.CutOver{}).Receipts(nil, nil)

	if err != nil || waiting != "" || len(receipts) != 1 || fmt.Sprint(receipts[0].Uninspected) != "map[CUP:2 LID:1]" {
		t.Error(receipts, waiting, err)
	}
}

func TestAParcelThatWasCancelledOnItsWayHasShipped(t *testing.T) {
	var o tiktokOrder
	err := json.Unmarshal([]byte(`{"status": "CANCELLED", "create_time": 1, "collection_time": 2, "line_items": [
		{"seller_sku": "MUG", "display_status": "CANCELLED", "tracking_number": "T1"}, {"seller_sku": "MUG", "display_status": "CANCELLED"}]}`), &o)

	if got := platformtest.Describe(o.snapshot()); got != "MUG 1/2@" || err != nil {
		t.Error(got, err)
	}
}
