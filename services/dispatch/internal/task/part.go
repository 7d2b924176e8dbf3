package task

import "slices"

// Whereabouts is what inventory knows that decides a task's part of its order.
type Whereabouts struct {
	// Warehouses are those that have a part of the order.
	Warehouses []WarehouseID
	// SiteIsWarehouse means that a warehouse has the name of the task's site.
	SiteIsWarehouse bool
}

// Part returns the warehouses whose part of the order the task's attempt moves: those that the task
// or its site names, or else the one of the site's name, or else the only one that the order is in.
// It is empty for an order that is in none.
func (t Task) Part(order Whereabouts) ([]WarehouseID, error) {
	switch {
	case len(t.ShippedFrom) > 0:
		return t.ShippedFrom, nil
	case len(t.Pending.Sources) > 0:
		return t.Pending.Sources, nil
	case order.SiteIsWarehouse:
		return []WarehouseID{WarehouseID(t.Site)}, nil
	case len(order.Warehouses) > 1:
		return nil, &PartError{Task: t}
	default:
		return order.Warehouses, nil
	}
}

// MayCarry reports whether a task has taken, or may be taking, the goods of any of some warehouses.
func (t Task) MayCarry(part []WarehouseID, order Whereabouts) bool {
	own := t.ShippedFrom
	if t.ShippedAs == "" {
		order.SiteIsWarehouse = slices.Contains(order.Warehouses, WarehouseID(t.Site))
		own, _ = t.Part(order) // if that is unclear it takes nothing
	} else if len(own) == 0 {
		own = order.Warehouses
	}
	return slices.ContainsFunc(own, func(id WarehouseID) bool { return slices.Contains(part, id) })
}
