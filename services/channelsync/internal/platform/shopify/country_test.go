package shopify

import (
	"encoding/json"
	"net/http"
	"testing"
)

func TestAnAddressThatCannotBeReadLosesNoOrder(t *testing.T) {
	for address, want := range map[string]string{`{"country_code": "DE"}`: "DE", `null`: "", `[]`: "", `{"country_code": 49}`: ""} {
		body := `{"id": 1, "shipping_address": ` + address + `}`
		orders, err := new(Adapter).Notice(http.Header{"X-Shopify-Topic": {"orders/create"}}, []byte(body))
		if err != nil || len(orders) != 1 || orders[0].Country != want {
			t.Errorf("%s gives %+v and %v, want the country %q", address, orders, err, want)
		}
	}
}

func TestOnlyAnAddressMayBeDenied(t *testing.T) {
	for path, fails := range map[string]bool{`["orders", "nodes", 0, "shippingAddress"]`: false, `["orders"]`: true, `null`: true} {
		var answer envelope
		err := json.Unmarshal([]byte(`{"errors": [{"path": `+path+`, "extensions": {"code": "ACCESS_DENIED"}}]}`), &answer)
		if err != nil || (answer.err() != nil) != fails {
			t.Errorf("a denial of %s gives %v and %v", path, err, answer.err())
		}
	}
}
