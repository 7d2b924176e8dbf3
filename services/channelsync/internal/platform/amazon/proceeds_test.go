package amazon

import (
	"encoding/json"
	"fmt"
	"strings"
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

func TestAnOrderComesToWhatTheBuyerPaidAndNotToTheProceeds(t *testing.T) {
	const unitedStates, germany = "ATVPDKIKX0DER", "A1PA6795UKMFR9"
	parts := func(pairs string) string {
		var all []string
		for pair := range strings.FieldsSeq(pairs) {
			kind, amount, _ := strings.Cut(pair, "=")
			all = append(all, fmt.Sprintf(`{"type":%q,"subtotal":{"amount":%q}}`, kind, amount))
		}
		return strings.Join(all, ",")
	}
	for name, c := range map[string]struct {
		marketplace, proceeds, ofItem, ofOrder string
		left, want                             int64
	}{
		"tax is withheld":           {unitedStates, "20", "ITEM=20 TAX=2", "", 2, 2200},
		"fees are taken off":        {unitedStates, "17", "ITEM=20 SHIPPING=3 DISCOUNT=1", "", 2, 2200},
		"a tip is charged apart":    {unitedStates, "25", "ITEM=20", "ITEM=20 DELIVERY_TIP=5", 2, 2000},
		"VAT is in the price":       {germany, "23", "ITEM=20 TAX=3.19 GIFT_WRAP=3", "", 2, 2300},
		"VAT is in it and withheld": {germany, "16.81", "ITEM=20 TAX=3.19", "", 2, 2000},
		"VAT is added":              {germany, "23.80", "ITEM=20 TAX=3.80", "", 2, 2380},
		"a unit is cancelled":       {unitedStates, "20", "ITEM=20 TAX=2", "", 1, 1100},
		"and broken down anew":      {unitedStates, "10", "ITEM=10 TAX=1", "", 1, 1100},
		"only the order has parts":  {unitedStates, "18", "", "ITEM=20 TAX=2 DELIVERY_TIP=5", 2, 2200},
		"nothing has parts":         {unitedStates, "17", "", "", 2, 2000},
	} {
		text := fmt.Sprintf(`{"salesChannel":{"marketplaceId":%q},"fulfillment":{"fulfillmentStatus":"UNSHIPPED"},
			"proceeds":{"grandTotal":{"amount":%[2]q,"currencyCode":"USD"},"breakdowns":[%[4]s]},
			"orderItems":[{"quantityOrdered":2,"product":{"sellerSku":"mug","price":{"unitPrice":{"amount":"10"}}},
			"cancellation":{"cancellationExecution":{}},"fulfillment":{"quantityUnfulfilled":%[5]d},
			"proceeds":{"proceedsTotal":{"amount":%[2]q},"breakdowns":[%[3]s]}}]}`, c.marketplace, c.proceeds, parts(c.ofItem), parts(c.ofOrder), c.left)
		var written amazonOrder
		err := json.Unmarshal([]byte(text), &written)
		if got := written.snapshot(); err != nil || got.Total != c.want || got.Received != c.want {
			t.Errorf("%s: it comes to %d and %d was paid, want %d (%v)", name, got.Total, got.Received, c.want, err)
		}
	}
}
