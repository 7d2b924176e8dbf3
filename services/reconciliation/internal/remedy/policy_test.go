package remedy

import (
	"testing"

	"github.com/tallyport/tallyport/pkg/money"
)

func TestACapCountsRefundAndCouponInItsCurrency(t *testing.T) {
	policy := Policy{MaxOrders: 9, MaxAmounts: []money.Money{{Amount: 100, Currency: "USD"}}}
	spent := Spent{Amounts: map[string]int64{"USD": 50}}
	usd := func(amount int64) money.Money { return money.Money{Amount: amount, Currency: "USD"} }
	if !policy.Allows(spent, usd(40), usd(10), money.Money{Amount: 999, Currency: "JPY"}) || policy.Allows(spent, usd(40), usd(11)) {
		t.Error("the cap is not at 100 USD")
	}
}
