package task

import (
	"fmt"
	"strings"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/apierr"
)

// Dispatch calls inventory with a service's rights, so it must itself keep what a task moves within
// the scope of whoever asks.

// truckPrefix begins the ids of the tasks that transfers create.
const truckPrefix = "transfer/"

// CheckVisible fails unless the task is for a channel and a rider of the scope.
func (t Task) CheckVisible(scope access.Scope) error {
	if err := scope.Require(access.ByRider, string(t.Rider)); err != nil {
		return err
	}
	return t.checkChannel(scope)
}

func (t Task) checkChannel(scope access.Scope) error {
	return scope.Require(access.ByChannel, t.Reservation.Channel)
}

// CheckReach fails unless the caller may move the stock of all of some warehouses.
func (r Request) CheckReach(part []WarehouseID) error {
	for _, id := range part {
		if !r.Scope.Allows(access.ByWarehouse, string(id)) {
			return r.Scope.Refuse(access.ByWarehouse, "the task would move stock outside it")
		}
	}
	return nil
}

// ByItsSiteAlone reports whether a caller has a right to stock only through its site.
func ByItsSiteAlone(scope access.Scope) bool {
	return scope.Limits(access.BySite) && !scope.Limits(access.ByWarehouse)
}

// newDetails returns a new task's details, with the warehouse that the caller's scope implies.
func (r Request) newDetails(site Site) (Details, error) {
	details := r.Command.New
	if len(r.Scope) > 0 && strings.HasPrefix(string(r.Task.ID), truckPrefix) {
		return details, apierr.Invalid("task_id", "must not begin with %q, which is kept for the trucks of transfers", truckPrefix)
	}
	if details.Reservation == (Reservation{}) {
		return details, nil
	}
	if own := r.Scope[access.ByWarehouse]; len(own) == 1 && details.Warehouse == "" {
		details.Warehouse = WarehouseID(own[0])
	}
	if !r.Scope.Allows(access.ByWarehouse, string(details.Warehouse)) {
		return details, r.Scope.Refuse(access.ByWarehouse, "warehouse_id must be within it")
	}
	if ByItsSiteAlone(r.Scope) && len(site.Warehouses) == 0 {
		own := r.SiteIsWarehouse && (details.Warehouse == "" || details.Warehouse == WarehouseID(site.ID))
		if !own {
			return details, r.Scope.Refuse(access.BySite, fmt.Sprintf("site %q does not collect from the order's warehouse: an operator can set its warehouse_ids with SetSite", site.ID))
		}
	}
	_, err := site.sources(details)
	return details, err
}
