// Package transfer holds the rules of transfers: which step may follow which, what evidence each
// needs, and where it moves the units.
//
// The JSON forms in this package are stored. They may gain members that are omitted when zero,
// and no more.
package transfer

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

type (
	ID          string
	WarehouseID string
	RequestID   string
	CartonID    string
)

// State is how far a transfer has come.
type State string

const (
	Draft       State = "draft"
	Dispatched  State = "dispatched"
	OnOcean     State = "on_ocean"
	PortArrived State = "port_arrived"
	Inbound     State = "warehouse_inbound"
	Available   State = "available"
	CustomsHold State = "customs_hold"
	Returning   State = "returning"
	Returned    State = "returned"
	Cancelled   State = "cancelled"
	Lost        State = "lost"
)

// Shown is the state as messages and Temporal spell it.
func (s State) Shown() string { return strings.ToUpper(string(s)) }

// Mode is how the main leg travels.
type Mode string

const (
	Ocean   Mode = "ocean"
	Air     Mode = "air"
	Express Mode = "express"
)

// Bonds says which ends of a transfer are bonded warehouses.
type Bonds struct {
	Origin      bool `json:"origin,omitzero"`
	Destination bool `json:"destination,omitzero"`
}

// Terms are what a transfer is created with, and keeps.
type Terms struct {
	Origin      WarehouseID `json:"origin"`
	Destination WarehouseID `json:"destination"`
	Mode        Mode        `json:"mode"`
	CrossBorder bool        `json:"cross_border,omitzero"`
	Bonded      Bonds       `json:"bonded,omitzero"`
	// Tolerance is in basis points.
	Tolerance int64 `json:"tolerance"`
}

// declaredOut reports whether the goods need a declaration to depart.
func (t Terms) declaredOut() bool { return t.CrossBorder || t.Bonded.Origin }

// declaredIn reports whether the goods need customs' release to arrive.
func (t Terms) declaredIn() bool { return t.CrossBorder || t.Bonded.Destination }

// Head is a transfer without its lines. It has no State until the transfer is created.
type Head struct {
	ID ID `json:"id"`
	Terms
	State        State       `json:"state"`
	Containers   []Container `json:"containers,omitzero"`
	Documents    Documents   `json:"documents,omitzero"`
	ETA          time.Time   `json:"eta,omitzero"`
	DeliveryTask string      `json:"delivery_task,omitzero"`
	Parts        Parts       `json:"parts,omitzero"`
	Tracking     Tracking    `json:"tracking,omitzero"`
	// These sum up the lines: whether any holds units, has some to put away, and how many exceptions.
	Open       bool `json:"open,omitzero"`
	Ready      bool `json:"ready,omitzero"`
	Exceptions int  `json:"exceptions,omitzero"`

	Scans      int64     `json:"scans,omitzero"`
	Stuck      bool      `json:"stuck,omitzero"`
	StateTime  time.Time `json:"state_time"`
	DueTime    time.Time `json:"due_time,omitzero"`
	CreateTime time.Time `json:"create_time"`
	UpdateTime time.Time `json:"update_time"`
}

// Transfer is goods on their way from one warehouse to another.
type Transfer struct {
	Head
	// Lines are sorted by SKU.
	Lines []Line `json:"lines,omitzero"`
}

// Line is what became of one SKU.
type Line struct {
	SKU      sku.Master  `json:"sku"`
	Value    money.Money `json:"value,omitzero"`
	Planned  int64       `json:"planned,omitzero"`
	Loaded   int64       `json:"loaded,omitzero"`
	Received int64       `json:"received,omitzero"`
	// Damaged is part of Received. The tally turns it into a discrepancy.
	Damaged int64 `json:"damaged,omitzero"`

	Underway  int64 `json:"underway,omitzero"`
	Receiving int64 `json:"receiving,omitzero"`
	// Waiting units are damaged or extra, and in quarantine until the receiving is closed.
	Waiting int64 `json:"waiting,omitzero"`
	// Undisputed units wait in quarantine only because their line's count is off.
	Undisputed int64 `json:"undisputed,omitzero"`
	PutAway    int64 `json:"put_away,omitzero"`
	Returned   int64 `json:"returned,omitzero"`
	WrittenOff int64 `json:"written_off,omitzero"`
	Removed    int64 `json:"removed,omitzero"`

	Discrepancies []Discrepancy `json:"discrepancies,omitzero"`
	Lots          LineLots      `json:"lots,omitzero"`
}

// Quarantined is how many of the line's units are in the exception pool.
func (l Line) Quarantined() int64 {
	units := l.Waiting + l.Undisputed
	for _, d := range l.Discrepancies {
		units += d.Open
	}
	return units
}

// ReceivedDamaged is how many of the line's units came damaged.
func (l Line) ReceivedDamaged() int64 {
	for _, d := range l.Discrepancies {
		if d.Kind == Damaged {
			return d.Quantity
		}
	}
	return l.Damaged
}

// line is nil for a SKU that the transfer does not have.
func (t *Transfer) line(master sku.Master) *Line {
	if i, found := slices.BinarySearchFunc(t.Lines, master, func(l Line, m sku.Master) int { return cmp.Compare(l.SKU, m) }); found {
		return &t.Lines[i]
	}
	return nil
}

// sumUp brings the head in line with the lines, and reports whether any units were ever put away.
func (t *Transfer) sumUp() (putAway bool) {
	t.Open, t.Ready, t.Exceptions = t.ReceivingOpen(), false, 0
	for _, l := range t.Lines {
		t.Open, t.Ready, putAway = t.Open || l.Underway+l.Receiving+l.Quarantined() > 0, t.Ready || l.Receiving > 0, putAway || l.PutAway > 0
		for _, d := range l.Discrepancies {
			if d.Open > 0 {
				t.Exceptions++
			}
		}
	}
	return putAway
}
