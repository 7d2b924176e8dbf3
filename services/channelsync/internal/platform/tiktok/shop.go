package tiktok

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tallyport/tallyport/services/channelsync/internal/authorisation"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const shopsScope, warehousesScope = "seller.authorization.info", "seller.logistics"

// Scopes are all that the calls need.
var Scopes = []platform.Scope{
	{Name: shopsScope, Purpose: "looking up the shop and its cipher", Required: true},
	{Name: warehousesScope, Purpose: "looking up the shop's warehouses", Required: true},
	{Name: productsScope, Purpose: "reading listings and their stock", Required: true},
	{Name: "seller.product.write", Purpose: "writing stock", Required: true},
	{Name: "seller.order.info", Purpose: "orders", Required: true},
	{Name: returnsScope, Purpose: "returns and their refunds"},
}

// authorisedShops is the one call that takes no cipher.
func (a *Adapter) authorisedShops(ctx context.Context) (shops []authorisation.Shop, err error) {
	var found struct {
		Shops []struct {
			ID     string `json:"id"`
			Name   string `json:"name"`
			Region string `json:"region"`
			Cipher string `json:"cipher"`
		} `json:"shops"`
	}
	err = a.lookUp(ctx, "/authorization/202309/shops", shopsScope, &found)
	for _, shop := range found.Shops {
		shops = append(shops, authorisation.Shop{ID: shop.ID, Name: shop.Name, Countries: strings.Fields(shop.Region), Cipher: shop.Cipher})
	}
	return shops, err
}

// salesWarehouses leaves out those for returns, which hold no stock to sell.
func (a *Adapter) salesWarehouses(ctx context.Context) (locations []authorisation.Location, err error) {
	var found struct {
		Warehouses []struct {
			ID     string `json:"id"`
			Name   string `json:"name"`
			Type   string `json:"type"`
			Status string `json:"effect_status"`
		} `json:"warehouses"`
	}
	err = a.lookUp(ctx, "/logistics/202309/warehouses", warehousesScope, &found)
	for _, w := range found.Warehouses {
		if w.Type != "RETURN_WAREHOUSE" && w.Status != "DISABLED" {
			locations = append(locations, authorisation.Location{ID: w.ID, Name: w.Name})
		}
	}
	return locations, err
}

// FindShop looks up the cipher of a connection that was made without one.
func (a *Adapter) FindShop(ctx context.Context) (connection.Platform, error) {
	if a.settings.ShopCipher != "" {
		return nil, nil
	}
	shops, err := a.authorisedShops(ctx)
	if err != nil {
		return nil, fmt.Errorf("the connection has no shop_cipher: %w", err)
	}
	matching := slices.DeleteFunc(slices.Clone(shops), func(shop authorisation.Shop) bool {
		return shop.Cipher == "" || a.settings.ShopID != "" && shop.ID != a.settings.ShopID
	})
	if len(matching) != 1 {
		return nil, fmt.Errorf("the connection has no shop_cipher: set its shop_id to one of the authorised shops, %v", shops)
	}
	return a.account(matching[0]), nil
}

func (a *Adapter) account(shop authorisation.Shop) connection.TikTokShop {
	account := a.settings
	account.ShopID, account.ShopCipher = shop.ID, shop.Cipher
	return account
}

func (a *Adapter) lookUp(ctx context.Context, path, scope string, into any) error {
	return needsScope(scope, a.call(ctx, platform.Request{Method: http.MethodGet, URL: path}, into))
}

// needsScope names the scope that a denied call wants.
func needsScope(scope string, err error) error {
	denied, isDenied := errors.AsType[*platform.Denied](err)
	if isDenied {
		return &platform.Denied{Scope: "the scope " + scope, Cause: denied.Cause}
	}
	return err
}
