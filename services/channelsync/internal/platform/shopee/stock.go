package shopee

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"

	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

type (
	sellerStock struct {
		Location listing.LocationID `json:"location_id,omitzero"`
		Stock    int64              `json:"stock"`
	}
	modelStock struct {
		Model int64         `json:"model_id"`
		Stock []sellerStock `json:"seller_stock"`
	}
	stocked struct {
		Model int64 `json:"model_id"`
		Info  struct {
			Stock   []sellerStock `json:"seller_stock"`
			Summary struct {
				Reserved int64 `json:"total_reserved_stock"`
			} `json:"summary_info"`
		} `json:"stock_info_v2"`
	}
)

// floor is what a promotion's reserved stock asks of the entries, once the model's other
// locations have been counted: Shopee refuses a total below it.
func (s stocked) floor(entries []*platform.Entry) int64 {
	floor := s.Info.Summary.Reserved
	for _, stock := range s.Info.Stock {
		asked := slices.ContainsFunc(entries, func(e *platform.Entry) bool {
			return model(e) == s.Model && (e.Location == "" || e.Location == stock.Location)
		})
		if !asked {
			floor -= stock.Stock
		}
	}
	return max(0, floor)
}

// model is 0 for an item without variations, and negative if the id is malformed.
func model(entry *platform.Entry) int64 {
	id, err := strconv.ParseInt(cmp.Or(entry.IDs.Model, "0"), 10, 64)
	if err != nil {
		return -1
	}
	return id
}

func item(entry *platform.Entry) (int64, error) {
	id, err := strconv.ParseInt(entry.IDs.Item, 10, 64)
	if err != nil || model(entry) < 0 {
		return 0, platform.Refusal("the listing needs Shopee's item_id in its platform_ids, and model_id if the item has variations")
	}
	return id, nil
}

func (a *Adapter) Read(ctx context.Context, entries []*platform.Entry) {
	platform.Calls(entries, math.MaxInt, item, func(item int64, entries []*platform.Entry) error {
		path, query := "/api/v2/product/get_model_list", url.Values{"item_id": {fmt.Sprint(item)}}
		if !slices.ContainsFunc(entries, func(e *platform.Entry) bool { return model(e) != 0 }) {
			path, query = "/api/v2/product/get_item_base_info", url.Values{"item_id_list": {fmt.Sprint(item)}}
		}
		var found struct {
			Models []stocked `json:"model"`
			Items  []stocked `json:"item_list"`
		}
		if err := a.call(ctx, path, query, nil, &found); err != nil {
			return err
		}
		all := slices.Concat(found.Models, found.Items)
		for _, entry := range entries {
			i := slices.IndexFunc(all, func(s stocked) bool { return s.Model == model(entry) })
			if i < 0 {
				entry.Err = platform.Refusal(fmt.Sprintf("Shopee has no model %d of item %d", model(entry), item))
				continue
			}
			entry.Floor = all[i].floor(entries)
			for _, stock := range all[i].Info.Stock {
				if entry.Location == "" || entry.Location == stock.Location {
					entry.Quantity += stock.Stock
				}
			}
		}
		return nil
	})
}

func (a *Adapter) Write(ctx context.Context, entries []*platform.Entry) {
	// Limits keeps an item's models within what one call takes.
	platform.Calls(entries, math.MaxInt, item, func(item int64, entries []*platform.Entry) error {
		var models []modelStock
		for _, entry := range entries {
			i := slices.IndexFunc(models, func(m modelStock) bool { return m.Model == model(entry) })
			if i < 0 {
				i, models = len(models), append(models, modelStock{Model: model(entry)})
			}
			models[i].Stock = append(models[i].Stock, sellerStock{entry.Location, entry.Quantity})
		}
		body, err := json.Marshal(struct {
			Item   int64        `json:"item_id"`
			Models []modelStock `json:"stock_list"`
		}{item, models})
		if err != nil {
			return err
		}
		type outcome struct {
			Model  int64  `json:"model_id"`
			Reason string `json:"failed_reason"`
		}
		var result struct {
			Done   []outcome `json:"success_list"`
			Failed []outcome `json:"failure_list"`
		}
		err = a.call(ctx, "/api/v2/product/update_stock", nil, body, &result)
		for _, entry := range entries {
			mine := func(o outcome) bool { return o.Model == model(entry) }
			if i := slices.IndexFunc(result.Failed, mine); i >= 0 {
				entry.Err = platform.Refusal(result.Failed[i].Reason)
			} else if !slices.ContainsFunc(result.Done, mine) {
				entry.Err = err
			}
		}
		return nil
	})
}
