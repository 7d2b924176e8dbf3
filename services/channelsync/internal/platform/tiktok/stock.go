package tiktok

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

func product(entry *platform.Entry) (string, error) {
	if ids := entry.IDs; ids.Item == "" || ids.Model == "" || strings.Trim(ids.Item+ids.Model, "0123456789") != "" {
		return "", platform.Refusal("the listing needs TikTok Shop's product as item_id, and its SKU id as model_id, in its platform_ids")
	}
	return entry.IDs.Item, nil
}

type skuStock struct {
	ID         string `json:"id"`
	Available  int64  `json:"total_available_quantity"`
	Warehouses []struct {
		ID        listing.LocationID `json:"warehouse_id"`
		Available int64              `json:"available_quantity"`
	} `json:"warehouse_inventory"`
}

func (s skuStock) at(location listing.LocationID) int64 {
	if location == "" || len(s.Warehouses) == 0 {
		return s.Available
	}
	for _, warehouse := range s.Warehouses {
		if warehouse.ID == location {
			return warehouse.Available
		}
	}
	return 0
}

func (a *Adapter) Read(ctx context.Context, entries []*platform.Entry) {
	together := func(entry *platform.Entry) (bool, error) {
		_, err := product(entry)
		return true, err
	}
	platform.Calls(entries, math.MaxInt, together, func(_ bool, entries []*platform.Entry) error {
		var ids []string
		for _, entry := range entries {
			ids = append(ids, entry.IDs.Model)
		}
		var found struct {
			Products []struct {
				SKUs []skuStock `json:"skus"`
			} `json:"inventory"`
		}
		slices.Sort(ids)
		if err := a.post(ctx, "/product/202309/inventory/search", nil, map[string][]string{"sku_ids": slices.Compact(ids)}, &found); err != nil {
			return err
		}
		stock := map[string]skuStock{}
		for _, product := range found.Products {
			for _, s := range product.SKUs {
				stock[s.ID] = s
			}
		}
		for _, entry := range entries {
			s, known := stock[entry.IDs.Model]
			if entry.Quantity = s.at(entry.Location); !known {
				entry.Err = platform.Refusal("TikTok Shop has no SKU " + entry.IDs.Model)
			}
		}
		return nil
	})
}

func (a *Adapter) Write(ctx context.Context, entries []*platform.Entry) {
	type level struct {
		Warehouse listing.LocationID `json:"warehouse_id,omitzero"`
		Quantity  int64              `json:"quantity"`
	}
	type update struct {
		ID     string  `json:"id"`
		Levels []level `json:"inventory"`
	}
	platform.Calls(entries, math.MaxInt, product, func(product string, entries []*platform.Entry) error {
		var updates []update
		for _, entry := range entries {
			i := slices.IndexFunc(updates, func(u update) bool { return u.ID == entry.IDs.Model })
			if i < 0 {
				i, updates = len(updates), append(updates, update{ID: entry.IDs.Model})
			}
			updates[i].Levels = append(updates[i].Levels, level{entry.Location, entry.Quantity})
		}
		var result struct {
			Errors []struct {
				problem
				Detail struct {
					SKU string `json:"sku_id"`
				} `json:"detail"`
			} `json:"errors"`
		}
		err := a.post(ctx, "/product/202309/products/"+product+"/inventory/update", nil, map[string][]update{"skus": updates}, &result)
		for _, failure := range result.Errors {
			for _, entry := range entries {
				if failure.Detail.SKU == "" || failure.Detail.SKU == entry.IDs.Model {
					entry.Err = platform.Refusal(failure.String())
				}
			}
		}
		if err != nil && slices.ContainsFunc(entries, func(e *platform.Entry) bool { return e.Err != nil }) {
			return platform.ErrAgain // the fault was another SKU's
		}
		return err
	})
}
