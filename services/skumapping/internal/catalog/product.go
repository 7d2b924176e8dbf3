package catalog

import (
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Product is a master SKU. With components it is a kit. Its JSON form is stored.
type Product struct {
	SKU           sku.Master      `json:"sku"`
	Name          string          `json:"name"`
	Components    []Component     `json:"components,omitempty"`
	GTIN          sku.GTIN        `json:"gtin,omitzero"`
	HSCode        string          `json:"hs_code,omitzero"`
	DeclaredValue money.Money     `json:"declared_value,omitzero"`
	WeightGrams   int64           `json:"weight_grams,omitzero"`
	Size          Size            `json:"size,omitzero"`
	Warehouses    []WarehouseItem `json:"warehouses,omitempty"`
	Revision      Revision        `json:"revision"`
}

// Size is the sides of one unit's box, in millimetres. The zero Size is not known.
type Size struct {
	Length int64 `json:"length"`
	Width  int64 `json:"width"`
	Height int64 `json:"height"`
}

// Ref names the product.
func (p Product) Ref() Ref { return ProductRef(p.SKU) }

// WarehouseID names a warehouse. It is taken on trust.
type WarehouseID string

// WarehouseItem is how one warehouse knows a product.
type WarehouseItem struct {
	Warehouse WarehouseID `json:"warehouse"`
	Code      sku.Master  `json:"code,omitzero"`
	Bin       string      `json:"bin,omitzero"`
}

// In returns how a warehouse knows the product, if it does.
func (p Product) In(warehouse WarehouseID) WarehouseItem {
	for _, item := range p.Warehouses {
		if item.Warehouse == warehouse {
			return item
		}
	}
	return WarehouseItem{}
}
