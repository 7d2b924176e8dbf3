package shopee

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/variation"
)

// goods is how Shopee says what a line is of.
type goods struct {
	Item     int64       `json:"item_id"`
	Model    int64       `json:"model_id"`
	ItemSKU  sku.Listing `json:"item_sku"`
	ModelSKU sku.Listing `json:"model_sku"`
}

// names returns the listing. A variation with no SKU does not take its item's, which stands for
// its sister variations too. An earlier release did so, and its orders have that as the former name.
func (g goods) names() (name, formerly sku.Listing) {
	own, parents := sku.Listing(strings.TrimSpace(string(g.ModelSKU))), sku.Listing(strings.TrimSpace(string(g.ItemSKU)))
	byIDs := variation.Shopee(fmt.Sprint(g.Item), fmt.Sprint(g.Model))
	if own == "" && g.Model != 0 {
		return byIDs, parents
	}
	return cmp.Or(own, parents, byIDs), ""
}
