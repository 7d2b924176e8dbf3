package amazon

import (
	"testing"

	"github.com/tallyport/tallyport/services/channelsync/internal/platform/platformtest"
)

func FuzzAnOrderIsUsableOrSetAside(f *testing.F) {
	platformtest.FuzzOrders(f, amazonOrder.snapshot,
		`{"orderId":"1","createdTime":"2026-06-01T10:00:00Z","fulfillment":{"fulfillmentStatus":"SHIPPED"},"proceeds":{"grandTotal":{"amount":"9.99","currencyCode":"USD"}},
			"orderItems":[{"orderItemId":"a","quantityOrdered":2,"product":{"sellerSku":"mug","price":{"unitPrice":{"amount":5}}},"fulfillment":{"quantityFulfilled":1}}]}`,
		`{"orderId":"1","createdTime":"2026-06-01T10:00:00+24:00"}`,
	)
}
