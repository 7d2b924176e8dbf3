package imports

import (
	"fmt"
	"maps"
	"slices"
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
	// used has each rate that a price got, spelled out.
	used map[string]bool
}

func newRates(reporting, flag string) (*rates, error) {
	flagged, err := money.ParseRate(flag)
	if err != nil {
		return nil, fmt.Errorf("--exchange-rate %w", err)
	}
	return &rates{reporting: reporting, flagged: flagged, used: map[string]bool{}}, nil
}

// priceOf reads a row's unit cost, in the row's currency or else in the one given. Its rate is empty if it needs none, or has none.
func (x *rates) priceOf(row *table.Row, currency string) money.Price {
	price := row.Price(fieldUnitCost, fieldCurrency, currency)
	if row.Err() != nil {
		return price
	}
	err := money.CheckCurrency(price.Currency)
	if err != nil {
		row.Fail("%v", err)
	}
	price.Rate = x.rateOf(row, price.Currency)
	if row.Err() == nil && price.Rate != "" {
		x.used[price.Rate.Describe(price.Currency, x.reporting)] = true
	}
	return price
}

func (x *rates) rateOf(row *table.Row, currency string) money.Rate {
	isForeign := currency != x.reporting
	switch {
	case x.flagged != "" && !isForeign:
		return ""
	case x.flagged != "" && x.flaggedFor != "" && x.flaggedFor != currency:
		row.Fail("its cost is in %s, and --exchange-rate is that of %s on an earlier row: give each row its own in a column exchange rate", currency, x.flaggedFor)
		return ""
	case x.flagged != "":
		x.flaggedFor = currency
		return x.flagged
	case !hasValue(row, fieldRate) || row.IsZero(fieldRate):
		return ""
	}
	rate := row.Rate(fieldRate)
	// An ERP's rates lead to its own base currency, whose rate is 1.
	if isForeign == (rate == "1") {
		row.Fail("%s for %s, so it does not lead to %s, the reporting currency: correct it or the row's currency, pass --exchange-rate, or leave it unread with --columns exchange_rate=",
			row.Describe(fieldRate), currency, x.reporting)
	}
	if !isForeign {
		return ""
	}
	return rate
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
