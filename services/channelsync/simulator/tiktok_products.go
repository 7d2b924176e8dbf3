package simulator

import (
	"fmt"
	"net/http"
)

// tiktokNoScope comes with the HTTP status of a refused token.
const tiktokNoScope = 105005

func (m *Market) tiktokProducts(r *http.Request, body tiktokBody) object {
	size := number(r.FormValue("page_size"))
	if size < 1 || size > 100 {
		return tiktokError(36009004, m.breach("a page has 1 to 100 products"))
	}
	if m.catalogue.denied {
		return tiktokError(tiktokNoScope, "Access denied. The app is not authorized to access the endpoint.")
	}
	products, next := page(m.products(body.From, 0), r.FormValue("page_token"), int(size))
	return tiktokReply(object{"next_page_token": next, "products": each(products, func(p *product) object {
		found := object{"id": fmt.Sprint(p.id), "status": "DELETED", "update_time": unix(p.updated)}
		found["skus"] = each(p.listings, func(l *listing) object {
			found["title"], found["status"] = l.title, "ACTIVATE"
			return object{"id": fmt.Sprint(l.model), "seller_sku": l.shownSKU()}
		})
		return found
	})})
}
