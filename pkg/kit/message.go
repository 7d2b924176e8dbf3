package kit

import "github.com/tallyport/tallyport/pkg/sku"

// ItemMessage is a quantity of a master SKU in any service's contract.
type ItemMessage interface {
	GetSku() string
	GetQuantity() int64
}

// Message is a kit in any service's contract.
type Message[I ItemMessage] interface {
	ItemMessage
	GetRecipe() []I
	GetInnerKits() []I
}

// Items reads a recipe from its messages.
func Items[I ItemMessage](messages []I) (items []sku.Item) {
	for _, m := range messages {
		items = append(items, sku.Item{SKU: sku.Master(m.GetSku()), Quantity: m.GetQuantity()})
	}
	return items
}

// Read reads kits from their messages.
func Read[M Message[I], I ItemMessage](messages []M) (kits List) {
	for _, m := range messages {
		kits = append(kits, Kit{SKU: sku.Master(m.GetSku()), Quantity: m.GetQuantity(), Recipe: Items(m.GetRecipe()), Inner: Items(m.GetInnerKits())})
	}
	return kits
}
