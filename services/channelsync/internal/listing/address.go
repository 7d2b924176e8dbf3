package listing

import (
	"cmp"
	"path"
	"strings"
)

// Addressing is what a platform finds a listing's quantity by.
type Addressing int

const (
	ByName Addressing = iota
	ByInventoryItem
	ByModel
)

// Address is the same for two sets of ids that lead to one quantity. It is empty if the ids play
// no part, or are missing.
func (a Addressing) Address(ids IDs) string {
	switch {
	case a == ByInventoryItem:
		return bareID(ids.InventoryItem)
	case a == ByModel && ids.Item != "":
		return bareNumber(ids.Item) + "/" + bareNumber(ids.Model)
	default:
		return ""
	}
}

// lacks reports whether the ids lead nowhere.
func (a Addressing) lacks(ids IDs) bool { return a != ByName && a.Address(ids) == "" }

func (id LocationID) same(other LocationID) bool { return bareID(string(id)) == bareID(string(other)) }

// overlaps allows for the figure without a location, which stands for all of them.
func (id LocationID) overlaps(other LocationID) bool {
	return id == "" || other == "" || id.same(other)
}

// bareID is the number in one of Shopify's global ids, which sellers give in either form.
func bareID(id string) string {
	if strings.HasPrefix(id, "gid://") {
		return path.Base(id)
	}
	return id
}

// bareNumber drops the leading zeros that a platform ignores. No id at all is 0.
func bareNumber(id string) string { return cmp.Or(strings.TrimLeft(id, "0"), "0") }
