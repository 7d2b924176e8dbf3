package simulator

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
)

const tiktokTokenPath = "/api/v2/token/refresh"

var tiktokStatus = map[stage]string{unpaid: "UNPAID", ready: "AWAITING_SHIPMENT", partlyShipped: "PARTIALLY_SHIPPING", shipped: "IN_TRANSIT", cancelled: "CANCELLED"}

// tiktokBody has the fields of all calls.
type tiktokBody struct {
	SKUIDs []string `json:"sku_ids"`
	SKUs   []struct {
		ID     string `json:"id"`
		Levels []struct {
			Warehouse string `json:"warehouse_id"`
			Quantity  int64  `json:"quantity"`
		} `json:"inventory"`
	} `json:"skus"`
	From  int64 `json:"update_time_ge"`
	Until int64 `json:"update_time_lt"`
}

func (m *Market) routeTikTok() {
	m.route("GET "+tiktokTokenPath, func(r *http.Request) (int, object) {
		if r.FormValue("app_key") != clientID || r.FormValue("app_secret") != Secret || r.FormValue("grant_type") != "refresh_token" {
			return http.StatusOK, tiktokError(36004001, m.breach("the token call is malformed"))
		} else if !m.grant(r.FormValue("refresh_token")) {
			return http.StatusOK, tiktokError(36004004, "invalid refresh token in "+r.URL.RawQuery)
		}
		return http.StatusOK, m.tiktokTokens()
	})
	m.tiktokCall("POST /product/202309/inventory/search", m.tiktokSearch)
	m.tiktokCall("POST /product/202309/products/{product}/inventory/update", m.tiktokUpdate)
	m.tiktokCall("POST /product/202309/products/search", m.tiktokProducts)
	m.tiktokCall("POST /order/202309/orders/search", m.tiktokOrders)
	m.tiktokCall("GET /order/202309/orders", m.tiktokOrderDetails)
	m.tiktokCall("POST /return_refund/202309/returns/search", m.tiktokReturns)
}

func tiktokError(code int, message string) object { return object{"code": code, "message": message} }

func tiktokReply(data object) object { return object{"code": 0, "message": "Success", "data": data} }

func (m *Market) tiktokCall(pattern string, answer func(*http.Request, tiktokBody) object) {
	m.route(pattern, func(r *http.Request) (int, object) {
		var body tiktokBody
		var pairs strings.Builder
		text, err := io.ReadAll(r.Body)
		query := r.URL.Query()
		for _, key := range slices.Sorted(maps.Keys(query)) {
			if key != "sign" && key != "access_token" {
				pairs.WriteString(key + query.Get(key))
			}
		}
		signed := fresh(query.Get("timestamp")) && query.Get("sign") == hex.EncodeToString(mac(Secret+r.URL.Path+pairs.String()+string(text)+Secret))
		switch token := r.Header.Get("X-Tts-Access-Token"); {
		case err != nil: // the client has left
			return http.StatusBadRequest, nil
		case !signed || query.Get("app_key") != clientID || !m.hasCipher(r) || r.Method == http.MethodPost && json.Unmarshal(text, &body) != nil:
			return http.StatusUnauthorized, tiktokError(106001, m.breach("the signature or the body is wrong"))
		case !m.admits(token):
			return http.StatusUnauthorized, tiktokError(105002, "Expired credentials "+token)
		case m.lacksScopeFor(r):
			return http.StatusUnauthorized, tiktokError(105005, "Access denied. The app is not authorised to access this API.")
		case m.throttled(string(TikTok), 1):
			return http.StatusOK, tiktokError(36009002, "Slow down.")
		}
		answered := answer(r, body)
		if answered["code"] == tiktokNoScope {
			return http.StatusUnauthorized, answered
		}
		return http.StatusOK, answered
	})
}

func (m *Market) tiktokSearch(_ *http.Request, body tiktokBody) object {
	if len(body.SKUIDs) > 600 {
		return tiktokError(36009004, m.breach("the search takes 600 SKUs"))
	}
	known := slices.DeleteFunc(slices.Clone(m.listings), func(l *listing) bool { return !slices.Contains(body.SKUIDs, fmt.Sprint(l.model)) })
	return tiktokReply(object{"inventory": each(known, func(l *listing) object {
		var total int64
		var warehouses []object
		for location, shown := range l.shown {
			total, warehouses = total+shown, append(warehouses, object{"warehouse_id": location, "available_quantity": shown})
		}
		return object{"skus": []object{{"id": fmt.Sprint(l.model), "seller_sku": l.shownSKU(), "total_available_quantity": total, "warehouse_inventory": warehouses}}}
	})})
}

func (m *Market) tiktokUpdate(r *http.Request, body tiktokBody) object {
	var failures []object
	for _, sku := range body.SKUs {
		l := m.byModel(sku.ID)
		if l == nil || l.item != number(r.PathValue("product")) || l.refused {
			failures = append(failures, object{"code": 12052700, "message": Refusal, "detail": object{"sku_id": sku.ID}})
			continue
		}
		var named []string
		for _, level := range sku.Levels {
			named = append(named, level.Warehouse)
		}
		if l.leavesOutWarehouse(named) {
			failures = append(failures, object{"code": 12052516, "message": m.breach("%s needs all of its warehouses", l.sku), "detail": object{"sku_id": sku.ID}})
			continue
		}
		for _, level := range sku.Levels {
			m.write(l, level.Warehouse, level.Quantity)
		}
	}
	return tiktokReply(object{"errors": failures})
}

func (m *Market) tiktokOrders(r *http.Request, body tiktokBody) object {
	size := number(r.FormValue("page_size"))
	if size < 1 || size > 100 {
		return tiktokError(36009004, m.breach("a page has 1 to 100 orders"))
	}
	orders, next := page(m.changed(time.Unix(body.From, 0), time.Unix(body.Until-1, 0), anyOrder), r.FormValue("page_token"), int(size))
	return tiktokReply(object{"next_page_token": next, "orders": each(orders, tiktokOrder)})
}

func (m *Market) tiktokOrderDetails(r *http.Request, _ tiktokBody) object {
	ids := strings.Split(r.FormValue("ids"), ",")
	orders := slices.DeleteFunc(slices.Clone(m.orders), func(o *Order) bool { return !slices.Contains(ids, o.ID) })
	return tiktokReply(object{"orders": each(orders, tiktokOrder)})
}

func tiktokOrder(o *Order) object {
	var units []object
	for _, l := range o.Lines {
		for i := range l.Quantity {
			status := min(o.stage(), ready)
			if i < l.Shipped {
				status = shipped
			} else if i >= l.current() || o.Cancelled {
				status = cancelled
			}
			units = append(units, object{
				"sku_id": fmt.Sprint(l.sold.model), "seller_sku": l.shownSKU(),
				"display_status": tiktokStatus[status], "sale_price": decimal(Price - l.Discount), "currency": "USD",
				"item_tax": []object{{"tax_type": "SALES_TAX", "tax_amount": decimal(l.Tax)}},
			})
		}
	}
	order := object{
		"id": o.ID, "status": tiktokStatus[o.stage()], "create_time": unix(o.Created), "update_time": unix(o.Updated), "collection_time": unix(o.ShipTime),
		"is_cod": o.Cash, "warehouse_id": Location, "line_items": units,
		"payment":          object{"total_amount": decimal(o.total()), "shipping_fee": decimal(o.Postage), "currency": "USD"},
		"fulfillment_type": map[bool]string{false: "FULFILLMENT_BY_SELLER", true: "FULFILLMENT_BY_TIKTOK"}[o.PlatformFulfilled], "recipient_address": object{"name": Buyer, "region_code": o.Country},
	}
	if o.Paid {
		order["paid_time"] = unix(o.Created)
	}
	for _, field := range o.Garbled {
		order[field] = []string{"garbled"}
	}
	return order
}
