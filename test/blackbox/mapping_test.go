package blackbox

import (
	"fmt"
	"testing"

	"google.golang.org/protobuf/types/known/fieldmaskpb"

	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

func (s *shop) resolve(l lines, options ...func(*mapping.ResolveRequest)) (lines, error) {
	request := &mapping.ResolveRequest{ChannelId: s.channel}
	for _, listing := range l.sorted() {
		request.Lines = append(request.Lines, &mapping.ResolveRequest_Line{ListingSku: listing, Quantity: l[listing]})
	}
	response, err := s.mapping.SKUMapping.Resolve(s.ctx, with(request, options))
	items := lines{}
	for _, item := range response.GetItems() {
		items[item.GetSku()] = item.GetQuantity()
	}
	return items, err
}

func (s *shop) wantRecipe(listing string, want parts, options ...func(*mapping.ResolveRequest)) {
	s.t.Helper()
	equal(s.t, "recipe of "+listing, must(s.resolve(lines{listing: 1}, options...))(s.t), want)
}

func (s *shop) listing(listing string) *mapping.Listing {
	s.t.Helper()
	return must(s.mapping.SKUMapping.GetListing(s.ctx, &mapping.GetListingRequest{ChannelId: s.channel, ListingSku: listing}))(s.t).GetListing()
}

// awaitCached returns once inventory has cached a listing. Nothing is cached until it follows the feed.
func (s *shop) awaitCached(listing string) {
	s.t.Helper()
	eventually(s.t, listing+" is cached", func() bool {
		s.offered("*"+listing, true)
		before := s.resolveCalls()
		s.offered("*"+listing, true)
		return s.resolveCalls() == before
	})
}

func (s *shop) resolveCalls() string {
	return metric(s.t, s.mapping.metricsURL, `tallyport_call_duration_seconds_count{code="OK",method="/tallyport.skumapping.v1.SkuMappingService/Resolve"}`)
}

func TestASetIsAvailableInWholeSets(t *testing.T) {
	s := newShop(t, stock{"CUP": 10, "LID": 3})
	ok(t, s.setKit("SET", parts{"CUP": 2, "LID": 1}))
	s.list("set", parts{"SET": 1})
	s.wantOffered("*set", 3)

	ok(t, s.reserve("1", lines{"*set": 2}))

	s.wantOffered("*set", 1)
	wantReason(t, s.reserve("2", lines{"SET": 1}), "INSUFFICIENT_STOCK") // a master SKU is never expanded
}

func TestRemappingLeavesAnExistingOrderAlone(t *testing.T) {
	s := newShop(t, stock{"A": 5, "B": 7})
	s.list("L", parts{"A": 1})
	ok(t, s.reserve("1", lines{"*L": 3}))
	s.list("L", parts{"B": 1})
	eventually(t, "inventory knows", func() bool { return s.offered("*L", true) == 7 })

	equal(t, "replayed", must(s.Reserve(s.ctx, s.request("1", lines{"*L": 3})))(t).GetReplayed(), true)
	ok(t, s.amend("1", 1, lines{"*L": 4}))
	ok(t, s.release("1", lines{"*L": 1}))
	s.wantStock("A", "5/3/2")
	ok(t, s.release("1", nil))

	s.wantStock("A", "5/0/5")
	equal(t, "version of B", s.stock("B").GetVersion(), 1)
}

func TestAnEditAtAnyDepthReachesEveryReplicasCache(t *testing.T) {
	s := newShop(t, stock{"A": 60})
	s.list("inner", parts{"KIT": 1})
	s.list("outer", parts{"*inner": 1})
	replicas := []*shop{s, s.replica()}

	for _, step := range []struct {
		edit func() error
		want int64
	}{
		{func() error { return s.setKit("KIT", parts{"A": 2}) }, 30},
		{func() error { return s.setListing("inner", parts{"KIT": 3}) }, 10},
		{func() error { return s.setListing("OUTER", parts{"A": 1}) }, 60},
	} {
		for _, replica := range replicas {
			replica.awaitCached("OUTER")
		}
		ok(t, step.edit())
		for _, replica := range replicas {
			eventually(t, fmt.Sprint("the replica offers ", step.want), func() bool { return replica.offered("*OUTER", true) == step.want })
		}
	}
}

func TestCachedListingsReserveWhileMappingIsDown(t *testing.T) {
	s := newShop(t, stock{"A": 9, "B": 3})
	s.list("known", parts{"A": 1})
	s.list("cold", parts{"A": 1})
	ok(t, s.replica().reserve("earlier", lines{"*cold": 1}))
	s.awaitCached("known")

	s.mapping.stop()
	ok(t, s.reserve("1", lines{"*known": 1}))
	ok(t, s.reserve("earlier", lines{"*cold": 1}))
	wantReason(t, s.reserve("2", lines{"*cold": 1}), "UNAVAILABLE")

	address := s.mapping.address
	s.mapping = startMapping(t, anyPort, s.deployment)
	s.list("known", parts{"B": 1})
	startMapping(t, address, s.deployment)
	eventually(t, "the missed edit arrives", func() bool {
		return s.reserve("2", lines{"*cold": 1}) == nil && s.offered("*known", true) == 3
	})
}

func TestResolveFlattensAndAddsUp(t *testing.T) {
	s := newShop(t, nil)
	ok(t, s.setKit("set", parts{"cup": 2, "lid": 1}))
	ok(t, s.setKit("box", parts{"set": 3, "cup": 1}))
	s.list("gift", parts{"box": 1})
	s.list(" two gifts ", parts{"*gift": 2})

	equal(t, "items", must(s.resolve(lines{"gift": 1, "two gifts": 2}))(t), lines{"CUP": 35, "LID": 15})
	wantInvalid(t, errOf(s.resolve(lines{"gift": 1e9})), "lines[0].quantity")
}

func TestLetterCaseIsForgivenOnlyWhereItIsUnambiguous(t *testing.T) {
	s := newShop(t, nil)
	s.list("Mug", parts{"A": 1})
	s.wantRecipe("MUG", parts{"A": 1})

	s.list("mug", parts{"B": 1})

	s.wantRecipe("Mug", parts{"A": 1})
	s.wantRecipe("mug", parts{"B": 1})
	_, err := s.resolve(lines{"MUG": 1})
	wantReason(t, err, "LISTING_NOT_MAPPED")
	equal(t, "facts", client.Metadata(err), map[string]string{"channel_id": "shop", "listing_sku": "MUG"})
}

func TestARecipeThatCannotBeFlattenedIsRefusedWithItsPath(t *testing.T) {
	s := newShop(t, nil)
	ok(t, s.setKit("A", parts{"B": 1000}))
	s.list("top", parts{"A": 1000})
	for level := 1; level <= 8; level++ {
		ok(t, s.setKit(fmt.Sprint(level), parts{fmt.Sprint(level + 1): 1}))
	}

	for path, err := range map[string]error{
		"B > A > B":           s.setKit("B", parts{"A": 1}),
		"shop/top > shop/top": s.setListing("top", parts{"*top": 1}),
		"shop/top > A":        s.setKit("B", parts{"C": 1001}),
		"shop/deep > 1 > 2 > 3 > 4 > 5 > 6 > 7 > 8 > 9": s.setListing("deep", parts{"1": 1}),
		"1 > 2 > 3 > 4 > 5 > 6 > 7 > 8 > 9 > 10":        s.setKit("9", parts{"10": 1}),
	} {
		wantReason(t, err, "INVALID_RECIPE")
		equal(t, "path", client.Metadata(err)["path"], path)
	}
	contains(t, fmt.Sprint(s.setListing("alias", parts{"*missing": 1})), "shop/alias > shop/missing ends in a listing that has no components")
	wantInvalid(t, s.setListing("empty", nil), "listing.components")
	s.wantRecipe("top", parts{"B": 1e6})
}

func TestTwoEditsCannotCloseACycleTogether(t *testing.T) {
	s := newShop(t, nil)
	db := openDatabase(t, s.deployment.DatabaseURL, "sku_mapping")
	release := db.hold("SELECT FROM feed FOR UPDATE")
	first := later(func() error { return s.setKit("A", parts{"B": 1}) })
	db.awaitBlocked(1)
	second := later(func() error { return s.setKit("B", parts{"A": 1}) })
	db.awaitBlocked(2)

	release()

	ok(t, first())
	wantReason(t, second(), "INVALID_RECIPE")
}

func TestAnEditAgainstAnOldEtagIsRefused(t *testing.T) {
	s := newShop(t, nil)
	s.list("L", parts{"A": 1})
	etag := s.listing("L").GetEtag()
	seen := func(l *mapping.Listing) { l.Etag = etag }

	s.list("L", parts{"B": 1}, seen)
	s.list("L", parts{"B": 1}, seen) // a retry
	wantReason(t, s.setListing("L", parts{"C": 1}, seen), "STALE_VERSION")

	ok(t, errOf(s.mapping.SKUMapping.SetListing(s.ctx, &mapping.SetListingRequest{
		Listing: &mapping.Listing{ChannelId: "shop", ListingSku: "L", Title: "Mug"}, UpdateMask: &fieldmaskpb.FieldMask{Paths: []string{"title"}},
	})))
	equal(t, "title", s.listing("L").GetTitle(), "Mug")
	s.wantRecipe("L", parts{"B": 1})
}

func TestAProductIsCreatedOnce(t *testing.T) {
	s := newShop(t, nil)
	create := func(sku, name string) error {
		return errOf(s.mapping.SKUMapping.CreateProduct(s.ctx, &mapping.CreateProductRequest{Product: &mapping.Product{Sku: sku, Name: name}}))
	}

	ok(t, create("mug-1", "Mug"))
	ok(t, create("MUG-1 ", "Mug"))
	wantReason(t, create("MUG-1", "Cup"), "ALREADY_EXISTS")

	listed := must(s.mapping.SKUMapping.ListProducts(s.ctx, &mapping.ListProductsRequest{}))(t)
	equal(t, "products", listed, &mapping.ListProductsResponse{Products: []*mapping.Product{{Sku: "MUG-1", Name: "Mug", Etag: "1"}}, AsOfSequence: 1})
}
