package simulator

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Shopee has no word for an order that is partly shipped.
var shopeeStatus = map[stage]string{unpaid: "UNPAID", ready: "READY_TO_SHIP", partlyShipped: "PROCESSED", shipped: "SHIPPED", cancelled: "CANCELLED"}

func (m *Market) routeShopee() {
	m.route("POST /api/v2/auth/access_token/get", func(r *http.Request) (int, object) {
		var body struct {
			Token   string `json:"refresh_token"`
			Partner int64  `json:"partner_id"`
			Shop    int64  `json:"shop_id"`
		}
		if json.NewDecoder(r.Body).Decode(&body) != nil || body.Partner != partnerID || body.Shop != shopID || !shopeeSigned(r, "") {
			return http.StatusForbidden, shopeeError("error_sign", m.breach("the token call is malformed"))
		} else if !m.grant(body.Token) {
			return http.StatusOK, shopeeError("refresh_token_expired", "The token "+body.Token+" has expired.")
		}
		return http.StatusOK, object{"error": "", "access_token": m.tokens.access, "refresh_token": m.tokens.refresh, "expire_in": tokenLife.Seconds()}
	})
	m.routeShopeeProducts()
	m.shopeeCall("GET /api/v2/product/get_model_list", m.shopeeModels)
	m.shopeeCall("POST /api/v2/product/update_stock", m.shopeeUpdate)
	m.routeShopeeReturns()
	m.shopeeCall("GET /api/v2/order/get_order_list", m.shopeeOrders)
	m.shopeeCall("GET /api/v2/order/get_order_detail", m.shopeeDetails)
	m.shopeeCall("GET /api/v2/order/get_booking_list", m.shopeeBookings)
	m.shopeeCall("GET /api/v2/order/get_booking_detail", m.shopeeBookingDetails)
}

func shopeeError(code, message string) object { return object{"error": code, "message": message} }

func shopeeReply(response object) object { return object{"error": "", "response": response} }

func shopeeSigned(r *http.Request, shop string) bool {
	q := r.URL.Query()
	return fresh(q.Get("timestamp")) && q.Get("sign") == hex.EncodeToString(mac(fmt.Sprint(partnerID)+r.URL.Path+q.Get("timestamp")+shop))
}

func (m *Market) shopeeCall(pattern string, answer func(*http.Request) object) {
	m.route(pattern, func(r *http.Request) (int, object) {
		switch token := r.FormValue("access_token"); {
		case number(r.FormValue("partner_id")) != partnerID || !m.isShopeeShop(number(r.FormValue("shop_id"))) || !shopeeSigned(r, token+r.FormValue("shop_id")):
			return http.StatusForbidden, shopeeError("error_sign", m.breach("the signature is wrong"))
		case !m.admits(token):
			return http.StatusForbidden, shopeeError("invalid_acceess_token", "Invalid access_token "+token)
		case m.lacksScopeFor(r):
			return http.StatusForbidden, shopeeError("error_api_permission", "This app type has no permission to this API.")
		case number(r.FormValue("shop_id")) == SecondShop && !strings.HasPrefix(r.URL.Path, "/api/v2/shop/"):
			return http.StatusOK, shopeeReply(object{})
		case m.throttled(string(Shopee), 1):
			return http.StatusOK, shopeeError("error_rate_limit", "Slow down.")
		}
		return http.StatusOK, answer(r)
	})
}

func (m *Market) shopeeModels(r *http.Request) object {
	models := slices.DeleteFunc(slices.Clone(m.listings), func(l *listing) bool { return l.item != number(r.FormValue("item_id")) })
	if len(models) == 0 {
		return shopeeError("error_item_not_found", "No such item.")
	}
	return shopeeReply(object{"model": each(models, func(l *listing) object {
		return object{"model_id": l.model, "model_sku": l.shownSKU(), "gtin_code": l.barcode, "is_fulfillment_by_shopee": l.theirs, "stock_info_v2": l.shopeeStock()}
	})})
}

func (l *listing) shopeeStock() object {
	var stock []object
	for location, shown := range l.shown {
		stock = append(stock, object{"location_id": location, "stock": shown})
	}
	return object{"seller_stock": stock, "summary_info": l.shopeeSummary()}
}

func (m *Market) shopeeUpdate(r *http.Request) object {
	var body struct {
		Item   int64 `json:"item_id"`
		Models []struct {
			ID    int64 `json:"model_id"`
			Stock []struct {
				Location string `json:"location_id"`
				Stock    int64  `json:"stock"`
			} `json:"seller_stock"`
		} `json:"stock_list"`
	}
	if json.NewDecoder(r.Body).Decode(&body) != nil || len(body.Models) < 1 || len(body.Models) > 50 {
		return shopeeError("error_param", m.breach("update_stock takes 1 to 50 models"))
	}
	var done, failed []object
	for _, model := range body.Models {
		l := m.find(func(l *listing) bool { return l.item == body.Item && l.model == model.ID })
		if l == nil || l.refused {
			failed = append(failed, object{"model_id": model.ID, "failed_reason": Refusal})
			continue
		}
		after := maps.Clone(l.shown)
		for _, s := range model.Stock {
			after[cmp.Or(s.Location, Location)] = s.Stock
		}
		if total(after) < l.reserved {
			failed = append(failed, object{"model_id": model.ID, "failed_reason": "Total stock must be more than reserved stock."})
			continue
		}
		for _, s := range model.Stock {
			m.write(l, s.Location, s.Stock)
			done = append(done, object{"model_id": model.ID, "location_id": s.Location, "stock": s.Stock})
		}
	}
	answer := shopeeReply(object{"success_list": done, "failure_list": failed})
	if len(failed) > 0 {
		answer["error"] = "error_busi_update_stock_failed"
	}
	return answer
}

func (m *Market) shopeeOrders(r *http.Request) object {
	from, to, size := time.Unix(number(r.FormValue("time_from")), 0), time.Unix(number(r.FormValue("time_to")), 0), number(r.FormValue("page_size"))
	if r.FormValue("time_range_field") != "update_time" || to.Before(from) || to.Sub(from) > 15*24*time.Hour || size < 1 || size > 100 {
		return shopeeError("error_param", m.breach("the window from %s to %s, or the page of %d, is not allowed", from, to, size))
	}
	orders, next := page(m.changed(from, to, anyOrder), r.FormValue("cursor"), int(size))
	return shopeeReply(object{"more": next != "", "next_cursor": next, "order_list": each(orders, func(o *Order) object { return object{"order_sn": o.ID} })})
}

func (m *Market) shopeeDetails(r *http.Request) object {
	ids := strings.Split(r.FormValue("order_sn_list"), ",")
	if len(ids) > 50 {
		return shopeeError("error_param", m.breach("get_order_detail takes 50 orders"))
	}
	if slices.ContainsFunc(ids, func(id string) bool { return len(m.order(id).Garbled) > 0 }) {
		return shopeeError("error_data", "parse data failed")
	}
	return shopeeReply(object{"order_list": each(ids, func(id string) object {
		o := m.order(id)
		order := object{
			"order_sn": o.ID, "order_status": shopeeStatus[o.stage()], "currency": "USD", "cod": o.Cash, "region": o.Country,
			"create_time": unix(o.Created), "update_time": unix(o.Updated), "message_to_seller": "From " + Buyer, "advance_package": o.MatchedTo != "",
		}
		if o.MatchedTo != "" {
			order["booking_sn"] = o.MatchedTo
		}
		optional := object{
			"total_amount":     json.Number(decimal(o.total())),
			"fulfillment_flag": map[bool]string{false: "fulfilled_by_cb_seller", true: "fulfilled_by_shopee"}[o.PlatformFulfilled],
			"item_list": each(o.Lines, func(l Line) object {
				itemSKU, modelSKU := l.shopeeSKUs()
				return object{
					"item_id": l.sold.item, "model_id": l.sold.model, "item_sku": itemSKU, "model_sku": modelSKU,
					"model_quantity_purchased": l.Quantity, "cancelled_qty": l.Removed, "model_discounted_price": json.Number(decimal(Price)),
					"product_location_id": []string{l.at()},
				}
			}),
		}
		if o.Paid {
			optional["pay_time"] = unix(o.Created)
		}
		if ordered, sent := o.units(); sent > 0 && sent == ordered {
			optional["pickup_done_time"] = unix(o.ShipTime)
		}
		for field := range strings.SplitSeq(r.FormValue("response_optional_fields"), ",") {
			order[field] = optional[field]
		}
		return order
	})})
}
