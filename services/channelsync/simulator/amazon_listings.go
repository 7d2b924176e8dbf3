package simulator

import "fmt"

func (m *Market) routeAmazonListings() {
	m.amazonReportType("GET_MERCHANT_LISTINGS_ALL_DATA", m.amazonAllListings)
}

func (m *Market) amazonAllListings(amazonReportRequest) [][]string {
	rows := [][]string{{"item-name", "seller-sku", "quantity", "fulfillment-channel"}}
	for _, l := range m.listings {
		rows = append(rows, []string{"", l.sku, fmt.Sprint(l.shown[Location]), "DEFAULT"})
	}
	return rows
}
