package simulator

import "slices"

// Promote has a Shopee promotion reserve units of a listing, below which its total cannot be set.
// With none, the promotion ends.
func (m *Market) Promote(sku string, reserved int64) {
	defer m.lock()()
	m.bySKU(sku).reserved = reserved
}

func (l *listing) shopeeSummary() object {
	return object{"total_reserved_stock": l.reserved, "total_available_stock": total(l.shown)}
}

// leavesOutWarehouse is TikTok Shop's rule. A SKU with one warehouse need not name it.
func (l *listing) leavesOutWarehouse(named []string) bool {
	if len(l.shown) == 1 && slices.Equal(named, []string{""}) {
		return false
	}
	for warehouse := range l.shown {
		if !slices.Contains(named, warehouse) {
			return true
		}
	}
	return false
}

func total(shown map[string]int64) (units int64) {
	for _, quantity := range shown {
		units += quantity
	}
	return units
}
