package imports

import (
	"crypto/sha256"
	"fmt"
	"testing"
)

func TestAStockFileCountsEachRowsLotsTogether(t *testing.T) {
	checkFiles(t, []fileCase{
		{lines: "sku,quantity,bin,lot,expiry / CUP,2,1,b,2031-01 / CUP,3,2,B, / CUP,4,1,A, / CUP,5,1,-, / LID,1,1,,", want: "CUP=14[A@=4 b@2031-01-31=5] LID=1[]"},
		{lines: "sku,数量,批次号,生产批号 / CUP,2,IN-1,A / CUP,3,IN-2,A", want: "CUP=5[A@=5]"},
		{lines: "sku,数量,批次号 / CUP,2,IN-1 / CUP,3,IN-2", columns: "lot=", want: "CUP=5[]"},
		{lines: "sku,quantity,expiry / CUP,2,2031-01-01 / CUP,3,2032-01-01", want: "CUP=5[2031-01-01@2031-01-01=2 2032-01-01@2032-01-01=3]"},
		{lines: "sku,quantity,lot / CUP,2,A / CUP,3,a", note: "keep one, or have them added"},
		{lines: "sku,quantity,bin,lot,expiry / CUP,2,1,A,2031-01-01 / CUP,3,2,a,2032-01-01", note: "expires on 2032-01-01 here, but on 2031-01-01 on line 2"},
		{lines: "sku,quantity,lot,condition / CUP,2,A,good / CUP,3,A,damaged / CUP,4,-,expired", want: "CUP=2[A@=2]"},
		{lines: "sku,数量,库位,库存状态 / CUP,2,1,良品 / CUP,3,2,次品", note: "pass --columns condition=库存状态"},
		{lines: "sku,数量,库位,库存状态 / CUP,2,1,良品 / CUP,3,2,次品 / CUP,4,3,待检", columns: "condition=库存状态", want: "CUP=2[]"},
		{lines: "sku,数量,备注 / CUP,2,破损", columns: "condition=", want: "CUP=2[]"},
		{lines: "sku,数量,库存状态,备注 / CUP,2,充足,-", want: "CUP=2[]"},
		{lines: "sku,可用库存,批号 / CUP,2,A", note: "its lots need a count of the shelf"},
	}, func(path string, o Options, r *report) (rows []string, err error) {
		run := &stockRun{Stock: &Stock{File: path, Warehouse: "east", Options: o}, report: r, warehouses: map[string]bool{"east": true}}
		err = o.eachRow(path, stockLayouts, r, run.read)
		run.checkExpiries()
		run.merge()
		for _, c := range run.counts {
			var lots []string
			for _, l := range c.request("").GetLots() {
				lots = append(lots, fmt.Sprintf("%s@%s=%d", l.GetLot(), l.GetExpiryDate(), l.GetCounted()))
			}
			rows = append(rows, fmt.Sprintf("%s=%d%v", c.master, c.quantity, lots))
		}
		return rows, err
	})
}

func TestOnlyLotsChangeAFilesRequestID(t *testing.T) {
	c := count{rowKey: rowKey{"east", "CUP"}, quantity: 5, at: monday, line: 2}
	released := fmt.Sprintf("import-%.16x", sha256.Sum256([]byte(`"east" "CUP" 5 1780308000000000 false false`+"\n")))
	if got := identity([]count{c}); got != released {
		t.Errorf("with no lots: got %s, want %s", got, released)
	}
	c.lots = []countedLot{{quantity: 5}}
	if identity([]count{c}) == released {
		t.Error("a file with lots would pass for a repeat of one without")
	}
}
