package follow

import (
	"cmp"
	"fmt"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reporting/internal/books"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
)

var (
	buckets     = enum.Map[costing.Bucket, inventoryv1.Bucket]()
	causes      = enum.Map[costing.Cause, inventoryv1.Cause]()
	chargeKinds = enum.Map[books.ChargeKind, transferv1.ChargeKind]()
	spreads     = enum.Map[costing.Spread, transferv1.Spread]()
)

// tooNew refuses what a newer release has written, since a guess at it would give wrong figures.
func tooNew(what string, id int64) error {
	return &books.BehindError{Why: fmt.Sprintf("%s %d is of a kind that this release does not know: upgrade reporting", what, id)}
}

func entryOf(message *inventoryv1.LedgerEntry) (books.Entry, error) {
	e := books.Entry{
		ID:              message.GetId(),
		SKU:             sku.Master(message.GetSku()),
		Quantity:        message.GetQuantity(),
		From:            placeOf(message.GetFrom()),
		To:              placeOf(message.GetTo()),
		Cause:           causes.Name(message.GetCause()),
		OccurredAt:      stamp.Time(message.GetOccurredAt()),
		RecordTime:      stamp.Time(message.GetRecordTime()),
		RequestID:       costing.RequestID(message.GetRequestId()),
		Order:           costing.Order{Channel: costing.ChannelID(message.GetOrder().GetChannelId()), ID: costing.OrderID(message.GetOrder().GetOrderId())},
		TransferID:      costing.DocumentID(message.GetTransferId()),
		PurchaseOrderID: costing.DocumentID(message.GetPurchaseOrderId()),
		AllotmentID:     message.GetAllotmentId(),
		Kit:             sku.Master(message.GetKitSku()),
		Lot:             message.GetLot(),
		LotAssumed:      message.GetLotAssumed(),
		AheadOfReceipt:  message.GetAheadOfReceipt(),
		Caller:          message.GetCaller(),
		Reason:          message.GetReason(),
	}
	if e.From.Bucket == "" || e.To.Bucket == "" || e.Cause == "" {
		return e, tooNew("ledger entry", e.ID)
	}
	return e, nil
}

func placeOf(message *inventoryv1.Place) costing.Place {
	return costing.Place{Warehouse: costing.WarehouseID(message.GetWarehouseId()), Bucket: buckets.Name(message.GetBucket())}
}

func costRecordOf(message *transferv1.CostRecord, currency string) (record books.CostRecord, err error) {
	record = books.CostRecord{Sequence: message.GetSequence(), RecordTime: stamp.Time(message.GetRecordTime())}
	switch fact := message.GetFact().(type) {
	case *transferv1.CostRecord_PurchasePrices:
		record.Prices = pricesOf(fact.PurchasePrices)
	case *transferv1.CostRecord_Charge:
		record.Charge, err = chargeOf(fact.Charge, currency, record.Sequence)
	case *transferv1.CostRecord_OpeningCost:
		record.Opening = openingCostOf(fact.OpeningCost)
	case *transferv1.CostRecord_Closing:
		record.Closing = closingOf(fact.Closing, record.Sequence)
	default:
		err = tooNew("cost record", record.Sequence)
	}
	return record, err
}

func pricesOf(message *transferv1.PurchasePrices) *books.PurchasePrices {
	prices := &books.PurchasePrices{Order: costing.DocumentID(message.GetPurchaseOrderId()), Lines: map[sku.Master]costing.PurchasePrice{}}
	for _, line := range message.GetLines() {
		receipts := map[costing.RequestID]money.Price{}
		for request, price := range line.GetReceiptPrices() {
			receipts[costing.RequestID(request)] = money.PriceOf(price)
		}
		prices.Lines[sku.Master(line.GetSku())] = costing.PurchasePrice{Price: money.PriceOf(line.GetPrice()), Receipts: receipts}
	}
	return prices
}

func chargeOf(message *transferv1.Charge, currency string, sequence int64) (*books.Charge, error) {
	charge := &books.Charge{
		Document:   costing.Document{Kind: costing.Transfer, ID: costing.DocumentID(message.GetTransferId())},
		Kind:       chargeKinds.Name(message.GetKind()),
		CreateTime: stamp.Time(message.GetCreateTime()),
		IsVoided:   message.GetVoided(),
	}
	if message.GetPurchaseOrderId() != "" {
		charge.Document = costing.Document{Kind: costing.Purchase, ID: costing.DocumentID(message.GetPurchaseOrderId())}
	}
	charge.ID = costing.ChargeID(message.GetId())
	charge.Spread = spreads.Name(cmp.Or(message.GetSpread(), transferv1.Spread_SPREAD_COST))
	if charge.Kind == "" || charge.Spread == "" {
		return nil, tooNew("cost record", sequence)
	}
	charge.Measures = map[sku.Master]int64{}
	for _, measure := range message.GetMeasures() {
		charge.Measures[sku.Master(measure.GetSku())] = measure.GetSize()
	}
	amount := money.Price{Money: money.Of(message.GetAmount()), Rate: money.Rate(message.GetExchangeRate())}
	var isKnown bool
	charge.Amount, isKnown = amount.Value(1, currency)
	if !isKnown {
		return nil, &books.ConflictError{
			Setting: "reporting-currency",
			Problem: fmt.Sprintf("is %s, and charge %q of %s %q is %s with no rate to that", currency, charge.ID, charge.Document.Kind, charge.Document.ID, amount.Money),
		}
	}
	return charge, nil
}

func openingCostOf(message *transferv1.OpeningCost) *books.OpeningCost {
	return &books.OpeningCost{
		OpeningCost: costing.OpeningCost{Price: money.PriceOf(message.GetPrice()), CountedAt: stamp.Time(message.GetCountedAt())},
		SKU:         sku.Master(message.GetSku()),
		Warehouse:   costing.WarehouseID(message.GetWarehouseId()),
	}
}

func closingOf(message *transferv1.Closing, sequence int64) *books.Closing {
	return &books.Closing{
		Sequence:   sequence,
		Until:      stamp.Time(message.GetClosedUntil()),
		TimeZone:   message.GetTimeZone(),
		Cursors:    books.Cursors{LedgerID: message.GetLedgerId(), CostSequence: message.GetCostSequence()},
		LedgerTime: stamp.Time(message.GetLedgerTime()),
	}
}

func closingProto(c books.Closing) *transferv1.Closing {
	return &transferv1.Closing{
		ClosedUntil:  stamp.Proto(c.Until),
		TimeZone:     c.TimeZone,
		LedgerId:     c.LedgerID,
		CostSequence: c.CostSequence,
		LedgerTime:   stamp.Proto(c.LedgerTime),
	}
}
