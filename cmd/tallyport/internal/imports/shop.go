package imports

import (
	"cmp"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
)

// oneShop keeps an ERP's file of several shops from going into one channel. It holds the first
// shop's name, which is the ERP's own and no channel id.
type oneShop string

func (first *oneShop) check(row *table.Row) {
	if row.Filled(fieldChannel) || !row.Filled(fieldShop) {
		return
	}
	shop := oneShop(row.Label(fieldShop))
	*first = cmp.Or(*first, shop)
	if shop != *first {
		row.Fail("%s after %q: import each shop's rows into its own channel, or pass --columns shop= if they are one", row.Describe(fieldShop), *first)
	}
}
