package shopify

import (
	"context"
	"slices"
	"strings"

	"github.com/tallyport/tallyport/pkg/sku"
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

// addTo adds the item to an order: as a line if it takes stock, and otherwise only its money.
func (item lineItem) addTo(s *order.Snapshot, shipped int64, parcels []order.Parcel) {
	switch {
	case item.isDoubtful() && item.tracked != nil && !*item.tracked:
		s.AddService(sku.Listing(strings.TrimSpace(string(item.SKU))), item.charges(s.Currency, item.Current))
	case item.mayBeGoods():
		line := item.line(s.Currency, shipped, parcels)
		line.MayBeService = item.isDoubtful() && item.tracked == nil
		s.Add(line)
	case item.Ships && !item.GiftCard:
		s.AddUnnamed(item.charges(s.Currency, item.Current))
	default:
		s.AddUnstocked(item.charges(s.Currency, item.Current))
	}
}

// readTracking asks which of an order's lines Shopify counts stock for, if that is in doubt.
func (a *Adapter) readTracking(ctx context.Context, o *shopifyOrder) {
	if !slices.ContainsFunc(o.Lines.Nodes, lineItem.isDoubtful) || a.tracking.isPaused() {
		return
	}
	tracked, err := a.askTracking(ctx, o.globalID())
	a.tracking.ended(err, "tell goods that need no shipping from services", productScope)
	for i, item := range o.Lines.Nodes {
		o.Lines.Nodes[i].tracked = tracked[item.ID]
	}
}

// askTracking leaves out a line whose variant has been deleted.
func (a *Adapter) askTracking(ctx context.Context, id string) (map[string]*bool, error) {
	tracked := map[string]*bool{}
	for page, read := (pageInfo{More: true}), 0; page.More && read <= maxLines; read += 50 {
		var found struct {
			Order struct {
				Lines struct {
					Page  pageInfo `json:"pageInfo"`
					Nodes []struct {
						ID      string `json:"id"`
						Variant struct {
							Item struct {
								Tracked *bool `json:"tracked"`
							} `json:"inventoryItem"`
						} `json:"variant"`
					} `json:"nodes"`
				} `json:"lineItems"`
			} `json:"order"`
		}
		err := a.more(ctx, "Tracking", id, page.Cursor, &found)
		if err != nil {
			return tracked, err
		}
		page = found.Order.Lines.Page
		for _, line := range found.Order.Lines.Nodes {
			tracked[line.ID] = line.Variant.Item.Tracked
		}
	}
	return tracked, nil
}
