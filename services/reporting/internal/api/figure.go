package api

import (
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
)

// figure converts one of a row's figures. See [store.StockRow].
func figure(numbers []int64, currency string) *reportingv1.Figure {
	switch len(numbers) {
	case 0:
		return &reportingv1.Figure{Value: &commonv1.Money{Currency: currency}}
	case 2:
		return &reportingv1.Figure{Units: numbers[0], Uncosted: numbers[1]}
	default:
		return &reportingv1.Figure{Units: numbers[0], Uncosted: numbers[1], Value: &commonv1.Money{Amount: numbers[2], Currency: currency}}
	}
}
