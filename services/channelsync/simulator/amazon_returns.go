package simulator

import (
	"fmt"
	"slices"
	"time"
)

const amazonDate = "02-Jan-2006"

// amazonReturns is the report of seller-fulfilled returns.
func (m *Market) amazonReturns(request amazonReportRequest) (rows [][]string) {
	if request.Until.Sub(request.From) > 60*24*time.Hour {
		m.breach("the report of returns covers at most 60 days")
	}
	for _, o := range m.orders {
		for _, r := range o.Returns {
			if !o.PlatformFulfilled && slices.Contains(request.Marketplaces, o.marketplace()) && !r.Updated.Before(request.From) {
				rows = append(rows, amazonReturn(o, r))
			}
		}
	}
	if rows == nil {
		return nil
	}
	return slices.Insert(rows, 0, []string{
		"Order ID", "Order date", "Return request date", "Return request status", "Amazon RMA ID", "Currency code", "Merchant SKU",
		"Return quantity", "Resolution", "Return delivery date", "Refunded Amount", "Order Item ID",
	})
}

func amazonReturn(o *Order, r Return) []string {
	var delivered, refunded string
	date, resolution := r.Updated.UTC().Format(amazonDate), "StandardRefund"
	if r.hasArrived() {
		delivered = date
	}
	if r.Refunded {
		refunded = decimal(r.refund())
	}
	if r.Kept {
		resolution = "ReturnlessRefund"
	}
	currency := fmt.Sprint(o.amazonMoney(0)["currencyCode"])
	return []string{o.ID, o.Created.UTC().Format(amazonDate), date, "Approved", r.ID, currency, r.SKU, fmt.Sprint(r.Quantity), resolution, delivered, refunded, r.SKU}
}

func (o *Order) amazonPackageStatus() object {
	if o.CameBack.IsZero() {
		return object{"status": "SHIPPED"}
	}
	return object{"status": "UNDELIVERABLE", "detailedStatus": "RETURNED_TO_SELLER"}
}
