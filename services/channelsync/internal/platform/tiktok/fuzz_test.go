package tiktok

import (
	"testing"

	"github.com/tallyport/tallyport/services/channelsync/internal/platform/platformtest"
)

func FuzzAnOrderIsUsableOrSetAside(f *testing.F) {
	platformtest.FuzzOrders(f, tiktokOrder.snapshot,
		`{"id":"1","status":"IN_TRANSIT","create_time":1750000000,"payment":{"total_amount":"9.99","currency":"USD"},
			"line_items":[{"seller_sku":"mug","sale_price":"5"},{"sku_id":"7","sale_price":"8","combined_listing_skus":[{"seller_sku":"mug","sku_count":2}]}]}`,
	)
}
