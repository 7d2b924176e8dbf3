package imports

import (
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
)

// shipmentRow is some goods that have left.
type shipmentRow struct {
	goods
	carrier, tracking string
	// shippedBefore is how many of the SKU the order had shipped when its pick list was made, at listedAt.
	shippedBefore int64
	listedAt      time.Time
}

// shipmentsFile is what has been read of a file.
type shipmentsFile struct {
	*warehouseFile
	statuses statusReader
	rows     []*shipmentRow
	// unshipped counts the rows that do not say that their goods have left.
	unshipped int
}

func (f *shipmentsFile) read(row *table.Row) error {
	if why := f.whyUnshipped(row); why != "" && row.Err() == nil {
		f.unshipped++
		f.note(row.Place(), "has not shipped: %s", why)
		return nil
	}
	g, err := f.readGoods(row, fieldShipTime)
	if err != nil {
		return err
	}
	s := &shipmentRow{goods: g, tracking: optionalCode(row, fieldTracking)}
	if hasValue(row, fieldCarrier) {
		s.carrier = row.Label(fieldCarrier)
	}
	switch {
	case hasValue(row, fieldShipped), row.Has(fieldShipped) && !row.Has(fieldQuantity):
		s.quantity = atLeastOne(row, fieldShipped, row.Quantity(fieldShipped))
	case row.Has(fieldQuantity):
		s.quantity = atLeastOne(row, fieldQuantity, row.Quantity(fieldQuantity))
	}
	if row.Filled(fieldShippedBefore) {
		s.shippedBefore = unitsOf(row, fieldShippedBefore)
	}
	s.listedAt, _ = row.Time(fieldListedAt, table.Clock{}) // once a spreadsheet has dropped its zone, it says nothing
	err = apierr.Validate(&inventoryv1.ShipReservationRequest{RequestId: "any", ChannelId: "any", OrderId: "any", Carrier: s.carrier, TrackingNumber: s.tracking})
	if err != nil {
		row.Fail("%v", err)
	}
	s.bad = !f.good(row)
	// A sheet that is saved as CSV has a merged id on its first row only.
	if s.order == "" && len(f.rows) > 0 && !f.rows[len(f.rows)-1].bad {
		f.drop(&f.rows[len(f.rows)-1].goods, "the row after it has no order id, and may be its own")
	}
	f.rows = append(f.rows, s)
	return nil
}

// whyUnshipped says why a row does not show that its goods have left, if it does not.
func (f *shipmentsFile) whyUnshipped(row *table.Row) string {
	status := f.statuses.read(row, fieldStatus)
	quantityField := fieldQuantity
	if hasValue(row, fieldShipped) {
		quantityField = fieldShipped
	}
	// Beside a blank tracking number, another program's quantity may be only what it plans to send.
	quantityTells := row.Layout() == ownPickList || !row.Has(fieldTracking) && !row.Has(fieldShipTime)
	switch {
	case hasValue(row, quantityField) && row.Quantity(quantityField) == 0:
		return row.Describe(quantityField)
	case status == shipped, partlyShipped.Has(row.Text(fieldStatus)) && hasValue(row, fieldShipped):
		return ""
	case status != unstated:
		return row.Describe(fieldStatus)
	case hasValue(row, fieldTracking), hasValue(row, fieldShipTime), hasValue(row, fieldShipped) && quantityTells:
		return ""
	case !row.Filled(fieldOrder) && len(f.rows) > 0: // it may continue the row above, and is a bad row
		return ""
	default:
		return "it has no tracking number and no ship time"
	}
}

var partlyShipped = table.NewWordSet("Partial*", "部分发货", "部分出库", "卖家部分发货")

// parcel is what a file says has left one warehouse for an order, under one tracking number or, with none, at one time.
type parcel struct {
	// shipmentRow is its first row.
	*shipmentRow
	rows []*shipmentRow
}

// sameNumber reports whether two reporters mean one tracking number.
func sameNumber(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, " ", ""), strings.ReplaceAll(b, " ", ""))
}

// parcelsOf groups an order's rows, the earliest parcel first.
func parcelsOf(rows []*shipmentRow) (parcels []*parcel) {
	for _, row := range rows {
		i := slices.IndexFunc(parcels, func(p *parcel) bool {
			return p.warehouse == row.warehouse && sameNumber(p.tracking, row.tracking) && (row.tracking != "" || p.when.at.Equal(row.when.at))
		})
		if i < 0 {
			parcels = append(parcels, &parcel{shipmentRow: row, rows: []*shipmentRow{row}})
			continue
		}
		p := parcels[i]
		p.rows = append(p.rows, row)
		if p.carrier == "" {
			p.carrier = row.carrier
		}
		if row.when.at.After(p.when.at) { // it left once its last line was packed
			p.when = row.when
		}
	}
	slices.SortStableFunc(parcels, func(a, b *parcel) int { return a.when.at.Compare(b.when.at) })
	return parcels
}
