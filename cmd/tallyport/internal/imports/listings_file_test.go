package imports

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	"github.com/tallyport/tallyport/pkg/sku"
)

// readListingIDs gives each listing as its name and its items.
func readListingIDs(path string, o Options, r *report) (rows []string, err error) {
	run := &listingsRun{Listings: &Listings{File: path, Channel: "shop", Options: o}, report: r, byCode: map[sku.Listing]*listing{}}
	err = o.eachRow(path, listingLayouts, r, run.read)
	for _, l := range run.listings {
		ids := l.message("shop").GetPlatformIds()
		items := []string{ids.GetItemId() + "/" + ids.GetModelId()}
		for _, more := range ids.GetMoreItems() {
			items = append(items, more.GetItemId()+"/"+more.GetModelId())
		}
		rows = append(rows, fmt.Sprint(l.code, "=", strings.Join(items, "+")))
	}
	return rows, err
}

const shopeeHeader = "et_title_product_id,et_title_variation_id,et_title_variation_name,et_title_parent_sku,et_title_variation_sku / "

func TestOneSKUMayBeOnSeveralItemsOfAFile(t *testing.T) {
	var tooMany strings.Builder
	for item := range maxItems + 1 {
		fmt.Fprint(&tooMany, " / mug,A,", item+1)
	}
	checkFiles(t, []fileCase{
		{lines: shopeeHeader + "11,21,Red,,A / 12,0,,A, / 11,21,Red,,A", want: "A=11/21+12/0"},
		{lines: "listing,part,sku,item id,model id / set,1,A,11, / set,2,B,11,21 / set,1,A,12,22", want: "set=11/21+12/22"},
		{lines: "listing,sku,item id / mug,A,11 / mug,B,12", note: `listing "mug" is 1 x B here but 1 x A`},
		{lines: "listing,sku,item id" + tooMany.String(), note: "is on more than 50 items"},
	}, readListingIDs)
}

func TestAVariationWithNoSKUIsNamedByItsIDs(t *testing.T) {
	checkFiles(t, []fileCase{
		{lines: shopeeHeader + "11,21,Red,MUG, / 11,22,Blue,MUG, / 12,0,,PAN, / 13,0,,,", want: "11-21=11/21 11-22=11/22 PAN=12/0 13-0=13/0"},
		{lines: "et_title_product_id,et_title_variation_id,et_title_parent_sku / 11,21,MUG / 12,0,PAN", want: "11-21=11/21 PAN=12/0"},
		{lines: shopeeHeader + "11,21,,MUG, / 11,22,,MUG,", note: "has neither a name nor a SKU"},
		{lines: "product_id,product_name,sku_id,seller_sku / 11,Mug,21,", want: "21=11/21"},
		{lines: "Handle,Option1 Value,Variant SKU / mug,Red,", note: `the file has no id for the variation "Red"`},
	}, readListingIDs)

	readOrderItems := func(path string, o Options, r *report) (rows []string, err error) {
		err = o.eachRow(path, orderLayouts, r, func(row *table.Row) error {
			rows = append(rows, string(itemOf(row).Listing))
			r.good(row)
			return nil
		})
		return rows, err
	}
	checkFiles(t, []fileCase{
		{lines: "Order ID,Order Status,SKU ID,Seller SKU,Quantity / 5,To ship,21,,1 / 5,To ship,22,A,1", want: "21 A"},
		{
			lines: "Order ID,Order Status,Parent SKU Reference No.,SKU Reference No.,Variation Name,Quantity / 5,To ship,MUG,,Red,1",
			note:  `the file has no id for the variation "Red"`,
		},
	}, readOrderItems)
}
