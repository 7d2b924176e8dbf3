package simulator

import (
	"net/http"
	"slices"
	"strings"
)

// shopeeMaxOffset is a guess. Shopee's reference has an error for it, and no number.
const shopeeMaxOffset = 5000

func (m *Market) routeShopeeProducts() {
	m.shopeeCall("GET /api/v2/product/get_item_list", m.shopeeItemList)
	m.shopeeCall("GET /api/v2/product/get_item_base_info", m.shopeeItemInfo)
}

// shopeeStatus has every seventh item unlisted, which can be put on sale again at any time.
func (p *product) shopeeStatus() string {
	switch {
	case len(p.listings) == 0:
		return "SELLER_DELETE"
	case p.id%7 == 0:
		return "UNLIST"
	default:
		return "NORMAL"
	}
}

func (m *Market) shopeeItemList(r *http.Request) object {
	offset, size, statuses := int(number(r.FormValue("offset"))), int(number(r.FormValue("page_size"))), r.URL.Query()["item_status"]
	if r.FormValue("offset") == "" || offset > shopeeMaxOffset || size < 1 || size > 100 || len(statuses) == 0 {
		return shopeeError("error_param", m.breach("get_item_list needs a low offset, a page of 1 to 100, and statuses"))
	}
	if m.catalogue.denied {
		return shopeeError("error_api_permission", "This app type has no permission to this API.")
	}
	all := m.products(number(r.FormValue("update_time_from")), number(r.FormValue("update_time_to")))
	all = slices.DeleteFunc(all, func(p *product) bool { return !slices.Contains(statuses, p.shopeeStatus()) })
	end := min(offset+size, len(all))
	return shopeeReply(object{
		"total_count": len(all), "has_next_page": end < len(all), "next_offset": end,
		"item": each(all[min(offset, end):end], func(p *product) object {
			return object{"item_id": p.id, "item_status": p.shopeeStatus(), "update_time": unix(p.updated)}
		}),
	})
}

func (m *Market) shopeeItemInfo(r *http.Request) object {
	ids := strings.Split(r.FormValue("item_id_list"), ",")
	if len(ids) > 50 {
		return shopeeError("error_param", m.breach("get_item_base_info takes 50 items"))
	}
	items := []object{}
	for _, id := range ids {
		item := number(id)
		l := m.find(func(l *listing) bool { return l.item == item })
		switch {
		case l == nil:
		case l.model != 0:
			items = append(items, object{"item_id": item, "item_name": l.title, "item_sku": shopeeParentSKU, "has_model": true})
		default:
			items = append(items, object{
				"item_id": item, "item_name": l.title, "item_sku": l.shownSKU(), "has_model": false, "gtin_code": l.barcode,
				"is_fulfillment_by_shopee": l.theirs, "stock_info_v2": l.shopeeStock(),
			})
		}
	}
	return shopeeReply(object{"item_list": items})
}

// shopeeParentSKU is that of every item with variations.
const shopeeParentSKU = "parent"

// shopeeSKUs are a line's SKUs for its item and for its model.
func (l Line) shopeeSKUs() (item, model string) {
	if l.sold.item != 0 && l.sold.model == 0 {
		return l.shownSKU(), ""
	}
	return shopeeParentSKU, l.shownSKU()
}
