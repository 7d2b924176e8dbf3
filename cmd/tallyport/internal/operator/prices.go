package operator

import (
	"context"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/money"
)

// ReportingCurrency is what every exchange rate leads to.
func ReportingCurrency(ctx context.Context, c *client.Client) (string, error) {
	answer, err := c.Transfer.GetReportingCurrency(ctx, &transferv1.GetReportingCurrencyRequest{})
	return answer.GetCurrency(), err
}

// PricedLine is a line of a purchase order or of a receipt.
type PricedLine interface {
	GetUnitCost() *commonv1.Money
	GetPricedPer() int64
}

// PriceOf leaves out the rate.
func PriceOf(line PricedLine) money.Price {
	return money.Price{Money: money.Of(line.GetUnitCost()), Per: line.GetPricedPer()}
}

func unitCost(line PricedLine) string {
	if line.GetUnitCost() == nil {
		return "-"
	}
	return PriceOf(line).String()
}
