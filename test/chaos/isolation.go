package main

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// The faults here break no server. Each is checked while it lasts, and not only afterwards.

const (
	// These each name a channel, and the warehouse that it has to itself.
	bystander = "bystander"
	flooder   = "flood"

	bystanderSKU  = "BYSTANDER"
	bystanderBeat = 100 * time.Millisecond
	floodCallers  = 4 // for each replica
	floodLines    = 5000
	// floodTimeout lets an order wait behind the rest of its channel.
	floodTimeout = 30 * time.Second
	maxBatch     = 1000

	lockHotRow = "SELECT true FROM inventory.stock WHERE warehouse_id = $1 AND sku = $2 FOR UPDATE"
)

func floodSKUs() (skus []string) {
	for n := range floodLines {
		skus = append(skus, fmt.Sprint("FLOOD-", n))
	}
	return skus
}

// openAnnex makes a channel that shares no warehouse or SKU with another.
func (d driver) openAnnex(id string, skus ...string) {
	d.openWarehouse(id, "US")
	must(d, d.Inventory.SetChannel, &inv.SetChannelRequest{Channel: &inv.Channel{Id: id, WarehouseIds: []string{id}}})
	for batch := range slices.Chunk(skus, maxBatch) {
		d.stockPlenty(id, batch...)
	}
}

// demand notes how long something took that the fault must not hold up.
func (b *blow) demand(what string, took, limit time.Duration) {
	h := b.caller.history
	h.locked(func() {
		h.demands = append(h.demands, demand{fault: fmt.Sprintf("%d, %s", b.number, b.name), what: what, took: took, limit: limit})
	})
}

// watchBystanders sends orders that need nothing that the fault touches, through each replica, until stop.
func (b *blow) watchBystanders() (stop func()) {
	var watching sync.WaitGroup
	over := make(chan struct{})
	for replica := range replicasEach {
		d := b.caller.through(replica)
		d.beat = bystanderBeat
		watching.Go(func() {
			var longest time.Duration
			for n := 0; !closed(over) && b.ctx.Err() == nil; n++ {
				e := d.takeFromPlenty(bystander, order(bystander, fmt.Sprintf("BYSTANDER-%d-%d/%d", replica, b.number, n), bystanderSKU))
				waited := e.answered - e.called
				longest = max(longest, waited)
				d.history.locked(func() { d.history.bystanders = append(d.history.bystanders, waited) })
			}
			b.demand(fmt.Sprint("a bystander's order by replica ", replica), longest, b.settings.Bystander)
		})
	}
	return func() {
		close(over)
		watching.Wait()
	}
}

// holdLock is somebody at a psql prompt, who has locked the hot row and not committed. The lock
// stays until each replica has refused an order for the row, and every other kind of work is done.
func (b *blow) holdLock() (string, error) {
	session, err := pgx.Connect(b.ctx, b.primary().URL("inventory"))
	if err != nil {
		return "", err
	}
	defer session.Close(b.ctx)
	tx, err := session.Begin(b.ctx)
	if err != nil {
		return "", err
	}
	err = tx.QueryRow(b.ctx, lockHotRow, hotWarehouse, hotSKU).Scan(new(bool))
	if err != nil {
		return "", fmt.Errorf("lock the hot row: %w", err)
	}
	defer b.watchBystanders()()

	// Work that is stuck behind the lock is let through once it is late, so that the run goes on.
	var working, refusing sync.WaitGroup
	lasting, lift := context.WithTimeout(b.ctx, b.settings.Recovery+time.Second)
	defer lift()
	working.Go(func() {
		defer lift()
		for work, took := range b.caller.probe(b.settings.Seed, b.number, "LOCKED-") {
			b.demand(work, took, b.settings.Recovery)
		}
	})
	defer working.Wait()
	for replica := range replicasEach {
		refusing.Go(func() { b.caller.through(replica).wantLocked(fmt.Sprintf("REFUSED-%d-%d", replica, b.number)) })
	}
	refusing.Wait()
	<-lasting.Done()
	return "the hot row", tx.Rollback(b.ctx)
}

// wantLocked orders the hot row while it is locked. The refusal says that nothing changed, so the
// order is not repeated, and must not be there at the end.
func (d driver) wantLocked(id string) {
	ctx, cancel := context.WithTimeout(d.ctx, patience)
	defer cancel()
	_, err := d.Inventory.Reserve(ctx, order(channel, id, hotSKU))
	if client.Reason(err) != commonv1.ErrorReason_ERROR_REASON_LOCKED {
		d.history.surprise("order %s for a locked row got %v, and not LOCKED", id, err)
	}
}

// flood has one channel send the longest orders there are, for the same rows through both replicas.
// It ends when the last of them is answered.
func (b *blow) flood() (string, error) {
	defer b.watchBystanders()()
	skus, start := floodSKUs(), time.Now()
	var flooding sync.WaitGroup
	for caller := range floodCallers * replicasEach {
		d := b.caller.through(caller % replicasEach)
		d.timeout = floodTimeout
		flooding.Go(func() {
			for n := 0; time.Since(start) < longest && b.ctx.Err() == nil; n++ {
				d.takeFromPlenty(flooder, order(flooder, fmt.Sprintf("FLOOD-%d-%d/%d", caller, b.number, n), skus...))
			}
		})
	}
	flooding.Wait()
	return "inventory", nil
}
