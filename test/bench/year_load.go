package main

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

const (
	entriesPerCopy = 20_000
	costsPerCall   = 1000
	costCallers    = 4
)

var ledgerColumns = []string{
	"pile", "sku", "quantity", "from_warehouse_id", "from_bucket", "to_warehouse_id", "to_bucket", "cause",
	"reservation_id", "channel_id", "transfer_id", "caller", "request_id", "reason", "occurred_at", "record_time",
}

func (e entry) row() []any {
	var order, document any
	if e.order != 0 {
		order = e.order
	}
	if e.document != "" {
		document = e.document
	}
	pile := int64(crc32.ChecksumIEEE([]byte(e.from.warehouse + e.to.warehouse + e.channel)))
	at := e.at.Truncate(time.Microsecond)
	return []any{
		pile, skuName(e.sku), e.units, e.from.warehouse, e.from.bucket, e.to.warehouse, e.to.bucket, e.cause,
		order, e.channel, document, "bench", e.to.bucket, "", at, at,
	}
}

// history is what a loaded year must show in reports.
type history struct {
	entries  int
	physical int64
	// lastMonth is the last whole one, and monthEntries how many entries it has.
	lastMonth    time.Time
	monthEntries int
	// firstOfHottest is the first transfer that carried the best-selling SKU.
	firstOfHottest string
}

func (h *history) note(e entry) {
	h.entries++
	if !e.at.Before(h.lastMonth) && e.at.Before(h.lastMonth.AddDate(0, 1, 0)) {
		h.monthEntries++
	}
	if h.firstOfHottest == "" && e.sku == 0 && e.cause == "transferred" {
		h.firstOfHottest = e.document
	}
}

// load stores the year. Its entries and documents go straight into the tables, and its costs through the API.
func (y *year) load(ctx context.Context, c *client.Client, databaseURL string) (history, error) {
	err := openNetwork(ctx, c.Inventory)
	if err != nil {
		return history{}, err
	}
	now := time.Now().UTC()
	h := history{lastMonth: time.Date(now.Year(), now.Month()-1, 1, 0, 0, 0, 0, time.UTC)}
	var documents []string
	err = fillInBulk(ctx, databaseURL, func(tx pgx.Tx) error {
		err := y.copyEntries(ctx, tx, &h)
		if err != nil {
			return err
		}
		_, err = tx.Exec(ctx, queries.Get("complete_inventory")+queries.Get("complete_documents"))
		if err != nil {
			return err
		}
		rows, _ := tx.Query(ctx, queries.Get("list_documents")) // the rows have its error
		documents, err = pgx.CollectRows(rows, pgx.RowTo[string])
		return err
	})
	if err != nil {
		return history{}, err
	}
	for _, s := range y.shelves() {
		h.physical += s.free
	}
	return h, y.addCosts(ctx, c.Transfer, documents)
}

func openNetwork(ctx context.Context, inventory inventoryv1.InventoryServiceClient) error {
	err := openShop(ctx, inventory)
	for id, country := range map[string]string{hub: "CN", abroad: "DE"} {
		_, createErr := inventory.CreateWarehouse(ctx, &inventoryv1.CreateWarehouseRequest{
			Warehouse: &inventoryv1.Warehouse{Id: id, Kind: inventoryv1.WarehouseKind_WAREHOUSE_KIND_DOMESTIC, Country: country},
		})
		err = errors.Join(err, createErr)
	}
	for from, channels := range map[string][]string{warehouse: homeChannels, abroad: abroadChannels} {
		for _, id := range channels {
			_, setErr := inventory.SetChannel(ctx, &inventoryv1.SetChannelRequest{Channel: &inventoryv1.Channel{Id: id, WarehouseIds: []string{from}}})
			err = errors.Join(err, setErr)
		}
	}
	return err
}

func (y *year) copyEntries(ctx context.Context, tx pgx.Tx, h *history) (err error) {
	var rows [][]any
	flush := func() {
		if err == nil {
			_, err = tx.CopyFrom(ctx, pgx.Identifier{"ledger_rows"}, ledgerColumns, pgx.CopyFromRows(rows))
		}
		rows = rows[:0]
	}
	y.run(func(e entry) {
		h.note(e)
		rows = append(rows, e.row())
		if len(rows) == entriesPerCopy {
			flush()
		}
	})
	flush()
	return err
}

func dollars(amount int64) *commonv1.Money {
	return &commonv1.Money{Amount: 100 * amount, Currency: "USD"}
}

// addCosts gives each shelf an opening cost, each purchase order its rate, and each transfer freight and duty.
func (y *year) addCosts(ctx context.Context, transfers transferv1.TransferServiceClient, documents []string) error {
	calls, ctx := errgroup.WithContext(ctx)
	calls.SetLimit(costCallers)
	for shelves := range slices.Chunk(y.shelves(), costsPerCall) {
		request := new(transferv1.RecordOpeningCostsRequest)
		for _, s := range shelves {
			price := &commonv1.Price{UnitCost: dollars(1 + int64(s.sku%14))}
			request.Costs = append(request.Costs, &transferv1.OpeningCost{WarehouseId: s.warehouse, Sku: skuName(s.sku), Price: price})
		}
		calls.Go(func() error {
			_, err := transfers.RecordOpeningCosts(ctx, request)
			return err
		})
	}
	for _, id := range documents {
		calls.Go(func() error { return costDocument(ctx, transfers, id) })
	}
	return calls.Wait()
}

func costDocument(ctx context.Context, transfers transferv1.TransferServiceClient, id string) error {
	if strings.HasPrefix(id, "PO-") {
		_, err := transfers.AmendPurchaseOrder(ctx, &transferv1.AmendPurchaseOrderRequest{RequestId: "rate", PurchaseOrderId: id, ExchangeRate: "0.1405"})
		return err
	}
	_, freightErr := transfers.AddCharge(ctx, &transferv1.AddChargeRequest{
		RequestId: "freight", TransferId: id, Kind: transferv1.ChargeKind_CHARGE_KIND_FREIGHT, Amount: dollars(1800), Spread: transferv1.Spread_SPREAD_QUANTITY,
	})
	_, dutyErr := transfers.AddCharge(ctx, &transferv1.AddChargeRequest{
		RequestId: "duty", TransferId: id, Kind: transferv1.ChargeKind_CHARGE_KIND_DUTY, Amount: dollars(700),
	})
	err := errors.Join(freightErr, dutyErr)
	if err != nil {
		return fmt.Errorf("charge %s: %w", id, err)
	}
	return nil
}
