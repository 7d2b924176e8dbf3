package imports

import (
	"fmt"
	"testing"

	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

// readArrivals gives the file's reckoning, each part's name, and rows as SKU=came!damaged^shelved.
func readArrivals(path string, o Options, r *report) ([]string, error) {
	f, err := (&Receiving{File: path, Times: Times{Timezone: "Asia/Shanghai"}, Options: o}).readReport(r)
	if err != nil {
		return nil, err
	}
	read := []string{string(f.reckoning) + ":"}
	for _, a := range f.arrivals {
		if a.name != "" {
			read = append(read, "["+a.name+"]")
		}
		for _, row := range a.rows {
			read = append(read, fmt.Sprintf("%s=%d!%d^%d", row.GetSku(), row.GetQuantity(), row.GetDamaged(), row.shelved))
		}
	}
	return read, nil
}

func TestAReceivingReportSaysWhatItsFiguresAre(t *testing.T) {
	checkFiles(t, []fileCase{
		{lines: "sku,quantity,received / CUP,100,60", want: ": CUP=60!0^0"},
		{lines: "收货单号,商品编码,实收数量,次品数量,上架数量 / R1,CUP,60,2,50 / R1,LID,5,,5 / R2,CUP,9,0,", want: "part: [R1] CUP=60!2^50 LID=5!0^5 [R2] CUP=9!0^0"},
		{lines: "SKU,收货日期,良品数量,次品数量 / CUP,2026/6/1,58,2", want: "part: [dated 2026-06-01] CUP=60!2^0"},
		{lines: "SKU,本次收货数量,累计收货数量 / CUP,10,70", want: "part: CUP=10!0^0"},
		{lines: "SKU,收货数量,累计收货数量 / CUP,10,70", want: "so-far: CUP=70!0^0"},
		{lines: "入库单号,SKU,预报数量,已收数量 / A1,CUP,100,60 / A1,LID,20,-", want: "so-far: CUP=60!0^0", note: "line 3: left out"},
		{lines: "SKU,预报数量,实收数量,收货日期 / CUP,100,60,2026-06-01", want: ": CUP=60!0^0"},
		{lines: "上架单号,SKU,上架数量 / S1,CUP,40", want: "part: [S1] CUP=40!0^40"},
		{lines: "Merchant SKU\tFNSKU\tShipped\tReceived / cup-red\tX001\t100\t60", want: "so-far: cup-red=60!0^60"},
		{lines: "箱号,SKU,数量,品质 / 1,CUP,8,良品 / 1,CUP,2,破损", want: "scans: CUP=8!0^0 CUP=2!2^0"},
		{lines: "carton,sku,quantity / 1,CUP,1 / 1,CUP,1", note: "line 3: has the carton and the goods of line 2"},
		{lines: "货件编号,MSKU,申报量,签收量 / FBA1,cup,9,9 / FBA2,cup,9,3", note: "shipments FBA1 and FBA2"},
		{lines: "sku,received,put away / CUP,5,6", note: "more than the 5 that came"},
		{lines: "receipt,sku,received / R1,CUP,5 / ,LID,5", note: "line 3: has no receipt number"},
		{lines: "sku,received / CUP,-5", note: "must not be negative"},
		{lines: "sku,received,unit / CUP,5,箱", note: "stock is kept in single units"},
	}, readArrivals)
}

func TestAPutAwayListTakesWhatIsReadyAndReceivesTheRest(t *testing.T) {
	// Of 60 that came, 10 of lot A are put away.
	transfer := &transferv1.Transfer{Lines: []*transferv1.TransferLine{{
		Sku: "CUP", Receiving: 50, PutAway: 10, Lots: []*transferv1.LineLot{{Lot: "A", Received: 30, Receiving: 20}, {Lot: "B", Received: 30, Receiving: 30}},
	}}}
	for _, c := range []struct {
		reckoning              reckoning
		lot                    string
		shelved, ready, unseen int64
	}{
		{onePart, "", 45, 45, 0},
		{onePart, "", 55, 50, 5},
		{onePart, "a", 25, 20, 5},
		{onePart, "C", 5, 0, 5},
		{soFar, "", 45, 35, 0},
		{soFar, "A", 10, 0, 0},
		{soFar, "B", 10, 10, 0},
	} {
		b := &booking{arrivalFile: &arrivalFile{reckoning: c.reckoning}, transfer: transfer}
		items, totals := b.toShelve(&arrival{rows: []arrivalRow{{ReceiptItem: &transferv1.ReceiptItem{Sku: "CUP", Lot: c.lot}, shelved: c.shelved}}})
		var ready, unseen int64
		for _, item := range items {
			ready += item.GetQuantity()
		}
		for _, total := range totals {
			unseen += total.GetQuantity()
		}
		if ready != c.ready || unseen != c.unseen {
			t.Errorf("%+v: %d are ready and %d unseen", c, ready, unseen)
		}
	}
}

func TestAPackingListKeepsItsLots(t *testing.T) {
	checkFiles(t, []fileCase{
		{lines: "SKU,数量,批号,有效期至 / CUP,4,a1,2028/3/31 / CUP,5,,", want: "a1 2028-03-31  "},
		{lines: "sku,qty,expiry / CUP,4,01/02/2028", note: "--date-order"},
	}, func(path string, o Options, r *report) (labels []string, err error) {
		lines, err := Packing{}.readLines(path, o, r)
		for _, line := range lines {
			labels = append(labels, line.GetLot(), line.GetExpiryDate())
		}
		return labels, err
	})
}

func TestASKUThatLostItsZerosIsNoOtherGoods(t *testing.T) {
	sent := map[string]bool{"0088": true, "7": true, "07": true}
	for code, want := range map[string]int{"88": 1, "0088": 0, "7": 0, "89": 0} {
		f := &arrivalFile{report: newReport()}
		f.inMasterSKUs([]arrivalRow{{ReceiptItem: &transferv1.ReceiptItem{Sku: code}}}, meanings{code: itself(code)}, sent)
		if f.report.badRows != want {
			t.Errorf("%s: got %d bad rows, want %d", code, f.report.badRows, want)
		}
	}
}
