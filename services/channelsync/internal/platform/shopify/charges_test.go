package shopify

import (
	"fmt"
	"testing"

	"github.com/tallyport/tallyport/services/channelsync/internal/platform/platformtest"
)

func TestAnOrderIsBilledAsItWasCharged(t *testing.T) {
	// One of three mugs has been edited out. The card needs no shipping, and the custom item has no SKU.
	const order = `{"currencyCode":"USD","taxesIncluded":%t,"currentTotalPriceSet":{"shopMoney":{"amount":%q}},"currentShippingPriceSet":{"shopMoney":{"amount":"5"}},
		"shippingLine":{"taxLines":[{"priceSet":{"shopMoney":{"amount":"0.5"}}}]},"lineItems":{"nodes":[
		{"sku":"mug","quantity":3,"currentQuantity":2,"unfulfilledQuantity":2,"requiresShipping":true,"originalUnitPriceSet":{"shopMoney":{"amount":"10"}},
			"discountAllocations":[{"allocatedAmountSet":{"shopMoney":{"amount":"3"}}}],"taxLines":[{"priceSet":{"shopMoney":{"amount":"2.7"}}}]},
		{"sku":"card","isGiftCard":true,"quantity":1,"currentQuantity":1,"originalUnitPriceSet":{"shopMoney":{"amount":"200"}}},
		{"quantity":1,"currentQuantity":1,"requiresShipping":true,"originalUnitPriceSet":{"shopMoney":{"amount":"7"}}}]}}`
	const goods = "goods that need no shipping 20000, goods without a SKU 700, goods/0 2000, goods/0/discount 200"

	platformtest.WantBill(t, shopifyOrder.snapshot, fmt.Sprintf(order, false, "232.30"), "postage 500, postage/tax 50, "+goods+", goods/0/tax 180")
	platformtest.WantBill(t, shopifyOrder.snapshot, fmt.Sprintf(order, true, "230.00"), "postage 500, "+goods)
}
