package imports

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/sku"
)

// A receipt is one call's worth of a return: units of one SKU and lot, in one condition.
//
// Its request id has two halves. The first stands for the return and the SKU, and the second for what the
// row says of them. The ledger keeps both, so it shows a row that was booked before, and one that has changed.
type receipt struct {
	row *returnRow
	content
	ofReturn, ofRow string
}

func (r receipt) requestID() string { return r.ofReturn + r.ofRow }

func digest(values ...any) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%#v", values)))
}

// returnKey tells a row's return from the order's others: by its number or, with none, by its day.
// A later file may give the time of day that an earlier one lacked.
func (r *returnRow) returnKey() string {
	if r.number != "" || r.when.at.IsZero() {
		return strings.ToUpper(r.number)
	}
	return r.when.at.Format(time.DateOnly)
}

// receiptsOf turns an order's rows into receipts, whose ids do not depend on the order of the rows.
func receiptsOf(rows []*returnRow, r *inventoryv1.Reservation) (receipts []receipt, err error) {
	shipped := sku.Totals{}
	for _, a := range r.GetAllocations() {
		shipped[sku.Master(a.GetSku())] += a.GetShipped()
	}
	alike := map[string]int{}
	for _, row := range rows {
		contents, err := contentsOf(&row.goods, r, shipped)
		if err != nil {
			return nil, err
		}
		if len(contents) == 0 && len(receipts) == 0 {
			return nil, errors.New("it has not shipped: import its shipment first")
		}
		for _, c := range contents {
			next := receipt{row: row, content: c, ofReturn: "return-" + digest(row.returnKey(), c.master) + "-"}
			next.ofRow = digest(row.condition, c.Lot.Folded(), c.quantity)
			alike[next.requestID()]++
			next.ofRow += fmt.Sprint("-", alike[next.requestID()])
			receipts = append(receipts, next)
		}
	}
	return receipts, nil
}

// hasChanged reports whether an earlier file had a row for this return and SKU that this file lacks.
func (r receipt) hasChanged(inFile []receipt, booked map[string]bool) bool {
	for id := range booked {
		if strings.HasPrefix(id, r.ofReturn) && !slices.ContainsFunc(inFile, func(other receipt) bool { return other.requestID() == id }) {
			return true
		}
	}
	return false
}
