package copies

import (
	"cmp"
	"context"
	"slices"

	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reporting/internal/replenishment"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

var (
	transferStates = enum.Map[string, transferv1.TransferState]()
	calledOff      = []transferv1.TransferState{
		transferv1.TransferState_TRANSFER_STATE_CANCELLED, transferv1.TransferState_TRANSFER_STATE_RETURNING, transferv1.TransferState_TRANSFER_STATE_RETURNED,
	}
)

func (c Copier) readTransfer(ctx context.Context, id string) (store.Delivery, error) {
	var transfer *transferv1.Transfer
	timeline, err := client.Collect(client.All(func(token string) (*transferv1.GetTransferResponse, error) {
		page, err := c.Others.Transfer.GetTransfer(ctx, &transferv1.GetTransferRequest{TransferId: id, PageSize: pageSize, PageToken: token})
		transfer = page.GetTransfer()
		return page, err
	}, (*transferv1.GetTransferResponse).GetTimeline))
	return transferDelivery(transfer, timeline), err
}

func transferDelivery(t *transferv1.Transfer, timeline []*transferv1.TimelineEntry) store.Delivery {
	d := store.Delivery{
		Document: transferDocument(t), Route: routeOf(t.GetDestinationWarehouseId(), t.GetOriginWarehouseId(), ""),
		State: transferStates.Name(t.GetState()), Open: t.GetOpen(), Stuck: t.GetStuck(),
		ETA: stamp.Time(t.GetEta()), StartTime: stamp.Time(t.GetCreateTime()),
	}
	if slices.Contains(calledOff, t.GetState()) {
		return d
	}
	isOnShelf := false
	for _, line := range t.GetLines() {
		d.Lines = append(d.Lines, store.DeliveryLine{SKU: sku.Master(line.GetSku()), Units: cmp.Or(line.GetLoaded(), line.GetPlanned())})
		isOnShelf = isOnShelf || line.GetPutAway() > 0
	}

	// One that was entered when it was under way does not show when it began.
	beganHere := false
	var receipts []replenishment.Receipt
	for _, entry := range timeline {
		if entry.GetRefusal() != nil {
			continue
		}
		at := stamp.Time(entry.GetOccurredAt())
		switch entry.GetStep() {
		case transferv1.Step_STEP_CREATE, transferv1.Step_STEP_DISPATCH, transferv1.Step_STEP_DEPART:
			beganHere = beganHere || entry.GetState() == transferv1.TransferState_TRANSFER_STATE_DRAFT
			if at.Before(d.StartTime) {
				d.StartTime = at
			}
		case transferv1.Step_STEP_PUT_AWAY, transferv1.Step_STEP_RECEIVE:
			// The timeline has no quantities, so the first part stands for the whole.
			receipts = append(receipts, replenishment.Receipt{At: at, Units: 1})
		default:
		}
	}
	if beganHere && isOnShelf {
		d.ShelfTime = replenishment.ShelfTime(d.StartTime, 1, receipts)
	}
	return d
}
