package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
)

// CheckAll is the nightly run. One check that fails holds up no other.
func (w *Watcher) CheckAll(ctx context.Context) error {
	return errors.Join(w.Store.MatchStatements(ctx), w.checkReservations(ctx), w.CoverShortfalls(ctx), w.Store.Review(ctx), w.CheckSums(ctx), w.CheckStores(ctx), w.checkLedger(ctx))
}

// CheckSums runs the checks that need only reconciliation's own tables.
func (w *Watcher) CheckSums(ctx context.Context) error {
	sources, sourcesErr := w.Store.SilentSources(ctx)
	gaps, gapsErr := w.Store.MinuteGaps(ctx)
	if err := errors.Join(sourcesErr, gapsErr); err != nil {
		return err
	}
	var silent, differing []finding.Finding
	for _, s := range sources {
		silent = append(silent, finding.Finding{
			Subject: string(s.ID), Summary: fmt.Sprintf("the source %s has said nothing since %s", s.ID, s.Heard.Format(time.RFC3339)),
			Evidence: finding.Evidence{"source": string(s.ID), "silent after": s.SilentAfter.String()},
		})
	}
	for _, g := range gaps {
		minute := g.Minute.UTC().Format(time.RFC3339)
		differing = append(differing, finding.Finding{
			Subject: finding.Subject(string(g.Channel), string(g.SKU), minute), OrderKey: finding.OrderKey{Channel: g.Channel}, RowKey: finding.RowKey{SKU: g.SKU},
			Summary:  fmt.Sprintf("%d orders of the minute %s asked for %d of %s, and %d were deducted", g.Orders, minute, g.Ordered, g.SKU, g.Deducted),
			Evidence: finding.Evidence{"minute": minute, "ordered": fmt.Sprint(g.Ordered), "deducted": fmt.Sprint(g.Deducted)},
		})
	}
	return errors.Join(w.Store.ReplaceFindings(ctx, finding.SourceSilent, silent, nil), w.Store.ReplaceFindings(ctx, finding.SKUMinuteMismatch, differing, nil))
}

// CheckStores compares Redis with PostgreSQL, and the transit pools with the transfers and purchase orders.
func (w *Watcher) CheckStores(ctx context.Context) error {
	return errors.Join(w.checkGate(ctx), w.checkTransit(ctx))
}

func (w *Watcher) checkLedger(ctx context.Context) error {
	audit, err := w.Others.Inventory.Audit(ctx, &inventoryv1.AuditRequest{})
	if err != nil {
		return err
	}
	var found []finding.Finding
	for _, d := range audit.GetDifferences() {
		row := finding.RowKey{Warehouse: finding.WarehouseID(d.GetWarehouseId()), SKU: sku.Master(d.GetSku())}
		evidence := finding.Evidence{"rebuilt from": d.GetSource().String()}
		if order := d.GetOrder(); order != nil {
			evidence["order"] = order.GetChannelId() + "/" + order.GetOrderId()
		}
		found = append(found, finding.Finding{
			Subject: row.Subject(), RowKey: row, Evidence: evidence,
			Summary: fmt.Sprintf("%s of %s in %s is %d, and rebuilds to %d", d.GetFigure(), row.SKU, row.Warehouse, d.GetStored(), d.GetRebuilt()),
		})
	}
	return w.Store.ReplaceFindings(ctx, finding.LedgerMismatch, found, nil)
}

func (w *Watcher) checkGate(ctx context.Context) error {
	policy, policyErr := w.Store.Policy(ctx)
	rows, err := client.Collect(w.stock(ctx, new(inventoryv1.ListStockRequest)))
	if err := errors.Join(policyErr, err); err != nil {
		return err
	}
	var found []finding.Finding
	for chunk := range slices.Chunk(rows, 1000) {
		request := &inventoryv1.RefreshGateRequest{ValidateOnly: true}
		for _, s := range chunk {
			request.Stocks = append(request.Stocks, &inventoryv1.StockKey{WarehouseId: s.GetWarehouseId(), Sku: s.GetSku()})
		}
		checked, err := w.Others.Inventory.RefreshGate(ctx, request)
		if err != nil {
			return err
		}
		for _, key := range checked.GetWrong() {
			row := finding.RowKey{Warehouse: finding.WarehouseID(key.GetWarehouseId()), SKU: sku.Master(key.GetSku())}
			found = append(found, finding.Finding{Subject: row.Subject(), RowKey: row, Summary: fmt.Sprintf("Redis had wrong figures for %s in %s", row.SKU, row.Warehouse)})
			if policy.Repair == remedy.Automatic {
				if err := w.RewriteGate(ctx, row); err != nil {
					return err
				}
			}
		}
	}
	return w.Store.ReplaceFindings(ctx, finding.GateMismatch, found, func(f finding.Finding) *remedy.Ticket {
		state := map[remedy.Mode]remedy.TicketState{remedy.Automatic: remedy.NeedsReview, remedy.Approval: remedy.NeedsApproval}[policy.Repair]
		if state == "" {
			return nil
		}
		return &remedy.Ticket{Kind: f.Kind, Subject: f.Subject, Row: f.RowKey, State: state, Summary: f.Summary + "; the repair is to rewrite them"}
	})
}

// RewriteGate gives Redis PostgreSQL's figures for a row.
func (w *Watcher) RewriteGate(ctx context.Context, row finding.RowKey) error {
	_, err := w.Others.Inventory.RefreshGate(ctx, &inventoryv1.RefreshGateRequest{Stocks: []*inventoryv1.StockKey{{WarehouseId: string(row.Warehouse), Sku: string(row.SKU)}}})
	return apierr.Relay("inventory", err)
}

func (w *Watcher) checkTransit(ctx context.Context) error {
	ids, idsErr := client.Collect(client.All(func(token string) (*inventoryv1.ListTransfersWithStockResponse, error) {
		return w.Others.Inventory.ListTransfersWithStock(ctx, &inventoryv1.ListTransfersWithStockRequest{PageSize: 1000, PageToken: token})
	}, (*inventoryv1.ListTransfersWithStockResponse).GetTransferIds))
	open, err := client.Collect(client.All(func(token string) (*transferv1.ListTransfersResponse, error) {
		return w.Others.Transfer.ListTransfers(ctx, &transferv1.ListTransfersRequest{OpenOnly: true, PageSize: 1000, PageToken: token})
	}, (*transferv1.ListTransfersResponse).GetTransfers))
	if err := errors.Join(idsErr, err); err != nil {
		return err
	}
	for _, t := range open {
		ids = append(ids, t.GetId())
	}
	slices.Sort(ids)
	found, err := w.purchaseMismatches(ctx)
	if err != nil {
		return err
	}
	for _, id := range slices.Compact(ids) {
		differences, err := lastingDifferences(ctx, id, w.transitDifferences)
		if err != nil {
			return err
		}
		if len(differences) > 0 {
			found = append(found, finding.Finding{Subject: id, Summary: fmt.Sprintf("transfer %s and inventory differ in where its units are", id), Evidence: differences})
		}
	}
	return w.Store.ReplaceFindings(ctx, finding.TransitMismatch, found, nil)
}

// lastingDifferences returns those that show twice, since a step between the reads of two services shows as one.
func lastingDifferences(ctx context.Context, id string, compare func(context.Context, string) (finding.Evidence, error)) (finding.Evidence, error) {
	first, err := compare(ctx, id)
	if err != nil || len(first) == 0 {
		return nil, err
	}
	time.Sleep(time.Second)
	second, err := compare(ctx, id)
	if err != nil || !maps.Equal(first, second) {
		return nil, err
	}
	return first, nil
}

// underwayIn is the bucket that a transfer's state says its units are in, if not in transit.
var underwayIn = map[transferv1.TransferState]inventoryv1.Bucket{
	transferv1.TransferState_TRANSFER_STATE_DRAFT:        inventoryv1.Bucket_BUCKET_RESERVED,
	transferv1.TransferState_TRANSFER_STATE_DISPATCHED:   inventoryv1.Bucket_BUCKET_EXPORT,
	transferv1.TransferState_TRANSFER_STATE_PORT_ARRIVED: inventoryv1.Bucket_BUCKET_PORT,
}

func (w *Watcher) transitDifferences(ctx context.Context, id string) (finding.Evidence, error) {
	booked, err := w.Others.Inventory.GetTransferStock(ctx, &inventoryv1.GetTransferStockRequest{TransferId: id})
	if err != nil {
		return nil, err
	}
	story, err := w.Others.Transfer.GetTransfer(ctx, &transferv1.GetTransferRequest{TransferId: id, PageSize: 1})
	if (err != nil && client.Reason(err) != commonv1.ErrorReason_ERROR_REASON_NOT_FOUND) || story.GetPendingStep() != transferv1.Step_STEP_UNSPECIFIED {
		return nil, err
	}
	surplus := surplusOf(booked)
	underway := cmp.Or(underwayIn[story.GetTransfer().GetState()], inventoryv1.Bucket_BUCKET_IN_TRANSIT)
	for _, l := range story.GetTransfer().GetLines() {
		surplus[fmt.Sprint(l.GetSku(), " in ", underway)] -= l.GetUnderway()
		surplus[fmt.Sprint(l.GetSku(), " in ", inventoryv1.Bucket_BUCKET_RECEIVING)] -= l.GetReceiving()
		surplus[fmt.Sprint(l.GetSku(), " in ", inventoryv1.Bucket_BUCKET_QUARANTINE)] -= l.GetQuarantined()
	}
	return differencesOf(surplus), nil
}

// surplusOf is what inventory holds, by SKU and bucket. The caller takes off what it should hold.
func surplusOf(booked *inventoryv1.GetTransferStockResponse) map[string]int64 {
	surplus := map[string]int64{}
	for _, h := range booked.GetHoldings() {
		surplus[fmt.Sprint(h.GetSku(), " in ", h.GetPlace().GetBucket())] += h.GetQuantity()
	}
	return surplus
}

func differencesOf(surplus map[string]int64) finding.Evidence {
	differences := finding.Evidence{}
	for _, place := range slices.Sorted(maps.Keys(surplus)) {
		if surplus[place] != 0 && len(differences) < 20 {
			differences[place] = fmt.Sprintf("inventory has %+d", surplus[place])
		}
	}
	return differences
}
