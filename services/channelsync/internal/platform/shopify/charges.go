package shopify

import (
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

type (
	moneyBag struct {
		Shop struct {
			Amount platform.Decimal `json:"amount"`
		} `json:"shopMoney"`
	}
	taxLines []struct {
		Price moneyBag `json:"priceSet"`
	}
	allocations []struct {
		Amount moneyBag `json:"allocatedAmountSet"`
	}
)

func (t taxLines) in(currency string) (total int64) {
	for _, line := range t {
		total += line.Price.Shop.Amount.In(currency)
	}
	return total
}

// charges are those of some of the item's units. Shopify's discounts and taxes are for all that it
// has ever had, and its allocations include each line's share of a discount on the order.
func (item lineItem) charges(currency string, units int64) order.Charges {
	all := order.Charges{Tax: item.Taxes.in(currency)}
	for _, discount := range item.Discounts {
		all.Discount += discount.Amount.Shop.Amount.In(currency)
	}
	charged := all.Share(units, item.Quantity)
	charged.Goods = item.Price.Shop.Amount.In(currency) * units
	return charged
}
