package platformtest

import (
	"fmt"
	"strings"

	"github.com/tallyport/tallyport/services/channelsync/internal/order"
)

// DescribeReturns has the goods and refunds of some returns, as they would be kept. Restocked goods end in "!".
func DescribeReturns(returns ...order.Return) string {
	var words []string
	for _, r := range (order.Snapshot{}).WithReturns(returns, order.CutOver{}).Returns {
		for _, goods := range r.Goods {
			word := strings.TrimSuffix(fmt.Sprintf("%d %s@%s", goods.Quantity, goods.Listing, goods.Location), "@")
			if goods.Restocked {
				word += "!"
			}
			words = append(words, word)
		}
		if r.Refund > 0 {
			words = append(words, fmt.Sprint(r.Refund, " ", r.Currency))
		}
	}
	return strings.Join(words, ", ")
}
