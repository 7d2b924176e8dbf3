package apierr

import (
	"strings"
	"testing"

	"buf.build/go/protovalidate"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

func TestTheShortcutForIDsAgreesWithTheirRule(t *testing.T) {
	ids := []string{"", "订单", strings.Repeat("a", maxIDBytes), strings.Repeat("a", maxIDBytes+1), strings.Repeat("订", 43)}
	for character := range 256 {
		ids = append(ids, string(rune(character)), "a"+string(rune(character))+"z")
	}
	for _, id := range ids {
		request := &inventoryv1.GetReservationRequest{ChannelId: "shop", OrderId: id}
		got, want := Validate(request), protovalidate.Validate(request)
		if (got == nil) != (want == nil) {
			t.Errorf("%q: got %v, want %v", id, got, want)
		}
	}
}

func TestTheShortcutIsForIDsAlone(t *testing.T) {
	fields := new(inventoryv1.AdjustStockRequest).ProtoReflect().Descriptor().Fields()
	if !hasOnlyTheIDRule(fields.ByName("request_id")) || hasOnlyTheIDRule(fields.ByName("reason")) || hasOnlyTheIDRule(fields.ByName("sku")) {
		t.Error("the wrong fields take it")
	}
}
