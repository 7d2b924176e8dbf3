// Package replenishment says how many units to send, buy or pack, and by when.
//
// A Book adds the ledger up into a Shelf for each SKU and warehouse. A Planner takes one SKU's shelves at a
// time, finds each one's rate of sale, source and lead time, and gives Advice. It forecasts nothing: every
// figure is a sum or a product that a buyer can check by hand.
package replenishment

import "github.com/tallyport/tallyport/services/reporting/internal/costing"

type (
	// WarehouseID names a warehouse.
	WarehouseID = costing.WarehouseID
	// Document is a transfer or a purchase order.
	Document = costing.Document
)
