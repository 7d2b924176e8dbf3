package imports

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	"github.com/tallyport/tallyport/pkg/money"
)

const fieldRate table.Field = "exchange_rate"

var rateHeaders = []string{"exchange rate", "fx rate", "汇率", "采购汇率 | 结算汇率"}

// rates gives a file's prices their exchange rates.
type rates struct {
	reporting string
	// flagged is --exchange-rate, which overrules the column, and flaggedFor is the currency that it was used for.
	flagged    money.Rate
	flaggedFor string
	// isColumnChosen is true if the user has named the column of rates, and so vouches for it.
	isColumnChosen bool
	// used has each rate that a price got, spelled out.
	used map[string]bool
}

func newRates(reporting, flag string, o Options) (*rates, error) {
	flagged, err := money.ParseRate(flag)
	if err != nil {
		return nil, fmt.Errorf("--exchange-rate %w", err)
	}
	return &rates{reporting: reporting, flagged: flagged, isColumnChosen: o.Columns[string(fieldRate)] != "", used: map[string]bool{}}, nil
}

// priceOf reads a row's unit cost, in the row's currency or else in the one given. Its rate is empty
// if it needs none, or has none, or if there is a doubt whether the row's leads to the reporting currency.
func (x *rates) priceOf(row *table.Row, currency string) (price money.Price, doubt string) {
	price = row.Price(fieldUnitCost, fieldCurrency, currency)
	if row.Err() != nil {
		return price, ""
	}
	err := money.CheckCurrency(price.Currency)
	if err != nil {
		row.Fail("%v", err)
	}
	if x.flagged != "" {
		price.Rate = x.flaggedRate(row, price.Currency)
	} else {
		price.Rate, doubt = x.filedRate(row, price.Currency)
	}
	if row.Err() == nil && price.Rate != "" {
		x.used[price.Rate.Describe(price.Currency, x.reporting)] = true
	}
	return price, doubt
}

func (x *rates) flaggedRate(row *table.Row, currency string) money.Rate {
	switch {
	case currency == x.reporting:
		return ""
	case x.flaggedFor != "" && x.flaggedFor != currency:
		row.Fail("its cost is in %s, and --exchange-rate is that of %s on an earlier row: give each row its own in a column exchange rate", currency, x.flaggedFor)
		return ""
	default:
		x.flaggedFor = currency
		return x.flagged
	}
}

// isDear is true of the usual currencies that are worth over dearRate yuan, and less than that in one another.
func isDear(currency string) bool {
	return slices.Contains([]string{"USD", "EUR", "GBP", "CHF", "CAD", "AUD", "NZD", "SGD"}, currency)
}

const dearRate = 3

func isOver(rate money.Rate, limit float64) bool {
	size, _ := strconv.ParseFloat(string(rate), 64) // it is a decimal
	return size > limit
}

// filedRate allows for an ERP, whose rates lead to its own base currency. That has the rate 1, and in China it is the yuan.
func (x *rates) filedRate(row *table.Row, currency string) (rate money.Rate, doubt string) {
	if !hasValue(row, fieldRate) || row.IsZero(fieldRate) {
		return "", ""
	}
	rate = row.Rate(fieldRate)
	isForeign := currency != x.reporting
	switch {
	case row.Err() != nil, !isForeign && rate == "1":
		return "", ""
	case !isForeign, rate == "1":
		return "", fmt.Sprintf("%s for %s, so it does not lead to %s, the reporting currency: correct it or the row's currency, pass --exchange-rate, or leave it unread with --columns exchange_rate=",
			row.Describe(fieldRate), currency, x.reporting)
	case currency == table.Yuan && isDear(x.reporting) && isOver(rate, 1):
		return "", fmt.Sprintf("%s for CNY, which is upside down: give what 1 CNY is worth in %s, in the file or with --exchange-rate", row.Describe(fieldRate), x.reporting)
	case x.mayLeadToYuan(row, currency, rate):
		return "", fmt.Sprintf("%s for %s, which may lead to CNY: if it leads to %s, pass --columns 'exchange_rate=%s', and otherwise --exchange-rate",
			row.Describe(fieldRate), currency, x.reporting, row.Header(fieldRate))
	default:
		return rate, ""
	}
}

func (x *rates) mayLeadToYuan(row *table.Row, currency string, rate money.Rate) bool {
	switch {
	case x.isColumnChosen, currency == table.Yuan, x.reporting == table.Yuan:
		return false
	case isDear(currency) && isDear(x.reporting):
		return isOver(rate, dearRate)
	default:
		return row.IsHeadedInChinese(fieldRate)
	}
}

// checkFlagIsUsed refuses a rate with nothing to convert, which most likely means that --currency was left out.
func (x *rates) checkFlagIsUsed() error {
	if x.flagged != "" && x.flagged != "1" && x.flaggedFor == "" {
		return fmt.Errorf("--exchange-rate is given, but no cost is in another currency than %s: say which they are in with --currency", x.reporting)
	}
	return nil
}

func (x *rates) described() []string { return slices.Sorted(maps.Keys(x.used)) }

// describeRates ends a summary.
func describeRates(described []string) string {
	const shown = 5
	switch {
	case len(described) == 0:
		return ""
	case len(described) > shown:
		return fmt.Sprintf(" %s, and %d more rates.", strings.Join(described[:shown], ", "), len(described)-shown)
	default:
		return " " + strings.Join(described, ", ") + "."
	}
}
