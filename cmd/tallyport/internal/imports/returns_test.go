package imports

import (
	"fmt"
	"testing"
)

func TestReturnsAreReadByTheirCondition(t *testing.T) {
	checkFiles(t, []fileCase{
		{lines: "order,sku,quantity / 1,CUP,2", want: "CUP*2=good"},
		{lines: "order,sku,quantity,condition / 1,CUP,1,Good / 1,CUP,2,damaged / 1,CUP,3,awaiting inspection / 1,CUP,4,", want: "CUP*1=good CUP*2=damaged CUP*3=inspect CUP*4=inspect"},
		{lines: "退貨單號,原訂單號,商品編碼,退貨數量,實收數量,質檢結果 / R1,1,CUP,3,2,良品 / R1,1,LID,1,1,過期 / R2,2,CUP,1,0,", want: "CUP*2=good LID*1=inspect", note: "line 4: skipped"},
		{lines: "订单号,SKU,退货数量,良品数量,次品数量 / 1,CUP,6,3,2", want: "CUP*3=good CUP*2=damaged CUP*1=inspect"},
		{lines: "订单号,SKU,退货数量,良品数量,次品数量 / 1,CUP,4,3,2", note: "less than its good and damaged units"},
		{lines: "order,sku,quantity,status / 1,CUP,1,in transit / 2,CUP,1,received", want: "CUP*1=good", note: `skipped: status is "in transit"`},
		{lines: "order,sku,quantity,condition / 1,CUP,1,smelly", note: "write good, damaged or inspect"},
		{lines: "订单号,SKU,退货数量,验货 / 1,CUP,1,破损", note: "pass --columns condition=验货"},
		{lines: "order,sku,quantity / 1,CUP,-1", note: "must not be negative"},
		{lines: "order,sku,quantity,ship time / 1,CUP,1,2026-06-01", note: "may be a list of shipments"},
		{lines: "order,sku,returned / 1,CUP,0", note: "has no column"},
		{lines: "order,rma / 1,R1", want: "*0=good"},
	}, func(path string, o Options, r *report) (rows []string, err error) {
		base, err := fileOfEast(o, r)
		if err != nil {
			return nil, err
		}
		file := &returnsFile{warehouseFile: base}
		err = o.eachRow(path, returnLayouts, r, file.read)
		for _, row := range file.rows {
			rows = append(rows, fmt.Sprintf("%s*%d=%s", row.code, row.quantity, row.condition))
		}
		return rows, err
	})
}

func TestAReturnIsKnownAgainInALaterFile(t *testing.T) {
	back := func(number string, quantity int64, condition Condition) *returnRow {
		return &returnRow{goods: goods{kind: fieldMaster, code: "CUP", quantity: quantity}, number: number, condition: condition}
	}
	type file = []*returnRow
	for name, c := range map[string]struct {
		first, second file
		want          string
	}{
		"the same":             {file{back("R1", 1, good)}, file{back("r1", 1, good)}, "[booked]"},
		"sorted another way":   {file{back("R1", 1, good), back("R1", 2, damaged)}, file{back("R1", 2, damaged), back("R1", 1, good)}, "[booked booked]"},
		"with one more alike":  {file{back("R1", 1, good)}, file{back("R1", 1, good), back("R1", 1, good)}, "[booked new]"},
		"another return":       {file{back("R1", 1, good)}, file{back("R2", 1, good)}, "[new]"},
		"after its inspection": {file{back("R1", 2, awaitingInspection)}, file{back("R1", 1, good), back("R1", 1, damaged)}, "[changed changed]"},
	} {
		first, firstErr := receiptsOf(c.first, cups(4))
		second, secondErr := receiptsOf(c.second, cups(4))
		ledger := map[string]bool{}
		for _, r := range first {
			ledger[r.requestID()] = true
		}
		var got []string
		for _, r := range second {
			switch {
			case ledger[r.requestID()]:
				got = append(got, "booked")
			case r.hasChanged(second, ledger):
				got = append(got, "changed")
			default:
				got = append(got, "new")
			}
		}
		if fmt.Sprint(got) != c.want || firstErr != nil || secondErr != nil {
			t.Errorf("%s: got %v, %v and %v, want %s", name, got, firstErr, secondErr, c.want)
		}
	}
}
