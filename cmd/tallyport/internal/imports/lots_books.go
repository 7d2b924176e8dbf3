package imports

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
)

type rowLots = map[rowKey][]*inventoryv1.Lot

// lotsByRow reads the lots of a warehouse or, with none named, of all.
func lotsByRow(ctx context.Context, c *client.Client, warehouse string) (rowLots, error) {
	lots := rowLots{}
	for l, err := range operator.Lots(ctx, c, &inventoryv1.ListLotsRequest{WarehouseId: warehouse}) {
		if err != nil {
			return nil, err
		}
		key := rowKey{l.GetWarehouseId(), sku.Master(l.GetSku())}
		lots[key] = append(lots[key], l)
	}
	return lots, nil
}

// bookedLots has lots as they are before an import, by warehouse.
type bookedLots map[string]rowLots

// of returns a row's lots. It reads each warehouse once.
func (b bookedLots) of(ctx context.Context, c *client.Client, key rowKey) ([]*inventoryv1.Lot, error) {
	if b[key.warehouse] == nil {
		lots, err := lotsByRow(ctx, c, key.warehouse)
		if err != nil {
			return nil, err
		}
		b[key.warehouse] = lots
	}
	return b[key.warehouse][key], nil
}

// lostZeros says why a lot number is in doubt, if it is a known one without its leading zeros.
// Taken for a new lot, it would slip a recall. The row's own lots are known, and so are others.
func (b bookedLots) lostZeros(ctx context.Context, c *client.Client, key rowKey, id lot.ID, others []string) (why string, err error) {
	if !allDigits(string(id)) {
		return "", nil
	}
	lots, err := b.of(ctx, c, key)
	known := slices.Clone(others)
	for _, l := range lots {
		known = append(known, l.GetLot())
	}
	meant := withZeros(string(id), known)
	if meant == "" {
		return "", err
	}
	return fmt.Sprintf(zerosDropped+"book it first with `tallyport stock adjust`", key.master, id, meant), nil
}

const zerosDropped = "%s has no lot %q, but has %q, whose zeros a spreadsheet may have dropped: write them again, or if this is another lot, "

func allDigits(id string) bool { return id != "" && strings.Trim(id, "0123456789") == "" }

// withZeros returns the known number that an unknown one is but for its leading zeros, if any.
func withZeros(id string, known []string) string {
	i := slices.IndexFunc(known, func(each string) bool { return strings.TrimLeft(each, "0") == id })
	if i < 0 || slices.Contains(known, id) {
		return ""
	}
	return known[i]
}

type lotsBySKU = map[string][]string

// checkLotZeros is lostZeros for goods on their way, whose lot may be known in any warehouse, or among others.
func checkLotZeros[L interface {
	GetSku() string
	GetLot() string
}](ctx context.Context, c *client.Client, lines []L, others lotsBySKU) error {
	known := lotsBySKU{}
	for _, line := range lines {
		master, id := line.GetSku(), line.GetLot()
		if !allDigits(id) {
			continue
		}
		_, read := known[master]
		if !read {
			lots, err := client.Collect(operator.Lots(ctx, c, &inventoryv1.ListLotsRequest{Sku: master}))
			if err != nil {
				return err
			}
			known[master] = slices.Clone(others[master])
			for _, l := range lots {
				known[master] = append(known[master], l.GetLot())
			}
		}
		meant := withZeros(id, known[master])
		if meant != "" {
			return fmt.Errorf(zerosDropped+"add a letter to its number", master, id, meant)
		}
	}
	return nil
}
