package imports

import (
	"fmt"
	"slices"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

// bookedIn finds the delivery among an order's receipts, whatever flags that was sent with. One with
// no number and no time is any receipt that has its lines.
func (d *delivery) bookedIn(receipts []*transferv1.PurchaseEntry) *transferv1.PurchaseEntry {
	digest := digestOf(d.lines)
	for _, entry := range receipts {
		if digestOf(entry.GetLines()) == digest && (d.name == "" || d.name == operator.ReceiptName(entry)) {
			return entry
		}
	}
	return nil
}

// placeAmong settles whether a delivery that is not booked corrects a receipt, and refuses one that may repeat some goods.
func (d *delivery) placeAmong(receipts []*transferv1.PurchaseEntry, replace bool) error {
	d.replaces = slices.ContainsFunc(receipts, func(e *transferv1.PurchaseEntry) bool { return operator.ReceiptName(e) == d.name })
	switch {
	case d.replaces && !replace:
		return fmt.Errorf("purchase order %s has the receipt %q already, with other lines: pass --replace if these are all that it brought, "+
			"or import only the rows that are new, under another number with --receipt", d.order, d.name)
	case replace && !d.replaces:
		return fmt.Errorf("purchase order %s has no receipt %q to replace: name one of those in `tallyport purchase show` with --receipt", d.order, d.name)
	case d.name != "":
		return nil
	}
	inFile := map[string]bool{}
	for _, line := range d.lines {
		inFile[line.GetSku()] = true
	}
	for _, entry := range slices.Backward(receipts) {
		for _, line := range entry.GetLines() {
			if inFile[line.GetSku()] {
				return fmt.Errorf("purchase order %s has received %s already, and a file with no receipt number and no date may include those units: "+
					"if all its rows are new, give them a number with --receipt; if it corrects that one receipt, pass --receipt %q --replace",
					d.order, line.GetSku(), operator.ReceiptName(entry))
			}
		}
	}
	return nil
}

// receivedLots are the lots of some receipts, which may have been sold out since.
func receivedLots(receipts []*transferv1.PurchaseEntry) lotsBySKU {
	lots := lotsBySKU{}
	for _, entry := range receipts {
		for _, line := range entry.GetLines() {
			lots[line.GetSku()] = append(lots[line.GetSku()], line.GetLot())
		}
	}
	return lots
}
