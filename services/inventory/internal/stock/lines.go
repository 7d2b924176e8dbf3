package stock

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/sku"
)

// maxExpandedLines bounds an order's lines times the master SKUs in each.
const maxExpandedLines = 20_000

// Item is what a line names: a master SKU or a listing.
type Item struct {
	SKU     sku.Master  `json:"sku,omitzero"`
	Listing sku.Listing `json:"listing,omitzero"`
}

func (i Item) compare(other Item) int {
	return cmp.Or(cmp.Compare(i.SKU, other.SKU), cmp.Compare(i.Listing, other.Listing))
}

// Line is a quantity of an item, as ordered.
type Line struct {
	Item
	Quantity int64 `json:"quantity"`
	// Recipe is what one unit of a listing meant when it was ordered.
	Recipe []sku.Item `json:"recipe,omitzero"`
	// Kits are those in the recipe, which may be stocked packed.
	Kits kit.List `json:"kits,omitzero"`
}

// Parts returns the master SKUs in one unit.
func (l Line) Parts() []sku.Item {
	if l.Listing == "" {
		return []sku.Item{{SKU: l.SKU, Quantity: 1}}
	}
	return l.Recipe
}

// Lines is an order, with one line for each item.
type Lines []Line

// MergeLines adds up the lines for equal items, keeping the order in which they first appear.
func MergeLines(lines []Line) (Lines, error) {
	if len(lines) == 1 {
		return lines, nil
	}
	merged, position := make(Lines, 0, len(lines)), make(map[Item]int, len(lines))
	for i, line := range lines {
		at, seen := position[line.Item]
		if !seen {
			position[line.Item], merged = len(merged), append(merged, line)
		} else if merged[at].Quantity += line.Quantity; merged[at].Quantity > sku.MaxQuantity {
			return nil, apierr.Invalid(fmt.Sprintf("lines[%d].quantity", i), "brings its item to more than %d", sku.MaxQuantity)
		}
	}
	return merged, nil
}

// Demand expands the lines to master SKUs, sorted.
func (l Lines) Demand() ([]sku.Item, error) {
	if len(l) == 1 && l[0].Listing == "" {
		return []sku.Item{{SKU: l[0].SKU, Quantity: l[0].Quantity}}, nil
	}
	totals, expanded := make(sku.Totals, len(l)), 0
	for i, line := range l {
		parts := line.Parts()
		if master, ok := totals.Add(parts, line.Quantity); !ok {
			return nil, apierr.Invalid(fmt.Sprintf("lines[%d].quantity", i), "brings %s to more than %d once kits are expanded", master, sku.MaxQuantity)
		}
		if expanded += len(parts); expanded > maxExpandedLines {
			return nil, apierr.Invalid("lines", "must expand to at most %d master SKU lines", maxExpandedLines)
		}
	}
	return totals.Items(), nil
}

// KeepRecipes returns the lines with each listing that earlier also has given its recipe from there.
func (l Lines) KeepRecipes(earlier Lines) Lines {
	before, kept := earlier.byListing(), slices.Clone(l)
	for i, line := range kept {
		if was, ok := before[line.Listing]; ok {
			kept[i].Recipe, kept[i].Kits = was.Recipe, was.Kits
		}
	}
	kept.AgreeOnKits(earlier)
	return kept
}

func (l Lines) byListing() map[sku.Listing]Line {
	lines := map[sku.Listing]Line{}
	for _, line := range l {
		if line.Listing != "" {
			lines[line.Listing] = line
		}
	}
	return lines
}

// Fingerprint is equal for orders of the same items and quantities, whatever their recipes and
// the order of their lines. It is stored.
type Fingerprint [16]byte

func (l Lines) fingerprint() Fingerprint {
	if len(l) > 1 {
		l = slices.Clone(l)
		slices.SortFunc(l, func(a, b Line) int { return a.compare(b.Item) })
	}
	text := make([]byte, 0, 128)
	for _, line := range l {
		text = append(append(text, line.SKU...), 0)
		text = append(append(text, line.Listing...), 0)
		text = binary.BigEndian.AppendUint64(text, uint64(line.Quantity))
	}
	sum := sha256.Sum256(text)
	return Fingerprint(sum[:len(Fingerprint{})])
}
