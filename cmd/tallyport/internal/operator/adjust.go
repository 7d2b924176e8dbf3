package operator

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// Change holds the flags of a command that changes stock once.
type Change struct {
	Reason    string `placeholder:"TEXT" help:"Why. It is kept in the ledger."`
	RequestID string `placeholder:"ID" help:"Your name for this change, so that a second run does not make it again."`
	JSON      bool   `help:"Print one JSON object a line."`
	Remote    `embed:""`
}

func (c Change) requestID() string { return cmp.Or(c.RequestID, client.NewRequestID()) }

func noteReplay(replayed bool) {
	if replayed {
		fmt.Fprintln(os.Stderr, "This request had taken effect already. These are the figures that it left.")
	}
}

// RowChange is a Change of one stock row.
type RowChange struct {
	Warehouse       string    `required:"" placeholder:"ID" help:"Where the units are."`
	SKU             string    `required:"" placeholder:"SKU" help:"Their master SKU."`
	Lot             string    `placeholder:"LOT" help:"Their lot."`
	At              time.Time `placeholder:"TIME" help:"When it happened, such as 2026-06-01T02:00:00+08:00; now by default."`
	AcceptShortfall bool      `help:"Take sellable units even though orders hold them."`
	Change          `embed:""`
}

// stockAnswer is what inventory says to a RowChange.
type stockAnswer interface {
	GetStock() *inventoryv1.Stock
	GetReplayed() bool
}

func (c RowChange) print(answer stockAnswer) error {
	noteReplay(answer.GetReplayed())
	return printStock(Each([]*inventoryv1.Stock{answer.GetStock()}), c.JSON)
}

// AdjustStock books a gain or a loss.
type AdjustStock struct {
	Delta     int64  `required:"" placeholder:"N" help:"Units gained, or lost as in --delta=-3."`
	Expiry    string `placeholder:"DATE" help:"The lot's expiry date, as YYYY-MM-DD."`
	RowChange `embed:""`
}

func (a *AdjustStock) Run(ctx context.Context) error {
	c, err := a.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	answer, err := c.Inventory.AdjustStock(ctx, &inventoryv1.AdjustStockRequest{
		RequestId: a.requestID(), WarehouseId: a.Warehouse, Sku: a.SKU, Delta: a.Delta, Lot: a.Lot, ExpiryDate: a.Expiry,
		Reason: a.Reason, OccurredAt: stamp.Proto(a.At), AcceptShortfall: a.AcceptShortfall,
	})
	if err != nil {
		return err
	}
	return a.print(answer)
}

// RegradeStock moves units from one grade to another.
type RegradeStock struct {
	Quantity  int64  `required:"" placeholder:"N" help:"How many units."`
	From      string `required:"" enum:"sellable,blocked,damaged" placeholder:"GRADE" help:"What they are now: sellable, blocked or damaged."`
	To        string `required:"" enum:"sellable,blocked,damaged,scrapped" placeholder:"GRADE" help:"What they become: one of those, or scrapped."`
	RowChange `embed:""`
}

func (r *RegradeStock) Run(ctx context.Context) error {
	c, err := r.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	answer, err := c.Inventory.RegradeStock(ctx, &inventoryv1.RegradeStockRequest{
		RequestId: r.requestID(), WarehouseId: r.Warehouse, Sku: r.SKU, Quantity: r.Quantity, From: gradeOf(r.From), To: gradeOf(r.To), Lot: r.Lot,
		Reason: r.Reason, OccurredAt: stamp.Proto(r.At), AcceptShortfall: r.AcceptShortfall,
	})
	if err != nil {
		return err
	}
	return r.print(answer)
}

func gradeOf(name string) inventoryv1.Grade {
	return inventoryv1.Grade(inventoryv1.Grade_value["GRADE_"+strings.ToUpper(name)])
}
