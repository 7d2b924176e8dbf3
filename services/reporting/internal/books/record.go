package books

import (
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
)

// CostRecord is one of the transfer service's facts about cost. One of its pointers is set.
type CostRecord struct {
	Sequence   int64
	RecordTime time.Time

	Prices  *PurchasePrices
	Charge  *Charge
	Opening *OpeningCost
	Closing *Closing
}

// PurchasePrices are all of an order's.
type PurchasePrices struct {
	Order costing.DocumentID
	Lines map[sku.Master]costing.PurchasePrice
}

// ChargeKind is freight, duty or the like.
type ChargeKind string

// Charge is a charge as it now stands.
type Charge struct {
	costing.Charge
	Document   costing.Document
	Kind       ChargeKind
	CreateTime time.Time
	IsVoided   bool
}

// OpeningCost is that of a SKU in a warehouse.
type OpeningCost struct {
	costing.OpeningCost
	SKU       sku.Master
	Warehouse costing.WarehouseID
}
