package store

import (
	"context"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
	"github.com/tallyport/tallyport/services/reporting/internal/store/sqlc"
)

// The rows of the reports. Each []int64 in them is a figure: units, how many of those are uncosted and,
// if it is known, their value. An empty one is nothing.
type (
	StockRow      = sqlc.ReportStockRow
	MovementsRow  = sqlc.ReportMovementsRow
	LedgerRow     = sqlc.Entry
	SalesRow      = sqlc.ReportSalesRow
	AgeingRow     = sqlc.ReportAgeingRow
	LandedCostRow = sqlc.ReportLandedCostRow
)

// Selection narrows a report to a warehouse, a SKU or both.
type Selection struct {
	Warehouse costing.WarehouseID
	SKU       sku.Master
}

// Period includes From, and leaves out Until.
type Period struct {
	From, Until time.Time
}

func (s Snapshot) Stock(ctx context.Context, of Selection, asOf time.Time, use func(StockRow) error) error {
	params := sqlc.ReportStockParams{WarehouseID: string(of.Warehouse), SKU: string(of.SKU), AsOf: asOf}
	return eachRow(ctx, s, queries.ReportStock, params, use)
}

func (s Snapshot) Movements(ctx context.Context, of Selection, in Period, use func(MovementsRow) error) error {
	params := sqlc.ReportMovementsParams{WarehouseID: string(of.Warehouse), SKU: string(of.SKU), FromTime: in.From, UntilTime: in.Until}
	return eachRow(ctx, s, queries.ReportMovements, params, use)
}

func (s Snapshot) Ledger(ctx context.Context, of Selection, in Period, use func(LedgerRow) error) error {
	params := sqlc.ReportLedgerParams{WarehouseID: string(of.Warehouse), SKU: string(of.SKU), FromTime: in.From, UntilTime: in.Until}
	return eachRow(ctx, s, queries.ReportLedger, params, use)
}

func (s Snapshot) Sales(ctx context.Context, of Selection, channel costing.ChannelID, in Period, use func(SalesRow) error) error {
	params := sqlc.ReportSalesParams{
		WarehouseID: string(of.Warehouse), SKU: string(of.SKU), ChannelID: string(channel),
		FromTime: in.From, UntilTime: in.Until, TimeZone: s.TimeZone,
	}
	return eachRow(ctx, s, queries.ReportSales, params, use)
}

func (s Snapshot) Ageing(ctx context.Context, of Selection, asOf time.Time, use func(AgeingRow) error) error {
	params := sqlc.ReportAgeingParams{WarehouseID: string(of.Warehouse), SKU: string(of.SKU), AsOf: asOf, TimeZone: s.TimeZone}
	return eachRow(ctx, s, queries.ReportAgeing, params, use)
}

// LandedCost takes the zero document for all that have a charge.
func (s Snapshot) LandedCost(ctx context.Context, of costing.Document, use func(LandedCostRow) error) error {
	params := sqlc.ReportLandedCostParams{DocumentKind: string(of.Kind), DocumentID: string(of.ID)}
	return eachRow(ctx, s, queries.ReportLandedCost, params, use)
}
