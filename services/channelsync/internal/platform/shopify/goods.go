package shopify

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/variation"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
)

const productScope = "read_products"

// mayBeGoods is false for gift cards, and for tips and custom items, which have no SKU.
func (item lineItem) mayBeGoods() bool {
	return strings.TrimSpace(string(item.SKU)) != "" && !item.GiftCard
}

// isDoubtful is for a line that needs no shipping. That may be a service or a download, and also
// goods that are collected, or whose seller never ticked the box.
func (item lineItem) isDoubtful() bool { return item.mayBeGoods() && !item.Ships }

// lacksSKU is for a line that ships and has none. It is a variant's, or a custom item that has no stock.
func (item lineItem) lacksSKU() bool { return item.Ships && !item.GiftCard && !item.mayBeGoods() }

// number is the line's id as both a query and a webhook have it.
func (item lineItem) number() order.LineID { return order.LineID(path.Base(item.ID)) }

// addTo adds the item to an order: as a line if it takes stock, and otherwise only its money.
func (item lineItem) addTo(s *order.Snapshot, shipped int64, parcels []order.Parcel) {
	switch {
	case item.isDoubtful() && item.tracked != nil && !*item.tracked:
		s.AddService(sku.Listing(strings.TrimSpace(string(item.SKU))), item.charges(s.Currency, item.Current))
	case item.mayBeGoods():
		line := item.line(s.Currency, shipped, parcels)
		line.MayBeService = item.isDoubtful() && item.tracked == nil
		s.Add(line)
	case item.lacksSKU() && item.variant != "":
		item.SKU = variation.Shopify(item.variant)
		s.AddNamed(item.number(), item.line(s.Currency, shipped, parcels))
	case item.lacksSKU():
		s.AddNameless(item.number(), item.line(s.Currency, shipped, parcels))
		s.AddUnnamed(item.charges(s.Currency, item.Current))
	default:
		s.AddUnstocked(item.charges(s.Currency, item.Current))
	}
}

// readTracking asks which of an order's lines Shopify counts stock for, and which variants they are, if either is
// in doubt. In an order with a flaw, a line's SKU may only have failed to resolve, and its variant's stands in for it.
func (a *Adapter) readTracking(ctx context.Context, o *shopifyOrder, isFlawed bool) {
	mayHaveLostSKU := func(item lineItem) bool { return isFlawed && item.SKU == "" && !item.GiftCard }
	inDoubt := slices.ContainsFunc(o.Lines.Nodes, func(item lineItem) bool { return item.isDoubtful() || item.lacksSKU() || mayHaveLostSKU(item) })
	if !inDoubt || a.tracking.isPaused() {
		return
	}
	variants, err := a.askTracking(ctx, o.globalID())
	a.tracking.ended(err, "look up the variants of lines that have no SKU or need no shipping", productScope)
	for i, item := range o.Lines.Nodes {
		variant := variants[item.ID]
		item.tracked = variant.Item.Tracked
		item.variant = strings.TrimPrefix(variant.ID, "gid://shopify/ProductVariant/")
		if mayHaveLostSKU(item) {
			item.SKU = variant.SKU
		}
		o.Lines.Nodes[i] = item
	}
}

type lineVariant struct {
	ID   string      `json:"id"`
	SKU  sku.Listing `json:"sku"`
	Item struct {
		Tracked *bool `json:"tracked"`
	} `json:"inventoryItem"`
}

// askTracking leaves out a line whose variant has been deleted.
func (a *Adapter) askTracking(ctx context.Context, id string) (map[string]lineVariant, error) {
	variants := map[string]lineVariant{}
	for page, read := (pageInfo{More: true}), 0; page.More && read <= maxLines; read += 50 {
		var found struct {
			Order struct {
				Lines struct {
					Page  pageInfo `json:"pageInfo"`
					Nodes []struct {
						ID      string      `json:"id"`
						Variant lineVariant `json:"variant"`
					} `json:"nodes"`
				} `json:"lineItems"`
			} `json:"order"`
		}
		err := a.more(ctx, "Tracking", id, page.Cursor, &found)
		if err != nil {
			return variants, err
		}
		page = found.Order.Lines.Page
		for _, line := range found.Order.Lines.Nodes {
			variants[line.ID] = line.Variant
		}
	}
	return variants, nil
}
