package shopify

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/variation"
	"github.com/tallyport/tallyport/services/channelsync/internal/catalogue"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// itemsCursor starts the cursor of a pass that goes through inventory items rather than variants.
const itemsCursor = "items:"

var (
	//go:embed offers.graphql
	variantsQuery string
	//go:embed inventory_items.graphql
	inventoryItemsQuery string

	_ platform.Lister = (*Adapter)(nil)
)

type offersVariables struct {
	Search string `json:"search,omitzero"`
	After  string `json:"after,omitzero"`
}

// Offers makes do with inventory items if the app may not read products: they have the ids and SKUs.
func (a *Adapter) Offers(ctx context.Context, query platform.OfferQuery) (platform.OfferPage, error) {
	after, byItems := strings.CutPrefix(query.Cursor, itemsCursor)
	variables := offersVariables{After: after}
	if !query.From.IsZero() {
		variables.Search = fmt.Sprintf("updated_at:>='%s'", query.From.UTC().Format(time.RFC3339))
	}
	if byItems {
		return a.inventoryItems(ctx, variables)
	}
	page, err := a.variants(ctx, variables)
	denied, isDenied := errors.AsType[*platform.Denied](err)
	if !isDenied {
		return page, err
	}
	lack := &platform.Denied{Scope: "the scope " + productScope, Cause: denied.Cause}
	page, err = a.inventoryItems(ctx, offersVariables{Search: variables.Search})
	if _, throttled := errors.AsType[*platform.Throttled](err); err != nil && !throttled {
		return page, lack
	}
	page.Remark = fmt.Errorf("titles, barcodes and variants with no SKU are left out, since %w", lack)
	return page, err
}

func (a *Adapter) variants(ctx context.Context, variables offersVariables) (page platform.OfferPage, err error) {
	var found struct {
		Variants *struct {
			Page  pageInfo `json:"pageInfo"`
			Nodes []struct {
				ID      string      `json:"id"`
				SKU     sku.Listing `json:"sku"`
				Name    string      `json:"displayName"`
				Barcode string      `json:"barcode"`
				Item    struct {
					ID    string `json:"id"`
					Ships *bool  `json:"requiresShipping"`
				} `json:"inventoryItem"`
			} `json:"nodes"`
		} `json:"productVariants"`
	}
	page.Wait, err = a.browse(ctx, variantsQuery, "Variants", variables, &found)
	if err != nil {
		return page, err
	}
	if found.Variants == nil {
		return page, errors.New("the platform's answer has no list of variants")
	}
	for _, v := range found.Variants.Nodes {
		offer := catalogue.Offer{IDs: inventoryItem(v.Item.ID), Title: strings.TrimSuffix(v.Name, " - Default Title"), Barcode: v.Barcode}
		offer = offer.Named(v.SKU, variation.Shopify(path.Base(v.ID)))
		isService := offer.Unnamed && v.Item.Ships != nil && !*v.Item.Ships // such as a gift card
		if !isService {
			page.Offers = append(page.Offers, offer)
		}
	}
	if found.Variants.Page.More {
		page.Next = found.Variants.Page.Cursor
	}
	return page, nil
}

func (a *Adapter) inventoryItems(ctx context.Context, variables offersVariables) (page platform.OfferPage, err error) {
	var found struct {
		Items *struct {
			Page  pageInfo `json:"pageInfo"`
			Nodes []struct {
				ID  string      `json:"id"`
				SKU sku.Listing `json:"sku"`
			} `json:"nodes"`
		} `json:"inventoryItems"`
	}
	page.Wait, err = a.browse(ctx, inventoryItemsQuery, "InventoryItems", variables, &found)
	if err != nil {
		return page, err
	}
	if found.Items == nil {
		return page, errors.New("the platform's answer has no list of inventory items")
	}
	for _, item := range found.Items.Nodes {
		offer := catalogue.Offer{IDs: inventoryItem(item.ID)}.Named(item.SKU, "")
		if !offer.Unnamed {
			page.Offers = append(page.Offers, offer)
		}
	}
	if found.Items.Page.More {
		page.Next = itemsCursor + found.Items.Page.Cursor
	}
	return page, nil
}

func inventoryItem(globalID string) listing.IDs {
	return listing.IDs{InventoryItem: strings.TrimPrefix(globalID, "gid://shopify/InventoryItem/")}
}
