package amazon

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/fulfilled"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const fulfilledShipments = "GET_AMAZON_FULFILLED_SHIPMENTS_DATA_GENERAL"

func (a *Adapter) RequestSales(ctx context.Context, marketplaces []string, period fulfilled.Period) (string, error) {
	id, err := a.requestReport(ctx, reportRequest{Type: fulfilledShipments, Marketplaces: marketplaces, From: period.From, Until: period.Until})
	return string(id), needsRole(fulfilmentRole, err)
}

func (a *Adapter) ReadSales(ctx context.Context, report string, use func(fulfilled.Sale) error) (leftOut, err error) {
	var faults int
	var first error
	outcome, err := a.readReport(ctx, reportID(report), func(r row) error {
		for _, column := range []string{"amazon-order-id", "sku", "quantity-shipped", "shipment-date"} {
			_, err := r.need(column)
			if err != nil {
				return platform.Refusal(err.Error())
			}
		}
		sale, fault := a.saleOf(r)
		switch {
		case fault != nil:
			faults++
			first = cmp.Or(first, fault)
			return nil
		case sale.Marketplace == "" || sale.Quantity == 0:
			return nil
		default:
			return use(sale)
		}
	})
	switch {
	case err != nil:
		return nil, needsRole(fulfilmentRole, err)
	case outcome == reportPending:
		return nil, platform.ErrNotReady
	case outcome == reportCancelled:
		return nil, platform.ErrNoReport
	case faults > 0:
		return fmt.Errorf("shipments that cannot be read: %d; the first: %w", faults, first), nil
	default:
		return nil, nil
	}
}

func (a *Adapter) saleOf(r row) (sale fulfilled.Sale, err error) {
	sale = fulfilled.Sale{Order: order.ID(r.cell("amazon-order-id")), Marketplace: a.marketplaceNamed(r.cell("sales-channel"))}
	unreadable := func(column string) error {
		return fmt.Errorf("order %.40q has the %s %.40q", sale.Order, column, r.cell(column))
	}
	sale.Listing, err = sku.ParseListing(r.cell("sku"))
	if err != nil {
		return sale, unreadable("sku")
	}
	sale.Quantity, err = strconv.ParseInt(r.cell("quantity-shipped"), 10, 64)
	if err != nil || sale.Quantity < 0 || sale.Quantity > sku.MaxQuantity {
		return sale, unreadable("quantity-shipped")
	}
	sale.Shipped, err = time.Parse(time.RFC3339, r.cell("shipment-date"))
	if err != nil {
		return sale, unreadable("shipment-date")
	}
	// Amazon says to tell rows apart by shipment-item-id, and has been seen to leave that blank.
	otherwise := fmt.Sprint(r.cell("amazon-order-item-id"), "\t", r.cell("shipment-id"), "\t", sale.Shipped.Unix())
	sale.ID = fmt.Sprintf("%.12x", sha256.Sum256([]byte(string(sale.Listing)+"\t"+cmp.Or(r.cell("shipment-item-id"), otherwise))))
	return sale, nil
}

// marketplaceNamed reads a store's domain. It is empty for an order from elsewhere, which Amazon has only shipped.
func (a *Adapter) marketplaceNamed(salesChannel string) string {
	domain := strings.ToUpper(salesChannel)
	if domain == "" {
		return a.settings.MarketplaceID
	}
	if !strings.HasPrefix(domain, "AMAZON.") {
		return ""
	}
	ending := domain[strings.LastIndex(domain, ".")+1:]
	country := cmp.Or(map[string]string{"COM": "US", "UK": "GB"}[ending], ending)
	for _, m := range connection.Marketplaces {
		if m.Country == country {
			return m.ID
		}
	}
	return a.settings.MarketplaceID // one that is newer than this release can only be a connection's own
}

func (a *Adapter) Order(ctx context.Context, id order.ID) (order.Snapshot, error) {
	var found struct {
		Order amazonOrder `json:"order"`
	}
	request := platform.Request{
		Method: http.MethodGet, URL: "/orders/2026-01-01/orders/" + url.PathEscape(string(id)),
		Query: url.Values{"includedData": {orderData}},
	}
	err := a.callAside(ctx, a.fba.order, request, &found)
	return found.Order.snapshot(), err
}
