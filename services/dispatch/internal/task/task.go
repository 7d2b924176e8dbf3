// Package task holds the rules of dispatch. A Board is the part of the record that a batch of
// requests needs; the rules decide each on it in turn, and the store writes the changes.
//
// The JSON forms in this package are stored. They may gain members that are omitted when zero,
// and no more.
package task

import (
	"strings"
	"time"
)

type (
	ID          string
	SiteID      string
	RiderID     string
	WarehouseID string
	RequestID   string
	// Version rises with each change of assignee, and on cancellation.
	Version int64
)

// State is how far a task has come.
type State string

const (
	Unassigned State = "unassigned"
	Assigned   State = "assigned"
	PickedUp   State = "picked_up"
	Delivered  State = "delivered"
	Failed     State = "failed"
	Returned   State = "returned"
	Cancelled  State = "cancelled"
)

// Closed reports whether nothing can change the task any more.
func (s State) Closed() bool { return s == Delivered || s == Returned || s == Cancelled }

// carried reports whether the assignee has the goods.
func (s State) carried() bool { return s == PickedUp || s == Failed }

func (s State) shown() string { return strings.ToUpper(string(s)) }

// Key is a task as a caller names it: the site is the caller's, and may not be the task's.
type Key struct {
	Site SiteID `json:"site"`
	ID   ID     `json:"id"`
}

// Reservation names an order in inventory.
type Reservation struct {
	Channel string `json:"channel"`
	Order   string `json:"order"`
}

// Details are what a task is created with, and keeps.
type Details struct {
	Order       string      `json:"order"`
	Reservation Reservation `json:"reservation,omitzero"`
	Description string      `json:"description,omitzero"`
	// Warehouse says which part of the reservation is the task's, if its site does not.
	Warehouse WarehouseID `json:"warehouse,omitzero"`
}

// Task is one delivery.
type Task struct {
	Key
	Details
	State      State   `json:"state"`
	Rider      RiderID `json:"rider,omitzero"`
	Version    Version `json:"version"`
	FirstRider RiderID `json:"first_rider,omitzero"`
	// HandedBackBy is passed over by automatic assignment.
	HandedBackBy RiderID `json:"-"`
	// Pending is the change that waits for inventory, if any.
	Pending *Attempt `json:"-"`
	// ShippedAs is the attempt under which the reservation was shipped.
	ShippedAs AttemptID `json:"-"`
	// ShippedFrom are the warehouses whose part that was. With none it was the whole order.
	ShippedFrom []WarehouseID `json:"-"`
	CreateTime  time.Time     `json:"create_time"`
	UpdateTime  time.Time     `json:"update_time"`
}

// holder is the rider whose capacity the task takes up, if any.
func (t Task) holder() RiderID {
	if t.State.Closed() {
		return ""
	}
	return t.Rider
}
