package task

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/etag"
)

// Site is where riders work from.
type Site struct {
	ID   SiteID
	Name string
	// Warehouses are those whose goods its riders collect. With none, see Task.Part.
	Warehouses []WarehouseID
	Revision   etag.Revision
}

// Same reports whether two sites have the same settings.
func (s Site) Same(other Site) bool {
	return s.Name == other.Name && slices.Equal(s.Warehouses, other.Warehouses)
}

// sources returns the warehouses that a task of the site is set to collect from, if any.
func (s Site) sources(task Details) ([]WarehouseID, error) {
	switch named := task.Warehouse; {
	case named == "":
		return s.Warehouses, nil
	case len(s.Warehouses) > 0 && !slices.Contains(s.Warehouses, named):
		return nil, &SourceError{Site: s.ID, Details: task}
	default:
		return []WarehouseID{named}, nil
	}
}
