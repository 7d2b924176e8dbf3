package amazon

import (
	"strings"

	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

type price struct {
	Amount   platform.Decimal `json:"amount"`
	Currency string           `json:"currencyCode"`
}

// size leaves out the sign, which the model does not settle for a discount.
func (p price) size() int64 {
	return platform.Decimal(strings.TrimPrefix(string(p.Amount), "-")).In(p.Currency)
}

type itemProceeds struct {
	Total      price `json:"proceedsTotal"`
	Breakdowns []struct {
		Type     string `json:"type"`
		Subtotal price  `json:"subtotal"`
	} `json:"breakdowns"`
}

// charges leaves gift wrap and fees unexplained.
func (p itemProceeds) charges(goods int64) order.Charges {
	charged := order.Charges{Goods: goods}
	for _, part := range p.Breakdowns {
		switch part.Type {
		case "DISCOUNT":
			charged.Discount += part.Subtotal.size()
		case "SHIPPING":
			charged.Postage += part.Subtotal.size()
		case "TAX":
			charged.Tax += part.Subtotal.size()
		}
	}
	if charged.Total()-charged.Tax == p.Total.size() { // the prices include it
		charged.Tax = 0
	}
	return charged
}
