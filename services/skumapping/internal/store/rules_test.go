package store

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
	"github.com/tallyport/tallyport/services/skumapping/internal/store/sqlc"
)

func TestStoredRulesThatCostTooMuchKeepTheirMeaningOrAreRefusedUntilReplaced(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	// The first release stored any rules.
	storeRules := func(copies int) {
		rules := slices.Repeat([]catalog.Rule{{Kind: catalog.Pattern, Text: `(?P<sku>.{1,1000})-X`}}, copies)
		check(t, queries.SaveRules(ctx, s.pool, sqlc.SaveRulesParams{Channel: "shop", Rules: rules, Revision: 1}))
	}
	meaning := func(listing sku.Listing) string {
		resolved, err := s.Resolve(ctx, "shop", time.Time{}, []sku.Listing{listing})
		if err != nil {
			return err.Error()
		}
		check(t, s.RecordSightings(ctx, resolved, resolved.NewByRule))
		if len(resolved.Unmapped) > 0 {
			return "unmapped"
		}
		return string(resolved.Recipes[listing].Items[0].SKU)
	}
	want := func(listing sku.Listing, part string) {
		t.Helper()
		if got := meaning(listing); !strings.Contains(got, part) {
			t.Fatalf("%s is %q, want %q", listing, got, part)
		}
	}
	_, _, err := s.EditProduct(ctx, "MUG", "", func(catalog.Product) (catalog.Product, error) { return catalog.Product{SKU: "MUG"}, nil })
	check(t, err)

	storeRules(2)
	want("mug-x", "MUG")

	storeRules(20)
	want("mug-x", `the mapping rules of "shop" cost too much to apply: replace them with SetRules`)
	edited, err := s.EditListings(ctx, []ListingEdit{{Ref: catalog.ListingRef("shop", "cup-x"), Make: func(l catalog.Listing, _ bool) (catalog.Listing, error) {
		l.Components = []catalog.Component{{Ref: catalog.ProductRef("CUP"), Quantity: 1}}
		return l, nil
	}}}, EditOptions{})
	check(t, err)
	check(t, edited[0].Err)
	want("cup-x", "CUP")

	_, err = s.SetRules(ctx, "shop", "", false, func(catalog.RuleSet) ([]catalog.Rule, error) {
		return []catalog.Rule{{Kind: catalog.StripSuffix, Text: "-Y"}}, nil
	})
	check(t, err)
	want("mug-y", "MUG")
	want("mug-x", "unmapped")
	queued, err := queries.ListUnmapped(ctx, s.pool, sqlc.ListUnmappedParams{MaxRows: 10})
	check(t, err)
	if len(queued) != 1 || queued[0].ListingSKU != "mug-x" {
		t.Errorf("the queue has %v, want the listing that only the old rules mapped", queued)
	}
}
