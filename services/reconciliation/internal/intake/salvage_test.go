package intake

import (
	"errors"
	"fmt"
	"testing"

	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
)

func TestARejectedPaymentNamesWhatCanBeRead(t *testing.T) {
	for _, c := range []struct {
		text    string
		webhook bool
		want    string
	}{
		{`{"eventId":"e","eventType":"ORDER_PAID","bizId":"7","payAmount":14.99,"paymentReference":"p"}`, false, "order_paid e shop/7 p"},
		{`{"eventId":"e","eventType":"REFUNDED","bizId":7,"channelId":"eu","paymentReference":"p"}`, false, "refunded e eu/7 "},
		{`{"eventId":"e","eventType":"ORDER_PAID","bizId":"订单-7","payAm`, false, "order_paid e shop/订单-7 "},
		{`{"eventId":"e","eventType":"ORDER_PAID","bizId":"70`, false, "order_paid e shop/ "},
		{`{"eventId":"e","eventType":"ORDER_PAID","bizId":"7\u0000"}`, false, "order_paid e shop/ "},
		{`{"eventId":"e","eventType":"PAYMENT_OK","bizId":"7"}`, false, " e shop/7 "},
		{"amount=5\xff\x00", true, "  shop/ "},
		{"amount=5", false, ""},
		{`{"eventId":"e","eventType":"ORDER_CREATED","bizId":"unpaid"}`, true, ""},
	} {
		parcel := Parcel{PaymentsOnly: c.webhook}
		parcel.addJSON([]byte(c.text))
		letter := parcel.Letters[0]
		letter.Err = errors.New("it is rejected")

		var got string
		if parcel.isPayment(letter) {
			p := salvage(store.Source{SourceSettings: store.SourceSettings{Channel: "shop"}}, letter)
			got = fmt.Sprintf("%s %s %s %s", p.Type, p.ID, p.Order, p.Reference)
		}

		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.text, got, c.want)
		}
	}
}
