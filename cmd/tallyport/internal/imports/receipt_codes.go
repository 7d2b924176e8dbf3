package imports

import (
	"context"
	"fmt"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// unordered returns the lines whose SKU the order did not ask for.
func (d *delivery) unordered(order *transferv1.PurchaseOrder) (lines []*transferv1.ReceiptItem) {
	ordered := map[string]bool{}
	for _, l := range order.GetLines() {
		ordered[l.GetSku()] = l.GetOrdered() > 0
	}
	for _, line := range d.lines {
		if !ordered[line.GetSku()] {
			lines = append(lines, line)
		}
	}
	return lines
}

// identify turns the warehouse's own item codes into master SKUs. A SKU that was ordered is taken as it is.
func (d *delivery) identify(ctx context.Context, to *client.Client, order *transferv1.PurchaseOrder) error {
	lines := d.unordered(order)
	if len(lines) == 0 {
		return nil
	}
	request := &skumappingv1.IdentifyProductsRequest{WarehouseId: order.GetWarehouseId()}
	for _, line := range lines {
		request.Codes = append(request.Codes, line.GetSku())
	}
	found, err := to.SKUMapping.IdentifyProducts(ctx, request)
	if err != nil {
		return about(d.order, err)
	}
	var ordered []string
	for _, l := range order.GetLines() {
		ordered = append(ordered, l.GetSku())
	}
	for i, match := range found.GetMatches() {
		code, master := lines[i].GetSku(), match.GetItemCodeOf()
		meant := withZeros(code, ordered)
		switch {
		case master == "" && meant != "" && !match.GetIsProduct():
			return fmt.Errorf("purchase order %s has no %s, but has %s, whose zeros a spreadsheet may have dropped: write them again, or else add %[2]s to the order",
				d.order, code, meant)
		case master == "" || master == code:
		case match.GetIsProduct():
			return fmt.Errorf("purchase order %s: %s is a product, and also the item code of %s in %s: write %[3]s if that came, or else add %[2]s to the order",
				d.order, code, master, order.GetWarehouseId())
		default:
			lines[i].Sku = master
		}
	}
	return nil
}
