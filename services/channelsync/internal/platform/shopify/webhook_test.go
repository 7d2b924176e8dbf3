package shopify

import (
	"net/http"
	"testing"

	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
)

func TestAWebhookIsTakenOnlyWithItsSignatureAndFromItsShop(t *testing.T) {
	a := New(nil, connection.Shopify{BaseURL: "https://ours.myshopify.com"})
	for _, c := range []struct {
		shop, body string
		taken      bool
	}{
		{"ours.myshopify.com", `{"id":1001}`, true},
		{"ours.myshopify.com", `{"id":1002}`, false},
		{"theirs.myshopify.com", `{"id":1001}`, false},
	} {
		header := http.Header{"X-Shopify-Hmac-Sha256": {"sEqC/m4E+uKBk9xItivhG8mqfRtog5Awq7qlnhyu1ro="}, "X-Shopify-Shop-Domain": {c.shop}}
		if err := a.Verify("test-secret", header, []byte(c.body)); (err == nil) != c.taken {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
