package money

import (
	"cmp"
	"fmt"
)

// Reporting is the setting that the transfer and reporting services share.
type Reporting struct {
	ReportingCurrency string `default:"USD" placeholder:"CODE" help:"The currency that costs are kept and reported in (${default}). The transfer and reporting services must have the same."`
}

// Currency returns the reporting currency, which is USD unless set.
func (r Reporting) Currency() (string, error) {
	code := cmp.Or(r.ReportingCurrency, "USD")
	err := CheckCurrency(code)
	if err != nil {
		return "", fmt.Errorf("--reporting-currency %w", err)
	}
	return code, nil
}
