package blackbox

import (
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
)

func beginCatalogue(old *installation) func(*installation) {
	t, ctx, s := old.t, old.ctx, old.shop.on(&inv.Channel{Id: "boutique", SafetyBuffer: 1, Priority: 3, AllowSplit: true, WarehouseIds: []string{"east", "west"}})
	for _, product := range []*mapping.Product{
		{Sku: "POT", Name: "茶壶", Gtin: "4006381333931", HsCode: "691110", DeclaredValue: &commonv1.Money{Amount: 1200, Currency: "USD"}},
		{Sku: "SAUCER", WarehouseItems: []*mapping.WarehouseItem{{WarehouseId: "east", ItemCode: "E-7", Bin: "A1"}}},
		{Sku: "TEA-SET", Name: "Tea set", Components: parts{"POT": 1, "SAUCER": 4}.items()},
	} {
		must(old.SKUMapping.CreateProduct(ctx, &mapping.CreateProductRequest{Product: product}))(t)
	}
	s.list("set", parts{"TEA-SET": 1}, func(l *mapping.Listing) {
		l.Title = "Tea set for four"
		l.Promotions = []*mapping.Promotion{{
			Name: "spare saucer", StartTime: nextMonth, EndTime: timestamppb.New(nextMonth.AsTime().Add(time.Hour)), Components: parts{"TEA-SET": 1, "SAUCER": 1}.components(),
		}}
	})
	s.list("two-sets", parts{"*set": 2})
	must(old.SKUMapping.SetRules(ctx, &mapping.SetRulesRequest{RuleSet: &mapping.RuleSet{ChannelId: s.channel, Rules: []*mapping.Rule{
		{Kind: &mapping.Rule_StripPrefix{StripPrefix: "B-"}}, {Kind: &mapping.Rule_SameAsMaster{SameAsMaster: true}},
	}}}))(t)
	ok(t, s.adjust("POT", 20))
	ok(t, s.adjust("SAUCER", 40))
	ok(t, s.reserve("kit", lines{"*set": 1, "*B-SAUCER": 2}, confirmed))
	wantReason(t, s.reserve("unmapped", lines{"*saucers": 1}), "LISTING_NOT_MAPPED")
	listing := must(old.SKUMapping.GetListing(ctx, &mapping.GetListingRequest{ChannelId: s.channel, ListingSku: "set"}))(t).GetListing()

	old.compare(
		&mapping.ListProductsRequest{},
		&mapping.GetProductRequest{Sku: "TEA-SET"},
		&mapping.IdentifyProductsRequest{WarehouseId: "east", Codes: []string{"E-7", "POT"}},
		&mapping.ListListingsRequest{ChannelId: s.channel, IncludeUnmapped: true},
		&mapping.GetListingRequest{ChannelId: s.channel, ListingSku: "set"},
		&mapping.ListAffectedListingsRequest{Sku: "POT"},
		&mapping.GetRulesRequest{ChannelId: s.channel},
		&mapping.ListUnmappedListingsRequest{ChannelId: s.channel},
		&mapping.ListHistoryRequest{Subject: &mapping.ListHistoryRequest_Sku{Sku: "TEA-SET"}},
		&mapping.ResolveRequest{ChannelId: s.channel, OrderTime: nextMonth, Peek: true, Lines: []*mapping.ResolveRequest_Line{{ListingSku: "two-sets", Quantity: 1}}},
		&inv.GetChannelRequest{ChannelId: s.channel},
		&inv.GetAvailabilityRequest{ChannelId: s.channel, ListingSkus: []string{"set", "two-sets"}, Consistent: true},
	)

	return func(now *installation) {
		t, s := now.t, now.shopOn("boutique")
		withOldEtag := func(l *mapping.Listing) { l.Etag = listing.GetEtag() }
		ok(t, s.setListing("set", parts{"POT": 1}, withOldEtag))
		wantReason(t, s.setListing("set", parts{"POT": 2}, withOldEtag), "STALE_VERSION")
		must(now.SKUMapping.AcceptSuggestion(now.ctx, &mapping.AcceptSuggestionRequest{ChannelId: s.channel, ListingSku: "saucers", Sku: "SAUCER", Quantity: 2}))(t)
		ok(t, s.reserve("unmapped", lines{"*saucers": 1, "*B-POT": 1}))

		ok(t, s.ship("kit", lines{"*set": 1})) // by the recipe that it was ordered with
		s.wantStock("POT", "19/1/18")
		s.wantStock("SAUCER", "36/4/32")
	}
}

func beginOrders(old *installation) func(*installation) {
	t, s := old.t, old.shop
	counted := time.Now().Add(-time.Hour)
	countedAt := func(at time.Time) func(*inv.CountStockRequest) {
		return func(r *inv.CountStockRequest) { r.CountedAt = timestamppb.New(at) }
	}
	ok(t, s.count("BOWL", 100, countedAt(counted)))
	ok(t, s.adjust("BOWL@west", 5))
	for _, order := range []string{"to-confirm", "to-expire"} {
		ok(t, s.reserve(order, lines{"BOWL": 1}))
	}
	for _, order := range []string{"amended", "half-shipped", "returned", "frozen", "half-released"} {
		ok(t, s.reserve(order, lines{"BOWL": 2}, confirmed))
	}
	ok(t, s.reserve("pinned", lines{"BOWL": 2}, confirmed, func(r *inv.ReserveRequest) { r.WarehouseId = "east" }))
	ok(t, s.amend("amended", 5, lines{"BOWL": 3}))
	ok(t, s.ship("half-shipped", lines{"BOWL": 1}, cumulative))
	ok(t, s.ship("returned", nil))
	ok(t, s.takeBack("returned", nil, lines{"BOWL": 1}))
	ok(t, s.freeze("frozen"))
	ok(t, s.release("half-released", lines{"BOWL": 1}))
	ok(t, s.release("cancelled-early", nil))
	s.expired("expired", lines{"BOWL": 1})
	must(s.VoidRequest(s.ctx, &inv.VoidRequestRequest{RequestId: "voided", Target: &inv.VoidRequestRequest_Stock{Stock: &inv.StockKey{WarehouseId: "east", Sku: "BOWL"}}}))(t)
	s.wantStock("BOWL", "97/11/86")

	ok(t, s.adjust("JUG", 10))
	ok(t, s.allot("sale", "JUG", 6))
	ok(t, s.reserve("from-the-sale", lines{"JUG": 2}, confirmed))

	old.compare(
		&inv.ListWarehousesRequest{},
		&inv.GetWarehouseRequest{WarehouseId: "east"},
		&inv.ListChannelsRequest{},
		&inv.ListStockRequest{PageSize: 1000},
		&inv.GetStockRequest{WarehouseId: "east", Sku: "BOWL"},
		&inv.ListReservationsRequest{PageSize: 1000},
		&inv.GetReservationRequest{ChannelId: s.channel, OrderId: "half-shipped"},
		&inv.ListAllotmentsRequest{},
		&inv.ListLedgerEntriesRequest{PageSize: 1000},
		&inv.ListLedgerEntriesRequest{Sku: "BOWL", PageSize: 2, PageToken: must(s.ListLedgerEntries(s.ctx, &inv.ListLedgerEntriesRequest{Sku: "BOWL", PageSize: 2}))(t).GetNextPageToken()},
		&inv.AuditRequest{},
	)

	return func(now *installation) {
		t, s := now.t, now.shop
		wantReason(t, s.reserve("amended", lines{"BOWL": 9}), "ORDER_CONFLICT")
		wantReason(t, s.reserve("cancelled-early", lines{"BOWL": 1}), "RESERVATION_ENDED")
		wantReason(t, s.ship("frozen", nil), "RESERVATION_FROZEN")
		wantReason(t, s.count("BOWL", 1, countedAt(counted.Add(-time.Minute))), "STALE_COUNT")
		wantReason(t, s.adjust("BOWL", 1, func(r *inv.AdjustStockRequest) { r.RequestId = "voided" }), "REQUEST_VOIDED")

		now.inventoryDatabase().exec("UPDATE reservations SET expire_time = now() WHERE order_id = 'to-expire'")
		s.awaitState("to-expire", "EXPIRED")
		ok(t, s.confirm("to-confirm"))
		ok(t, s.confirm("expired"))
		ok(t, s.unfreeze("frozen"))
		ok(t, s.ship("half-shipped", lines{"BOWL": 2}, cumulative))
		ok(t, s.takeBack("returned", lines{"BOWL": 1}, nil))
		for order := range strings.FieldsSeq("to-confirm expired amended frozen half-released pinned") {
			ok(t, s.ship(order, nil))
		}
		s.wantStock("BOWL", "87/0/87")

		ok(t, s.reserve("from-the-sale-too", lines{"JUG": 1}, confirmed))
		s.wantStock("JUG", "10/6/4")
		ok(t, s.endAllotment("sale", "JUG"))
		s.wantStock("JUG", "10/3/7")
	}
}
