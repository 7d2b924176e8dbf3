package imports

import (
	"context"
	"fmt"

	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// pile is a figure of one SKU by lot, with the units of no named lot under "".
type pile map[lot.ID]int64

// take removes up to some units of a lot, or else unnamed ones, and returns how many there were. Units
// of no lot may be any.
func (p pile) take(id lot.ID, units int64) (taken int64) {
	from := []lot.ID{id.Folded(), ""}
	if id == "" {
		for other := range p {
			from = append(from, other)
		}
	}
	for _, each := range from {
		some := min(units-taken, max(0, p[each]))
		p[each] -= some
		taken += some
	}
	return taken
}

// piles are what is ready, and what has been put away, of each of a transfer's SKUs.
func piles(t *transferv1.Transfer) (ready, putAway map[string]pile) {
	ready, putAway = map[string]pile{}, map[string]pile{}
	for _, l := range t.GetLines() {
		waiting, shelved := pile{"": l.GetReceiving()}, pile{"": l.GetPutAway()}
		for _, each := range l.GetLots() {
			id := lot.ID(each.GetLot()).Folded()
			waiting[id] = each.GetReceiving()
			waiting[""] -= waiting[id]
			shelved[id] = min(each.GetReceived()-each.GetDamaged()-each.GetReceiving(), shelved[""])
			shelved[""] -= shelved[id]
		}
		ready[l.GetSku()], putAway[l.GetSku()] = waiting, shelved
	}
	return ready, putAway
}

func takeFrom(piles map[string]pile, row arrivalRow, units int64) int64 {
	p, known := piles[row.GetSku()]
	if !known {
		return 0
	}
	return p.take(lot.ID(row.GetLot()), units)
}

// hasAll reports whether an arrival's figures are all that has come. Scans are, unless others were recorded.
func (b *booking) hasAll(a *arrival) bool {
	if b.reckoning != byCarton {
		return b.reckoning == soFar
	}
	scans := map[scanKey]bool{}
	for _, row := range a.rows {
		scans[scanKey{carton: row.carton, code: row.GetSku()}] = true
	}
	return int64(len(scans)) >= b.transfer.GetScanCount()
}

// toShelve divides the units that an arrival newly has on the shelf into those that are ready, and the rest.
func (b *booking) toShelve(a *arrival) (items []*transferv1.Item, unseen []*transferv1.Total) {
	ready, putAway := piles(b.transfer)
	for _, row := range a.rows {
		units := row.shelved
		if b.hasAll(a) {
			units -= takeFrom(putAway, row, units)
		}
		there := takeFrom(ready, row, units)
		if there > 0 {
			items = append(items, &transferv1.Item{Sku: row.GetSku(), Quantity: there, Lot: row.GetLot(), ExpiryDate: row.GetExpiryDate()})
		}
		if there < units {
			unseen = append(unseen, &transferv1.Total{Sku: row.GetSku(), Quantity: units - there, Lot: row.GetLot(), ExpiryDate: row.GetExpiryDate()})
		}
	}
	return items, unseen
}

// receiveUnseen books the units of a put-away list that no receipt has brought.
func (b *booking) receiveUnseen(ctx context.Context, a *arrival, key string) error {
	_, unseen := b.toShelve(a)
	if len(unseen) == 0 || b.took(key+asShelved) {
		return nil
	}
	return b.receive(ctx, a, key+asUnseen, unseen, false)
}

// shelve puts away what the file has on the shelf. Units that wait in quarantine stay there.
func (b *booking) shelve(ctx context.Context, a *arrival, key string) error {
	items, _ := b.toShelve(a)
	var shelved int64
	for _, row := range a.rows {
		shelved += row.shelved
	}
	// The same receipts may come again, with more of them put away.
	id := fmt.Sprintf("%s%s, %d units", key, asShelved, shelved)
	switch {
	case len(items) == 0 || b.took(id):
		return nil
	case b.took(key+asShelved) && !b.hasAll(a):
		return fmt.Errorf("transfer %s has put away another number of these goods before: import all that has come with --counts so-far, or use `tallyport transfer put-away`", b.ID)
	}
	done, err := b.to.Transfer.PutAway(ctx, &transferv1.PutAwayRequest{
		RequestId: id, TransferId: b.ID, Lines: items, OccurredAt: stamp.Proto(a.at), DateConfirmed: b.DateConfirmed,
	})
	if err != nil {
		return err
	}
	b.transfer = done.GetTransfer()
	return nil
}
