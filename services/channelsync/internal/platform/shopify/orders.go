package shopify

import (
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/country"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const maxLines = 5000

type (
	pageInfo struct {
		More   bool   `json:"hasNextPage"`
		Cursor string `json:"endCursor"`
	}
	lineItem struct {
		ID  string      `json:"id"`
		SKU sku.Listing `json:"sku"`
		// Current is Quantity less what has been removed or refunded, shipped or not.
		Quantity  int64       `json:"quantity"`
		Current   int64       `json:"currentQuantity"`
		Open      int64       `json:"unfulfilledQuantity"`
		Ships     bool        `json:"requiresShipping"`
		GiftCard  bool        `json:"isGiftCard"`
		Price     moneyBag    `json:"originalUnitPriceSet"`
		Discounts allocations `json:"discountAllocations"`
		Taxes     taxLines    `json:"taxLines"`
		// tracked is whether Shopify counts its stock, if that has been asked. assigned is where its open units are.
		tracked *bool
		// variant is the number of its variant, if that has been asked and it has one.
		variant  string
		assigned []order.Portion
		// undone are its parcels that were cancelled.
		undone []order.Parcel
	}
	lines struct {
		Page  pageInfo   `json:"pageInfo"`
		Nodes []lineItem `json:"nodes"`
	}
	address struct {
		Country string `json:"countryCodeV2"`
	}
	shopifyOrder struct {
		ID          order.ID  `json:"legacyResourceId"`
		Created     time.Time `json:"createdAt"`
		Updated     time.Time `json:"updatedAt"`
		Cancelled   time.Time `json:"cancelledAt"`
		Currency    string    `json:"currencyCode"`
		Financial   string    `json:"displayFinancialStatus"`
		Gateways    []string  `json:"paymentGatewayNames"`
		Total       moneyBag  `json:"currentTotalPriceSet"`
		Received    moneyBag  `json:"totalReceivedSet"`
		Refunded    moneyBag  `json:"totalRefundedSet"`
		TaxIncluded bool      `json:"taxesIncluded"`
		Postage     moneyBag  `json:"currentShippingPriceSet"`
		Shipping    struct {
			Taxes taxLines `json:"taxLines"`
		} `json:"shippingLine"`
		Fulfilments []fulfilment              `json:"fulfillments"`
		Lines       lines                     `json:"lineItems"`
		Recipient   platform.Lenient[address] `json:"shippingAddress"`
		// Counter is where an order from a point of sale was made.
		Counter      locationRef `json:"retailLocation"`
		ReturnStatus string      `json:"returnStatus"`
		// Progress is asked for only in place of the lines' open quantities.
		Progress string `json:"displayFulfillmentStatus"`
		// parcels and undone, those that were cancelled, are by line id.
		undone   map[string][]order.Parcel
		parcels  map[string][]order.Parcel
		assigned assigned
		// isBare means that it was read without its money and parcels.
		isBare bool
	}
)

func (o shopifyOrder) globalID() string {
	id, _ := globalID("Order", string(o.ID))
	return id
}

// line counts a unit that was shipped and then refunded, which Shopify's current quantity does not.
func (item lineItem) line(currency string, shipped int64, parcels []order.Parcel) order.Line {
	var packed int64
	for _, parcel := range parcels {
		packed += parcel.Quantity
	}
	shipped = max(shipped, packed)
	quantity := max(item.Current, shipped+min(item.Open, item.Current))
	line := order.Line{
		Listing: item.SKU, Quantity: quantity, Shipped: shipped, Parcels: parcels, Assigned: withParcels(item.assigned, parcels),
		Amount: item.Price.Shop.Amount.In(currency) * item.Current, Charged: item.charges(currency, quantity),
	}
	for _, parcel := range item.undone {
		line.Undone += parcel.Quantity
		line.UndoneLeft = stamp.Latest(line.UndoneLeft, parcel.Time)
	}
	return line
}

func (o shopifyOrder) snapshot() order.Snapshot {
	s := order.Snapshot{
		ID: o.ID, Created: o.Created, Updated: o.Updated, Cancelled: !o.Cancelled.IsZero(), Currency: o.Currency,
		Total: o.Total.Shop.Amount.In(o.Currency), Received: o.Received.Shop.Amount.In(o.Currency), Refunded: o.Refunded.Shop.Amount.In(o.Currency),
		Country: country.Read(o.Recipient.Value.Country), Location: o.Counter.number(),
	}
	notePayment(&s, o.Financial, o.Gateways)
	s.Extras.Postage = o.Postage.Shop.Amount.In(o.Currency)
	if !o.TaxIncluded && s.Extras.Postage > 0 {
		s.Extras.PostageTax = o.Shipping.Taxes.in(o.Currency)
	}
	for _, f := range o.Fulfilments {
		s.ShipTime = stamp.Latest(s.ShipTime, f.Time)
	}
	for _, item := range o.Lines.Nodes {
		var shipped int64
		if !s.ShipTime.IsZero() || o.isBare && !s.Cancelled {
			shipped = item.Current - item.Open
		}
		if o.TaxIncluded {
			item.Taxes = nil
		}
		item.assigned, item.undone = o.assigned[item.ID], o.undone[item.ID]
		item.addTo(&s, shipped, o.parcels[item.ID])
	}
	return s
}

func notePayment(s *order.Snapshot, status string, gateways []string) {
	status = strings.ToUpper(status)
	cash := slices.ContainsFunc(gateways, func(name string) bool {
		return strings.Contains(strings.ReplaceAll(strings.ToLower(name), "_", " "), "cash on delivery")
	})
	s.Paid = slices.Contains([]string{"PAID", "PARTIALLY_PAID", "PARTIALLY_REFUNDED", "REFUNDED"}, status)
	s.PaysLater = cash || status == "AUTHORIZED"
	// After a refund, the status speaks only of that.
	hasRefund := status == "PARTIALLY_REFUNDED" || status == "REFUNDED"
	s.BalanceDue = status == "PARTIALLY_PAID" || hasRefund && s.Received < s.Total
}
