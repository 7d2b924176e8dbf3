package shopify

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/google/uuid"

	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

func item(entry *platform.Entry) string {
	id, _ := globalID("InventoryItem", entry.IDs.InventoryItem)
	return id
}

func location(entry *platform.Entry) (string, error) {
	if _, valid := globalID("InventoryItem", entry.IDs.InventoryItem); !valid {
		return "", platform.Refusal("the listing needs Shopify's inventory_item_id in its platform_ids")
	}
	id, valid := globalID("Location", string(entry.Location))
	if !valid {
		return "", platform.Refusal("the connection's location is not a Shopify location id")
	}
	return id, nil
}

func (a *Adapter) Write(ctx context.Context, entries []*platform.Entry) {
	platform.Calls(entries, maxEntries, location, func(location string, entries []*platform.Entry) error { return a.set(ctx, location, entries) })
}

type quantityInput struct {
	Item     string `json:"inventoryItemId"`
	Location string `json:"locationId"`
	Quantity int64  `json:"quantity"`
	// From must be there even when it is null.
	From *int64 `json:"changeFromQuantity"`
}

type userError struct {
	Code    string   `json:"code"`
	Field   []string `json:"field"`
	Message string   `json:"message"`
}

func (a *Adapter) set(ctx context.Context, location string, entries []*platform.Entry) error {
	var variables struct {
		Input struct {
			Name       string          `json:"name"`
			Reason     string          `json:"reason"`
			Quantities []quantityInput `json:"quantities"`
		} `json:"input"`
		Key string `json:"key"`
	}
	// A write whose answer is lost is read again and made anew, so no key is used for two.
	variables.Input.Name, variables.Input.Reason, variables.Key = "available", "correction", uuid.NewString()
	for _, entry := range entries {
		variables.Input.Quantities = append(variables.Input.Quantities, quantityInput{item(entry), location, entry.Quantity, entry.From})
	}
	var result struct {
		Set struct {
			Errors []userError `json:"userErrors"`
		} `json:"inventorySetQuantities"`
	}
	if err := a.call(ctx, "SetLevels", variables, &result); err != nil || result.Set.Errors == nil {
		return cmp.Or(err, errors.New("the platform's answer has no result"))
	} else if len(result.Set.Errors) == 0 {
		return nil
	}
	for _, problem := range result.Set.Errors {
		if i := problem.index(); len(entries) == 1 || (i >= 0 && i < len(entries)) {
			entries[min(max(i, 0), len(entries)-1)].Err = problem.err()
			continue
		}
		// It does not say which entry is at fault, so halve them until it is alone.
		for half := range slices.Chunk(entries, (len(entries)+1)/2) {
			platform.Fail(half, a.set(ctx, location, half))
		}
		return nil
	}
	return platform.ErrAgain // one bad entry may have voided the others
}

// index reads a path such as ["input", "quantities", "3", "locationId"].
func (e userError) index() int {
	for _, part := range e.Field {
		if i, err := strconv.Atoi(part); err == nil {
			return i
		}
	}
	return -1
}

func (e userError) err() error {
	if e.Code == "CHANGE_FROM_QUANTITY_STALE" || e.Code == "IDEMPOTENCY_CONCURRENT_REQUEST" {
		return platform.ErrAgain
	}
	return platform.Refusal(e.Code + ": " + e.Message)
}
