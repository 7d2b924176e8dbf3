package imports

import (
	"cmp"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
)

// locations turns a file's own names for its warehouses into their ids.
type locations struct {
	// warehouse and renamed are the flags --warehouse and --locations.
	warehouse string
	renamed   map[string]string
	// only is the one location that warehouse stands for.
	only string
}

// standsFor returns the warehouse that one of the file's locations is.
func (l *locations) standsFor(row *table.Row, location string, exists bool) string {
	renamed, isRenamed := l.renamed[location]
	if isRenamed || l.warehouse == "" {
		return cmp.Or(renamed, location)
	}
	if exists && location != l.warehouse {
		row.Fail("is for the warehouse %q, not %q: drop --warehouse, or say what it stands for with --locations", location, l.warehouse)
		return l.warehouse
	}
	l.only = cmp.Or(l.only, location)
	if location != l.only {
		row.Fail("%q is a second location after %q: instead of --warehouse, pass --locations", location, l.only)
	}
	return l.warehouse
}
