package table

import (
	"strings"
	"testing"
)

var (
	sales = Layout{
		Columns:  map[Field][]string{"order": {"order"}, "sku": {"sku"}, "quantity": {"quantity"}},
		Required: [][]Field{{"order"}, {"sku"}, {"quantity"}},
	}
	template = Layout{
		Columns: map[Field][]string{"sku": {"seller_sku"}, "quantity": {"quantity"}, "name": {"name"}}, Required: [][]Field{{"sku"}, {"quantity"}},
		DataStarts: []Field{"quantity"}, Example: Example{Marker: "create_product", Below: 5, Product: "name"},
	}
)

// fates has a letter for each line under the header: d for data, o for left out with a note, ? for
// a row that is called unclear, and a dot for one that is passed over.
func fates(t *testing.T, lines string) string {
	table, err := Open(write(t, strings.ReplaceAll(lines, " / ", "\n")), Options{}, []Layout{template, sales, counts[0]})
	if err != nil {
		t.Fatal(err)
	}
	defer table.Close()
	fates := []byte(strings.Repeat(".", strings.Count(lines, " / ")))
	last := 0
	for row, err := range table.Rows() {
		if err != nil || row.Line < last {
			t.Fatalf("after line %d: %v, %v", last, row, err)
		}
		last = row.Line
		fates[row.Line-2] = 'd'
		if row.Err() != nil && strings.Contains(row.Err().Error(), "could mark a total or be data") {
			fates[row.Line-2] = '?'
		}
	}
	for _, row := range table.LeftOut {
		fates[row.Line-2] = 'o'
	}
	return string(fates)
}

func checkFates(t *testing.T, cases map[string]string) {
	for lines, want := range cases {
		if got := fates(t, lines); got != want {
			t.Errorf("%s: got %s, want %s", lines, got, want)
		}
	}
}

func TestATotalIsLeftOutWhereverItStands(t *testing.T) {
	checkFates(t, map[string]string{
		"sku,quantity / 合计,9 / CUP,4 / LID,5":                                               "odd",
		"sku,quantity / Total,9 / CUP,4 / LID,5":                                            "odd",
		"sku,quantity / CUP,4 / 小计,4 / LID,5 / 小 計：,5 / 總計,9":                               "dodoo",
		"sku,quantity / CUP,4 / CUP,5 / CUP 汇总,9 / 总计,9":                                    "ddoo",
		"sku,quantity / CUP,4 / CUP 彙總,4 / LID,5 / LID 計,5 / 計,9":                           "dodoo",
		"sku,quantity / CUP,4 / CUP,5 / CUP小计,9 / 合计(2项),9 / 共2条,":                          "ddooo",
		"sku,quantity / CUP,4 / CUP,5 / CUP Total,9 / LID,1 / LID Total,1 / Grand Total,10": "ddodoo",
		"sku,quantity / CUP Total,9 / CUP,4 / CUP,5":                                        "odd",
		"sku,quantity / CUP,4 / LID,1 / CUP,5 / Total for CUP,9 / Subtotal,":                "dddoo",
		"sku,quantity / CUP,4 / LID,5 / ,9":                                                 "ddo",
		"sku,quantity / CUP,4件 / LID,5件 / TOTAL,9件":                                         "ddo",
		"site,sku,quantity / east,CUP,4 / east,Total,4 / west,CUP,5 / west,Total,5":         "dodo",
		"site,sku,quantity / east,CUP,4 / east Total,,4 / 合计 Total,,4":                      "doo",
		"site,sku,quantity / east,CUP,4 / west,CUP,5 / 合计,CUP,9":                            "ddo",
		"sku,bin,quantity / CUP,1,4 / CUP,2,5 / CUP,Total,9":                                "ddo",
		"sku,bin,quantity / CUP,1,4 / CUP,2,5 / CUP,CUP Total,9":                            "ddo",
		"site,sku,quantity / east,CUP,4 / east 合计,CUP,4":                                    "do",
		"sku,quantity,note / CUP,4, / ,4,本页合计 / LID,5,":                                     "dod",
		"order,sku,quantity / 1,CUP,4 / 1,小计,4 / 1 Total,,4 / Total,,4":                     "dooo",
	})
}

func TestWhatOnlyLooksLikeATotalIsKept(t *testing.T) {
	checkFates(t, map[string]string{
		"sku,quantity / CUP,4 / TOTAL-1,4 / SUM2,8 / SUMMER,16":                      "dddd",
		"sku,quantity / CUP,4 / 温度计,4 / 小计算器,8 / 合计-1,16":                            "dddd",
		"sku,quantity / CUP,4 / Total Care,4 / PASTE TOTAL,7 / LID,1":                "dddd",
		"sku,quantity / CUP,4 / 'Total,4 / '合计,4 / 'CUP Total,4":                     "dddd",
		"name,sku,quantity / Cup,CUP,4 / Total Care,TC,4 / Total,T,8 / Total,T,8":    "dddd",
		"sku,quantity,note / CUP,4, / CUP,4,共2箱 / ,3,共1箱":                            "ddd",
		"order,sku,quantity,name / 1,CUP,1,Cup / 1,T,1,Total / ,LID,5,合计 5 件":        "ddd",
		"sku,quantity,note / CUP,4, / LID,4,两箱 合计":                                   "dd",
		"order,sku,quantity / 1,CUP,1 / 2,CUP,1 / 3,Total Care,2 / Total,CUP,7":      "dddd",
		"name,sku,quantity / Cup,CUP,4 / Paste Total,,7 / Lid,LID,1 / ,,3 / Pan,P,1": "ddddd",
	})
}

func TestARowThatCouldBeATotalOrDataIsNotGuessedAt(t *testing.T) {
	checkFates(t, map[string]string{
		"sku,quantity / CUP,4 / TOTAL,7":                     "d?",
		"sku,quantity / PASTE,4 / PASTE TOTAL,7 / LID,1":     "d?d",
		"sku,quantity / CUP,4 / LID,5 / Total shipment,9":    "dd?",
		"sku,quantity,note / CUP,4, / LID,7,合计":              "d?",
		"order,sku,quantity / 1,CUP,4 / 1,LID,1 / 1,Total,5": "dd?",
	})
}

func TestATemplatesExampleIsKnownByItsPlace(t *testing.T) {
	const labels = " / Seller SKU,Quantity / Optional,Mandatory"
	checkFates(t, map[string]string{
		"seller_sku,quantity / V5,create_product" + labels + " / Your code,Units / SHIRT,99 / CUP,4":            "....od",
		"seller_sku,quantity / V5,create_product" + labels + " / Your code,Units / , / CUP,4":                   ".....d",
		"seller_sku,quantity / V5,create_product" + labels + " / CUP,4 / LID,5":                                 "...dd",
		"seller_sku,quantity / V5,create_product" + labels + " / \"Your / code\",Units / SHIRT,99 / CUP,4":      ".....od",
		"seller_sku,quantity,name / V5,create_product" + labels + " / Your code,Units / RED,4,Cup / BLUE,5,Cup": "....dd",
		"seller_sku,quantity / V5,create_product" + labels + " / Your code,Units / SHIRT,99":                    "....o",
		"seller_sku,quantity / V3,Sales_Information" + labels + " / Your code,Units / CUP,4":                    "....d",
	})
}
