package blackbox

import (
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

func madeOf(channel, listing string) func(*mapping.Listing) {
	return func(l *mapping.Listing) {
		key := &mapping.ListingKey{ChannelId: channel, ListingSku: listing}
		l.Components = append(l.Components, &mapping.Component{Quantity: 1, Part: &mapping.Component_Listing{Listing: key}})
	}
}

func TestAChannelsTokenChangesNoProductAndNoOtherChannelsListing(t *testing.T) {
	t.Parallel()
	g := newGuarded(t, "all")
	admin := g.shop(access.Admin, nil)
	admin.open(nil)
	other := admin.on(&inv.Channel{Id: "other"})
	admin.list("base", parts{"MUG": 1})
	admin.list("middle", parts{"*base": 1})
	other.list("follower", nil, madeOf("shop", "middle"))
	other.list("theirs", parts{"CUP": 1})
	own, head := g.shop(access.Operator, access.Scope{access.ByChannel: {"shop"}}), admin.mappingHead()
	importing := func(request *mapping.ImportListingsRequest) error {
		response, err := own.mapping.SKUMapping.ImportListings(own.ctx, request)
		if err != nil {
			return err
		}
		return client.ResultError(response.GetResults()[0].GetError())
	}

	for _, err := range []error{
		importing(&mapping.ImportListingsRequest{Listings: []*mapping.Listing{{ListingSku: "new"}}, CreateProducts: true}),
		importing(&mapping.ImportListingsRequest{Listings: []*mapping.Listing{{ListingSku: "base", Components: parts{"MUG": 9}.components()}}}),
		own.setKit("MUG", parts{"CUP": 2}),
		own.setListing("base", parts{"MUG": 9}),
		own.setListing("alias", nil, madeOf("other", "theirs")),
	} {
		wantOutside(t, err, access.ByChannel)
	}
	equal(t, "edits", admin.mappingHead(), head)

	own.list("base", parts{"MUG": 1}, func(l *mapping.Listing) { l.Title = "A mug" })
	own.list("pair", parts{"*base": 2})
	other.wantRecipe("follower", parts{"MUG": 1})

	// Its import may not list the stock, and still tells a stocked SKU from a slip for it.
	ok(t, admin.adjust("JUG", 1))
	token := g.token(access.Operator, access.Scope{access.ByChannel: {"shop"}}, time.Hour)
	tallyport(t, "listings", "import", file(t, "listing,sku\njug,JUG\nslip,JGU\n"), "--channel", "shop", "--address", g.process.Address,
		"--token", token, "--tls-ca", g.own.CA, "--tls-cert", g.own.Cert, "--tls-key", g.own.Key).failed(t, "a slip for JUG", "bad rows: 1")
}
