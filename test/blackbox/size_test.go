package blackbox

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/proto"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/fit"
)

// plainClient has none of pkg/client's settings.
func (s *shop) plainClient(options ...grpc.DialOption) inv.InventoryServiceClient {
	conn := must(grpc.NewClient(s.node.address, append(options, grpc.WithTransportCredentials(insecure.NewCredentials()))...))(s.t)
	s.t.Cleanup(func() { _ = conn.Close() })
	return inv.NewInventoryServiceClient(conn)
}

// manyKits lists kits of 100 parts each, and returns an order of them all: a small request, and much work.
func (s *shop) manyKits(kits int) lines {
	order := lines{}
	for kit := range kits {
		recipe := parts{}
		for part := range 100 {
			recipe[fmt.Sprint("PART-", kit, "-", part)] = 1
		}
		s.list(fmt.Sprint("kit-", kit), recipe)
		order[fmt.Sprint("*kit-", kit)] = 1
	}
	return order
}

// storeEvent appends to the feed as the first release did, whatever the size.
func (s *shop) storeEvent(event *inv.Event) {
	s.database().exec(`WITH head AS (UPDATE feed SET head_sequence = head_sequence + 1 RETURNING head_sequence)
		INSERT INTO events (sequence, time, payload) SELECT head_sequence, now(), $1 FROM head`, must(proto.Marshal(event))(s.t))
}

func TestAnOversizedEventStopsNoConsumer(t *testing.T) {
	s := newShop(t, stock{"MUG": 1})
	long := strings.Repeat("X", 128)
	rows := slices.Repeat([]*inv.Stock{{WarehouseId: "east", Sku: long}}, 20_000)
	order := &inv.Reservation{OrderId: "large", Allocations: slices.Repeat([]*inv.Allocation{{Sku: long}}, 20_000)}
	watch := &inv.WatchEventsRequest{AfterSequence: s.head()}
	s.storeEvent(&inv.Event{Stocks: rows, Payload: &inv.Event_ReservationChanged{ReservationChanged: &inv.ReservationChanged{Reservation: order}}})
	ok(t, s.reserve("next", lines{"MUG": 1}))

	whole := must(must(s.WatchEvents(s.ctx, watch))(t).Recv())(t).GetEvent()
	stream := must(s.plainClient().WatchEvents(s.ctx, watch))(t)
	abridged, next := must(stream.Recv())(t).GetEvent(), must(stream.Recv())(t).GetEvent()

	equal(t, "too large as stored", proto.Size(whole) > fit.DefaultBytes, true)
	equal(t, "rows for a client that takes more", len(whole.GetStocks()), len(rows))
	equal(t, "left out", abridged.GetOmittedFields(), []string{"stocks"})
	equal(t, "its sequence", abridged.GetSequence(), whole.GetSequence())
	equal(t, "its allocations", len(abridged.GetReservationChanged().GetReservation().GetAllocations()), len(rows))
	equal(t, "the next order", next.GetReservationChanged().GetReservation().GetOrderId(), "next")
}

func TestADefaultClientGetsEveryResultOfABatchOfLargeKits(t *testing.T) {
	s := newShop(t, stock{"MUG": 1})
	recipe := parts{}
	for part := range 100 {
		recipe[fmt.Sprintf("%0128d", part)] = 1
	}
	s.list("kit", recipe)
	requests := slices.Repeat([]*inv.ReserveRequest{s.request("large", lines{"*kit": 1}, acceptShortfall)}, 170)
	requests = append(requests, s.request("small", lines{"MUG": 1}))

	results := must(s.plainClient().BatchReserve(s.ctx, &inv.BatchReserveRequest{Requests: requests}))(t).GetResults()

	first, last := results[0].GetResponse().GetReservation(), results[170].GetResponse().GetReservation()
	equal(t, "left out of the first", first.GetOmittedFields(), []string{"allocations"})
	equal(t, "its state", first.GetState(), inv.ReservationState_RESERVATION_STATE_HELD)
	equal(t, "allocations of the small one", len(last.GetAllocations()), 1)
}

func TestStalledWatchersHoldUpNobodyAndThenMissNothing(t *testing.T) {
	s := newShop(t, stock{"MUG": 1})
	ctx, leave := context.WithCancel(s.ctx)
	defer leave()
	// Together they would have 100 MB of this one event in flight.
	const watchers, eventBytes = 100, 1 << 20
	before := s.head()
	s.storeEvent(&inv.Event{Caller: strings.Repeat("x", eventBytes)})
	stalled := s.plainClient(grpc.WithStaticStreamWindowSize(64 << 10))
	var streams []grpc.ServerStreamingClient[inv.WatchEventsResponse]
	for range watchers {
		streams = append(streams, must(stalled.WatchEvents(ctx, &inv.WatchEventsRequest{AfterSequence: before}))(t))
	}

	ok(t, s.reserve("1", lines{"MUG": 1}))
	equal(t, "events for another watcher", len(must(s.events(before))(t)), 2)

	got := atOnce(watchers, func(i int) error {
		for next := before + 1; next <= before+2; {
			message, err := streams[i].Recv()
			switch {
			case err != nil:
				return err
			case message.GetEvent() == nil:
			case message.GetEvent().GetSequence() != next:
				return fmt.Errorf("event %d came in place of %d", message.GetEvent().GetSequence(), next)
			default:
				next++
			}
		}
		return nil
	})
	equal(t, "watchers that caught up", got["OK"], watchers)
}

func TestABatchOfLargeReservationsIsReadOnlyAsFarAsOneAnswerGoes(t *testing.T) {
	s := newShop(t, stock{"MUG": 3})
	orders := []string{"1", "2", "3"}
	for _, order := range orders {
		ok(t, s.reserve(order, lines{"MUG": 1}))
	}
	s.database().exec("UPDATE reservations SET allocation_count = 30000") // which is all that is asked before they are read

	got := must(s.BatchGetReservations(s.ctx, &inv.BatchGetReservationsRequest{ChannelId: s.channel, OrderIds: orders}))(t)

	equal(t, "read", len(got.GetReservations()), 2)
	equal(t, "remaining", got.GetRemainingOrderIds(), []string{"3"})
}
