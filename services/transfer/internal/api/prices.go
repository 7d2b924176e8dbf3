package api

import (
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/money"
)

// parseMoney reads an amount that a person typed, and that may be left out.
func parseMoney(fields *apierr.Fields, message *commonv1.Money, field string) money.Money {
	amount := money.Of(message)
	fields.Currency(amount.Currency, field+".currency")
	if amount.Amount > money.MaxAmount {
		fields.Fail(field+".amount", "must be at most %d", money.MaxAmount)
	}
	return amount
}

// priced is a message with the fields unit_cost and priced_per.
type priced interface {
	GetUnitCost() *commonv1.Money
	GetPricedPer() int64
}

// parsePrice reads a price without its rate. path leads to the message, as in "lines[0].".
func parsePrice(fields *apierr.Fields, message priced, path string) money.Price {
	price := money.Price{Money: parseMoney(fields, message.GetUnitCost(), path+"unit_cost")}
	if message.GetPricedPer() <= 1 {
		return price
	}
	if price.Currency == "" {
		fields.Fail(path+"priced_per", "needs a unit_cost")
	}
	price.Per = message.GetPricedPer()
	return price
}

func parseRate(fields *apierr.Fields, decimal, field string) money.Rate {
	rate, err := money.ParseRate(decimal)
	if err != nil {
		fields.Fail(field, "%v", err)
	}
	return rate
}

// rated is a request that may give a purchase order a rate.
type rated interface {
	GetExchangeRate() string
	GetRateCurrency() string
}

func parseOrderRate(fields *apierr.Fields, req rated) (rate money.Rate, currency string) {
	rate = parseRate(fields, req.GetExchangeRate(), "exchange_rate")
	fields.Currency(req.GetRateCurrency(), "rate_currency")
	if rate == "" && req.GetRateCurrency() != "" {
		fields.Fail("rate_currency", "needs an exchange_rate")
	}
	return rate, req.GetRateCurrency()
}
