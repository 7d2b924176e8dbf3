package shopify

import (
	"net/http"
	"testing"

	"github.com/tallyport/tallyport/services/channelsync/internal/platform/platformtest"
)

func FuzzAnOrderIsUsableOrSetAside(f *testing.F) {
	platformtest.FuzzOrders(f, shopifyOrder.snapshot,
		`{"legacyResourceId":"1","createdAt":"2026-06-01T10:00:00Z","displayFinancialStatus":"PAID","totalReceivedSet":{"shopMoney":{"amount":"9.99"}},
			"fulfillments":[{"createdAt":"2026-06-02T10:00:00Z"}],"lineItems":{"nodes":[{"sku":"mug","currentQuantity":2,"unfulfilledQuantity":1,"requiresShipping":true,"originalUnitPriceSet":{"shopMoney":{"amount":"5"}}}]}}`,
	)
}

func FuzzAWebhookIsUsableOrSetAside(f *testing.F) {
	f.Add(`{"id":1,"created_at":"2026-06-01T10:00:00Z","currency":"USD","financial_status":"paid","current_total_price":"9.99",
		"line_items":[{"id":2,"sku":"mug","quantity":3,"current_quantity":2,"fulfillable_quantity":1,"price":"5"},{"id":3,"sku":"cup","quantity":1,"price":"8"}],
		"fulfillments":[{"created_at":"2026-06-02T10:00:00Z","status":"success","line_items":[{"id":2,"quantity":1}]}]}`)
	f.Fuzz(func(t *testing.T, body string) {
		snapshots, _ := new(Adapter).Notice(http.Header{"X-Shopify-Topic": {"orders/updated"}}, []byte(body)) // a refused one has none
		platformtest.Check(t, snapshots)
	})
}
