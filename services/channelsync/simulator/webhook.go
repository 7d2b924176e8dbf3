package simulator

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"net/http"
)

// Webhook is a signed message, to be delivered whenever and as often as its holder likes.
type Webhook struct {
	Header http.Header
	Body   []byte
}

// Webhook is what Shopify or TikTok Shop would send about an order as it is now.
func (m *Market) Webhook(id string) Webhook {
	defer m.lock()()
	o := m.order(id)
	if m.Kind == TikTok {
		body := encode(object{"type": 1, "data": object{"order_id": o.ID, "order_status": tiktokStatus[o.stage()], "update_time": unix(o.Updated)}})
		return Webhook{http.Header{"Authorization": {hex.EncodeToString(mac(clientID + string(body)))}}, body}
	}
	var lines []object
	for i, l := range o.Lines {
		lines = append(lines, object{
			"id": i, "sku": orNull(l.shownSKU()), "quantity": l.Quantity, "current_quantity": l.current() - l.Refunded, "fulfillable_quantity": l.current() - l.Shipped,
			"variant_id": l.variantID(), "price": decimal(Price), "requires_shipping": !l.NoShipping,
		})
	}
	if o.GiftCard > 0 {
		lines = append(lines, object{"id": len(lines), "sku": "GIFT-CARD", "gift_card": true, "quantity": 1, "current_quantity": 1, "price": decimal(o.GiftCard), "requires_shipping": false})
	}
	sent := each(o.Parcels, func(p Parcel) object {
		packed := o.packed(p, func(line int, units int64) object { return object{"id": line, "quantity": units} })
		return object{"created_at": iso(p.Time), "status": "success", "location_id": json.Number(p.from()), "line_items": packed}
	})
	var counter *json.Number
	if o.Counter != "" {
		counter = new(json.Number(o.Counter))
	}
	body := encode(object{
		"id": json.Number(o.ID), "created_at": iso(o.Created), "updated_at": iso(o.Updated), "cancelled_at": o.cancelTime(), "currency": "USD",
		"financial_status": o.financialStatus(), "payment_gateway_names": o.gateways(), "current_total_price": decimal(o.total()),
		"line_items": lines, "fulfillments": sent, "location_id": counter, "shipping_address": object{"name": Buyer, "country_code": o.Country},
	})
	return Webhook{http.Header{"X-Shopify-Topic": {"orders/updated"}, "X-Shopify-Hmac-Sha256": {base64.StdEncoding.EncodeToString(mac(string(body)))}}, body}
}
