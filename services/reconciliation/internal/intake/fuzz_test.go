package intake

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
)

// A message that PostgreSQL refused would stop its Kafka partition for good.
func FuzzAMessageBecomesAnEventOrADeadLetterThatCanBeStored(f *testing.F) {
	const start = `{"eventId":"e","bizId":"1001","occurTime":1750000000000,`
	for _, text := range []string{
		start + `"eventType":"ORDER_CREATED","lineId":"1","lineCount":1,"skuId":"mug","quantity":2,"payAmount":1998,"currency":"USD"}`,
		start + `"eventType":"EVENT_TYPE_ORDER_PAID","payAmount":1998,"paymentReference":"p\u0000","watermark":1750000000000}`,
		start + `"eventType":"REFUNDED","payAmount":1,"refundReference":"r","channelId":"shop"}`,
		start + `"eventType":"ORDER_AMENDED","listingSku":" kit ","quantity":"2"}`,
		`{"watermark":1750000000000}`, `{"watermark":9223372036854775807}`, `null`, "\xff\x00",
	} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var p Parcel
		p.addJSON(text)
		if len(p.Letters) == 0 && p.Watermark.IsZero() {
			t.Fatalf("%q is dropped without a word", text)
		}
		if p.Watermark.After(time.Now().Add(2 * maxLead)) {
			t.Fatalf("%q moves the watermark to %s", text, p.Watermark)
		}
		for _, letter := range p.Letters {
			if kept := printable(letter.Text); !utf8.ValidString(kept) || strings.ContainsRune(kept, 0) {
				t.Fatalf("%q is kept as %q", text, kept)
			}
			e, err := parse(store.Source{SourceSettings: store.SourceSettings{Channel: "shop", Currency: "USD"}}, letter.Event)
			if letter.Err != nil || err != nil {
				continue
			}
			stored, err := json.Marshal([]any{e, e.Order, e.ID})
			hasNUL := bytes.Contains(bytes.ReplaceAll(stored, []byte(`\\`), nil), []byte(`\u0000`))
			if err != nil || hasNUL || e.ID == "" || e.Order.Order == "" || e.Money.Amount < 0 || e.Quantity < 0 || e.Quantity > sku.MaxQuantity {
				t.Fatalf("%q becomes %+v: %v", text, e, err)
			}
		}
	})
}
