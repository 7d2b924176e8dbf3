// Package stock holds the rules of inventory. A Book is the part of the record that a batch of
// commands needs; the rules decide each command on it in turn, and the store writes the changes.
//
// The JSON forms in this package are stored: of commands in request hashes, of the rest in
// reservations and first results. They may gain members that are omitted when zero, and no more.
package stock

import (
	"iter"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
)

// usualEntries is as many as a full batch makes.
const usualEntries = 4096

// Command is a request to change stock.
type Command interface {
	// Target is the record that the command is about.
	Target() Target
	// needs adds what the command will read, given the network and its reservation.
	needs(b *Book, n *Needs)
	// apply decides the command. If it fails, whatever it changed is undone.
	apply(s *step) error
}

// Target is a reservation, a row, a transfer or a lot. Its lock also guards the request ids scoped to it.
type Target struct {
	Order    OrderKey
	Row      RowKey
	Transfer TransferID
	Lot      LotKey
}

// IsOrder reports whether the target is a reservation.
func (t Target) IsOrder() bool { return t.Order != OrderKey{} }

// IsRow reports whether the target is a stock row.
func (t Target) IsRow() bool { return t.Row != RowKey{} }

// IsLot reports whether the target is a lot.
func (t Target) IsLot() bool { return t.Lot != LotKey{} }

// Job is a command and who sent it.
type Job struct {
	Command Command
	Caller  caller.ID
	Scope   access.Scope
}

// Outcome is how a command left its target.
type Outcome struct {
	Row         Row          `json:"row,omitzero"`
	Reservation *Reservation `json:"reservation,omitzero"`
	Lots        []LotInRow   `json:"lots,omitzero"`
	// Components are the other rows that packing or unpacking changed.
	Components []Row     `json:"components,omitzero"`
	Allotment  Allotment `json:"-"`
	// Replayed means that the effect was there already.
	Replayed bool `json:"-"`
	// Served means that goods came in for pre-orders.
	Served bool `json:"-"`
}

// Result is a command's outcome or its refusal.
type Result struct {
	Outcome
	Err error
}

func (Result) Failed(err error) Result { return Result{Err: err} }

// Needs lists what must be loaded, beyond the network and the targeted reservations and transfers.
type Needs struct {
	// Rows come with their active allotments. They are sorted and distinct.
	Rows       []RowKey
	Allotments []AllotmentKey
	Requests   []idempotency.Key
	// Counts are of the shelf, and Figures of what was left to sell.
	Counts, Figures []CountKey
	// Gains are the times since which counts may have had goods that are reported only now.
	Gains     []CountKey
	Turnovers []RowKey
	Waits     []WaitKey
	// Losses and LotLosses ask what counts have taken off a row since a time.
	Losses, LotLosses []CountKey
	// Departures are dated, and ask for the lots that have been counted since, with Book.MissedSince.
	Departures []CountKey
	// WithLots asks for each lot that has units in a row. Orders are by SKU, and do without.
	WithLots bool
	// Lots are locked, and loaded even where they have no units. They are sorted and distinct.
	Lots []LotKey
	// AllLotsOf are SKUs whose lots are all read. KitLots asks for Book.KitLots, which may add to the needs.
	AllLotsOf []sku.Master
	KitLots   []Target
}

// Book is the working copy of the record.
type Book struct {
	Network
	// Now is the database's clock, read after every lock was taken.
	Now time.Time
	// Reservations are never changed in place, so outcomes and events can share them.
	Reservations map[OrderKey]*Reservation
	Transfers    map[TransferID][]Holding
	Requests     map[idempotency.Key]idempotency.Record
	// MovedSince is the net movement on and off the shelf that is on record after a count's time.
	MovedSince map[CountKey]int64
	// FreedSince is the same for the units that are left to sell, after a figure's time.
	FreedSince map[CountKey]int64
	// GainedSince is what counts have added to a shelf since a time.
	GainedSince map[CountKey]Gains
	Turnovers   map[RowKey]Turnover
	// LotsMovedSince is MovedSince for each lot.
	LotsMovedSince map[CountKey]map[lot.ID]LotMovement
	Lots           map[LotKey]Lot
	// LostSince is what counts have taken off the shelf from a time on, less what late reports have
	// explained. LotsLostSince is all that they have taken off each lot.
	LostSince     map[CountKey]int64
	LotsLostSince map[CountKey]map[lot.ID]int64
	// MissedSince is LostSince for one lot.
	MissedSince map[LotSince]int64
	// KitLots has, for planning, the kits' lots that a row has units of, or that are or hold a lot.
	KitLots map[Target][]Lot

	rows    map[RowKey]*shelf
	changes Changes
	edited  map[OrderKey]bool
	// ahead is how many units of its row's queue are before each wait that was asked for, or is new.
	ahead       map[RowKey]map[Ticket]int64
	changedLots map[LotKey]bool
	// lotsUnread is set if the book was planned for jobs that do without lots.
	lotsUnread bool
	// spare is the last step's room for saved shelves, which the next one uses again.
	spare []savedShelf
}

// shelf is a row with what the rules keep beside it.
type shelf struct {
	Row
	allotments []Allotment
	// lots is nil for a row that has none, or whose lots no job needs.
	lots *rowLots
	// movements are those of this batch, which MovedSince lacks.
	movements []movement
	// editor is the step that has saved this shelf's earlier state; moved is set if it booked an
	// entry here. dirty outlasts the step.
	editor       *step
	moved, dirty bool
}

type movement struct {
	at    time.Time
	delta int64
}

// Changes is what a batch has to store.
type Changes struct {
	Rows         []Row
	Allotments   []Allotment
	Reservations []*Reservation
	Transfers    []TransferID
	Lots         []Lot
	LotStocks    []LotStock
	Entries      []Entry
	Events       []Event
	Requests     []idempotency.Record
	Waits        map[WaitKey]QueueEntry
}

// NewBook returns an empty book.
func NewBook() *Book {
	return &Book{
		Network:        Network{Warehouses: map[WarehouseID]Warehouse{}, Channels: map[ChannelID]Channel{}},
		Reservations:   map[OrderKey]*Reservation{},
		Transfers:      map[TransferID][]Holding{},
		Requests:       map[idempotency.Key]idempotency.Record{},
		MovedSince:     map[CountKey]int64{},
		FreedSince:     map[CountKey]int64{},
		GainedSince:    map[CountKey]Gains{},
		Turnovers:      map[RowKey]Turnover{},
		LotsMovedSince: map[CountKey]map[lot.ID]LotMovement{},
		Lots:           map[LotKey]Lot{},
		LostSince:      map[CountKey]int64{},
		LotsLostSince:  map[CountKey]map[lot.ID]int64{},
		MissedSince:    map[LotSince]int64{},
		KitLots:        map[Target][]Lot{},
		rows:           map[RowKey]*shelf{},
		edited:         map[OrderKey]bool{},
		changedLots:    map[LotKey]bool{},
	}
}

// Outline returns a book with this one's network and reservations, and no rows.
func (b *Book) Outline() *Book {
	outline := NewBook()
	outline.Network, outline.Reservations = b.Network, b.Reservations
	return outline
}

// Plan returns what the jobs need, less the rows that the book has. It opens each new row at
// zero, for the store to fill.
func (b *Book) Plan(jobs []Job) Needs {
	var n Needs
	for _, job := range jobs {
		if target := job.Command.Target(); target.IsRow() {
			n.Rows = append(n.Rows, target.Row)
		}
		job.Command.needs(b, &n)
	}
	// Most commands make one event, and one entry for each row that they need.
	b.changes.Entries = slices.Grow(b.changes.Entries, min(len(n.Rows), usualEntries))
	b.changes.Events = slices.Grow(b.changes.Events, len(jobs))
	// A command that names an unknown warehouse is refused before it reads the row.
	n.Rows = slices.DeleteFunc(n.Rows, func(key RowKey) bool {
		_, known := b.Warehouses[key.Warehouse]
		if !known || b.rows[key] != nil {
			return true
		}
		b.PutRow(Row{RowKey: key})
		return false
	})
	slices.SortFunc(n.Rows, RowKey.Compare)
	slices.SortFunc(n.Lots, LotKey.Compare)
	n.Lots = slices.Compact(n.Lots)
	b.lotsUnread = !n.WithLots
	return n
}

// Records returns what a job would lock: its target, and the rows that it needs.
func (b *Book) Records(job Job) []Target {
	var n Needs
	job.Command.needs(b, &n)
	records := []Target{job.Command.Target()}
	for _, key := range n.Rows {
		records = append(records, Target{Row: key})
	}
	return records
}

// PutRow loads a row.
func (b *Book) PutRow(row Row) {
	if planned := b.rows[row.RowKey]; planned != nil {
		planned.Row = row
	} else {
		b.rows[row.RowKey] = &shelf{Row: row}
	}
}

// PutAllotment loads an allotment, after its row.
func (b *Book) PutAllotment(a Allotment) {
	if row := b.rows[a.RowKey]; row != nil && row.allotment(a.ID) == nil {
		row.allotments = append(row.allotments, a)
	}
}

// Changes returns everything that the applied commands changed.
func (b *Book) Changes() Changes {
	changes := b.changes
	changes.Rows = make([]Row, 0, len(b.rows))
	changes.Reservations = make([]*Reservation, 0, len(b.edited))
	for _, row := range b.rows {
		if row.dirty {
			changes.Rows = append(changes.Rows, row.Row)
			changes.Allotments = append(changes.Allotments, row.allotments...)
			changes.LotStocks = append(changes.LotStocks, row.changedLots()...)
		}
	}
	for key := range b.edited {
		changes.Reservations = append(changes.Reservations, b.Reservations[key])
	}
	for key := range b.changedLots {
		changes.Lots = append(changes.Lots, b.Lots[key])
	}
	return changes
}

// Levels returns the figures of every loaded row, as the commands left them.
func (b *Book) Levels() Levels {
	levels := make(Levels, len(b.rows))
	for key, row := range b.rows {
		level := Level{Physical: row.Physical, Reserved: row.Reserved, Version: row.Version}
		for _, a := range row.allotments {
			if a.Remaining > 0 {
				level.Allotted = append(level.Allotted, Allotted{Channel: a.Channel, Quantity: a.Remaining})
			}
		}
		levels[key] = level
	}
	return levels
}

// TakeRecord returns the entries and events so far, and leaves them out of Changes.
func (b *Book) TakeRecord() ([]Entry, []Event) {
	entries, events := b.changes.Entries, b.changes.Events
	b.changes.Entries, b.changes.Events = nil, nil
	return entries, events
}

// Shelved is a loaded row, as the commands left it.
type Shelved struct {
	Row
	Changed bool
	// Plain is whether an order for units that the row has would do nothing to it but reserve them.
	Plain bool
}

// Shelves returns every loaded row.
func (b *Book) Shelves() iter.Seq[Shelved] {
	return func(yield func(Shelved) bool) {
		for _, row := range b.rows {
			plain := !row.LeftToSell && len(row.allotments) == 0
			if !yield(Shelved{Row: row.Row, Changed: row.dirty, Plain: plain}) {
				return
			}
		}
	}
}

// Has reports whether a row is loaded.
func (b *Book) Has(key RowKey) bool { return b.rows[key] != nil }

// Row returns a loaded row.
func (b *Book) Row(key RowKey) Row { return b.shelf(key).Row }

// shelf panics on a row that was not planned for. That happens when an earlier command of the
// batch changed what a later one needs; the writer then splits the batch.
func (b *Book) shelf(key RowKey) *shelf {
	row := b.rows[key]
	if row == nil {
		panic("stock row was not loaded: " + string(key.Warehouse) + "/" + string(key.SKU))
	}
	return row
}
