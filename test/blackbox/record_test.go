package blackbox

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

func (s *shop) ledger(request *inv.ListLedgerEntriesRequest) (entries []string) {
	for e, err := range client.All(func(token string) (*inv.ListLedgerEntriesResponse, error) {
		request.PageSize, request.PageToken = 2, token
		return s.ListLedgerEntries(s.ctx, request)
	}, (*inv.ListLedgerEntriesResponse).GetEntries) {
		ok(s.t, err)
		text := fmt.Sprint(e.GetQuantity(), " ", e.GetSku(), " ", e.GetFrom().GetBucket(), ">", e.GetTo().GetBucket(), " ", e.GetCaller(), " ", e.GetOrder().GetOrderId(), e.GetReason())
		entries = append(entries, strings.ReplaceAll(text, "BUCKET_", ""))
	}
	return entries
}

func TestTheLedgerExplainsASKUAndAnOrder(t *testing.T) {
	s := newShop(t, stock{"CUP": 1})
	ok(t, s.adjust("MUG", 9, func(r *inv.AdjustStockRequest) { r.Reason = "delivery" }))
	ok(t, s.reserve("x", lines{"MUG": 3, "CUP": 1}, confirmed))
	s.expired("y", lines{"MUG": 1})
	ok(t, s.ship("x", lines{"MUG": 2}))
	ok(t, s.takeBack("x", nil, lines{"MUG": 1}))

	equal(t, "by SKU", s.ledger(&inv.ListLedgerEntriesRequest{Sku: "mug"}), []string{
		"9 MUG OUTSIDE>FREE test delivery", "3 MUG FREE>RESERVED test x", "1 MUG FREE>RESERVED test y",
		"1 MUG RESERVED>FREE tallyport y", "2 MUG RESERVED>SHIPPED test x", "1 MUG SHIPPED>DAMAGED test x",
	})
	equal(t, "by order", s.ledger(&inv.ListLedgerEntriesRequest{ChannelId: "shop", OrderId: "x"}), []string{
		"1 CUP FREE>RESERVED test x", "3 MUG FREE>RESERVED test x", "2 MUG RESERVED>SHIPPED test x", "1 MUG SHIPPED>DAMAGED test x",
	})
	equal(t, "by warehouse", s.ledger(&inv.ListLedgerEntriesRequest{WarehouseId: "west"}), nil)
}

func TestTheDatabaseStandsBehindTheRules(t *testing.T) {
	db := newShop(t, stock{"MUG": 1}).database()

	contains(t, fmt.Sprint(db.try("UPDATE stock SET reserved = 2")), "never_oversold")
	contains(t, fmt.Sprint(db.try("UPDATE ledger SET quantity = 2")), "append-only")
	contains(t, fmt.Sprint(db.try("DELETE FROM ledger")), "append-only")
}

func TestListsAreFilteredAndPaged(t *testing.T) {
	s := newShop(t, stock{"A": 9, "B": 9, "A@west": 9})
	other := s.on(&inv.Channel{Id: "other"})
	ok(t, s.reserve("3", lines{"A": 1}))
	ok(t, other.reserve("2", lines{"A": 1, "B": 1}, confirmed))
	ok(t, s.reserve("1", lines{"A": 1, "B": 1}, confirmed))
	ok(t, s.ship("1", lines{"A": 1}))
	orders := func(request *inv.ListReservationsRequest) (ids string) {
		for r, err := range client.All(func(token string) (*inv.ListReservationsResponse, error) {
			request.PageSize, request.PageToken = 1, token
			return s.ListReservations(s.ctx, request)
		}, (*inv.ListReservationsResponse).GetReservations) {
			ok(t, err)
			ids += r.GetOrderId()
		}
		return ids
	}

	equal(t, "all", orders(&inv.ListReservationsRequest{}), "321")
	equal(t, "by channel", orders(&inv.ListReservationsRequest{ChannelId: "shop"}), "31")
	equal(t, "by state", orders(&inv.ListReservationsRequest{State: inv.ReservationState_RESERVATION_STATE_CONFIRMED}), "21")
	equal(t, "holding A", orders(&inv.ListReservationsRequest{Sku: "a"}), "32")

	first := must(s.ListStock(s.ctx, &inv.ListStockRequest{Sku: "A", PageSize: 1}))(t)
	last := must(s.ListStock(s.ctx, &inv.ListStockRequest{Sku: "A", PageToken: first.GetNextPageToken()}))(t)
	equal(t, "last page", last, &inv.ListStockResponse{Stocks: []*inv.Stock{s.stock("A@west")}, AsOfSequence: s.head(), ReadTime: last.GetReadTime()})
	wantInvalid(t, errOf(s.ListStock(s.ctx, &inv.ListStockRequest{Sku: "B", PageToken: first.GetNextPageToken()})), "page_token")
	equal(t, "channels", len(must(s.ListChannels(s.ctx, &inv.ListChannelsRequest{}))(t).GetChannels()), 2)
}

func TestAWatcherSeesEveryEventOnceInCommitOrder(t *testing.T) {
	s := newShop(t, stock{"A": 500, "B": 500})
	replicas, cursor := []*shop{s, s.replica()}, s.head()
	ctx, cancel := context.WithTimeout(s.ctx, patience)
	defer cancel()
	stream := must(s.WatchEvents(ctx, &inv.WatchEventsRequest{AfterSequence: cursor}))(t)
	const orders = 300
	load := later(func() error {
		atOnce(orders, func(i int) error { return replicas[i%2].reserve(fmt.Sprint(i), lines{"AB"[i%2 : i%2+1]: 1}) })
		return nil
	})

	reserved := map[string]int64{}
	for reserved["A"]+reserved["B"] < orders {
		message := must(stream.Recv())(t)
		if beat := message.GetHeartbeat(); beat != nil {
			equal(t, "heartbeat", beat.GetHeadSequence(), cursor)
			continue
		}
		row := message.GetEvent().GetStocks()[0]
		cursor, reserved[row.GetSku()] = cursor+1, reserved[row.GetSku()]+1
		equal(t, "sequence", message.GetEvent().GetSequence(), cursor)
		equal(t, "reserved", row.GetReserved(), reserved[row.GetSku()])
	}
	equal(t, "idle heartbeat", must(stream.Recv())(t).GetHeartbeat().GetHeadSequence(), cursor)
	ok(t, load())
}

func TestACursorOutsideTheFeedIsRefused(t *testing.T) {
	s := newShop(t, stock{"A": 1, "B": 1})
	db, head := s.database(), s.head()
	db.exec("UPDATE events SET time = time - interval '31 days' WHERE sequence <= 3")
	s.replica() // prunes as it starts
	eventually(t, "old events are pruned", func() bool { return db.count("SELECT min(sequence) FROM events") == 4 })

	equal(t, "pruned cursor", status.Code(errOf(s.events(2))), codes.OutOfRange)
	wantReason(t, errOf(s.events(head+1)), "OUT_OF_RANGE")
	equal(t, "from the last pruned", must(s.events(3))(t)[0].GetSequence(), 4)
	equal(t, "from 0", must(s.events(0))(t)[0].GetSequence(), 4)
}

func TestTheAuditIsCleanUnderLoad(t *testing.T) {
	s := newShop(t, stock{"A": 1e6, "B": 1e6})
	ctx, stop := context.WithCancel(s.ctx)
	load := later(func() error {
		atOnce(8, func(i int) error {
			for n := 0; ctx.Err() == nil; n++ {
				order := fmt.Sprint(i, "-", n)
				if s.reserve(order, lines{"A": 2, "B": 1}, confirmed) != nil || s.ship(order, lines{"A": 1}) != nil {
					t.Errorf("order %s failed", order)
				}
			}
			return nil
		})
		return nil
	})
	defer func() { stop(); _ = load() }()

	eventually(t, "audits have run beside 200 orders", func() bool {
		s.wantBalanced()
		return s.stock("B").GetReserved() > 200
	})
}

func TestTheAuditFindsEachKindOfDifference(t *testing.T) {
	s := newShop(t, stock{"MUG": 9})
	ok(t, s.reserve("x", lines{"MUG": 2}))
	db := s.database()
	equal(t, "clean", s.run("audit").code, 0)

	for _, c := range []struct{ damage, repair, want string }{
		{"UPDATE stock SET physical = 10", "UPDATE stock SET physical = 9", "MUG in east: physical is 10, but the ledger gives 9"},
		{"UPDATE stock SET shortfall = 1", "UPDATE stock SET shortfall = 0", "shortfall is 1, but the ledger gives 0"},
		{"UPDATE stock SET sku = 'CUP'", "UPDATE stock SET sku = 'MUG'", "MUG in east: reserved is 0, but the ledger gives 2"},
		{"UPDATE reservations SET state = 'released'", "UPDATE reservations SET state = 'held'", "reserved is 2, but open reservations, allotments and transfers give 0"},
	} {
		db.exec(c.damage)
		result := s.run("audit")
		equal(t, "exit code", result.code, 1)
		contains(t, result.stdout, c.want)
		db.exec(c.repair)
	}
}
