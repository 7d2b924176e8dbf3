package imports

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

const (
	// handful is how many of a warehouse's SKUs any import may zero, and one in zeroedShare how many beyond that.
	handful     = 5
	zeroedShare = 5
	// maxNamed is how many rows, and orders of each, a refusal names.
	maxNamed = 50
)

// needsTime reports whether the count would change a row of which it may be older news.
func (o outcome) needsTime() bool { return o.verdict == hasHistory && o.echo == "" }

// checkTimes stops an import whose result depends on a time that nobody has given.
func (r *stockRun) checkTimes(outcomes []outcome) error {
	found := 0
	for _, o := range outcomes {
		if !o.needsTime() {
			continue
		}
		found++
		if found <= maxNamed {
			r.note(r.place(o.line), "the file says %d, but %s", o.quantity, o.why)
		}
	}
	if found == 0 {
		return nil
	}
	hint, onlyCosts := "", ""
	if len(r.costs.prices) > 0 {
		onlyCosts = ". To take only the file's unit costs, pass --costs-only"
	}
	file, err := os.Stat(r.File)
	if err == nil {
		hint = fmt.Sprintf(" (this copy was saved at %s, and its counts may be much older)", file.ModTime().Format(time.RFC3339))
	}
	return fmt.Errorf("the file does not give the time of its counts, and they could undo what has moved or been counted since (rows: %d). "+
		"Pass --as-of with the time at which they were taken%s, or --as-of now if that was just now%s", found, hint, onlyCosts)
}

// checkConflicts makes bad rows of the counts that give a lot another date than it has.
func (r *stockRun) checkConflicts(outcomes []outcome) error {
	for _, o := range outcomes {
		if o.verdict == conflicting {
			r.bad(r.place(o.line), "%s; if the file is right, run `tallyport lots correct-expiry` first", o.why)
		}
	}
	return r.requireGood(r.SkipInvalid)
}

// zeroes reports whether the count leaves a row nothing to sell, or would once it has its time.
func (o outcome) zeroes(before *inventoryv1.Stock) bool {
	switch {
	case before.GetPhysical() == 0:
		return false
	case o.quantity > 0: // as when production dates are taken for expiry dates
		return o.verdict == counted && o.physical == 0 && o.stopped > stopped(before)
	case o.needsTime():
		return !o.leftToSell || before.GetAvailable() > 0
	default:
		return o.verdict == counted && o.physical < before.GetPhysical()
	}
}

func tooManyZeroed(zeroed, stocked int) bool { return zeroed > handful && zeroed*zeroedShare > stocked }

// checkZeroing stops an import that looks like a file which was cut off.
func (r *stockRun) checkZeroing(ctx context.Context, c *client.Client, outcomes []outcome) error {
	if r.ConfirmZeroing {
		return nil
	}
	stocked, zeroed := map[string]int{}, map[string][]outcome{}
	for key, stock := range r.books {
		if stock.GetPhysical() > 0 {
			stocked[key.warehouse]++
		}
	}
	for _, o := range outcomes {
		if o.zeroes(r.books[o.rowKey]) {
			zeroed[o.warehouse] = append(zeroed[o.warehouse], o)
		}
	}
	var refusals []error
	for _, warehouse := range slices.Sorted(maps.Keys(zeroed)) {
		if !tooManyZeroed(len(zeroed[warehouse]), stocked[warehouse]) {
			continue
		}
		short, err := r.noteShortOrders(ctx, c, zeroed[warehouse])
		refusals = append(refusals, err, fmt.Errorf("it would zero %d of the %d stocked SKUs in %s, and leave orders %d units short. "+
			"Check that the file is whole, and any expiry dates in it; if it is right, pass --confirm-zeroing", len(zeroed[warehouse]), stocked[warehouse], warehouse, short))
	}
	return errors.Join(refusals...)
}

// noteShortOrders names the orders that hold units of rows that would be zeroed, and returns how many units they would lack.
func (r *stockRun) noteShortOrders(ctx context.Context, c *client.Client, zeroed []outcome) (units int64, err error) {
	named := 0
	for _, o := range zeroed {
		short := r.books[o.rowKey].GetReserved() - o.physical
		if short <= 0 || o.leftToSell {
			continue
		}
		units += short
		named++
		if named > maxNamed {
			continue
		}
		orders, err := holders(ctx, c, o.rowKey)
		if err != nil {
			return units, err
		}
		r.note(r.place(o.line), "%s in %s would be %d short%s", o.master, o.warehouse, short, orders)
	}
	return units, nil
}

// holders words the orders that hold units of a row, for a token that may list them.
func holders(ctx context.Context, c *client.Client, key rowKey) (string, error) {
	page, err := c.Inventory.ListReservations(ctx, &inventoryv1.ListReservationsRequest{Sku: string(key.master), PageSize: maxNamed})
	if client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_PERMISSION_DENIED {
		return "", nil
	}
	holdsRow := func(a *inventoryv1.Allocation) bool {
		return a.GetWarehouseId() == key.warehouse && a.GetSku() == string(key.master) && a.GetReserved() > 0
	}
	var orders []string
	for _, reservation := range page.GetReservations() {
		if slices.ContainsFunc(reservation.GetAllocations(), holdsRow) {
			orders = append(orders, reservation.GetChannelId()+"/"+reservation.GetOrderId())
		}
	}
	if len(orders) == 0 {
		return "", err
	}
	if page.GetNextPageToken() != "" {
		orders = append(orders, "and more")
	}
	return ", for the orders " + strings.Join(orders, ", "), nil
}
