package imports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
)

// maxRoutesNamed is how many routes a refusal lists.
const maxRoutesNamed = 10

// route is from a warehouse or a supplier to a warehouse.
type route struct{ source, warehouse string }

// adviceKind is one of the two things that a replenishment report is imported as.
type adviceKind struct {
	action                    string
	sourceOf                  func(*table.Row) string
	sourceFlag, warehouseFlag string
}

var (
	sending = adviceKind{"send", func(row *table.Row) string { return row.ID(fieldOrigin) }, "--from", "--to"}
	buying  = adviceKind{"buy", func(row *table.Row) string { return row.Label(fieldSupplier) }, "--supplier", "--warehouse"}
)

// adviceFile sorts a replenishment report's rows of one action by their route. T is what those of one route come to.
type adviceFile[T any] struct {
	adviceKind
	// asked is what the flags say, which may be nothing.
	asked route
	// isRead is false for a file that is no such report.
	isRead  bool
	routes  []route
	byRoute map[route]*T
}

func isAdvice(row *table.Row) bool { return row.Layout() == adviceLayoutName }

// place returns what a row belongs to. That is nil if the row is for another command or route, orders nothing, or is bad.
func (f *adviceFile[T]) place(row *table.Row, r *report) *T {
	f.isRead = true
	action := strings.ToLower(row.Text(fieldAdvice))
	switch action {
	case sending.action, buying.action, "pack":
	case "none", "wait":
		if row.Filled(fieldQuantity) && row.Quantity(fieldQuantity) != 0 {
			row.Fail("%s, but %s: make that send or buy, or the quantity 0", row.Describe(fieldQuantity), row.Describe(fieldAdvice))
		}
	default:
		row.Fail("%s, and must be send, buy, pack, wait or none", row.Describe(fieldAdvice))
	}
	if !r.good(row) || action != f.action {
		return nil
	}
	units, own := unitsOf(row, fieldQuantity), route{f.sourceOf(row), row.ID(fieldWarehouse)}
	if !r.good(row) || units == 0 {
		return nil
	}
	if f.byRoute == nil {
		f.byRoute = map[route]*T{}
	}
	if f.byRoute[own] == nil {
		f.routes, f.byRoute[own] = append(f.routes, own), new(T)
	}
	if !f.asked.fits(own) && !f.asked.fills(own) {
		return nil
	}
	return f.byRoute[own]
}

func (asked route) fits(other route) bool {
	return cmp.Or(asked.source, other.source) == other.source && cmp.Or(asked.warehouse, other.warehouse) == other.warehouse
}

// fills reports whether the flags could name the supplier of rows that have none.
func (asked route) fills(other route) bool {
	return other.source == "" && route{warehouse: asked.warehouse}.fits(other)
}

// chosen returns the one route that the flags leave, and its rows.
func (f *adviceFile[T]) chosen(path string) (route, *T, error) {
	left := slices.DeleteFunc(slices.Clone(f.routes), func(each route) bool { return !f.asked.fits(each) })
	if len(left) == 0 {
		left = slices.DeleteFunc(slices.Clone(f.routes), func(each route) bool { return !f.asked.fills(each) })
	}
	switch {
	case len(f.routes) == 0:
		return route{}, nil, fmt.Errorf("%s has nothing to %s: no row has that action and a quantity", path, f.action)
	case len(left) == 0:
		return route{}, nil, fmt.Errorf("%s has nothing to %s with %s; it has rows for %s", path, f.action, f.flagsOf(f.asked), f.list(f.routes))
	case len(left) > 1:
		return route{}, nil, fmt.Errorf("%s has rows to %s on %d routes: choose one with %s", path, f.action, len(left), f.list(left))
	default:
		return left[0], f.byRoute[left[0]], nil
	}
}

func (k adviceKind) list(routes []route) string {
	var all []string
	for _, each := range routes[:min(len(routes), maxRoutesNamed)] {
		text := k.flagsOf(each)
		if each.source == "" {
			text = k.sourceFlag + " NAME " + text + " (a new name, for the rows that have none)"
		}
		all = append(all, text)
	}
	if len(routes) > maxRoutesNamed {
		all = append(all, fmt.Sprintf("%d more", len(routes)-maxRoutesNamed))
	}
	return strings.Join(all, ", or ")
}

func (k adviceKind) flagsOf(r route) string {
	var flags []string
	if r.source != "" {
		flags = append(flags, fmt.Sprintf("%s %q", k.sourceFlag, r.source))
	}
	if r.warehouse != "" {
		flags = append(flags, fmt.Sprintf("%s %q", k.warehouseFlag, r.warehouse))
	}
	return strings.Join(flags, " ")
}
