package blackbox

import "fmt"

// purchaseOrder names an order after its warehouse, which is how a row's owner is told.
func (x *trial) purchaseOrder() (create, key string) {
	warehouse := x.oneOf("east", "west")
	key = fmt.Sprintf(`"purchaseOrderId": "%s.%s"`, warehouse, x.fresh())
	return fmt.Sprintf(`%s, "supplier": "s", "warehouseId": %q, %s, %s`, key, warehouse, someday, mugLines), key
}

func (x *trial) purchaseCalls() generators {
	step := func(rest string) func() string {
		return func() string {
			create, key := x.purchaseOrder()
			x.arrange("CreatePurchaseOrder", "%s", create)
			return key + ", " + rest
		}
	}
	return generators{
		"CreatePurchaseOrder": func() string {
			create, _ := x.purchaseOrder()
			return create
		},
		"ReceivePurchaseOrder": step(`"lines": [{"sku": "MUG", "quantity": 3}]`),
		"AmendPurchaseOrder":   step(`"lines": [{"sku": "MUG", "quantity": 1}]`),
		"ClosePurchaseOrder":   step(`"reason": "r"`),
	}
}
