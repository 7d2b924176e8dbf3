package intake

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
)

func TestALineSaysWhatItIsOrIsRefusedWithTheCause(t *testing.T) {
	for fields, want := range map[string]string{
		`"skuId":"mug","quantity":1`:                                     "/",
		`"lineId":"p","payAmount":5`:                                     "/",
		`"lineKind":"GOODS","skuId":"mug","quantity":1`:                  "goods/",
		`"lineKind":"UNSTOCKED_GOODS","lineId":"g","payAmount":5`:        "unstocked_goods/",
		`"lineKind":"LINE_KIND_POSTAGE","lineId":"p","payAmount":5`:      "postage/",
		`"lineKind":"discount","lineId":"d","forLine":"1","payAmount":5`: "discount/1",
		`"lineKind":"FEE","lineId":"f","payAmount":5`:                    "lineKind",
		`"lineKind":"GOODS","lineId":"1","quantity":1`:                   "sku",
		`"lineKind":"TAX","skuId":"mug","quantity":1,"payAmount":5`:      "sku",
		`"lineKind":"TAX","payAmount":5`:                                 "line_id",
		`"lineKind":"TAX","lineId":"t"`:                                  "amount",
		`"lineKind":"TAX","lineId":"t","forLine":"t","payAmount":5`:      "for_line",
		`"lineId":"t","forLine":"1","payAmount":5`:                       "for_line",
		`"lineKind":"DISCOUNT","lineId":"d","payAmount":-5`:              "amount",
		`"lineKind":"TAX","lineId":"t","platformFulfilled":true`:         "platform_fulfilled",
		`"skuId":"mug","quantity":1,"refundedBy":"BANK"`:                 "refundedBy",
	} {
		var p Parcel
		p.addJSON(fmt.Appendf(nil, `{"eventId":"e","eventType":"ORDER_CREATED","bizId":"x","currency":"USD","occurTime":%d,%s}`, time.Now().UnixMilli(), fields))
		e, err := parse(store.Source{SourceSettings: store.SourceSettings{Channel: "shop"}}, p.Letters[0].Event)
		if p.Letters[0].Err != nil {
			err = p.Letters[0].Err
		}
		got := string(e.Kind) + "/" + e.For
		if err != nil {
			got = err.Error()
		}
		if got != want && (err == nil || !strings.HasPrefix(got, want)) {
			t.Errorf("%s: got %q, want %q", fields, got, want)
		}
	}
}
