package shopee

import (
	"errors"
	"testing"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

func TestSignaturesMatchTheVectors(t *testing.T) {
	a := New(nil, connection.Shopee{PartnerID: 1000001, ShopID: 600000})
	for want, call := range map[string]struct{ path, token string }{
		"ddc04eb49d0449c08cf27607640ff0b06ae99c587b40a24544b1816a13f52ec6": {"/api/v2/product/update_stock", "test-access-token"},
		"a89623a2c6f2761df813b9bab322cecbeaa205ccbd559f114ff59094c51f6ef5": {"/api/v2/auth/access_token/get", ""},
	} {
		if got := a.signed("test-partner-key", call.path, call.token, time.Unix(1700000000, 0)).Get("sign"); got != want {
			t.Errorf("%s is signed %s, want %s", call.path, got, want)
		}
	}
}

func TestABrokenStockRuleStartsNoRefresh(t *testing.T) {
	for message, refreshes := range map[string]bool{"Invalid access_token.": true, "Total stock must be more than reserved stock.": false} {
		if err := (envelope{Error: "error_auth", Message: message}).err(); errors.Is(err, platform.ErrToken) != refreshes {
			t.Errorf("%q is taken for %#v", message, err)
		}
	}
}

func TestAnArrangedShipmentAndAWishToCancelKeepTheReservation(t *testing.T) {
	for status, want := range map[string]order.State{"PROCESSED": "confirmed", "IN_CANCEL": "confirmed", "CANCELLED": "cancelled"} {
		if got := (shopeeOrder{Status: status, PayTime: 1}).snapshot().State(); got != want {
			t.Errorf("%s is %s, want %s", status, got, want)
		}
	}
}
