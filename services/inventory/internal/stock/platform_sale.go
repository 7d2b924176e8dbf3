package stock

import (
	"cmp"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
)

// PlatformSale records units that a platform has shipped from its own warehouse. Its order has no
// reservation, and is on record only in the ledger.
type PlatformSale struct {
	Order      OrderKey    `json:"-"`
	Warehouse  WarehouseID `json:"warehouse"`
	Items      []sku.Item  `json:"items"`
	OccurredAt time.Time   `json:"occurred_at"`
}

func (c PlatformSale) Target() Target { return Target{Order: c.Order} }
func (PlatformSale) method() string   { return "RecordPlatformSales" }

func (c PlatformSale) needs(_ *Book, n *Needs) {
	n.WithLots = true
	for _, item := range c.Items {
		n.Rows = append(n.Rows, RowKey{c.Warehouse, item.SKU})
	}
}

func (c PlatformSale) apply(s *step) error {
	s.cause, s.fact = CauseShipped, true
	at, atErr := s.past(c.OccurredAt, "occurred_at")
	err := cmp.Or(s.checkRunByPlatform(c.Warehouse), atErr)
	if err != nil {
		return err
	}
	owner := Owner{Order: OrderKey{Channel: c.Order.Channel}, PlatformOrder: c.Order.ID}
	for _, item := range c.Items {
		row := s.edit(RowKey{c.Warehouse, item.SKU})
		counted := row.countedSince(at)
		if !counted {
			s.holdForPlatform(row, c.Order.Channel, row.heldByPlatform()-item.Quantity)
		}
		e := within(row.RowKey, Free, Shipped, item.Quantity, owner)
		e.OccurredAt = at
		s.leave(departure{Entry: e, counted: counted, hasLeft: true})
	}
	return nil
}
