package operator

import (
	"context"
	"fmt"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

// OneLot holds the flags that name a lot.
type OneLot struct {
	SKU string `required:"" placeholder:"SKU" help:"The master SKU."`
	Lot string `required:"" placeholder:"LOT" help:"Its lot number."`
}

// lotsAnswer is what inventory says to a change of a lot.
type lotsAnswer interface {
	GetLots() []*inventoryv1.Lot
	GetReplayed() bool
}

func (c Change) printLots(answer lotsAnswer) error {
	noteReplay(answer.GetReplayed())
	return printLots(Each(answer.GetLots()), c.JSON)
}

// BlockLot stops the sale of a lot everywhere.
type BlockLot struct {
	OneLot `embed:""`
	Change `embed:""`
}

func (b *BlockLot) Run(ctx context.Context) error {
	c, err := b.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	answer, err := c.Inventory.BlockLot(ctx, &inventoryv1.BlockLotRequest{RequestId: b.requestID(), Sku: b.SKU, Lot: b.Lot, Reason: b.Reason})
	if err != nil {
		return err
	}
	// A mistyped recall must not pass for one that worked.
	if len(answer.GetLots()) == 0 {
		return fmt.Errorf("no warehouse has lot %q of %s, so NOTHING was taken off sale: check both with `tallyport lots list`. "+
			"The block is on record all the same, and holds for any units that arrive or come back", b.Lot, b.SKU)
	}
	return b.printLots(answer)
}

// UnblockLot undoes a BlockLot.
type UnblockLot struct {
	OneLot `embed:""`
	Change `embed:""`
}

func (u *UnblockLot) Run(ctx context.Context) error {
	c, err := u.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	answer, err := c.Inventory.UnblockLot(ctx, &inventoryv1.UnblockLotRequest{RequestId: u.requestID(), Sku: u.SKU, Lot: u.Lot, Reason: u.Reason})
	if err != nil {
		return err
	}
	return u.printLots(answer)
}

// CorrectLotExpiry replaces a lot's expiry date.
type CorrectLotExpiry struct {
	OneLot `embed:""`
	Expiry string `required:"" placeholder:"DATE" help:"The right date, as YYYY-MM-DD."`
	Change `embed:""`
}

func (e *CorrectLotExpiry) Run(ctx context.Context) error {
	c, err := e.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	answer, err := c.Inventory.CorrectLotExpiry(ctx, &inventoryv1.CorrectLotExpiryRequest{
		RequestId: e.requestID(), Sku: e.SKU, Lot: e.Lot, ExpiryDate: e.Expiry, Reason: e.Reason,
	})
	if err != nil {
		return err
	}
	return e.printLots(answer)
}
