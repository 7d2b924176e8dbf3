package operator

import (
	"cmp"
	"context"
	"iter"
	"os"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/enum"
)

var lotStates = enum.Map[string, inventoryv1.LotState]()

// LotState is the word for whether a lot may be sold.
func LotState(l *inventoryv1.Lot) string { return lotStates.Name(l.GetState()) }

// ListLots prints lots.
type ListLots struct {
	Remote    `embed:""`
	Warehouse string `placeholder:"ID" help:"Only this warehouse."`
	SKU       string `placeholder:"SKU" help:"Only this master SKU."`
	Lot       string `placeholder:"LOT" help:"Only this lot of that SKU."`
	ExpiresBy string `placeholder:"DATE" help:"Only lots that expire on this day or before, as YYYY-MM-DD."`
	JSON      bool   `help:"Print one JSON object a line."`
}

func (l *ListLots) Run(ctx context.Context) error {
	c, err := l.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	request := &inventoryv1.ListLotsRequest{WarehouseId: l.Warehouse, Sku: l.SKU, Lot: l.Lot, ExpiresBy: l.ExpiresBy}
	return printLots(Lots(ctx, c, request), l.JSON)
}

// Lots yields every lot that matches the request.
func Lots(ctx context.Context, c *client.Client, request *inventoryv1.ListLotsRequest) iter.Seq2[*inventoryv1.Lot, error] {
	return client.All(func(token string) (*inventoryv1.ListLotsResponse, error) {
		request.PageSize, request.PageToken = PageSize, token
		return c.Inventory.ListLots(ctx, request)
	}, (*inventoryv1.ListLotsResponse).GetLots)
}

// lotLine has numbers and zeros where protobuf's JSON would have strings and gaps.
type lotLine struct {
	WarehouseID string `json:"warehouseId"`
	SKU         string `json:"sku"`
	Lot         string `json:"lot"`
	ExpiryDate  string `json:"expiryDate"`
	Quantity    int64  `json:"quantity"`
	Blocked     int64  `json:"blocked"`
	SetAside    int64  `json:"setAside"`
	Damaged     int64  `json:"damaged"`
	Incoming    int64  `json:"incoming"`
	State       string `json:"state"`
	BlockReason string `json:"blockReason,omitzero"`
}

func lotLineOf(l *inventoryv1.Lot) lotLine {
	return lotLine{
		WarehouseID: l.GetWarehouseId(), SKU: l.GetSku(), Lot: l.GetLot(), ExpiryDate: l.GetExpiryDate(),
		Quantity: l.GetQuantity(), Blocked: l.GetBlocked(), SetAside: l.GetSetAside(), Damaged: l.GetDamaged(), Incoming: l.GetIncoming(),
		State: LotState(l), BlockReason: l.GetBlock().GetReason(),
	}
}

func (l lotLine) cells() []any {
	state := l.State
	if l.BlockReason != "" {
		state += ": " + oneLine(l.BlockReason)
	}
	return []any{l.WarehouseID, l.SKU, l.Lot, cmp.Or(l.ExpiryDate, "-"), l.Quantity, l.Blocked, l.Damaged, l.Incoming, state}
}

func printLots(lots iter.Seq2[*inventoryv1.Lot, error], asJSON bool) error {
	header := []any{"WAREHOUSE", "SKU", "LOT", "EXPIRY", "SELLABLE", "BLOCKED", "DAMAGED", "INCOMING", "STATE"}
	return printList(os.Stdout, header, lots, lotLineOf, asJSON)
}
