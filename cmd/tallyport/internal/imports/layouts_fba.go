package imports

import "github.com/tallyport/tallyport/cmd/tallyport/internal/table"

// The fields that only Amazon's reports of FBA stock have.
const (
	fieldFNSKU         table.Field = "fnsku"
	fieldFulfillable   table.Field = "fulfillable"
	fieldUnfulfillable table.Field = "unfulfillable"
	fieldResearching   table.Field = "researching"
	// fieldTransshipped is units between two of Amazon's centres, where they are not part of fieldReserved.
	fieldTransshipped     table.Field = "fc_transfer"
	fieldInboundShipped   table.Field = "inbound_shipped"
	fieldInboundReceiving table.Field = "inbound_receiving"
)

const fbaStock = "Amazon FBA inventory"

// manageFBAInventory is the report GET_FBA_MYI_ALL_INVENTORY_DATA, or the same without archived listings.
var manageFBAInventory = table.Layout{
	Name: fbaStock,
	Columns: columns{
		fieldListing: {"sku"}, fieldFNSKU: {"fnsku"}, fieldPlatform: {"afn-listing-exists"},
		fieldFulfillable: {"afn-fulfillable-quantity"}, fieldReserved: {"afn-reserved-quantity"}, fieldTransshipped: {"afn-fc-transfer-quantity"},
		fieldUnfulfillable: {"afn-unsellable-quantity"}, fieldResearching: {"afn-researching-quantity"},
		fieldInboundShipped: {"afn-inbound-shipped-quantity"}, fieldInboundReceiving: {"afn-inbound-receiving-quantity"},
	},
	Required: required{{fieldListing}, {fieldFulfillable}},
	Known: []string{
		"asin", "product-name", "condition", "your-price", "mfn-listing-exists", "mfn-fulfillable-quantity", "afn-warehouse-quantity",
		"afn-total-quantity", "per-unit-volume", "afn-inbound-working-quantity", "afn-reserved-future-supply", "afn-future-supply-buyable",
		"afn-fulfillable-quantity-local", "afn-fulfillable-quantity-remote", "afn-onhand-buyable-quantity", "store",
	},
	Summed:   fieldFulfillable,
	Unquoted: true,
}

// fbaInventoryPlanning is the report GET_FBA_INVENTORY_PLANNING_DATA, which Seller Central calls FBA Inventory.
var fbaInventoryPlanning = table.Layout{
	Name: fbaStock,
	Columns: columns{
		fieldListing: {"sku"}, fieldFNSKU: {"fnsku"},
		fieldFulfillable: {"available"}, fieldReserved: {"Total Reserved Quantity"}, fieldTransshipped: {"fc-transfer"},
		fieldUnfulfillable: {"unfulfillable-quantity"}, fieldInboundShipped: {"inbound-shipped"},
	},
	Required: required{{fieldListing}, {fieldFNSKU}, {fieldFulfillable}, {fieldUnfulfillable}},
	Summed:   fieldFulfillable,
	Unquoted: true,
}
