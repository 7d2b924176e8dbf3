package stock

import "strings"

// PurchaseOrderID names a purchase order. Inventory treats one as a transfer from outside.
type PurchaseOrderID string

// purchaseMark keeps purchase orders apart from transfers, whose ids have no tab. It is stored.
const purchaseMark = "purchase\t"

// AsTransfer returns the id that the order's units are held under.
func (id PurchaseOrderID) AsTransfer() TransferID { return TransferID(purchaseMark + id) }

// Split returns a transfer's own id, or else the purchase order that it stands for.
func (id TransferID) Split() (TransferID, PurchaseOrderID) {
	purchase, is := strings.CutPrefix(string(id), purchaseMark)
	if is {
		return "", PurchaseOrderID(purchase)
	}
	return id, ""
}

// cause labels the entries of a transfer or a purchase order.
func (id TransferID) cause() Cause {
	_, purchase := id.Split()
	if purchase != "" {
		return CausePurchased
	}
	return CauseTransferred
}
