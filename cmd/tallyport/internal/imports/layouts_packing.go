package imports

import "github.com/tallyport/tallyport/cmd/tallyport/internal/table"

var packingLayouts = []table.Layout{{
	Name: "Tallyport packing list",
	Columns: columns{
		fieldSKU: {"sku", "master sku"}, fieldQuantity: {"quantity", "qty"}, fieldCarton: {"carton", "carton id", "carton no"},
		fieldValue: {"unit value", "declared value"}, fieldCurrency: {"currency"},
	},
	Required: required{{fieldSKU}, {fieldQuantity}},
}}
