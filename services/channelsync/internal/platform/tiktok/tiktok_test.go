package tiktok

import (
	"encoding/json"
	"maps"
	"net/url"
	"testing"

	"github.com/tallyport/tallyport/services/channelsync/internal/order"
)

func TestSignaturesMatchTheVectors(t *testing.T) {
	for want, call := range map[string]struct{ path, query, body string }{
		// TikTok Shop's own.
		"b596b73e0cc6de07ac26f036364178ab16b0a907af13d43f0a0cd2345f582dc8": {"/authorization/202309/shops", "", ""},
		"63f522ba6ec39b6b7b84ae5d1be6ad2afc43648417f0fdc083a29d4b6464bd01": {
			"/product/202309/products/1/inventory/update", "&shop_cipher=ROW_test", `{"skus":[{"id":"2","inventory":[{"warehouse_id":"3","quantity":7}]}]}`,
		},
	} {
		query, err := url.ParseQuery("timestamp=1623812664&app_key=29a39d" + call.query)
		if got := sign("e59af819cc", call.path, query, []byte(call.body)); got != want || err != nil {
			t.Errorf("%s is signed %s (%v), want %s", call.path, got, err, want)
		}
	}
}

func TestEachLineIsOneUnitAndACombinedListingIsItsParts(t *testing.T) {
	var o tiktokOrder
	err := json.Unmarshal([]byte(`{"status":"AWAITING_SHIPMENT","line_items":[{"seller_sku":"MUG"},{"seller_sku":"MUG"},
		{"seller_sku":"SET","combined_listing_skus":[{"seller_sku":"MUG","sku_count":2},{"seller_sku":"LID","sku_count":1}]}]}`), &o)
	if got, _ := o.snapshot().Ours(); err != nil || !maps.Equal(got, order.Units{"MUG": 4, "LID": 1}) {
		t.Fatal(got, err)
	}
}
