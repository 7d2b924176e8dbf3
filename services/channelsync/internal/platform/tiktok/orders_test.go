package tiktok

import (
	"testing"

	"github.com/tallyport/tallyport/services/channelsync/internal/platform/platformtest"
)

func TestThePartsOfABundleGetNoPricesOfTheirOwn(t *testing.T) {
	platformtest.WantBill(t, tiktokOrder.snapshot, `{"status":"UNPAID","payment":{"total_amount":"16.70","shipping_fee":"3","shipping_fee_tax":"0.2","currency":"USD"},"line_items":[
		{"seller_sku":"mug","sale_price":"5","item_tax":[{"tax_amount":"0.5"}]},
		{"sku_id":"7","sale_price":"8","combined_listing_skus":[{"seller_sku":"pot","sku_count":1},{"seller_sku":"lid","sku_count":1}]}]}`,
		"unexplained charge 800, postage 300, postage/tax 20, goods/0 500, goods/0/tax 50, goods/1 0, goods/2 0")
}
