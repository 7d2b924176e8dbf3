package amazon

import (
	"fmt"
	"testing"

	"github.com/tallyport/tallyport/services/channelsync/internal/platform/platformtest"
)

func TestAnItemIsBilledAsItsProceedsAreBrokenDown(t *testing.T) {
	const order = `{"proceeds":{"grandTotal":{"amount":%[1]q,"currencyCode":"GBP"}},"orderItems":[{"quantityOrdered":3,
		"product":{"sellerSku":"mug","price":{"unitPrice":{"amount":"10.00"}}},"proceeds":{"proceedsTotal":{"amount":%[1]q},"breakdowns":[
		{"type":"ITEM","subtotal":{"amount":"30.00"}},{"type":"TAX","subtotal":{"amount":"4.00"}},{"type":%q,"subtotal":{"amount":%q}}]}}]}`
	for want, text := range map[string]string{
		"goods/0 3000, goods/0/postage 500, goods/0/tax 400":    fmt.Sprintf(order, "39.00", "SHIPPING", "5.00"),
		"goods/0 3000, goods/0/postage 500":                     fmt.Sprintf(order, "35.00", "SHIPPING", "5.00"),
		"goods/0 3000, goods/0/discount 500, goods/0/tax 400":   fmt.Sprintf(order, "29.00", "DISCOUNT", "-5.00"),
		"unexplained charge 500, goods/0 3000, goods/0/tax 400": fmt.Sprintf(order, "39.00", "GIFT_WRAP", "5.00"),
	} {
		platformtest.WantBill(t, amazonOrder.snapshot, text, want)
	}
}
