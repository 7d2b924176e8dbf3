package imports

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
)

func fileOfEast(o Options, r *report) (*warehouseFile, error) {
	return FromWarehouse{Options: o}.newFile(r, network{channels: []string{"shop"}, zones: map[string]*time.Location{"east": time.UTC}})
}

func TestOnlyRowsThatSaySoHaveShipped(t *testing.T) {
	const pickList = "channel,order,sku,quantity,lot,expiry,carrier,tracking number,ship time,shipped quantity,shipped before / "
	checkFiles(t, []fileCase{
		{lines: pickList + "shop,1,CUP,2,A,2031-01-01,UPS,1Z,,,0 / shop,2,CUP,2,A,2031-01-01,,,,,0", want: "1:CUP*2@A/UPS/1Z", note: "line 3: has not shipped"},
		{lines: pickList + "shop,1,CUP,2,,2031-01-01,,,,1,0 / shop,2,CUP,2,,,UPS,,,,0 / shop,3,CUP,2,,,UPS,1Z,,0,0", want: "1:CUP*1@//"},
		{lines: "订单号,平台订单号,物流渠道,跟踪号 / W-9,1,顺丰,0012 / W-8,2,顺丰,-", want: "1:*0@/顺丰/0012"},
		{lines: "参考号,商品编码,数量,实发数量,批号,运单号,状态 / 1,CUP,3,2,007,T1,已出库 / 2,CUP,1,1,007,T2,待发货 / 3,CUP,1,1,007,T3,已取消 / 合计,,5,4,,,", want: "1:CUP*2@007//T1"},
		{lines: "订单号,SKU,发货数量,跟踪号 / 1,CUP,2,", note: "has not shipped"},
		{lines: "订单号,SKU,出库数量 / 1,CUP,2", want: "1:CUP*2@//"},
		{lines: "order,sku,quantity / 1,CUP,2", note: "has no column tracking number"},
		{lines: "order,tracking number / 1,9.40011E+21", note: "a spreadsheet has rounded"},
		{lines: "order,status,tracking number / 1,lost,T", note: "--shipped-status"},
		{lines: "order,sku,quantity,tracking number / 1,CUP,,T", note: "quantity is blank"},
		{lines: "order,sku,quantity,tracking number / 1,CUP,1,T / ,LID,1,", note: "line 2: the row after it has no order id"},
		{lines: "order,channel,tracking number / 1,USPS,T", note: "pass --columns channel="},
	}, func(path string, o Options, r *report) (rows []string, err error) {
		base, err := fileOfEast(o, r)
		if err != nil {
			return nil, err
		}
		file := &shipmentsFile{warehouseFile: base, statuses: Statuses{}.reader(shipmentWords)}
		err = o.eachRow(path, shipmentLayouts, r, file.read)
		for _, s := range file.rows {
			rows = append(rows, fmt.Sprintf("%s:%s*%d@%s/%s/%s", s.order, s.code, s.quantity, s.label.Lot, s.carrier, s.tracking))
		}
		return rows, err
	})
}

var monday = time.Date(2026, time.June, 1, 10, 0, 0, 0, time.UTC)

// cups is an order for four cups from east, of which some have left.
func cups(gone int64, shipments ...*inventoryv1.Shipment) *inventoryv1.Reservation {
	return &inventoryv1.Reservation{
		State: inventoryv1.ReservationState_RESERVATION_STATE_CONFIRMED, Shipments: shipments,
		Lines: []*inventoryv1.ReservationLine{{
			Item: &inventoryv1.ReservationLine_ListingSku{ListingSku: "pair"}, Quantity: 2,
			Recipe: []*inventoryv1.ReservationLine_Part{{Sku: "CUP", Quantity: 2}},
		}},
		Allocations: []*inventoryv1.Allocation{{WarehouseId: "east", Sku: "CUP", Shipped: gone, Reserved: 4 - gone}},
	}
}

// sent is a parcel of cups that left on Monday.
func sent(number string, quantity int64) *inventoryv1.Shipment {
	s := &inventoryv1.Shipment{WarehouseId: "east", TrackingNumber: number, ShipTime: stamp.Proto(monday)}
	if quantity > 0 {
		s.Items = []*inventoryv1.Shipment_Item{{Sku: "CUP", Quantity: quantity}}
	}
	return s
}

func withLot(r *inventoryv1.Reservation, id string, quantity int64, assumed bool) *inventoryv1.Reservation {
	a := r.GetAllocations()[0]
	a.Lots = append(a.Lots, &inventoryv1.Allocation_ShippedLot{Lot: id, Quantity: quantity, Assumed: assumed})
	return r
}

// cupsIn is a row of a parcel. Its options set what else it says.
func cupsIn(number string, quantity int64, options ...func(*shipmentRow)) *shipmentRow {
	row := &shipmentRow{goods: goods{warehouse: "east", kind: fieldMaster, code: "CUP", quantity: quantity}, tracking: number}
	for _, option := range options {
		option(row)
	}
	return row
}

func TestAParcelIsDeductedOnce(t *testing.T) {
	of := func(id lot.ID) func(*shipmentRow) { return func(r *shipmentRow) { r.label.Lot = id } }
	on := func(days int) func(*shipmentRow) {
		return func(r *shipmentRow) { r.when.at = monday.AddDate(0, 0, days) }
	}
	after := func(units int64) func(*shipmentRow) { return func(r *shipmentRow) { r.shippedBefore = units } }
	as := func(kind, code string) func(*shipmentRow) {
		return func(r *shipmentRow) { r.kind, r.code = table.Field(kind), code }
	}
	wholeOrder := as("", "")
	packed := cups(0)
	packed.Lines[0].Kits = []*inventoryv1.ReservationLine_Kit{{Sku: "BOX", Quantity: 1, Recipe: packed.GetLines()[0].GetRecipe()}}
	packed.Allocations = []*inventoryv1.Allocation{{WarehouseId: "east", Sku: "BOX", Reserved: 1}, {WarehouseId: "east", Sku: "CUP", Reserved: 2}}

	for name, c := range map[string]struct {
		order  *inventoryv1.Reservation
		row    *shipmentRow
		excess Excess
		// want is the totals and then what they deduct, or a part of the refusal.
		want string
	}{
		"the first":                                 {cups(0), cupsIn("T1", 2), "", "CUP=2 -2"},
		"again":                                     {cups(2, sent("T1", 2)), cupsIn("t 1", 2), "", "known"},
		"again, after the second":                   {cups(4, sent("T1", 2), sent("T2", 2)), cupsIn("T1", 2), "", "known"},
		"the second":                                {cups(2, sent("T1", 2)), cupsIn("T2", 2), "", "CUP=4 -2"},
		"after its marketplace":                     {cups(2), cupsIn("T1", 2), "", "CUP=2 -0"},
		"the second, after its marketplace":         {cups(4, sent("T1", 2)), cupsIn("T2", 2), "", "CUP=4 -0"},
		"after a smaller one with no number":        {cups(1), cupsIn("T2", 3), "", "CUP=4 -3"},
		"which may be a part of it":                 {cups(1), cupsIn("T2", 4), "", "CUP=4 -3"},
		"picked after one with no number":           {cups(2), cupsIn("T2", 2, after(2)), "", "CUP=4 -2"},
		"picked after one with only a time":         {cups(2, sent("", 2)), cupsIn("T2", 2, after(2)), "", "CUP=4 -2"},
		"picked, with neither number nor time":      {cups(2, sent("T1", 2)), cupsIn("", 2, after(2)), "", "CUP=4 -2"},
		"and again":                                 {cups(4, sent("T1", 2)), cupsIn("", 2, after(2)), "", "known"},
		"known by its time":                         {cups(2, sent("", 2)), cupsIn("", 2, on(0)), "", "known"},
		"on the next day":                           {cups(2, sent("", 2)), cupsIn("", 2, on(1)), "", "CUP=4 -2"},
		"whose number comes later":                  {cups(2, sent("", 2)), cupsIn("T1", 2, on(0)), "", "CUP=2 -0"},
		"with nothing to tell it from the first":    {cups(2, sent("T1", 2)), cupsIn("", 2), "", "known"},
		"the whole order":                           {cups(0), cupsIn("T1", 0, wholeOrder), "", "CUP=4 -4"},
		"the rest of it":                            {cups(1, sent("T1", 1)), cupsIn("T2", 0, wholeOrder), "", "CUP=4 -3"},
		"its second box":                            {cups(4, sent("T1", 4)), cupsIn("T2", 0, wholeOrder), "", "CUP=4 -0"},
		"as many items as were ordered":             {cups(0), cupsIn("T1", 2, wholeOrder), "", "CUP=4 -4"},
		"some of them":                              {cups(0), cupsIn("T1", 1, wholeOrder), "", "does not say which"},
		"a listing":                                 {cups(0), cupsIn("T1", 1, as("listing", "PAIR")), "", "CUP=2 -2"},
		"a listing that is partly packed":           {packed, cupsIn("T1", 2, as("listing", "pair")), "", "BOX=1 CUP=2 -3"},
		"loose, although some were packed":          {packed, cupsIn("T1", 4), "", "CUP=4 -4"},
		"more than was ordered":                     {cups(0), cupsIn("T1", 5), "", "CUP=5 -5"},
		"the same goods under another number":       {cups(4, sent("T1", 4)), cupsIn("T2", 4), "", "--excess deduct"},
		"which were sent again":                     {cups(4, sent("T1", 4)), cupsIn("T2", 4), deductExcess, "CUP=8 -4"},
		"which only got a new label":                {cups(4, sent("T1", 4)), cupsIn("T2", 4), ignoreExcess, "CUP=4 -0"},
		"whose new label is in the next file too":   {cups(4, sent("T1", 4), sent("T2", 0)), cupsIn("T2", 4), "", "known"},
		"goods that were not ordered":               {cups(0), cupsIn("T1", 1, as("master_sku", "LID")), "", "it has no LID"},
		"a lot in place of an assumed one":          {withLot(cups(2, sent("T1", 2)), "A", 2, true), cupsIn("T1", 2, of("B")), "", "CUP@B=2 -0"},
		"a lot in place of a wrong one":             {withLot(cups(2, sent("T1", 2)), "A", 2, false), cupsIn("T1", 2, of("B")), "", "CUP@B=2 -0"},
		"a lot that is on record":                   {withLot(cups(2, sent("T1", 2)), "B", 2, false), cupsIn("T1", 2, of("b")), "", "known"},
		"the same lot as the first parcel's":        {withLot(cups(2, sent("T1", 2)), "B", 2, false), cupsIn("T2", 2, of("B")), "", "CUP@B=2 CUP@B=2 -2"},
		"a lot that leaves the first one's assumed": {withLot(cups(2, sent("T1", 2)), "A", 2, true), cupsIn("T2", 2, of("B")), "", "CUP@B=2 CUP=2 -2"},
	} {
		got, err := planParcel(parcelsOf([]*shipmentRow{c.row})[0], c.order, sku.Totals{}, c.excess)
		var said []string
		for _, total := range got.totals {
			said = append(said, fmt.Sprintf("%s=%d", strings.TrimSuffix(fmt.Sprint(total.master, "@", total.Lot), "@"), total.quantity))
		}
		text := fmt.Sprintf("%s -%d", strings.Join(said, " "), got.deducts)
		if got.known {
			text = "known"
		}
		if err == nil && text != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %q and %v, want %q", name, text, err, c.want)
		}
	}
}

func TestARowThatIsThereTwiceIsNotDeductedTwice(t *testing.T) {
	for quantity, refused := range map[int64]bool{2: false, 4: true} {
		p := parcelsOf([]*shipmentRow{cupsIn("T1", quantity), cupsIn("T1", quantity)})[0]

		_, err := planParcel(p, cups(0), sku.Totals{}, refuseExcess)

		if (err != nil) != refused {
			t.Errorf("two rows of %d, of 4: got %v", quantity, err)
		}
	}
}

func FuzzAFileOfShipmentsDeductsNothingTheSecondTime(f *testing.F) {
	seeds := []string{
		"order,tracking number\n1,T1\n1,T2\n",
		"order,master sku,quantity,tracking number,ship time\n1,CUP,1,,2026-06-01 10:00\n1,CUP,1,T1,2026-06-02\n1,CUP,2,T2,\n1,CUP,1,T3,\n",
		"order,sku,quantity,tracking number,shipped quantity,shipped before\n1,CUP,3,T1,1,1\n1,CUP,3,T2,2,1\n",
	}
	fuzzFile(f, "shipments.csv", seeds, func(t *testing.T, path string, r *report) {
		base, err := fileOfEast(Options{}, r)
		if err != nil {
			t.Fatal(err)
		}
		file := &shipmentsFile{warehouseFile: base, statuses: Statuses{}.reader(shipmentWords)}
		if base.eachRow(path, shipmentLayouts, r, file.read) != nil || r.badRows > 0 {
			return
		}
		for _, row := range file.rows {
			row.warehouse, row.code = "east", "CUP"
			if row.kind == fieldListing {
				row.code = "pair"
			}
		}
		run, order := &shipmentsRun{Shipments: &Shipments{}}, &shippedOrder{reservation: cups(1), rows: file.rows}
		run.DryRun = true
		var shipped [2]int64
		for i := range shipped {
			err = run.shipOrder(t.Context(), order)
			shipped[i] = unitsShipped(order.reservation)
		}
		if err != nil || shipped[0] != shipped[1] {
			t.Fatalf("it shipped %v: %v", shipped, err)
		}
	})
}
