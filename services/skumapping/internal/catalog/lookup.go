package catalog

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/sku"
)

// Lookup is what it takes to find the meaning of some of a channel's listing SKUs.
type Lookup struct {
	Channel ChannelID
	// Readings has what the rules make of the wanted listings that have no components.
	Readings Readings
	// Variants has the known listings that equal a wanted one but for case, by folded SKU.
	Variants map[string][]Listing
	// Products has every product that the rules could lead to.
	Products Graph
}

// NewLookup returns a lookup that knows no listing yet.
func NewLookup(channel ChannelID, products Graph) Lookup {
	return Lookup{Channel: channel, Readings: Readings{}, Variants: map[string][]Listing{}, Products: products}
}

// Meaning is a listing with components, or what a rule made of the SKU, or neither.
type Meaning struct {
	Listing Ref
	ByRule  sku.Item
	// dependsOn has what could change the outcome of the look-up itself.
	dependsOn []string
}

// Root is what one unit of the listing is, if it is mapped.
func (m Meaning) Root() (Component, bool) {
	if m.Listing.IsListing() {
		return Component{Ref: m.Listing, Quantity: 1}, true
	}
	return Component{Ref: ProductRef(m.ByRule.SKU), Quantity: m.ByRule.Quantity}, m.ByRule.SKU != ""
}

// Known returns the record of exactly this listing, mapped or not.
func (l Lookup) Known(wanted sku.Listing) (Listing, bool) {
	for _, listing := range l.Variants[wanted.Folded()] {
		if listing.SKU == wanted {
			return listing, true
		}
	}
	return Listing{Channel: l.Channel, SKU: wanted}, false
}

// Put adds or replaces a listing.
func (l Lookup) Put(listing Listing) {
	folded := listing.SKU.Folded()
	l.Variants[folded] = append(slices.DeleteFunc(l.Variants[folded], func(other Listing) bool { return other.SKU == listing.SKU }), listing)
}

// defined finds the exact listing with components, or else the only one that differs in case alone.
func (l Lookup) defined(wanted sku.Listing) (Ref, bool) {
	var variants []Ref
	for _, listing := range l.Variants[wanted.Folded()] {
		if !listing.Defined() {
			continue
		}
		if listing.SKU == wanted {
			return listing.Ref(), true
		}
		variants = append(variants, listing.Ref())
	}
	if len(variants) != 1 {
		return Ref{}, false
	}
	return variants[0], true
}

// LeftToRules returns the wanted SKUs that only the rules can give a meaning, each once.
func (l Lookup) LeftToRules(wanted []sku.Listing) []sku.Listing {
	distinct := slices.Compact(slices.Sorted(slices.Values(wanted)))
	return slices.DeleteFunc(distinct, func(listing sku.Listing) bool {
		_, found := l.defined(listing)
		return found
	})
}

// Meaning takes a listing with components, or else the rules.
func (l Lookup) Meaning(wanted sku.Listing) Meaning {
	listing, found := l.defined(wanted)
	if found {
		return Meaning{Listing: listing}
	}
	meaning := Meaning{dependsOn: []string{ListingRef(l.Channel, wanted).CacheKey(), RulesRef(l.Channel).CacheKey()}}
	for _, candidate := range l.Readings[wanted] {
		ref := ProductRef(candidate.SKU)
		if _, exists := l.Products[ref]; exists {
			meaning.ByRule = candidate
			break
		}
		meaning.dependsOn = append(meaning.dependsOn, ref.CacheKey())
	}
	return meaning
}

// Recipe flattens a meaning. It has no items if the listing is not mapped, or if a pack size read
// from its SKU comes to more than a line may have.
func (f *Flattener) Recipe(m Meaning) (Recipe, error) {
	root, mapped := m.Root()
	if !mapped {
		return Recipe{DependsOn: m.dependsOn}, nil
	}
	recipe, err := f.Flatten(root.Ref)
	if err != nil || root.IsListing() {
		return recipe, err
	}
	totals := sku.Totals{}
	_, fits := totals.Add(recipe.Items, root.Quantity)
	recipe.Items, recipe.DependsOn = totals.Items(), slices.Concat(recipe.DependsOn, m.dependsOn)
	if !fits {
		recipe.Items = nil
	}
	return recipe, nil
}
