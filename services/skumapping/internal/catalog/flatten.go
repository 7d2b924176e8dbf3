package catalog

import (
	"fmt"
	"slices"
	"strings"
	"time"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/sku"
)

const (
	maxDepth = 8
	maxSKUs  = 1000
)

// Graph holds some listings and products, and everything below them.
type Graph map[Ref]Definition

// Recipe is what one unit comes to.
type Recipe struct {
	Items []sku.Item
	// Span is the order times for which the items hold.
	Span
	// DependsOn has the cache key of everything that was looked at.
	DependsOn []string
	// deepest is the longest chain of components, from this one down to a master SKU.
	deepest []Ref
}

// Flattener expands listings and kits. It remembers each recipe, so that a part which many
// share is expanded once.
type Flattener struct {
	graph Graph
	// at is the order's time. With none, each listing counts as the worst of all its promotions,
	// so whatever flattens then does so at any time.
	at      time.Time
	recipes map[Ref]Recipe
	// kits has the kits inside one unit, for those that were asked.
	kits map[Ref]sku.Totals
}

// NewFlattener returns a Flattener for orders placed at a time.
func NewFlattener(graph Graph, at time.Time) *Flattener {
	return &Flattener{graph: graph, at: at, recipes: map[Ref]Recipe{}, kits: map[Ref]sku.Totals{}}
}

// Flatten returns the master SKUs in one unit of ref.
func (f *Flattener) Flatten(ref Ref) (Recipe, error) { return f.flatten([]Ref{ref}) }

func (f *Flattener) flatten(path []Ref) (Recipe, error) {
	ref, above := path[len(path)-1], path[:len(path)-1]
	if slices.Contains(above, ref) {
		return Recipe{}, &RecipeError{Path: path, Problem: "is a cycle"}
	}
	recipe, known := f.recipes[ref]
	if !known {
		var err error
		if recipe, err = f.expand(path); err != nil {
			return Recipe{}, err
		}
		f.recipes[ref] = recipe
	}
	if len(above)+len(recipe.deepest)-1 > maxDepth {
		return Recipe{}, &RecipeError{Path: slices.Concat(above, recipe.deepest), Problem: fmt.Sprintf("is more than %d levels deep", maxDepth)}
	}
	return recipe, nil
}

func (f *Flattener) expand(path []Ref) (Recipe, error) {
	ref := path[len(path)-1]
	recipe, definition := Recipe{DependsOn: []string{ref.CacheKey()}}, f.graph[ref]
	switch {
	case definition.Defined():
	case ref.IsListing():
		return Recipe{}, &RecipeError{Path: path, Problem: "ends in a listing that has no components"}
	default:
		recipe.Items, recipe.deepest = []sku.Item{{SKU: sku.Master(ref.Code), Quantity: 1}}, []Ref{ref}
		return recipe, nil
	}
	variants := definition.variants()
	if !f.at.IsZero() {
		variants = variants[:1]
		variants[0], recipe.Span = definition.at(f.at)
	}
	most := sku.Totals{}
	for _, components := range variants {
		totals, err := f.sum(path, components, &recipe)
		if err != nil {
			return Recipe{}, err
		}
		for master, quantity := range totals {
			most[master] = max(most[master], quantity)
		}
	}
	slices.Sort(recipe.DependsOn)
	recipe.Items, recipe.DependsOn = most.Items(), slices.Compact(recipe.DependsOn)
	return recipe, nil
}

// sum adds up the components of the last of path, and notes in recipe what they rest on.
func (f *Flattener) sum(path []Ref, components []Component, recipe *Recipe) (sku.Totals, error) {
	totals := sku.Totals{}
	for _, component := range components {
		below := append(slices.Clip(path), component.Ref)
		part, err := f.flatten(below)
		if err != nil {
			return nil, err
		}
		if master, ok := totals.Add(part.Items, component.Quantity); !ok {
			return nil, &RecipeError{Path: below, Problem: fmt.Sprintf("comes to more than %d of %s", sku.MaxQuantity, master)}
		}
		if len(totals) > maxSKUs {
			return nil, &RecipeError{Path: path, Problem: fmt.Sprintf("comes to more than %d master SKUs", maxSKUs)}
		}
		recipe.Span, recipe.DependsOn = recipe.within(part.Span), append(recipe.DependsOn, part.DependsOn...)
		if len(part.deepest) >= len(recipe.deepest) {
			recipe.deepest = slices.Concat(path[len(path)-1:], part.deepest)
		}
	}
	return totals, nil
}

// RecipeError reports components that cannot be flattened.
type RecipeError struct {
	Path    []Ref
	Problem string
}

func (e *RecipeError) path() string {
	names := make([]string, len(e.Path))
	for i, ref := range e.Path {
		names[i] = ref.String()
	}
	return strings.Join(names, " > ")
}

func (e *RecipeError) Error() string { return "components: " + e.path() + " " + e.Problem }

func (e *RecipeError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_INVALID_RECIPE, apierr.Metadata{"path": e.path()}
}
