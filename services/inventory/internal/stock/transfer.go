package stock

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/sku"
)

// TransferID names a transfer. Inventory knows of it only where its units are.
type TransferID string

// Holding is how many units of a SKU a transfer has in one place.
type Holding struct {
	Place
	sku.Item
}

// Move takes units from one place to another.
type Move struct {
	From  Place      `json:"from"`
	To    Place      `json:"to"`
	Items []sku.Item `json:"items"`
}

// MoveStock is one step of a transfer.
type MoveStock struct {
	Transfer   TransferID `json:"transfer"`
	Moves      []Move     `json:"moves"`
	OccurredAt time.Time  `json:"occurred_at,omitzero"`
	Reason     string     `json:"reason,omitzero"`
}

func (c MoveStock) Target() Target { return Target{Transfer: c.Transfer} }
func (MoveStock) method() string   { return "MoveStock" }

func (c MoveStock) needs(_ *Book, n *Needs) {
	for _, m := range c.Moves {
		for _, place := range []Place{m.From, m.To} {
			if !place.Bucket.inRow() {
				continue
			}
			for _, item := range m.Items {
				n.Rows = append(n.Rows, RowKey{place.Warehouse, item.SKU})
			}
		}
	}
}

// held reports whether units in the bucket belong to the transfer that put them there.
func (b Bucket) held() bool {
	return b == OnOrder || b == Reserved || b == Export || b == InTransit || b == Port || b == Receiving || b == Quarantine
}

func (m Move) check(network Network) error {
	from, to := m.From.Bucket, m.To.Bucket
	switch {
	case m.From == m.To || !from.held() && !to.held() || !from.held() && from != Free && from != Outside || to == Shipped:
		return apierr.Invalid("moves", "a transfer cannot move units from %s to %s", from, to)
	case to == Reserved && from != Free, from.onShelf() && to.onShelf() && m.From.Warehouse != m.To.Warehouse:
		return apierr.Invalid("moves", "units are reserved from, and released to, the free stock of their own warehouse")
	}
	_, fromErr := network.Warehouse(m.From.Warehouse)
	_, toErr := network.Warehouse(m.To.Warehouse)
	return cmp.Or(fromErr, toErr)
}

func (c MoveStock) apply(s *step) error {
	s.cause, s.reason = c.Transfer.cause(), c.Reason
	at, err := s.past(c.OccurredAt, "occurred_at")
	if err != nil {
		return err
	}
	held := map[Holding]int64{} // its keys have no quantity
	for _, h := range s.Transfers[c.Transfer] {
		held[Holding{h.Place, sku.Item{SKU: h.SKU}}] = h.Quantity
	}
	for _, m := range c.Moves {
		if err := m.check(s.Network); err != nil {
			return err
		}
		for _, item := range m.Items {
			from, to := Holding{m.From, sku.Item{SKU: item.SKU}}, Holding{m.To, sku.Item{SKU: item.SKU}}
			if m.From.Bucket.held() && held[from] < item.Quantity {
				return &apierr.ExceededError{Holder: "transfer", SKU: item.SKU, Action: "move", Requested: item.Quantity, Limit: held[from]}
			}
			held[from], held[to] = held[from]-item.Quantity, held[to]+item.Quantity
			entry := Entry{SKU: item.SKU, Quantity: item.Quantity, From: m.From, To: m.To, Owner: Owner{Transfer: c.Transfer}, OccurredAt: at}
			if err := s.carry(entry); err != nil {
				return err
			}
		}
	}
	s.holdings = []Holding{}
	for _, h := range slices.SortedFunc(maps.Keys(held), Holding.compare) {
		if h.Quantity = held[h]; h.Bucket.held() && h.Quantity > 0 {
			s.holdings = append(s.holdings, h)
		}
	}
	return nil
}

func (h Holding) compare(other Holding) int {
	return cmp.Or(cmp.Compare(h.SKU, other.SKU), cmp.Compare(h.Warehouse, other.Warehouse), cmp.Compare(h.Bucket, other.Bucket))
}

// carry books an entry. Where it takes units off a shelf or puts them on, a count that has seen
// that already is not changed by it.
func (s *step) carry(e Entry) error {
	from, to := RowKey{e.From.Warehouse, e.SKU}, RowKey{e.To.Warehouse, e.SKU}
	leaves, arrives := e.From.Bucket.onShelf() && !e.To.Bucket.onShelf(), e.To.Bucket.onShelf() && !e.From.Bucket.onShelf()
	if leaves && s.Row(from).countedSince(e.OccurredAt) {
		s.correct(from, e.Quantity, e.Owner, e.OccurredAt)
	}
	switch {
	case e.From.Bucket == Free && e.Quantity > s.Row(from).Available():
		return &InsufficientError{SKU: e.SKU, Requested: e.Quantity, Available: s.Row(from).Available(), Hint: "plan fewer units"}
	case leaves && e.Quantity > s.Row(from).Physical:
		return &InsufficientError{SKU: e.SKU, Requested: e.Quantity, Available: s.Row(from).Physical, Hint: "load fewer units, or count the shelf again"}
	}
	s.move(e)
	if arrives && s.Row(to).countedSince(e.OccurredAt) {
		s.correct(to, -e.Quantity, e.Owner, e.OccurredAt)
	}
	return nil
}
