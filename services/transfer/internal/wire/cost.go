package wire

import (
	"maps"
	"slices"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/transfer/internal/cost"
	"github.com/tallyport/tallyport/services/transfer/internal/purchase"
)

var (
	ChargeKinds = enum.Map[cost.ChargeKind, transferv1.ChargeKind]()
	Spreads     = enum.Map[cost.Spread, transferv1.Spread]()
)

func Charge(c cost.Charge) *transferv1.Charge {
	message := &transferv1.Charge{
		Id: string(c.ID), TransferId: c.Document.Transfer, PurchaseOrderId: c.Document.PurchaseOrder, Kind: ChargeKinds.Proto(c.Kind),
		Amount: c.Amount.Proto(), ExchangeRate: string(c.Rate), Spread: Spreads.Proto(c.Spread), Note: c.Note,
		Caller: string(c.Caller), CreateTime: stamp.Proto(c.CreateTime), Voided: c.Voided,
	}
	for _, master := range c.Measures.SKUs() {
		message.Measures = append(message.Measures, &transferv1.Measure{Sku: string(master), Size: c.Measures[master]})
	}
	return message
}

func OpeningCost(o cost.Opening) *transferv1.OpeningCost {
	return &transferv1.OpeningCost{WarehouseId: string(o.Warehouse), Sku: string(o.SKU), Price: o.Price.Proto(), CountedAt: stamp.Proto(o.CountedAt)}
}

func ChargeRecord(by caller.ID, c cost.Charge) *transferv1.CostRecord {
	return &transferv1.CostRecord{Caller: string(by), Fact: &transferv1.CostRecord_Charge{Charge: Charge(c)}}
}

func OpeningRecord(by caller.ID, o cost.Opening) *transferv1.CostRecord {
	return &transferv1.CostRecord{Caller: string(by), Fact: &transferv1.CostRecord_OpeningCost{OpeningCost: OpeningCost(o)}}
}

func ClosingRecord(by caller.ID, c cost.Closing) *transferv1.CostRecord {
	closing := &transferv1.Closing{
		ClosedUntil: stamp.Proto(c.Until), TimeZone: c.TimeZone,
		LedgerId: c.LedgerID, LedgerTime: stamp.Proto(c.LedgerTime), CostSequence: c.CostSequence,
	}
	return &transferv1.CostRecord{Caller: string(by), Fact: &transferv1.CostRecord_Closing{Closing: closing}}
}

// ClosingOf reads a message, which may be nil.
func ClosingOf(message *transferv1.Closing) cost.Closing {
	return cost.Closing{
		Until: stamp.Time(message.GetClosedUntil()), TimeZone: message.GetTimeZone(),
		LedgerID: message.GetLedgerId(), LedgerTime: stamp.Time(message.GetLedgerTime()), CostSequence: message.GetCostSequence(),
	}
}

func PricesRecord(by caller.ID, order purchase.ID, list purchase.PriceList) *transferv1.CostRecord {
	prices := &transferv1.PurchasePrices{PurchaseOrderId: string(order)}
	for _, master := range slices.Sorted(maps.Keys(list)) {
		line := &transferv1.PurchasePrices_Line{Sku: string(master), Price: list[master].Price.Proto(), ReceiptPrices: map[string]*commonv1.Price{}}
		for booking, price := range list[master].Receipts {
			line.ReceiptPrices[string(booking)] = price.Proto()
		}
		prices.Lines = append(prices.Lines, line)
	}
	return &transferv1.CostRecord{Caller: string(by), Fact: &transferv1.CostRecord_PurchasePrices{PurchasePrices: prices}}
}
