package catalog

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/sku"
)

// Product is a master SKU. With components it is a kit.
type Product struct {
	SKU        sku.Master
	Name       string
	Components []Component
	Revision   Revision
}

// Same reports whether the two say the same, whatever their revisions.
func (p Product) Same(other Product) bool {
	return p.SKU == other.SKU && p.Name == other.Name && slices.Equal(p.Components, other.Components)
}
