package shopify

import (
	"cmp"
	"context"
	"slices"

	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const inventoryScope, locationScope = "write_inventory", "read_locations"

// Scopes are all that the operations need.
var Scopes = []platform.Scope{
	{Name: inventoryScope, Purpose: "reading and writing quantities", Required: true},
	{Name: "read_orders", Purpose: "orders and their refunds", Required: true, Within: []string{"write_orders"}},
	{Name: locationScope, Purpose: "the names of locations, and where an order was sold or shipped", Within: []string{"write_locations"}},
	{Name: productScope, Purpose: "fetching listings, and noticing those that sell when out of stock", Within: []string{"write_products"}},
	{Name: returnsScope, Purpose: "returns", Within: []string{"write_returns"}},
	{Name: assignmentScope, Purpose: "the location that an open order is to ship from", Within: []string{"write_merchant_managed_fulfillment_orders"}},
	{Name: "read_third_party_fulfillment_orders", Purpose: "the location of an open order that a fulfilment service ships", Within: []string{"write_third_party_fulfillment_orders"}},
	{Name: allOrdersScope, Purpose: "orders that are older than 60 days"},
}

func lacks(granted platform.Granted, name string) bool {
	return slices.ContainsFunc(granted.Missing(Scopes), func(scope platform.Scope) bool { return scope.Name == name })
}

// Inspect asks for the scopes, since a token that does not expire is never told of a change.
func (a *Adapter) Inspect(ctx context.Context) (platform.Access, error) {
	var found struct {
		App *struct {
			Scopes []struct {
				Handle string `json:"handle"`
			} `json:"accessScopes"`
		} `json:"currentAppInstallation"`
	}
	troubles, err := a.query(ctx, "GrantedScopes", struct{}{}, &found)
	err = cmp.Or(err, troubles.flaw())
	if err != nil || found.App == nil {
		return platform.Access{}, err
	}
	var names []string
	for _, scope := range found.App.Scopes {
		names = append(names, scope.Handle)
	}
	return platform.Access{Scopes: platform.Grant(names)}, nil
}
