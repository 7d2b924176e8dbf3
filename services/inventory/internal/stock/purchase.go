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

// takesBack reports whether a move undoes a purchase order's receipt.
func (id TransferID) takesBack(from, to Place) bool {
	_, purchase := id.Split()
	return purchase != "" && (from.Bucket == Free || from.Bucket == Damaged) && to == Place{from.Warehouse, Outside}
}

// takeBack removes units that never came. That is a fact, so orders that hold them are left short.
func (s *step) takeBack(e Entry) error {
	s.fact = true
	if e.From.Bucket == Free {
		return s.lose(e, "if more than that never came, count the shelf first")
	}
	scrap := Regrade{Row: RowKey{e.From.Warehouse, e.SKU}, Quantity: e.Quantity, From: GradeDamaged, To: GradeScrapped, Lot: e.Lot}
	return scrap.moveUnsellable(s, e)
}
