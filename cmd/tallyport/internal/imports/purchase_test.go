package imports

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

func readPurchases(terms PurchaseTerms, id string) func(string, Options, *report) ([]string, error) {
	return func(path string, o Options, r *report) (rows []string, err error) {
		terms.Options = o
		x, err := newRates("USD", terms.ExchangeRate, o)
		if err != nil {
			return nil, err
		}
		file, err := terms.readOrders(path, id, x, r)
		if err != nil {
			return nil, err
		}
		for _, order := range file.orders {
			if id == "" {
				rows = append(rows, fmt.Sprint(order.id, ":", order.supplier, ">", order.warehouse, "@", order.eta.UTC().Format(time.RFC3339)))
			}
			for _, line := range order.lines {
				text := fmt.Sprint(line.GetSku(), "=", line.GetQuantity())
				if line.GetUnitCost() != nil {
					text += "@" + operator.PriceOf(line).String()
				}
				rows = append(rows, text)
			}
			rows = append(rows, pricesAfter(nil, order, "USD").describedRates()...)
		}
		return rows, x.checkFlagIsUsed()
	}
}

func TestAPurchaseOrdersLinesAreRead(t *testing.T) {
	checkFiles(t, []fileCase{
		{lines: "采购订单 / 序号,商品编码,品名,采购数量,单位,含税单价,币种,金额 / 1,mug,杯,300,个,￥12.50,人民币,3750 / 2,LID,盖,20,个,,, / ,合计,,320,,,,3750", want: "MUG=300@12.50 CNY LID=20"},
		{lines: "sku,qty,Unit price (USD) / MUG,3,1.2500 / LID,0,1", want: "MUG=3@1.25 USD", note: "line 3: left out"},
		{lines: "sku,qty,单价,币种 / R1,5000,0.035,CNY", want: "R1=5000@0.035 CNY"},
		{lines: "sku,qty,单价,币种 / R1,5,120.5,JPY", want: "R1=5@120.5 JPY"},
		{lines: "sku,qty,单价 / MUG,5,12", note: "--currency"},
		{lines: "sku,qty,单价,币种 / MUG,5,-12,CNY", note: "must be from 0"},
		{lines: "sku,qty,含税单价,不含税单价,币种 / MUG,5,11.3,10,CNY", note: "--columns"},
		{lines: "sku,采购数量,单位 / MUG,5,箱", note: "single units"},
		{lines: "sku,qty / MUG,-5", note: "must not be negative"},
		{lines: "采购单号,sku,qty / PO-2,MUG,5", note: "and not PO-1"},
	}, readPurchases(PurchaseTerms{}, "PO-1"))
	checkFiles(t, []fileCase{
		{lines: "sku,qty,单价 / MUG,5,12.3894", want: "MUG=5@12.3894 CNY"},
		{lines: "sku;qty;单价 / MUG;5;0,0349", want: "MUG=5@0.0349 CNY"},
		{lines: "sku,qty,单价 / MUG,5,1.234", note: "decimal mark or a thousands mark"},
	}, readPurchases(PurchaseTerms{Currency: "CNY"}, "PO-1"))
}

func TestAPurchaseOrderHasOneExchangeRate(t *testing.T) {
	const header = "sku,qty,单价,币种,汇率 / "
	checkFiles(t, []fileCase{
		{lines: header + "MUG,5,12,CNY,0.140 / LID,5,1,CNY, / CUP,5,2,USD,1", want: "MUG=5@12.00 CNY LID=5@1.00 CNY CUP=5@2.00 USD 1 CNY = 0.14 USD"},
		{lines: header + "MUG,5,12,EUR,1.085", want: "MUG=5@12.00 EUR 1 EUR = 1.085 USD"},
		{lines: header + "MUG,5,12,CNY,0", want: "MUG=5@12.00 CNY"},
		{lines: header + "MUG,5,12,CNY,0.14 / LID,5,1,CNY,0.15", note: `an earlier row has "0.14"`},
		{lines: header + "MUG,5,12,CNY,0.14 / LID,5,1,EUR,1.1", note: "has one for CNY"},
		{lines: header + "MUG,5,12,CNY,1.0000", want: "MUG=5@12.00 CNY", note: "does not lead to USD"},
		{lines: header + "LID,5,1,CNY,0.14 / MUG,5,12,USD,7.1", want: "LID=5@1.00 CNY MUG=5@12.00 USD", note: "does not lead to USD"},
		{lines: header + "MUG,5,12,CNY,7.1", want: "MUG=5@12.00 CNY", note: "upside down"},
		{lines: header + "MUG,5,12,EUR,7.8", want: "MUG=5@12.00 EUR", note: "may lead to CNY"},
		{lines: header + "MUG,5,12,CNY,-0.14", note: "must be above 0"},
	}, readPurchases(PurchaseTerms{}, "PO-1"))
	checkFiles(t, []fileCase{
		{lines: header + "MUG,5,12,CNY,1", want: "MUG=5@12.00 CNY 1 CNY = 0.14 USD"},
		{lines: header + "MUG,5,12,USD,", note: "no cost is in another currency"},
		{lines: header + "MUG,5,12,CNY, / LID,5,1,EUR,", note: "--exchange-rate is that of CNY"},
	}, readPurchases(PurchaseTerms{ExchangeRate: "0.14"}, "PO-1"))
}

func TestAFileMayHoldSeveralPurchaseOrders(t *testing.T) {
	const header = "采购单号,供应商,收货仓库,交货日期,sku,数量 / "
	checkFiles(t, []fileCase{
		{
			lines: header + "A,甲,sz,2030/1/5,MUG,1 / B,乙,hk,2030-02-01 08:00,CUP,2 / A,,,2030年1月9日,LID,3",
			want:  "A:甲>sz@2030-01-09T15:59:59Z MUG=1 LID=3 B:乙>hk@2030-02-01T00:00:00Z CUP=2",
		},
		{lines: header + "A,甲,sz,2030-01-05,MUG,1 / A,甲,hk,2030-01-05,CUP,2", note: `an earlier row has "sz"`},
		{lines: header + "A,甲,sz,03/04/2030,MUG,1", note: "--date-order"},
		{lines: header + "A,甲,sz,2030-01-05,MUG,1 / ,,,,CUP,2", note: "采购单号 is blank"},
		{lines: "sku,qty / MUG,1", note: "pass --id"},
	}, readPurchases(PurchaseTerms{Times: Times{Timezone: "Asia/Shanghai"}}, ""))
	checkFiles(t, []fileCase{
		{lines: header + "A,甲,深圳仓,30天,MUG,1", want: "A:甲>sz@2030-03-01T23:59:59Z MUG=1"},
		{lines: header + "A,甲,深圳仓,,MUG,1 / B,甲,香港仓,,MUG,1", note: `an earlier row has "深圳仓"`},
	}, readPurchases(PurchaseTerms{Warehouse: "sz", ETA: "2030-03-01"}, ""))
}

func readReceipts(c Receipt) func(string, Options, *report) ([]string, error) {
	return func(path string, o Options, r *report) (rows []string, err error) {
		c.File, c.Options = path, o
		deliveries, err := c.readDeliveries(r)
		for _, d := range deliveries {
			if d.name != "" {
				rows = append(rows, fmt.Sprintf("[%s %s]", d.order, d.name))
			}
			for _, l := range d.lines {
				rows = append(rows, fmt.Sprintf("%s%s%s=%d-%d", l.GetSku(), l.GetLot(), l.GetExpiryDate(), l.GetQuantity(), l.GetDamaged()))
			}
		}
		return rows, err
	}
}

func TestDamagedUnitsAreCountedOnceInAReceipt(t *testing.T) {
	checkFiles(t, []fileCase{
		{lines: "商品编码,采购数量,实收数量,破损,批次,到期日期 / MUG,300,295,3,/A,2031/1/5 / LID,9,9,-,, / CUP,5,0,,,", want: "MUG/A2031-01-05=295-3 LID=9-0", note: "nothing came"},
		{lines: "sku,良品数量,次品数量 / MUG,97,3", want: "MUG=100-3"},
		{lines: "sku,到货数量,良品数,次品数,入库数量 / MUG,100,97,3,97", want: "MUG=100-3"},
		{lines: "sku,入库数量,品质 / MUG,97,良品 / MUG,3,次品", want: "MUG=97-0 MUG=3-3"},
		{lines: "sku,入库数量,次品数量 / MUG,97,3", note: "could be with those or without"},
		{lines: "sku,入库数量,次品数量 / MUG,97,3", columns: "good=入库数量", want: "MUG=100-3"},
		{lines: "sku,到货数量,良品数,次品数 / MUG,100,90,3", note: "if the rest went back"},
		{lines: "sku,到货数量,良品数,次品数 / MUG,100,90,3", columns: "quantity=", want: "MUG=93-3"},
		{lines: "sku,数量,入库数量 / MUG,300,100", note: "only what was put away"},
		{lines: "sku,数量,入库数量 / MUG,300,100", columns: "quantity=入库数量", want: "MUG=100-0"},
		{lines: "sku,quantity,damaged / MUG,2,3", note: "more than all that came"},
		{lines: "sku,quantity,破损 / MUG,2,是", note: "is not a number"},
		{lines: "sku,采购数量 / MUG,2", note: "header"},
	}, readReceipts(Receipt{ID: "PO"}))
}

func TestDeliveriesAreToldApartByNumberOrTime(t *testing.T) {
	checkFiles(t, []fileCase{
		{lines: "入库单号,采购单号,sku,数量 / R1,A,MUG,1 / R2,A,MUG,1 / R1,,LID,2 / R2,B,CUP,3", want: "[A R1] MUG=1-0 LID=2-0 [A R2] MUG=1-0 [B R2] CUP=3-0"},
		{lines: "po,入库日期,sku,数量 / A,2026/6/1,MUG,1 / A,2026年6月2日 8:30,MUG,1", want: "[A dated 2026-06-01] MUG=1-0 [A dated 2026-06-02 08:30:00] MUG=1-0"},
		{lines: "po,入库单号,入库日期,sku,数量 / A,R1,2026-06-01,MUG,1 / A,R1,2026-06-02,LID,1", note: "an earlier row has"},
		{lines: "po,入库单号,sku,数量 / A,R1,MUG,1 / A,,LID,1", note: "line 3: has no receipt number"},
	}, readReceipts(Receipt{Times: Times{Timezone: "Asia/Shanghai"}}))
	checkFiles(t, []fileCase{
		{lines: "入库日期,sku,数量 / 2026-06-01,MUG,1", note: "--timezone"},
		{lines: "入库单号,sku,数量 / R1,MUG,1", note: "and not R2"},
		{lines: "sku,数量 / MUG,1", want: "[A R2] MUG=1-0"},
	}, readReceipts(Receipt{ID: "A", Number: "R2"}))
}

func TestADeliveryIsFoundAmongEarlierReceipts(t *testing.T) {
	receipts := []*transferv1.PurchaseEntry{{RequestId: "correction", Replaces: "R1", Lines: []*transferv1.ReceiptLine{{Sku: "MUG", Quantity: 10, Lot: "A"}}}}
	same := []*transferv1.ReceiptItem{{Sku: "MUG", Quantity: 4, Lot: "a"}, {Sku: "MUG", Quantity: 6, Lot: "A"}}
	other := []*transferv1.ReceiptItem{{Sku: "MUG", Quantity: 10, Lot: "A", Damaged: 1}}
	lids := []*transferv1.ReceiptItem{{Sku: "LID", Quantity: 3}}
	for _, c := range []struct {
		name                    string
		lines                   []*transferv1.ReceiptItem
		replace, found, refused bool
	}{
		{name: "R1", lines: same, found: true}, {lines: same, found: true}, {name: "R2", lines: same}, {lines: lids},
		{name: "R1", lines: other, refused: true}, {lines: other, refused: true}, {lines: slices.Concat(same, lids), refused: true},
		{name: "R1", lines: other, replace: true}, {name: "R1", replace: true}, {name: "R2", lines: other, replace: true, refused: true},
	} {
		d := &delivery{deliveryKey: deliveryKey{name: c.name}, lines: c.lines}
		entry, err := d.bookedIn(receipts), d.placeAmong(receipts, c.replace)
		if (entry != nil) != c.found || !c.found && (err != nil) != c.refused {
			t.Errorf("%q with %v: got %v and %v", c.name, c.lines, entry, err)
		}
	}
}
