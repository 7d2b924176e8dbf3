package imports

import "github.com/tallyport/tallyport/cmd/tallyport/internal/table"

// The fields, under the names that --columns takes.
const (
	fieldWarehouse table.Field = "warehouse"
	fieldSKU       table.Field = "sku"
	fieldListing   table.Field = "listing"
	fieldQuantity  table.Field = "quantity"
	fieldOrder     table.Field = "order"
)

type columns = map[table.Field][]string

var stockLayouts = []table.Layout{{
	Name:     "Tallyport stock",
	Columns:  columns{fieldWarehouse: {"warehouse", "warehouse id"}, fieldSKU: {"sku"}, fieldQuantity: {"quantity", "qty"}},
	Required: [][]table.Field{{fieldWarehouse}, {fieldSKU}, {fieldQuantity}},
}}

var orderLayouts = []table.Layout{{
	Name: "Tallyport orders",
	Columns: columns{
		fieldOrder: {"order", "order id"}, fieldSKU: {"sku"}, fieldListing: {"listing", "listing sku"}, fieldQuantity: {"quantity", "qty"},
	},
	Required: [][]table.Field{{fieldOrder}, {fieldSKU, fieldListing}, {fieldQuantity}},
}}
