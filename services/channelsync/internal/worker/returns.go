package worker

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"google.golang.org/grpc/status"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sale"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
)

// carryOut brings inventory to all that is known of an order.
func (m *matching) carryOut(ctx context.Context) error {
	err := m.undoShipments(ctx)
	if err == nil && (m.IsKnown() || len(m.Returns) == 0) { // returns alone say nothing of what else a reservation should hold
		err = m.match(ctx)
	}
	if err != nil {
		return err
	}
	return m.takeBack(ctx)
}

// undoShipments sends each under an id of its own, so that a repeat leaves a later shipment alone.
func (m *matching) undoShipments(ctx context.Context) error {
	if len(m.Undoings) == 0 {
		return nil
	}
	_, held, err := m.reservation(ctx, m.ID)
	for i, undoing := range m.Undoings {
		if err != nil || held[undoing.Listing] == 0 {
			continue
		}
		_, err = m.Others.Inventory.UndoShipment(ctx, &inventoryv1.UndoShipmentRequest{
			RequestId: fmt.Sprint("undo/", undoing.Left.Unix(), "/", i), ChannelId: string(m.Channel), OrderId: string(m.ID),
			Lines:     []*inventoryv1.PartialLine{listingLine(undoing.Listing, undoing.Quantity)},
			ShippedAt: stamp.Proto(undoing.Left), Reason: "its shipment was cancelled on its platform",
		})
	}
	return err
}

func listingLine(name sku.Listing, quantity int64) *inventoryv1.PartialLine {
	return &inventoryv1.PartialLine{Item: &inventoryv1.PartialLine_ListingSku{ListingSku: string(name)}, Quantity: quantity}
}

// takeBack tells inventory of the goods that have come back.
func (m *matching) takeBack(ctx context.Context) error {
	if !slices.ContainsFunc(m.Returns, func(r order.Return) bool { return len(r.Goods) > 0 }) {
		return nil
	}
	r, held, err := m.reservation(ctx, m.ID)
	if err != nil {
		return err
	}
	receipts, waiting := m.Receipts(held, m.Settings.LocationIDs())
	m.outcome.Waiting = cmp.Or(m.outcome.Waiting, waiting)
	if len(receipts) == 0 {
		return nil
	}
	last := receipts[len(receipts)-1]
	recipes, err := m.recipesOfReturned(ctx, last.Listings(), held)
	if err != nil {
		return err
	}
	if m.Attempts == 0 {
		m.outcome.Traded = append(m.outcome.Traded, slices.DeleteFunc(last.Listings(), func(name sku.Listing) bool { return held[name] == 0 && recipes[name] == nil })...)
	}
	for _, receipt := range receipts {
		request := &inventoryv1.ReturnReservationRequest{
			RequestId: client.NewRequestID(), ChannelId: string(m.Channel), OrderId: string(m.ID), Reason: "returned on its platform",
			Cumulative: true, Lines: returnedLines(receipt.Restocked, held, recipes), UninspectedLines: returnedLines(receipt.Uninspected, held, recipes),
			AcceptUnrecorded: receipt.Unrecorded, WarehouseId: m.warehouseFor(receipt, r),
		}
		if receipt.Time.Before(time.Now()) {
			request.OccurredAt = stamp.Proto(receipt.Time)
		}
		if len(request.GetLines())+len(request.GetUninspectedLines()) == 0 {
			continue
		}
		_, err = m.Others.Inventory.ReturnReservation(ctx, request)
		if client.Undecided(err) {
			return err
		}
		if err != nil {
			m.outcome.Waiting = "a return that inventory refuses: " + status.Convert(err).Message()
			return nil
		}
	}
	return nil
}

// recipesOfReturned has those of the listings that the reservation lacks, and that are ours to take back.
func (m *matching) recipesOfReturned(ctx context.Context, names []sku.Listing, held order.Units) (map[sku.Listing][]sku.Item, error) {
	unknown := slices.DeleteFunc(names, func(name sku.Listing) bool {
		_, err := sku.ParseListing(string(name))
		if err != nil {
			m.outcome.Waiting = fmt.Sprintf("a usable SKU for a return: %.100q %v", name, err)
		}
		return err != nil || held[name] > 0 || slices.Contains(m.outcome.Unmapped, name)
	})
	recipes := map[sku.Listing][]sku.Item{}
	for chunk := range slices.Chunk(unknown, askChunk) {
		answer, err := m.lookUp(ctx, &skumappingv1.ResolveRequest{OrderTime: stamp.Proto(m.Created), Peek: len(m.Unmapped) > 0}, chunk)
		if err != nil {
			return nil, err
		}
		m.outcome.MappingSequence = cmp.Or(m.outcome.MappingSequence, new(answer.GetAsOfSequence()))
		for i, line := range answer.GetLines() {
			isTheirs, err := m.returnsToPlatform(ctx, line)
			switch {
			case err != nil:
				return nil, err
			case line.GetUnmapped():
				m.outcome.Unmapped = append(m.outcome.Unmapped, chunk[i])
			case !isTheirs:
				recipes[chunk[i]] = sale.Parts(line.GetItems())
			}
		}
	}
	return recipes, nil
}

// returnsToPlatform goes by the listing, unless the order has said who shipped it.
func (m *matching) returnsToPlatform(ctx context.Context, line *skumappingv1.ResolvedLine) (bool, error) {
	if line.GetUnmapped() || m.IsKnown() && m.shop.Limits().NamesFulfiller {
		return false, nil
	}
	return m.isListedAsTheirs(ctx, line.GetListingSku())
}

// isListedAsTheirs reports whether SKU mapping has the listing as one that the platform fulfils.
func (c *channel) isListedAsTheirs(ctx context.Context, name string) (bool, error) {
	got, err := c.Others.SKUMapping.GetListing(ctx, &skumappingv1.GetListingRequest{ChannelId: string(c.Channel), ListingSku: name})
	if client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_NOT_FOUND { // a rule maps it
		return false, nil
	}
	return got.GetListing().GetPlatformFulfilled(), err
}

// returnedLines names a listing that the reservation lacks by its master SKUs.
func returnedLines(units, held order.Units, recipes map[sku.Listing][]sku.Item) (lines []*inventoryv1.PartialLine) {
	for _, name := range slices.Sorted(maps.Keys(units)) {
		if held[name] > 0 {
			lines = append(lines, listingLine(name, units[name]))
		}
		for _, part := range recipes[name] {
			lines = append(lines, &inventoryv1.PartialLine{Item: &inventoryv1.PartialLine_Sku{Sku: string(part.SKU)}, Quantity: part.Quantity * units[name]})
		}
	}
	return lines
}

// warehouseFor chooses among those behind the receipt's location: by preference one that the order has
// shipped from. It is empty if the goods are taken to have gone back to where they left.
func (m *matching) warehouseFor(receipt order.Receipt, r *inventoryv1.Reservation) string {
	if receipt.Location == "" {
		return ""
	}
	warehouses := m.Settings.WarehousesBehind(receipt.Location)
	for _, a := range r.GetAllocations() {
		if a.GetShipped() > 0 && slices.Contains(warehouses, a.GetWarehouseId()) {
			return a.GetWarehouseId()
		}
	}
	return cmp.Or(warehouses...)
}
