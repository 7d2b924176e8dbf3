package shopify

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// maxLevels is how many items one query reads, at six points each.
const maxLevels = 125

type variantPolicy struct {
	Policy string `json:"inventoryPolicy"`
}

type inventoryLevel struct {
	Tracked *bool `json:"tracked"`
	Level   struct {
		Quantities []struct {
			Quantity int64 `json:"quantity"`
		} `json:"quantities"`
	} `json:"inventoryLevel"`
	Variants struct {
		Nodes []variantPolicy `json:"nodes"`
	} `json:"variants"`
}

func (a *Adapter) Read(ctx context.Context, entries []*platform.Entry) {
	platform.Calls(entries, maxLevels, location, func(location string, entries []*platform.Entry) error {
		levels, troubles, err := a.levels(ctx, location, entries)
		if err != nil {
			return err
		}
		for i, level := range levels {
			entries[i].Err = level.fill(entries[i], location, troubles.of(i, "nodes"))
		}
		return nil
	})
}

// levels asks for the variants' policies too, unless the app may not read products.
func (a *Adapter) levels(ctx context.Context, location string, entries []*platform.Entry) ([]inventoryLevel, problems, error) {
	variables := struct {
		IDs      []string `json:"ids"`
		Location string   `json:"location"`
	}{Location: location}
	for _, entry := range entries {
		variables.IDs = append(variables.IDs, item(entry))
	}
	var found struct {
		Nodes []inventoryLevel `json:"nodes"`
	}
	operation := "Levels"
	if a.policies.isPaused() {
		operation = "BareLevels"
	}
	troubles, err := a.query(ctx, operation, variables, &found)
	denial := slices.IndexFunc(troubles, problem.deniesProducts)
	if err == nil && denial >= 0 && operation == "Levels" {
		a.policies.ended(troubles[denial], "notice listings that sell when out of stock", productScope)
		return a.levels(ctx, location, entries)
	}
	denial = slices.IndexFunc(troubles, problem.isDenial)
	if err == nil && denial >= 0 { // the app may not read stock, which is the whole connection's trouble
		err = a.call(ctx, "BareLevels", variables, &found)
		troubles = nil
	}
	if err == nil && len(found.Nodes) != len(entries) {
		err = cmp.Or(troubles.flaw(), errors.New("the platform answered for other items than it was asked"))
	}
	return found.Nodes, troubles, err
}

func (p problem) deniesProducts() bool {
	return p.isDenial() && (p.isWithin("variants") || strings.Contains(p.Message, productScope))
}

// fill returns why the entry has no quantity, if it has none. One whose policy is all that failed has one.
func (l inventoryLevel) fill(entry *platform.Entry, location string, troubles problems) error {
	if l.Tracked != nil && !*l.Tracked {
		entry.Unlimited = listing.Untracked
		return platform.Refusal(listing.Untracked.Cause())
	}
	if slices.Contains(l.Variants.Nodes, variantPolicy{"CONTINUE"}) {
		entry.Unlimited = listing.SellsWhenOut
	}
	if len(l.Level.Quantities) == 0 {
		return cmp.Or[error](troubles.flaw(), platform.Refusal("Shopify does not stock "+item(entry)+" at "+location))
	}
	entry.Quantity = l.Level.Quantities[0].Quantity
	return nil
}
