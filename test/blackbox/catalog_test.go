package blackbox

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/fieldmaskpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	common "github.com/tallyport/tallyport/pkg/api/common/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

func (s *shop) setProduct(p *mapping.Product) error {
	return errOf(s.mapping.SKUMapping.SetProduct(s.ctx, &mapping.SetProductRequest{Product: p}))
}

func (s *shop) products(skus ...string) {
	s.t.Helper()
	for _, sku := range skus {
		ok(s.t, s.setProduct(&mapping.Product{Sku: sku}))
	}
}

var (
	sameAsMaster = &mapping.Rule{Kind: &mapping.Rule_SameAsMaster{SameAsMaster: true}}
	packSize     = pattern(`(?P<sku>.+)\*(?P<quantity>\d+)`)
)

func pattern(text string) *mapping.Rule {
	return &mapping.Rule{Kind: &mapping.Rule_Pattern{Pattern: text}}
}
func prefix(text string) *mapping.Rule {
	return &mapping.Rule{Kind: &mapping.Rule_StripPrefix{StripPrefix: text}}
}

func suffix(text string) *mapping.Rule {
	return &mapping.Rule{Kind: &mapping.Rule_StripSuffix{StripSuffix: text}}
}

func (s *shop) trySetRules(dryRun bool, etag string, rules ...*mapping.Rule) (*mapping.SetRulesResponse, error) {
	return s.mapping.SKUMapping.SetRules(s.ctx, &mapping.SetRulesRequest{
		RuleSet: &mapping.RuleSet{ChannelId: s.channel, Rules: rules, Etag: etag}, UpdateMask: maskOf("rules"), ValidateOnly: dryRun,
	})
}

func (s *shop) setRules(rules ...*mapping.Rule) {
	s.t.Helper()
	must(s.trySetRules(false, "", rules...))(s.t)
}

func (s *shop) unmapped() (queue []*mapping.UnmappedListing) {
	for listing, err := range client.All(func(token string) (*mapping.ListUnmappedListingsResponse, error) {
		return s.mapping.SKUMapping.ListUnmappedListings(s.ctx, &mapping.ListUnmappedListingsRequest{ChannelId: s.channel, PageSize: 2, PageToken: token})
	}, (*mapping.ListUnmappedListingsResponse).GetUnmappedListings) {
		ok(s.t, err)
		queue = append(queue, listing)
	}
	return queue
}

// queue is each unmapped listing, with how often it was ordered.
func (s *shop) queue() string {
	var names []string
	for _, l := range s.unmapped() {
		names = append(names, fmt.Sprint(l.GetListingSku(), ":", l.GetSeenCount()))
	}
	return strings.Join(names, " ")
}

var saleDay = time.Date(2026, 11, 11, 0, 0, 0, 0, time.UTC)

func promoted(from time.Time, length time.Duration, p parts) func(*mapping.Listing) {
	return func(l *mapping.Listing) {
		l.Promotions = append(l.Promotions, &mapping.Promotion{StartTime: timestamppb.New(from), EndTime: timestamppb.New(from.Add(length)), Components: p.components()})
	}
}

func TestAPromotionHoldsForOrdersPlacedDuringIt(t *testing.T) {
	s := newShop(t, stock{"MUG": 100})
	s.list("mug", parts{"MUG": 1}, promoted(saleDay, time.Hour, parts{"MUG": 3}))
	s.list("two", parts{"*mug": 2})
	s.awaitCached("two")

	for i, c := range []struct {
		after time.Duration
		units int64
	}{{-time.Microsecond, 2}, {0, 6}, {time.Hour - time.Microsecond, 6}, {time.Hour, 2}, {time.Minute, 6}} {
		order := fmt.Sprint(i)
		ok(t, s.reserve(order, lines{"*two": 1}, func(r *inv.ReserveRequest) { r.OrderTime = timestamppb.New(saleDay.Add(c.after)) }))
		equal(t, fmt.Sprint("units at ", c.after), s.reservation(order).GetAllocations()[0].GetReserved(), c.units)
	}
}

func TestAPromotionIsCheckedWhenItIsWritten(t *testing.T) {
	s := newShop(t, nil)
	s.list("mug", parts{"MUG": 1})
	s.list("alias", parts{"*mug": 1})

	wantReason(t, s.setListing("mug", parts{"MUG": 1}, promoted(saleDay, time.Hour, parts{"*alias": 3})), "INVALID_RECIPE")
	wantInvalid(t, s.setListing("mug", parts{"MUG": 1}, promoted(saleDay, 0, parts{"MUG": 3})), "listing.promotions[0].end_time")
	wantInvalid(t, s.setListing("mug", parts{"MUG": 1}, promoted(saleDay, time.Hour, parts{"MUG": 3}), promoted(saleDay.Add(time.Minute), time.Hour, parts{"MUG": 2})), "listing.promotions[1]")
}

func TestRulesReadAListingOnlyAsAProductThatExists(t *testing.T) {
	s := newShop(t, nil)
	s.products("MUG-1")
	ok(t, s.setKit("SET", parts{"MUG-1": 2}))
	s.setRules(sameAsMaster, prefix("AMZ-"), suffix("-FBM"), packSize)
	s.list("amz-set", parts{"OTHER": 1})

	for listing, want := range map[string]parts{
		"mug-1": {"MUG-1": 1}, "amz-MUG-1": {"MUG-1": 1}, "AMZ-MUG-1*3-FBM": {"MUG-1": 3}, "SET*2": {"MUG-1": 4}, "AMZ-SET": {"OTHER": 1},
	} {
		s.wantRecipe(listing, want)
	}
	for _, listing := range []string{"AMZ-MUG-2", "MUG-1*0", "MUG-1*99999999999999999999", "SET*1000000000"} {
		wantReason(t, errOf(s.resolve(lines{listing: 1})), "LISTING_NOT_MAPPED")
	}
	wantInvalid(t, errOf(s.trySetRules(false, "", pattern("(.+)"))), "rule_set.rules[0].pattern")
	wantInvalid(t, errOf(s.trySetRules(false, "", prefix(""))), "rule_set.rules[0].strip_prefix")
}

func TestADryRunOfRulesShowsWhatWouldChange(t *testing.T) {
	s := newShop(t, stock{"MUG": 12})
	s.products("MUG", "MUG*3", "CUP")
	s.setRules(sameAsMaster)
	s.wantRecipe("CUP", parts{"CUP": 1})
	s.wantRecipe("MUG*3", parts{"MUG*3": 1})
	wantReason(t, s.reserve("1", lines{"*MUG*2": 1}), "LISTING_NOT_MAPPED")
	s.awaitCached("MUG*3")

	dry := must(s.trySetRules(true, "", packSize, sameAsMaster))(t)

	equal(t, "changes", dry.GetChanges(), []*mapping.SetRulesResponse_Change{
		{ListingSku: "MUG*2", After: &mapping.Item{Sku: "MUG", Quantity: 2}},
		{ListingSku: "MUG*3", Before: &mapping.Item{Sku: "MUG*3", Quantity: 1}, After: &mapping.Item{Sku: "MUG", Quantity: 3}},
	})
	equal(t, "queue", s.queue(), "MUG*2:1")
	etag := dry.GetRuleSet().GetEtag()
	equal(t, "changes", must(s.trySetRules(false, etag, packSize, sameAsMaster))(t).GetChanges(), dry.GetChanges())
	wantReason(t, errOf(s.trySetRules(false, etag)), "STALE_VERSION")
	equal(t, "queue", s.queue(), "")
	eventually(t, "inventory follows the new rules", func() bool { return s.offered("*MUG*3", true) == 4 })
}

func TestANewProductChangesWhatARuleFinds(t *testing.T) {
	s := newShop(t, stock{"MUG": 12, "MUG*3": 1})
	s.products("MUG")
	s.setRules(sameAsMaster, packSize)
	s.awaitCached("MUG*3")
	s.wantOffered("*MUG*3", 4)

	s.products("MUG*3")

	eventually(t, "inventory knows", func() bool { return s.offered("*MUG*3", true) == 1 })
}

func TestTheQueueRanksSuggestionsAndOneCallAcceptsOne(t *testing.T) {
	s := newShop(t, stock{"X-900": 5})
	for _, p := range []*mapping.Product{
		{Sku: "MUG-BLUE-1", Name: "Blue mug"}, {Sku: "X-900", Name: "Beaker", Gtin: "036000291452"}, {Sku: "Z-1", Name: "Large blue mug with lid"}, {Sku: "SOCK"},
	} {
		ok(t, s.setProduct(p))
	}
	s.importListings("Handle,Title,Variant SKU,Variant Barcode\nm,Large blue mug,mug-blue-01,0036000291452\nq,,quiet,\n").succeeded(t)
	for i, listing := range []string{"*mug-blue-01", "*other", "*mug-blue-01"} {
		wantReason(t, s.reserve(fmt.Sprint(i), lines{listing: 1}), "LISTING_NOT_MAPPED")
	}
	s.offered("*browsed", true)

	equal(t, "queue", s.queue(), "mug-blue-01:2 other:1 quiet:0")
	var ranked []string
	for _, suggestion := range s.unmapped()[0].GetSuggestions() {
		ranked = append(ranked, suggestion.GetSku())
	}
	equal(t, "suggestions", ranked, []string{"X-900", "MUG-BLUE-1", "Z-1"})

	accept := func(sku string) error {
		return errOf(s.mapping.SKUMapping.AcceptSuggestion(s.ctx, &mapping.AcceptSuggestionRequest{ChannelId: "shop", ListingSku: "mug-blue-01", Sku: sku}))
	}
	wantReason(t, accept("NOTHING"), "NOT_FOUND")
	ok(t, accept("X-900"))
	ok(t, accept("X-900"))
	wantReason(t, accept("Z-1"), "ALREADY_EXISTS")
	ok(t, s.reserve("0", lines{"*mug-blue-01": 1}))
	equal(t, "queue", s.queue(), "other:1 quiet:0")
}

func TestEveryListingThatAMasterSKUAffectsIsFound(t *testing.T) {
	s := newShop(t, nil)
	other := s.on(&inv.Channel{Id: "other"})
	s.products("CUP")
	ok(t, s.setKit("SET", parts{"CUP": 2, "LID": 1}))
	s.list("cup", parts{"CUP": 1})
	s.list("set", parts{"SET": 1})
	s.list("alias", parts{"*set": 1})
	s.list("gift", parts{"LID": 1}, promoted(saleDay, time.Hour, parts{"LID": 1, "CUP": 1}))
	s.list("lid", parts{"LID": 1})
	s.list("was", parts{"CUP": 1})
	s.list("was", parts{"LID": 1})
	other.setRules(packSize)
	other.wantRecipe("set*2", parts{"CUP": 4, "LID": 2})

	var affected []string
	for l, err := range client.All(func(token string) (*mapping.ListAffectedListingsResponse, error) {
		return s.mapping.SKUMapping.ListAffectedListings(s.ctx, &mapping.ListAffectedListingsRequest{Sku: "cup", PageSize: 2, PageToken: token})
	}, (*mapping.ListAffectedListingsResponse).GetListings) {
		ok(t, err)
		affected = append(affected, l.GetChannelId()+"/"+l.GetListingSku())
	}

	equal(t, "listings", affected, []string{"other/set*2", "shop/alias", "shop/cup", "shop/gift", "shop/set"})
}

func TestHistoryShowsWhoChangedWhat(t *testing.T) {
	s := newShop(t, nil)
	s.list("L", parts{"A": 1})
	s.list("alias", parts{"*L": 1})
	s.importListings("listing,sku,title\nL,B,Mug\n").succeeded(t)
	remove := func(listing string) error {
		return errOf(s.mapping.SKUMapping.DeleteListing(s.ctx, &mapping.DeleteListingRequest{ChannelId: "shop", ListingSku: listing}))
	}
	wantReason(t, remove("L"), "INVALID_RECIPE")
	ok(t, remove("alias"))
	ok(t, remove("L"))
	ok(t, remove("L"))

	var story []string
	for _, e := range must(s.mapping.SKUMapping.ListHistory(s.ctx, &mapping.ListHistoryRequest{
		Subject: &mapping.ListHistoryRequest_Listing{Listing: &mapping.ListingKey{ChannelId: "shop", ListingSku: "L"}},
	}))(t).GetEvents() {
		story = append(story, fmt.Sprint(e.GetCaller(), e.GetChangedFields(), e.GetListingDeleted() != nil))
	}
	equal(t, "history", story, []string{"test[] true", "tallyport-cli[components title] false", "test[components] false"})
}

func TestAnOrderResolvesToAPickList(t *testing.T) {
	s := newShop(t, nil)
	ok(t, s.setProduct(&mapping.Product{Sku: "CUP", Name: "Cup", WarehouseItems: []*mapping.WarehouseItem{{WarehouseId: "east", ItemCode: "3pl-7", Bin: "B-2"}, {WarehouseId: "west", Bin: "A-0"}}}))
	ok(t, s.setProduct(&mapping.Product{Sku: "LID", WarehouseItems: []*mapping.WarehouseItem{{WarehouseId: "east", Bin: "A-1"}}}))
	s.list("set", parts{"CUP": 2, "LID": 1, "CARD": 1})

	resolved := must(s.mapping.SKUMapping.Resolve(s.ctx, &mapping.ResolveRequest{
		ChannelId: "shop", WarehouseId: "east", Lines: []*mapping.ResolveRequest_Line{{ListingSku: "set", Quantity: 2}},
	}))(t)

	equal(t, "pick list", resolved.GetPickList(), []*mapping.Pick{
		{Sku: "LID", Quantity: 2, Bin: "A-1"}, {Sku: "CUP", Quantity: 4, Name: "Cup", ItemCode: "3PL-7", Bin: "B-2"}, {Sku: "CARD", Quantity: 2},
	})
	wantReason(t, s.setProduct(&mapping.Product{Sku: "LID", WarehouseItems: []*mapping.WarehouseItem{{WarehouseId: "east", ItemCode: "3PL-7"}}}), "ALREADY_EXISTS")
}

func TestAProductsCustomsDataIsChecked(t *testing.T) {
	s := newShop(t, nil)
	for _, gtin := range []string{"96385074", "036000291452", "4006381333931", "00012345678905"} {
		ok(t, s.setProduct(&mapping.Product{Sku: "A", Gtin: gtin}))
	}
	wantInvalid(t, s.setProduct(&mapping.Product{Sku: "A", Gtin: "4006381333932"}), "product.gtin")
	wantInvalid(t, s.setProduct(&mapping.Product{Sku: "A", HsCode: "69"}), "product.hs_code")
	wantInvalid(t, s.setProduct(&mapping.Product{Sku: "A", DeclaredValue: &common.Money{Amount: 1, Currency: "usd"}}), "product.declared_value.currency")

	set := must(s.mapping.SKUMapping.SetProduct(s.ctx, &mapping.SetProductRequest{
		Product:    &mapping.Product{Sku: "A", HsCode: "6912.00 48", DeclaredValue: &common.Money{Amount: 250, Currency: "USD"}},
		UpdateMask: &fieldmaskpb.FieldMask{Paths: []string{"hs_code", "declared_value"}},
	}))(t)

	equal(t, "product", set.GetProduct(), &mapping.Product{
		Sku: "A", Gtin: "00012345678905", HsCode: "69120048", DeclaredValue: &common.Money{Amount: 250, Currency: "USD"}, Etag: "5",
	})
}
