package main

import (
	"errors"
	"hash/crc32"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/feed"
)

// ownFeed is hamburg's own feed, and what the whole of inventory's says that it should have.
type ownFeed struct {
	// live is what came during the faults, and cursor how far that went.
	live   []mark
	cursor int64
	// due has a checksum for the sequence of each event that concerns the warehouse.
	due map[int64]uint32
}

// followOwnFeed reads until it has passed all that was there when settled closed.
func (d driver) followOwnFeed(settled <-chan struct{}) {
	own := &d.history.ownFeed
	var end int64
	silence := time.AfterFunc(patience, func() { d.abort(errors.New("the warehouse's feed has stopped")) })
	defer silence.Stop()
	for ; d.ctx.Err() == nil; sleep(d.ctx, firstBackOff) {
		request := &inv.WatchEventsRequest{WarehouseId: hamburg, AfterSequence: own.cursor}
		err := feed.Follow[*inv.Event](d.ctx, d.Inventory.WatchEvents, request, func(batch feed.Batch[*inv.Event]) error {
			silence.Reset(patience)
			for _, event := range batch.Events {
				own.live = append(own.live, mark{event.GetSequence(), checksumOf(event.GetStocks(), allocationsIn(event))})
			}
			own.cursor = batch.Sequence
			if end == 0 && closed(settled) {
				end = fetch(d, d.Inventory.ListStock, &inv.ListStockRequest{PageSize: 1}).GetAsOfSequence()
			}
			if end > 0 && own.cursor >= end {
				return errCaughtUp
			}
			return nil
		})
		if errors.Is(err, errCaughtUp) {
			return
		}
		if err != nil && !client.Undecided(err) {
			d.history.surprise("the warehouse's feed refused its own cursor: %v", err)
			return
		}
	}
}

// noteIfOwn takes an event of the whole feed, and notes the warehouse's share of it, if it has one.
func (h *history) noteIfOwn(event *inv.Event) {
	rows, allocations := inOwnWarehouse(event.GetStocks()), inOwnWarehouse(allocationsIn(event))
	hasPart := slices.ContainsFunc(allocations, func(a *inv.Allocation) bool { return a.GetReserved()+a.GetShipped()+a.GetReleased() > 0 })
	if len(rows) > 0 || hasPart || event.GetWarehouseCreated().GetId() == hamburg {
		h.locked(func() { h.ownFeed.due[event.GetSequence()] = checksumOf(rows, allocations) })
	}
}

func allocationsIn(event *inv.Event) []*inv.Allocation {
	return event.GetReservationChanged().GetReservation().GetAllocations()
}

func inOwnWarehouse[T interface{ GetWarehouseId() string }](items []T) (own []T) {
	for _, item := range items {
		if item.GetWarehouseId() == hamburg {
			own = append(own, item)
		}
	}
	return own
}

func checksumOf(rows []*inv.Stock, allocations []*inv.Allocation) uint32 {
	order := &inv.ReservationChanged{Reservation: &inv.Reservation{Allocations: allocations}}
	share := &inv.Event{Stocks: rows, Payload: &inv.Event_ReservationChanged{ReservationChanged: order}}
	encoded, _ := proto.MarshalOptions{Deterministic: true}.Marshal(share) // its parts have just been decoded
	return crc32.ChecksumIEEE(encoded)
}

func (h *history) checkOwnFeed(complain complain) {
	own := h.ownFeed
	came, last := map[int64]bool{}, int64(0)
	for _, m := range own.live {
		checksum, isDue := own.due[m.sequence]
		switch {
		case m.sequence <= last:
			complain("it sent event %d after %d", m.sequence, last)
		case !isDue:
			complain("it sent event %d, which does not concern %s", m.sequence, hamburg)
		case checksum != m.checksum:
			complain("its event %d has other rows or allocations than those in %s", m.sequence, hamburg)
		}
		came[m.sequence], last = true, m.sequence
	}
	for sequence := range own.due {
		if sequence <= own.cursor && !came[sequence] {
			complain("it left out event %d", sequence)
		}
	}
}
