package copies

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

const (
	// stagePurchases comes after the transfers have been listed.
	stagePurchases = "purchase_orders"
	// deliveriesAtOnce are stored in one transaction. Each may have thousands of lines.
	deliveriesAtOnce = 50
	// readsAtOnce leaves the transfer service its other connections.
	readsAtOnce = 2
)

// deliveries takes only ids from the lists and the feed, since those have neither lines nor timelines.
func (c Copier) deliveries() followed {
	return followed{store: c.Store, source: store.SourceDeliveries, head: c.transferHead, list: c.listDeliveries, follow: c.followDeliveries}
}

func (c Copier) transferHead(ctx context.Context) (int64, error) {
	page, err := c.Others.Transfer.ListTransfers(ctx, &transferv1.ListTransfersRequest{PageSize: 1})
	return page.GetAsOfSequence(), err
}

func (c Copier) listDeliveries(ctx context.Context, from store.Cursor) error {
	if from.Stage == stagePurchases {
		page, err := c.Others.Transfer.ListPurchaseOrders(ctx, &transferv1.ListPurchaseOrdersRequest{PageSize: deliveriesAtOnce, PageToken: from.Token})
		if err != nil {
			return err
		}
		return c.copyDeliveries(ctx, pastPage(from, page, stageFeed), postgres.Convert(page.GetPurchaseOrders(), purchaseDocument))
	}
	page, err := c.Others.Transfer.ListTransfers(ctx, &transferv1.ListTransfersRequest{PageSize: deliveriesAtOnce, PageToken: from.Token})
	if err != nil {
		return err
	}
	return c.copyDeliveries(ctx, pastPage(from, page, stagePurchases), postgres.Convert(page.GetTransfers(), transferDocument))
}

func (c Copier) followDeliveries(ctx context.Context, from store.Cursor, head int64) error {
	var changed []costing.Document
	request := &transferv1.WatchEventsRequest{AfterSequence: from.Sequence}
	move, err := readEvents(ctx, c.Others.Transfer.WatchEvents, request, from, head, func(event *transferv1.Event) bool {
		document := transferDocument(event.GetTransferChanged().GetTransfer())
		if document.ID == "" {
			document = purchaseDocument(event.GetPurchaseOrderChanged().GetPurchaseOrder())
		}
		if document.ID != "" && !slices.Contains(changed, document) {
			changed = append(changed, document)
		}
		return len(changed) == deliveriesAtOnce
	})
	if err != nil {
		return err
	}
	return c.copyDeliveries(ctx, move, changed)
}

func (c Copier) copyDeliveries(ctx context.Context, move store.Move, documents []costing.Document) error {
	deliveries := make([]store.Delivery, len(documents))
	group, reading := errgroup.WithContext(ctx)
	group.SetLimit(readsAtOnce)
	for i, document := range documents {
		read := c.readTransfer
		if document.Kind == costing.Purchase {
			read = c.readPurchase
		}
		group.Go(func() (err error) {
			deliveries[i], err = read(reading, string(document.ID))
			return err
		})
	}
	err := group.Wait()
	if err != nil {
		return err
	}
	return c.Store.SaveDeliveries(ctx, move, deliveries)
}

func transferDocument(transfer *transferv1.Transfer) costing.Document {
	return costing.Document{Kind: costing.Transfer, ID: costing.DocumentID(transfer.GetId())}
}

func purchaseDocument(order *transferv1.PurchaseOrder) costing.Document {
	return costing.Document{Kind: costing.Purchase, ID: costing.DocumentID(order.GetId())}
}
