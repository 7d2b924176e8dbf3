package operator

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sale"
)

// TraceLot answers a recall.
type TraceLot struct {
	OneLot    `embed:""`
	Warehouse string `placeholder:"ID" help:"Only what left or is in this warehouse."`
	JSON      bool   `help:"Print one JSON object."`
	Remote    `embed:""`
}

// delivery is what one order got of a lot from one warehouse, loose or in one kind of kit.
type delivery struct {
	ChannelID   string `json:"channelId"`
	OrderID     string `json:"orderId"`
	WarehouseID string `json:"warehouseId"`
	SKU         string `json:"sku"`
	// Shipped is net of corrections, and includes Assumed and Returned.
	Shipped  int64     `json:"shipped"`
	Assumed  int64     `json:"assumed"`
	Returned int64     `json:"returned"`
	ShipTime time.Time `json:"shipTime"`
	Parcels  []string  `json:"parcels"`

	// lots is the lot itself, or those of the kits that it is in.
	lots map[string]bool
}

func (d *delivery) cells() []any {
	return []any{d.ChannelID, d.OrderID, d.WarehouseID, d.SKU, d.Shipped, d.Assumed, d.Returned, d.ShipTime.Format(timeLayout), cmp.Or(strings.Join(d.Parcels, ", "), "-")}
}

// trace follows a lot through the ledger.
type trace struct {
	deliveries []*delivery
	byKey      map[[4]string]*delivery
	// carriers are the lot itself and the kits' lots that contain it.
	carriers map[OneLot]bool
}

func newTrace() *trace { return &trace{byKey: map[[4]string]*delivery{}, carriers: map[OneLot]bool{}} }

func (t *trace) add(e *inventoryv1.LedgerEntry) {
	t.carriers[OneLot{SKU: e.GetSku(), Lot: e.GetLot()}] = true
	if e.GetOrder() == nil {
		return
	}
	if e.GetTo().GetBucket() == inventoryv1.Bucket_BUCKET_SHIPPED {
		t.delivery(e, e.GetTo()).Shipped += e.GetQuantity()
	}
	if e.GetFrom().GetBucket() != inventoryv1.Bucket_BUCKET_SHIPPED {
		return
	}
	d := t.delivery(e, e.GetFrom())
	if e.GetCause() == inventoryv1.Cause_CAUSE_RETURNED {
		d.Returned += e.GetQuantity()
	} else {
		d.Shipped -= e.GetQuantity()
	}
}

func (t *trace) delivery(e *inventoryv1.LedgerEntry, at *inventoryv1.Place) *delivery {
	order := e.GetOrder()
	key := [4]string{order.GetChannelId(), order.GetOrderId(), at.GetWarehouseId(), e.GetSku()}
	if t.byKey[key] == nil {
		t.byKey[key] = &delivery{
			ChannelID: order.GetChannelId(), OrderID: order.GetOrderId(), WarehouseID: at.GetWarehouseId(), SKU: e.GetSku(),
			ShipTime: e.GetOccurredAt().AsTime(), lots: map[string]bool{},
		}
		t.deliveries = append(t.deliveries, t.byKey[key])
	}
	t.byKey[key].lots[e.GetLot()] = true
	return t.byKey[key]
}

// describe adds what only the order knows. A report that bears out an assumed lot moves no units, and so is not in the ledger.
func (d *delivery) describe(r *inventoryv1.Reservation) {
	d.Parcels = append([]string{}, Parcels(r, d.WarehouseID, d.SKU)...)
	for _, a := range r.GetAllocations() {
		if a.GetWarehouseId() != d.WarehouseID || a.GetSku() != d.SKU {
			continue
		}
		for _, l := range a.GetLots() {
			if l.GetAssumed() && d.lots[l.GetLot()] {
				d.Assumed += l.GetQuantity()
			}
		}
	}
}

// Parcels returns the carrier and number of each of an order's parcels that may have a SKU from a warehouse.
func Parcels(r *inventoryv1.Reservation, warehouse, master string) (parcels []string) {
	isSKU := func(item *inventoryv1.Shipment_Item) bool { return item.GetSku() == master }
	for _, s := range r.GetShipments() {
		if s.GetWarehouseId() == warehouse && (len(s.GetItems()) == 0 || slices.ContainsFunc(s.GetItems(), isSKU)) {
			parcels = append(parcels, strings.TrimSpace(s.GetCarrier()+" "+s.GetTrackingNumber()))
		}
	}
	return parcels
}

// Ledger yields every entry that matches the request.
func Ledger(ctx context.Context, c *client.Client, request *inventoryv1.ListLedgerEntriesRequest) iter.Seq2[*inventoryv1.LedgerEntry, error] {
	return client.All(func(token string) (*inventoryv1.ListLedgerEntriesResponse, error) {
		request.PageSize, request.PageToken = PageSize, token
		return c.Inventory.ListLedgerEntries(ctx, request)
	}, (*inventoryv1.ListLedgerEntriesResponse).GetEntries)
}

func (l *TraceLot) Run(ctx context.Context) error {
	c, err := l.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	t := newTrace()
	for entry, err := range Ledger(ctx, c, &inventoryv1.ListLedgerEntriesRequest{Sku: l.SKU, Lot: l.Lot, WarehouseId: l.Warehouse}) {
		if err != nil {
			return err
		}
		t.add(entry)
	}
	// A mistyped lot must not pass for one that nobody got.
	if len(t.carriers) == 0 {
		return fmt.Errorf("the ledger has nothing of lot %q of %s: check both with `tallyport lots list`", l.Lot, l.SKU)
	}
	deliveries, err := t.described(ctx, c)
	if err != nil {
		return err
	}
	rest, err := t.rest(ctx, c, l.Warehouse)
	if err != nil {
		return err
	}
	if l.JSON {
		return printTraceAsJSON(deliveries, rest)
	}
	return printTrace(deliveries, rest)
}

// described returns the deliveries that stand after corrections.
func (t *trace) described(ctx context.Context, c *client.Client) ([]*delivery, error) {
	deliveries, ids := []*delivery{}, map[string][]string{}
	for _, d := range t.deliveries {
		if d.Shipped > 0 || d.Returned > 0 {
			deliveries = append(deliveries, d)
			ids[d.ChannelID] = append(ids[d.ChannelID], d.OrderID)
		}
	}
	orders := map[string]map[string]*inventoryv1.Reservation{}
	for channel := range ids {
		found, err := sale.Reservations(ctx, c.Inventory, channel, ids[channel])
		if err != nil {
			return nil, err
		}
		orders[channel] = found
	}
	for _, d := range deliveries {
		d.describe(orders[d.ChannelID][d.OrderID])
	}
	return deliveries, nil
}

// rest returns where the units are that no order has.
func (t *trace) rest(ctx context.Context, c *client.Client, warehouse string) (rest []*inventoryv1.Lot, err error) {
	byName := func(a, b OneLot) int { return cmp.Or(cmp.Compare(a.SKU, b.SKU), cmp.Compare(a.Lot, b.Lot)) }
	for _, each := range slices.SortedFunc(maps.Keys(t.carriers), byName) {
		lots, err := client.Collect(Lots(ctx, c, &inventoryv1.ListLotsRequest{WarehouseId: warehouse, Sku: each.SKU, Lot: each.Lot}))
		if err != nil {
			return nil, err
		}
		rest = append(rest, lots...)
	}
	return rest, nil
}

func printTraceAsJSON(deliveries []*delivery, rest []*inventoryv1.Lot) error {
	answer := struct {
		Orders []*delivery `json:"orders"`
		Lots   []lotLine   `json:"lots"`
	}{deliveries, []lotLine{}}
	for _, l := range rest {
		answer.Lots = append(answer.Lots, lotLineOf(l))
	}
	return json.NewEncoder(os.Stdout).Encode(answer)
}

func printTrace(deliveries []*delivery, rest []*inventoryv1.Lot) error {
	header := []any{"CHANNEL", "ORDER", "FROM", "SKU", "SHIPPED", "ASSUMED", "RETURNED", "LEFT AT", "PARCELS"}
	err := printList(os.Stdout, header, Each(deliveries), func(d *delivery) *delivery { return d }, false)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(deliveries, func(d *delivery) bool { return d.Assumed > 0 }) {
		fmt.Println("\nNobody named the lot of the assumed units. Other orders whose lot was assumed may have had this one.")
	}
	fmt.Println()
	return printLots(Each(rest), false)
}
