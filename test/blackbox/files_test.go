package blackbox

import (
	"path/filepath"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestAChineseWorkbookWithSubtotalsGivesOnlyItsGoods(t *testing.T) {
	s := newShop(t, nil)
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "库存.xlsx")
	defer book.Close()
	for cell, row := range map[string][]any{
		"A1": {"倉庫", "*商品編碼", "庫存數量(件)", "備註"},
		"A2": {"合計", nil, 1205},
		"A3": {"east", "CUP", 1200},
		"A4": {nil, "TOTAL-1", 5, "新品"},
		"A5": {nil, "小計", 1205},
	} {
		ok(t, book.SetSheetRow("Sheet1", cell, &row))
	}
	ok(t, book.MergeCell("Sheet1", "A3", "A5"))
	ok(t, book.SetCellStyle("Sheet1", "C2", "C5", must(book.NewStyle(&excelize.Style{CustomNumFmt: new(`#,##0"件"`)}))(t)))
	ok(t, book.SaveAs(path))

	counted := s.run("stock", "import", path)
	counted.succeeded(t)
	ordered := s.importOrders("订单号,商品编码,数量\n1,CUP,4\n1,TOTAL-1,1\n1 汇总,,5\n2,CUP,2\n2,小计,2\n总计,,7\n")
	ordered.succeeded(t)

	contains(t, counted.stderr, "line 2: left out as a total", "line 5: left out as a total", `columns not read: "備註"`)
	contains(t, ordered.stderr, "line 4: left out as a total", "line 6: left out as a total", "line 7: left out as a total")
	equal(t, "stock", s.listed(), map[string]string{"CUP@east": "1200/6/1194", "TOTAL-1@east": "5/1/4"})
}
