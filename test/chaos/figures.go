package main

import (
	"fmt"
	"slices"
	"strings"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	tra "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

// Answers, models and what is read back are all put in these words, and compared as text.

// row is the figures of a stock row, or a lot's part of them.
type row struct {
	physical, reserved, incoming         int64
	preOrdered, waiting, incomingBlocked int64
	blocked, setAside, damaged           int64
}

// String is empty for no stock at all, since a row of zeros and no row are the same.
func (r row) String() string {
	if r == (row{}) {
		return ""
	}
	text := fmt.Sprintf("%d physical, %d reserved, %d incoming", r.physical, r.reserved, r.incoming)
	add := func(units int64, name string) {
		if units != 0 {
			text += fmt.Sprintf(", %d %s", units, name)
		}
	}
	add(r.preOrdered, "pre-ordered")
	add(r.waiting, "waiting")
	add(r.incomingBlocked, "incoming blocked")
	add(r.blocked, "blocked")
	add(r.setAside, "set aside")
	add(r.damaged, "damaged")
	return text
}

func figures(physical, reserved, incoming int64) string {
	return row{physical: physical, reserved: reserved, incoming: incoming}.String()
}

func describeStock(s *inv.Stock) string {
	return row{
		physical: s.GetPhysical(), reserved: s.GetReserved(), incoming: s.GetIncoming(),
		preOrdered: s.GetPreOrdered(), waiting: s.GetWaiting(), incomingBlocked: s.GetIncomingBlocked(),
		blocked: s.GetBlocked(), setAside: s.GetSetAside(), damaged: s.GetDamaged(),
	}.String()
}

// lotRows are some lots of one SKU.
type lotRows map[lotKey]row

type lotKey struct{ warehouse, lot string }

func (rows lotRows) String() string {
	var lots []string
	for key, r := range rows {
		if r != (row{}) {
			lots = append(lots, fmt.Sprintf("%s in %s: %s", key.lot, key.warehouse, r))
		}
	}
	slices.Sort(lots)
	return strings.Join(lots, "; ")
}

func describeLots(lots []*inv.Lot) string {
	rows := lotRows{}
	for _, l := range lots {
		rows[lotKey{l.GetWarehouseId(), l.GetLot()}] = row{
			physical: l.GetQuantity(), incoming: l.GetIncoming(), blocked: l.GetBlocked(), setAside: l.GetSetAside(), damaged: l.GetDamaged(),
		}
	}
	return rows.String()
}

// describeOrder gives the state, and the units that the order has ever held.
func describeOrder(r *inv.Reservation) string {
	var units int64
	for _, a := range r.GetAllocations() {
		units += a.GetReserved() + a.GetShipped() + a.GetReleased()
	}
	return fmt.Sprint(short(r.GetState(), "RESERVATION_STATE_"), " ", units)
}

func describeTransfer(t *tra.Transfer) string { return short(t.GetState(), "TRANSFER_STATE_") }

// purchaseLine is a purchase order for one SKU.
type purchaseLine struct {
	state                      string
	ordered, received, damaged int64
	incoming, over, short      int64
}

func (p purchaseLine) String() string {
	return fmt.Sprintf("%s: %d ordered, %d received, %d damaged, %d incoming, %d over, %d short",
		p.state, p.ordered, p.received, p.damaged, p.incoming, p.over, p.short)
}

func describePurchase(p *tra.PurchaseOrder) string {
	var lines []string
	for _, l := range p.GetLines() {
		lines = append(lines, purchaseLine{
			state:   short(p.GetState(), "PURCHASE_ORDER_STATE_"),
			ordered: l.GetOrdered(), received: l.GetReceived(), damaged: l.GetDamaged(),
			incoming: l.GetIncoming(), over: l.GetOver(), short: l.GetShort(),
		}.String())
	}
	return strings.Join(lines, "; ")
}
