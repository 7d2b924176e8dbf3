package stock

import (
	"cmp"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/sku"
)

// OrderID is a channel's own name for an order.
type OrderID string

// OrderKey names a reservation, for good.
type OrderKey struct {
	Channel ChannelID `json:"channel"`
	ID      OrderID   `json:"order"`
}

// Compare orders keys as the database locks them.
func (k OrderKey) Compare(other OrderKey) int {
	return cmp.Or(cmp.Compare(k.Channel, other.Channel), cmp.Compare(k.ID, other.ID))
}

func (k OrderKey) String() string { return string(k.Channel) + "/" + string(k.ID) }

// State is where a reservation is in its life.
type State string

const (
	StateHeld      State = "held"
	StateConfirmed State = "confirmed"
	StateShipped   State = "shipped"
	StateReleased  State = "released"
	StateExpired   State = "expired"
)

func (s State) open() bool { return s == StateHeld || s == StateConfirmed }

// Reservation is the stock promised to one order.
type Reservation struct {
	OrderKey
	State State `json:"state"`
	// Frozen is whether there are Freezes. First results from before those were kept have it alone.
	Frozen      bool          `json:"frozen,omitzero"`
	Freezes     []OwnedFreeze `json:"freezes,omitzero"`
	Lines       Lines         `json:"lines,omitzero"`
	Allocations []Allocation  `json:"allocations,omitzero"`
	// FirstLines is what a repeated Reserve is compared with, whatever was amended since.
	FirstLines Fingerprint `json:"-"`
	// EarlierLines are those that amendments have replaced, oldest first.
	EarlierLines  []Fingerprint `json:"-"`
	Pinned        WarehouseID   `json:"pinned,omitzero"`
	PreOrder      bool          `json:"pre_order,omitzero"`
	SourceVersion int64         `json:"source_version,omitzero"`
	OrderTime     time.Time     `json:"order_time,omitzero"`
	ExpireTime    time.Time     `json:"expire_time,omitzero"`
	CreateTime    time.Time     `json:"create_time"`
	UpdateTime    time.Time     `json:"update_time"`
	ShipToCountry string        `json:"ship_to_country,omitzero"`
	// FirstPin is what Pinned was before the order was moved, which a repeated Reserve still names.
	FirstPin WarehouseID `json:"-"`
	// Shipments are the parcels that were reported with a carrier or a tracking number, oldest first.
	Shipments []Shipment `json:"shipments,omitzero"`
}

// Allocation is what became of an order's units of one row.
type Allocation struct {
	RowKey
	Reserved int64 `json:"reserved,omitzero"`
	Shipped  int64 `json:"shipped,omitzero"`
	Released int64 `json:"released,omitzero"`
	Returned int64 `json:"returned,omitzero"`
	// Lapsed is the part of Released that expiry took, and that a late payment asks for again.
	Lapsed int64 `json:"lapsed,omitzero"`
	// Drawn is the part of Reserved that came from Allotment, and goes back to it if released.
	Drawn     int64       `json:"drawn,omitzero"`
	Allotment AllotmentID `json:"allotment,omitzero"`
	// Assumed is the part of Shipped that nobody has said left this warehouse, oldest first.
	Assumed []Assumption `json:"assumed,omitzero"`
	// Waits are the part of Reserved that a pre-order waits for, oldest first.
	Waits []Wait `json:"waits,omitempty"`
	// Lots are the part of Shipped that had a lot, and ReturnedLots that of Returned.
	Lots         []Share `json:"lots,omitzero"`
	ReturnedLots []Share `json:"returned_lots,omitzero"`
	// Unrecorded came back beside Returned, though their shipment is not on record.
	Unrecorded int64 `json:"unrecorded,omitzero"`
	// Unconfirmed is the part of Returned and Unrecorded that no warehouse has reported, oldest first.
	Unconfirmed []UnconfirmedReturn `json:"unconfirmed,omitzero"`
}

// HasUnits reports whether the allocation is a part of its order. One that was moved away is not.
func (a Allocation) HasUnits() bool { return a.Reserved+a.Shipped+a.Released+a.Unrecorded > 0 }

// sameFigures reports whether a caller could tell no difference, but for the lots.
func (a Allocation) sameFigures(other Allocation) bool {
	return a.Reserved == other.Reserved && a.Shipped == other.Shipped && a.Released == other.Released && a.Returned == other.Returned
}

func (a Allocation) sameLots(other Allocation) bool { return slices.Equal(a.Lots, other.Lots) }

func (a Allocation) equal(other Allocation) bool {
	sameReturns := a.Unrecorded == other.Unrecorded && slices.Equal(a.Unconfirmed, other.Unconfirmed)
	return a.sameFigures(other) && a.sameLots(other) && sameReturns && a.Lapsed == other.Lapsed && slices.Equal(a.Assumed, other.Assumed)
}

// existing returns an order's reservation, for reading.
func (s *step) existing(key OrderKey) (*Reservation, error) {
	if r := s.Reservations[key]; r != nil {
		return r, nil
	}
	return nil, &apierr.NotFoundError{Kind: "reservation", ID: key.String()}
}

// change returns the step's own copy of r, which replaces r if the step succeeds.
func (s *step) change(r *Reservation, cause Cause) *Reservation {
	own := *r
	own.Allocations = slices.Clone(r.Allocations)
	s.reservation, s.cause = &own, cause
	return &own
}

// bySKU finds a reservation's allocations, so that large orders take linear time.
type bySKU struct {
	r *Reservation
	// latest has the position of each SKU's last allocation, and earlier that of the one before each.
	// Both count from 1, so that 0 is none.
	latest  map[sku.Master]int
	earlier []int
}

func (r *Reservation) index() *bySKU {
	index := &bySKU{r: r, latest: make(map[sku.Master]int, cap(r.Allocations)), earlier: make([]int, 0, cap(r.Allocations))}
	for _, a := range r.Allocations {
		index.add(a.SKU)
	}
	return index
}

func (x *bySKU) add(master sku.Master) {
	x.earlier = append(x.earlier, x.latest[master])
	x.latest[master] = len(x.earlier)
}

// matching returns the allocations of a SKU, oldest first, in one warehouse if the key names one.
// The pointers last until an allocation is added.
func (x *bySKU) matching(key RowKey) []*Allocation {
	var found []*Allocation
	for position := x.latest[key.SKU]; position > 0; position = x.earlier[position-1] {
		if a := &x.r.Allocations[position-1]; key.Warehouse == "" || key.Warehouse == a.Warehouse {
			found = append(found, a)
		}
	}
	slices.Reverse(found)
	return found
}

// at returns the allocation of a row, adding it if it is new.
func (x *bySKU) at(key RowKey) *Allocation {
	if found := x.matching(key); len(found) > 0 {
		return found[0]
	}
	x.add(key.SKU)
	x.r.Allocations = append(x.r.Allocations, Allocation{RowKey: key})
	return &x.r.Allocations[len(x.r.Allocations)-1]
}

// A measure reads one figure of an allocation.
type measure func(*Allocation) int64

func reserved(a *Allocation) int64   { return a.Reserved }
func shipped(a *Allocation) int64    { return a.Shipped }
func released(a *Allocation) int64   { return a.Released }
func lapsed(a *Allocation) int64     { return a.Lapsed }
func unreturned(a *Allocation) int64 { return a.Shipped - a.Returned }

func sum(allocations []*Allocation, of measure) (total int64) {
	for _, a := range allocations {
		total += of(a)
	}
	return total
}

func (r *Reservation) total(of measure) (total int64) {
	for i := range r.Allocations {
		total += of(&r.Allocations[i])
	}
	return total
}

// spread takes quantity from the allocations in turn, each up to its limit, and returns the rest.
func spread(allocations []*Allocation, quantity int64, limit measure, take func(*Allocation, int64)) int64 {
	for _, a := range allocations {
		if share := min(quantity, limit(a)); share > 0 {
			take(a, share)
			quantity -= share
		}
	}
	return quantity
}

// closeIfDone ends a reservation that holds nothing and that no payment could revive.
func (r *Reservation) closeIfDone() {
	if r.State == StateReleased || r.total(reserved)+r.total(lapsed) > 0 {
		return
	}
	r.State, r.ExpireTime = StateReleased, time.Time{}
	r.setFreezes(nil)
	if r.total(shipped) > 0 {
		r.State = StateShipped
	}
}

// addAllocated asks for every row that the order has an allocation in.
func (n *Needs) addAllocated(r *Reservation) {
	if r == nil {
		return
	}
	for _, a := range r.Allocations {
		n.Rows = append(n.Rows, a.RowKey)
		n.addWaits(a)
	}
}
