package imports

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/known"
	"github.com/tallyport/tallyport/pkg/sku"
)

// checkZeros refuses a SKU that is a known one without its leading zeros, as 88 beside 0088.
func (f *purchaseFile) checkZeros(ctx context.Context, c *client.Client, path string) error {
	if f.NewSKUs || len(f.numbered) == 0 {
		return nil
	}
	products, err := known.LoadProducts(ctx, c)
	if err != nil {
		return uncheckedZeros(err, "--sku-mapping-address")
	}
	stocked, err := known.LoadStocked(ctx, c, "", nil)
	if err != nil {
		return uncheckedZeros(err, "--inventory-address")
	}
	padded := map[sku.Master]sku.Master{}
	for _, existing := range slices.AppendSeq(slices.Collect(maps.Keys(products)), maps.Keys(stocked)) {
		bare := sku.Master(strings.TrimLeft(string(existing), "0"))
		_, isProduct := products[bare]
		if !isProduct && !stocked[bare] {
			padded[bare] = existing
		}
	}
	for _, row := range f.numbered {
		if padded[row.master] != "" {
			f.report.bad(table.Place{Path: path, Line: row.line},
				"there is no SKU %s, but there is %s, whose zeros a spreadsheet may have dropped: write them again, or pass --new-skus if %[1]s is another", row.master, padded[row.master])
		}
	}
	return nil
}

// numberedRow has a SKU of only digits.
type numberedRow struct {
	master sku.Master
	line   int
}

func uncheckedZeros(cause error, addressFlag string) error {
	return fmt.Errorf("SKUs of only digits cannot be checked for lost leading zeros (%s): pass %s, or --new-skus to take them as they are", operator.Explain(cause), addressFlag)
}
