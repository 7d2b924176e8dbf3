package amazon

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const (
	listingsRole   = "Product Listing"
	ordersRole     = "Inventory and Order Tracking"
	fulfilmentRole = "Amazon Fulfillment"
)

// Scopes are an app's roles, as Seller Central has them.
var Scopes = []platform.Scope{
	{Name: listingsRole, Purpose: "reading listings and writing their quantities, also by feed", Required: true},
	{Name: ordersRole, Purpose: "orders, and the reports of listings and of returns", Required: true},
	{Name: fulfilmentRole, Purpose: "FBA's stock and sales"},
}

// absentSKU is not found by an app that may read listings, and denied to one that may not.
const absentSKU = "TALLYPORT-NO-SUCH-SKU"

// once is the rate of a call that is made once.
func once() *rate.Limiter { return rate.NewLimiter(1, 2) }

// Inspect leaves out the required roles, which the calls for figures and orders name when they are denied.
func (a *Adapter) Inspect(ctx context.Context) (platform.Access, error) {
	roles, err := a.probeRoles(ctx, false)
	return platform.Access{Scopes: roles}, err
}

// probeRoles makes the smallest read that each role allows, since Amazon does not list an app's roles.
func (a *Adapter) probeRoles(ctx context.Context, withRequired bool) (platform.Granted, error) {
	marketplace := a.settings.MarketplaceID
	probes := map[string]platform.Request{
		listingsRole: {URL: "/listings/2021-08-01/items/" + url.PathEscape(a.settings.SellerID) + "/" + absentSKU, Query: url.Values{"marketplaceIds": {marketplace}}},
		ordersRole: {URL: "/orders/2026-01-01/orders", Query: url.Values{
			"marketplaceIds": {marketplace}, "maxResultsPerPage": {"1"}, "lastUpdatedAfter": {time.Now().Add(-time.Hour).UTC().Format(time.RFC3339)},
		}},
		fulfilmentRole: {URL: "/reports/2021-06-30/reports", Query: url.Values{"reportTypes": {"GET_AFN_INVENTORY_DATA"}, "pageSize": {"1"}}},
	}
	var wrongSeller error
	roles, err := platform.Probe(Scopes, func(role platform.Scope) error {
		if role.Required && !withRequired {
			return nil
		}
		request := probes[role.Name]
		request.Method = http.MethodGet
		err := a.callAside(ctx, once(), request, &struct{}{})
		if role.Name == listingsRole && platform.IsRefusal(err) && strings.HasPrefix(err.Error(), "InvalidInput") {
			wrongSeller = fmt.Errorf("%s may not be the merchant token of the seller who authorised the app: %w", a.settings.SellerID, err)
		}
		return err
	})
	if err == nil && len(roles.Missing(Scopes)) == len(Scopes) {
		err = platform.Refusal("Amazon denies the app every call: it has none of the roles " + listingsRole + " and " + ordersRole + ", or was authorised in another region")
	}
	return roles, errors.Join(err, wrongSeller)
}

// withRole names what a call for figures or orders needs, where Amazon denies it and does not blame the token.
func withRole(path string, err error) error {
	cause := strings.TrimPrefix(fmt.Sprint(err), platform.ErrToken.Error())
	if !errors.Is(err, platform.ErrToken) || strings.Contains(strings.ToLower(cause), "token") {
		return err
	}
	role := listingsRole
	if strings.HasPrefix(path, "/orders/") {
		role = ordersRole
	}
	return fmt.Errorf("%w (the call needs the role %s)", err, role)
}
