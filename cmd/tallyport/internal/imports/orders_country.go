package imports

import (
	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	"github.com/tallyport/tallyport/pkg/country"
)

// readCountry takes an order's country from its first row that has one. A sale is recorded even if
// its country cannot be read, since its stock is gone wherever it goes.
func (r *ordersRun) readCountry(row *table.Row, o *order) {
	if o.country != "" || !hasValue(row, fieldCountry) {
		return
	}
	o.country = country.Read(row.Text(fieldCountry))
	choosesWarehouse := o.warehouse == "" && len(r.sellsFrom) > 1
	switch {
	case o.country != "" || !choosesWarehouse:
	case o.sold || r.AcceptShortfall:
		r.note(row.Place(), "%s, which is not a country: a new order goes by the channel's order of warehouses", row.Describe(fieldCountry))
	default:
		row.Fail("%s, which is not a country: write its code, such as US, or leave it blank", row.Describe(fieldCountry))
	}
}
