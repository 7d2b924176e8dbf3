package operator

import (
	"context"
	"fmt"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

// Audit has inventory rebuild every balance.
type Audit struct {
	Remote `embed:""`
	Full   bool `help:"Read the whole ledger, and not only what came after the last verified checkpoint."`
}

var auditSources = map[inventoryv1.AuditSource]string{
	inventoryv1.AuditSource_AUDIT_SOURCE_LEDGER:       "the ledger gives",
	inventoryv1.AuditSource_AUDIT_SOURCE_RESERVATIONS: "open reservations, allotments and transfers give",
	inventoryv1.AuditSource_AUDIT_SOURCE_LOTS:         "its lots give",
}

func (a *Audit) Run(ctx context.Context) error {
	c, err := a.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	audit, err := c.Inventory.Audit(ctx, &inventoryv1.AuditRequest{Full: a.Full})
	if err != nil {
		return err
	}
	for _, d := range audit.GetDifferences() {
		if order := d.GetOrder(); order != nil {
			fmt.Printf("%s in %s: order %s/%s holds %d, but has %d left to ship: release the rest\n",
				d.GetSku(), d.GetWarehouseId(), order.GetChannelId(), order.GetOrderId(), d.GetStored(), d.GetRebuilt())
			continue
		}
		what := d.GetSku()
		if d.GetLot() != "" {
			what += ", lot " + d.GetLot() + ","
		}
		fmt.Printf("%s in %s: %s is %d, but %s %d\n", what, d.GetWarehouseId(), d.GetFigure(), d.GetStored(), auditSources[d.GetSource()], d.GetRebuilt())
	}
	fmt.Printf("Stock rows: %d. Ledger entries: %d. Open reservations: %d. Differences: %d.\n",
		audit.GetStockRows(), audit.GetLedgerEntries(), audit.GetOpenReservations(), audit.GetDifferenceCount())
	if audit.GetCheckpointEntries() > 0 {
		fmt.Printf("Earlier audits verified %d of the entries. --full reads those again.\n", audit.GetCheckpointEntries())
	}
	if audit.GetDifferenceCount() > 0 {
		return fmt.Errorf("the audit failed, as of event %d", audit.GetAsOfSequence())
	}
	return nil
}
