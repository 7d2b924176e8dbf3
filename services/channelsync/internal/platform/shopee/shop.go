package shopee

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/authorisation"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const productAPI, orderAPI, returnsAPI, logisticsAPI = "Product", "Order", "Returns", "Logistics"

// Scopes are the parts of the API that an app's type must open. "ERP System" and "Seller In House System" open them all.
var Scopes = []platform.Scope{
	{Name: productAPI, Purpose: "reading listings and writing their stock", Required: true},
	{Name: orderAPI, Purpose: "orders", Required: true},
	{Name: returnsAPI, Purpose: "returns and their refunds"},
	{Name: logisticsAPI, Purpose: "undelivered parcels that come back"},
}

// withScope names the part of the API that a denied call is in.
func withScope(path string, err error) error {
	denied, isDenied := errors.AsType[*platform.Denied](err)
	for _, scope := range Scopes {
		if isDenied && strings.HasPrefix(path, "/api/v2/"+strings.ToLower(scope.Name)+"/") {
			return &platform.Denied{Scope: "the permission " + scope.Name, Cause: denied.Cause}
		}
	}
	return err
}

type shopInfo struct {
	Name   string `json:"shop_name"`
	Region string `json:"region"`
	// Expiry is that of the authorisation, which the seller has chosen.
	Expiry int64 `json:"expire_time"`
}

// shopInfo is the one reply whose fields are not under "response".
func (a *Adapter) shopInfo(ctx context.Context) (info shopInfo, err error) {
	err = a.send(ctx, "/api/v2/shop/get_shop_info", nil, nil, func(whole []byte, _ envelope) error { return json.Unmarshal(whole, &info) })
	return info, err
}

// Inspect asks when the authorisation ends. An app's type cannot change, so its scopes stay.
func (a *Adapter) Inspect(ctx context.Context) (platform.Access, error) {
	info, err := a.shopInfo(ctx)
	return platform.Access{Expiry: platform.Unix(info.Expiry)}, err
}

func (a *Adapter) lookUpShop(ctx context.Context) (shop authorisation.Shop, err error) {
	shop.ID = fmt.Sprint(a.settings.ShopID)
	shop.Scopes, err = a.probeScopes(ctx)
	if err != nil {
		return shop, err
	}
	info, err := a.shopInfo(ctx)
	if err != nil {
		return shop, err
	}
	shop.Name, shop.Countries, shop.Expiry = info.Name, strings.Fields(info.Region), platform.Unix(info.Expiry)
	shop.Locations, err = a.stockLocations(ctx)
	return shop, err
}

func (a *Adapter) probeScopes(ctx context.Context) (platform.Granted, error) {
	now := time.Now().Unix()
	probes := map[string]struct {
		path  string
		query url.Values
	}{
		productAPI: {"/api/v2/product/get_model_list", url.Values{"item_id": {"1"}}},
		orderAPI: {"/api/v2/order/get_order_list", url.Values{
			"time_range_field": {"update_time"}, "time_from": {fmt.Sprint(now - 60)}, "time_to": {fmt.Sprint(now)}, "page_size": {"1"},
		}},
		logisticsAPI: {"/api/v2/logistics/get_channel_list", nil},
		returnsAPI: {"/api/v2/returns/get_return_list", url.Values{
			"update_time_from": {fmt.Sprint(now - 60)}, "update_time_to": {fmt.Sprint(now)}, "page_no": {"0"}, "page_size": {"1"},
		}},
	}
	return platform.Probe(Scopes, func(scope platform.Scope) error {
		probe := probes[scope.Name]
		return a.send(ctx, probe.path, probe.query, nil, func([]byte, envelope) error { return nil })
	})
}

// stockLocations returns none for a shop without several warehouses, to which Shopee says so by an error.
func (a *Adapter) stockLocations(ctx context.Context) (locations []authorisation.Location, err error) {
	var warehouses []struct {
		Location string `json:"location_id"`
		Name     string `json:"warehouse_name"`
	}
	err = a.call(ctx, "/api/v2/shop/get_warehouse_detail", nil, nil, &warehouses)
	if platform.IsRefusal(err) && strings.HasPrefix(err.Error(), "warehouse.") {
		return nil, nil
	}
	for _, w := range warehouses {
		// Several addresses may draw on one location's stock.
		if !slices.ContainsFunc(locations, func(l authorisation.Location) bool { return l.ID == w.Location }) {
			locations = append(locations, authorisation.Location{ID: w.Location, Name: w.Name})
		}
	}
	return locations, err
}
