package stock

import (
	"cmp"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
)

// TransferID names a transfer. Inventory knows of it only where its units are.
type TransferID string

// MoveItem is units of a SKU, and their lot if the caller knows it.
type MoveItem struct {
	sku.Item
	lot.Label
}

// Move takes units from one place to another.
type Move struct {
	From  Place      `json:"from"`
	To    Place      `json:"to"`
	Items []MoveItem `json:"items"`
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

func (c MoveStock) needs(b *Book, n *Needs) {
	namesLot := map[sku.Master]bool{}
	for _, m := range c.Moves {
		for _, item := range m.Items {
			n.addLot(item.SKU, item.Lot)
			namesLot[item.SKU] = namesLot[item.SKU] || item.Lot != ""
			for _, place := range []Place{m.From, m.To} {
				if place.Bucket.inRow() {
					n.Rows = append(n.Rows, RowKey{place.Warehouse, item.SKU})
				}
			}
		}
	}
	for _, h := range b.Transfers[c.Transfer] {
		named, moved := namesLot[h.SKU]
		if moved {
			n.addLot(h.SKU, h.Lot)
		}
		if named && h.Origin != "" { // which a correction of the lot reaches
			n.Rows = append(n.Rows, RowKey{h.Origin, h.SKU})
		}
	}
}

// held reports whether units in the bucket belong to the transfer that put them there.
func (b Bucket) held() bool {
	return b == OnOrder || b == Reserved || b == Export || b == InTransit || b == Port || b == Receiving || b == Quarantine
}

func (m Move) check(network Network, whose TransferID) error {
	from, to := m.From.Bucket, m.To.Bucket
	switch {
	case whose.takesBack(m.From, m.To):
	case m.From == m.To || !from.held() && !to.held() || !from.held() && from != Free && from != Outside || to == Shipped || to == Blocked:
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
	goods := newCargo(s.Transfers[c.Transfer])
	lots, err := c.identifyLots(s, goods)
	if err != nil {
		return err
	}
	for i, m := range c.Moves {
		for j, item := range m.Items {
			e := Entry{SKU: item.SKU, Quantity: item.Quantity, From: m.From, To: m.To, Owner: Owner{Transfer: c.Transfer}, OccurredAt: at, Lot: lots[i][j]}
			err = s.carry(goods, e)
			if err != nil {
				return err
			}
		}
	}
	s.holdings = goods.holdings()
	return nil
}

// identifyLots checks the moves, and returns the lot of each of their items.
func (c MoveStock) identifyLots(s *step, goods cargo) ([][]lot.ID, error) {
	lots := make([][]lot.ID, len(c.Moves))
	for i, m := range c.Moves {
		err := m.check(s.Network, c.Transfer)
		if err != nil {
			return nil, err
		}
		lots[i] = make([]lot.ID, len(m.Items))
		for j, item := range m.Items {
			if item.Lot == "" || !m.To.Bucket.hasLots() || m.From.Bucket.onShelf() && m.To.Bucket.onShelf() {
				continue
			}
			lots[i][j], err = s.identify(item.SKU, item.Label)
			if err != nil {
				return nil, err
			}
			from := pile{m.From, item.SKU}
			goods.claim(from, lots[i][j], item.Quantity)
			if len(goods.claimed[from]) > maxRowLots {
				return nil, tooManyLots("moves", item.SKU)
			}
		}
	}
	return lots, nil
}
