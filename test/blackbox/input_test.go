package blackbox

import (
	"math"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/fieldmaskpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

func TestBadInputNamesItsFieldAndChangesNothing(t *testing.T) {
	s := newShop(t, stock{"MUG": 5})
	s.list("CASE", parts{"MUG": 1_000_000})
	ok(t, s.reserve("x", lines{"MUG": 1}, confirmed))
	one, head := lines{"MUG": 1}, s.head()
	endsAt := func(at *timestamppb.Timestamp) func(*inv.ReserveRequest) {
		return func(r *inv.ReserveRequest) { r.Expiry = &inv.ReserveRequest_ExpireTime{ExpireTime: at} }
	}
	setChannel := func(channel *inv.Channel, paths ...string) error {
		return errOf(s.SetChannel(s.ctx, &inv.SetChannelRequest{Channel: channel, UpdateMask: &fieldmaskpb.FieldMask{Paths: paths}}))
	}

	for _, c := range []struct {
		name, field string
		err         error
	}{
		{"empty order id", "order_id", s.reserve("", one)},
		{"blank order id", "order_id", s.reserve("\u00a0", one)},
		{"padded order id", "order_id", s.reserve("1 ", one)},
		{"NUL in order id", "order_id", s.reserve("a\x00b", one)},
		{"C1 control in order id", "order_id", s.reserve("a\u0085b", one)},
		{"long order id", "order_id", s.reserve(strings.Repeat("单", 43), one)},
		{"empty channel", "channel_id", s.reserve("1", one, func(r *inv.ReserveRequest) { r.ChannelId = "" })},
		{"no lines", "lines", s.reserve("1", nil)},
		{"too many lines", "lines", s.reserve("1", manyLines(5001))},
		{"empty SKU", "lines[0].sku", s.reserve("1", lines{"": 1})},
		{"blank SKU", "lines[0].sku", s.reserve("1", lines{"\u3000": 1})},
		{"control in SKU", "lines[1].sku", s.reserve("1", lines{"A": 1, "M\nG": 1})},
		{"NUL in listing", "lines[0].listing_sku", s.reserve("1", lines{"*a\x00": 1})},
		{"zero", "lines[0].quantity", s.reserve("1", lines{"MUG": 0})},
		{"negative", "lines[0].quantity", s.reserve("1", lines{"MUG": -1})},
		{"overflow", "lines[0].quantity", s.reserve("1", lines{"MUG": math.MaxInt64})},
		{"overflow in sum", "lines[1].quantity", s.reserve("1", lines{"MUG": 1e9, "mug": 1})},
		{"overflow in kit", "lines[0].quantity", s.reserve("1", lines{"*CASE": 1e9}, acceptShortfall)},
		{"overflow in amendment", "lines[0].quantity", s.amend("x", 1, lines{"*CASE": 1001})},
		{"zero ttl", "ttl", s.reserve("1", one, ttl(0))},
		{"past deadline", "expire_time", s.reserve("1", one, endsAt(hoursAgo(1)))},
		{"impossible deadline", "expire_time", s.reserve("1", one, endsAt(&timestamppb.Timestamp{Seconds: math.MaxInt64}))},
		{"no version", "source_version", s.amend("x", 0, one)},
		{"no request id", "request_id", errOf(s.adjustOnce("", "MUG", 1))},
		{"long request id", "request_id", errOf(s.adjustOnce(strings.Repeat("r", 129), "MUG", 1))},
		{"zero delta", "delta", s.adjust("MUG", 0)},
		{"huge delta", "delta", s.adjust("MUG", math.MinInt64)},
		{"NUL in reason", "reason", s.adjust("MUG", 1, func(r *inv.AdjustStockRequest) { r.Reason = "\x00" })},
		{"omitted count", "counted", s.count("MUG", 0, func(r *inv.CountStockRequest) { r.Counted = nil })},
		{"negative count", "counted", s.count("MUG", -1)},
		{"future count", "counted_at", s.count("MUG", 1, takenAt(timestamppb.New(time.Now().Add(time.Hour))))},
		{"listing not in the order", "lines", s.ship("x", lines{"*CASE": 1})},
		{"no warehouse", "warehouse", errOf(s.CreateWarehouse(s.ctx, &inv.CreateWarehouseRequest{}))},
		{"no kind", "warehouse.kind", errOf(s.CreateWarehouse(s.ctx, &inv.CreateWarehouseRequest{Warehouse: &inv.Warehouse{Id: "w", Country: "US"}}))},
		{"channel with no warehouse", "channel.warehouse_ids", setChannel(&inv.Channel{Id: "c"})},
		{"unknown mask", "update_mask", setChannel(&inv.Channel{Id: "shop"}, "colour")},
		{"forged token", "page_token", errOf(s.ListStock(s.ctx, &inv.ListStockRequest{PageToken: "junk"}))},
		{"NUL in filter", "sku", errOf(s.ListLedgerEntries(s.ctx, &inv.ListLedgerEntriesRequest{Sku: "\x00"}))},
		{"nothing asked", "listing_skus", errOf(s.GetAvailability(s.ctx, &inv.GetAvailabilityRequest{ChannelId: "shop"}))},
	} {
		t.Run(c.name, func(t *testing.T) { wantInvalid(t, c.err, c.field) })
	}

	nowhere := *s
	nowhere.channel = "nowhere"
	for name, err := range map[string]error{
		"reserve":      nowhere.reserve("1", one),
		"reserve kit":  nowhere.reserve("1", lines{"*CASE": 1}),
		"release":      nowhere.release("1", nil),
		"allot":        nowhere.allot("a", "MUG", 1),
		"availability": errOf(s.GetAvailability(s.ctx, &inv.GetAvailabilityRequest{ChannelId: "nowhere", Skus: []string{"MUG"}})),
		"pin":          s.reserve("1", one, func(r *inv.ReserveRequest) { r.WarehouseId = "north" }),
		"adjust":       s.adjust("MUG@north", 1),
		"ship from":    s.ship("x", lines{"MUG@north": 1}, alreadyShipped),
		"return to":    s.takeBack("x", nil, nil, func(r *inv.ReturnReservationRequest) { r.WarehouseId = "north" }),
		"get":          errOf(s.GetStock(s.ctx, &inv.GetStockRequest{WarehouseId: "north", Sku: "MUG"})),
		"list":         errOf(s.ListStock(s.ctx, &inv.ListStockRequest{WarehouseId: "north"})),
		"channel":      setChannel(&inv.Channel{Id: "c", WarehouseIds: []string{"north"}}),
		"confirm":      s.confirm("unknown"),
	} {
		t.Run("unknown in "+name, func(t *testing.T) { wantReason(t, err, "NOT_FOUND") })
	}
	equal(t, "head of the feed", s.head(), head)
}

func TestUsersTextStaysText(t *testing.T) {
	s := newShop(t, nil)
	const odd = `深圳 '); DROP TABLE stock;-- {"}\`
	ok(t, errOf(s.CreateWarehouse(s.ctx, &inv.CreateWarehouseRequest{Warehouse: &inv.Warehouse{Id: odd, Kind: inv.WarehouseKind_WAREHOUSE_KIND_BONDED, Country: "CN"}})))
	s = s.on(&inv.Channel{Id: odd, WarehouseIds: []string{odd}})
	s.list(odd, parts{odd: 2})
	ok(t, s.adjust(odd+"@"+odd, 9))
	ok(t, s.allot(odd, odd+"@"+odd, 3))

	ok(t, s.reserve(odd, lines{"*" + odd: 1}))

	s.wantOffered(odd, 7)
	holders := must(s.ListReservations(s.ctx, &inv.ListReservationsRequest{Sku: odd}))(t).GetReservations()
	equal(t, "holders", holders, []*inv.Reservation{s.reservation(odd)})
}
