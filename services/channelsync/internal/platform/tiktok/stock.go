package tiktok

import (
	"context"
	"errors"
	"maps"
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
	ID         string           `json:"id"`
	Available  int64            `json:"total_available_quantity"`
	Warehouses []warehouseStock `json:"warehouse_inventory"`
}

type warehouseStock struct {
	ID        listing.LocationID `json:"warehouse_id"`
	Available int64              `json:"available_quantity"`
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
		stock, err := a.search(ctx, entries)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			s, known := stock[entry.IDs.Model]
			entry.Quantity = s.at(entry.Location)
			if !known {
				entry.Err = platform.Refusal("TikTok Shop has no SKU " + entry.IDs.Model)
			}
		}
		return nil
	})
}

// search returns the stock of the entries' SKUs, by id.
func (a *Adapter) search(ctx context.Context, entries []*platform.Entry) (map[string]skuStock, error) {
	var ids []string
	for _, entry := range entries {
		if _, err := product(entry); err == nil {
			ids = append(ids, entry.IDs.Model)
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	var found struct {
		Products []struct {
			SKUs []skuStock `json:"skus"`
		} `json:"inventory"`
	}
	slices.Sort(ids)
	err := a.post(ctx, "/product/202309/inventory/search", nil, map[string][]string{"sku_ids": slices.Compact(ids)}, &found)
	stock := map[string]skuStock{}
	for _, product := range found.Products {
		for _, s := range product.SKUs {
			stock[s.ID] = s
		}
	}
	a.warehouses.remember(stock)
	return stock, err
}

// stockToKeep is read just before a write, since an older figure would put what has sold since back on sale.
func (a *Adapter) stockToKeep(ctx context.Context, entries []*platform.Entry) (map[string]skuStock, error) {
	stock, isSoldOut := a.warehouses.soldOut(entries)
	if isSoldOut {
		return stock, nil
	}
	return a.search(ctx, entries)
}

// Write must name every warehouse of a SKU (12052516).
func (a *Adapter) Write(ctx context.Context, entries []*platform.Entry) {
	stock, err := a.stockToKeep(ctx, entries)
	if err != nil {
		platform.Fail(entries, err)
		return
	}
	platform.Calls(leaveOutStale(entries, stock), math.MaxInt, product, func(product string, entries []*platform.Entry) error {
		a.update(ctx, product, entries, stock)
		// A location that is not among a SKU's warehouses may be what was refused, and must hold up no other.
		var strange, others []*platform.Entry
		for _, entry := range entries {
			_, refused := errors.AsType[platform.Refusal](entry.Err)
			switch {
			case !refused:
			case stock[entry.IDs.Model].lacks(entry.Location) && entry.Quantity > 0:
				strange = append(strange, entry)
			default:
				others = append(others, entry)
			}
		}
		if len(strange) > 0 && len(others) > 0 {
			a.update(ctx, product, others, stock)
		}
		return nil
	})
}

// leaveOutStale has an entry read again if it has sold since its read, and its write would undo that.
func leaveOutStale(entries []*platform.Entry, stock map[string]skuStock) (fresh []*platform.Entry) {
	for _, entry := range entries {
		s, known := stock[entry.IDs.Model]
		shown := s.at(entry.Location)
		if known && entry.From != nil && shown < *entry.From && shown < entry.Quantity {
			entry.Err = platform.ErrAgain
			continue
		}
		fresh = append(fresh, entry)
	}
	return fresh
}

// update sets each entry's Err anew.
func (a *Adapter) update(ctx context.Context, product string, entries []*platform.Entry, stock map[string]skuStock) {
	type update struct {
		ID     string  `json:"id"`
		Levels []level `json:"inventory"`
	}
	bySKU := map[string][]*platform.Entry{}
	for _, entry := range entries {
		entry.Err = nil
		bySKU[entry.IDs.Model] = append(bySKU[entry.IDs.Model], entry)
	}
	var updates []update
	for _, id := range slices.Sorted(maps.Keys(bySKU)) {
		levels := stock[id].levels(bySKU[id])
		if len(levels) != len(stock[id].Warehouses) {
			a.warehouses.forget(id)
		}
		updates = append(updates, update{ID: id, Levels: levels})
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
		err = platform.ErrAgain // the fault was another SKU's
	}
	platform.Fail(entries, err)
}
