package table

import (
	"fmt"
	"strings"
	"testing"
)

var shelves = []Layout{{
	Name:     "a platform's export",
	Columns:  map[Field][]string{"sku": {"seller_sku"}, "title": {"product_name"}, "price": {"price"}, "quantity": {"quantity"}},
	Required: [][]Field{{"sku"}, {"title"}, {"quantity"}},
}, {
	Columns:  map[Field][]string{"warehouse": {"warehouse", "仓库"}, "sku": {"sku", "商品编码 | 货号"}, "quantity": {"quantity", "库存数量", "数量"}},
	Required: [][]Field{{"sku"}, {"quantity"}},
}}

// found gives the header of each field and then the unread columns, or the error.
func found(t *testing.T, text string, columns map[string]string) string {
	layouts, err := Renamed(shelves, columns)
	if err != nil {
		t.Fatal(err)
	}
	path := write(t, text)
	table, err := Open(path, Options{}, layouts)
	if err != nil {
		return strings.TrimPrefix(err.Error(), path+": ")
	}
	defer table.Close()
	for _, err := range table.Rows() {
		if err != nil {
			t.Fatal(err)
		}
	}
	fields := table.header.fields
	return fmt.Sprint(fields["warehouse"].name, "|", fields["sku"].name, "|", fields["quantity"].name, " ", table.Unread())
}

func TestAHeaderIsFoundHoweverItIsDressed(t *testing.T) {
	for text, want := range map[string]string{
		"倉庫,商品編碼,庫存數量":                       "倉庫|商品編碼|庫存數量 []",
		"*SKU,数量(件),仓库【必填】":                  "仓库【必填】|*SKU|数量(件) []",
		"货号/SKU,\"数量\nQuantity\",仓库 Manager": "|货号/SKU|数量\nQuantity [\"仓库 Manager\"]",
		"sku,数量（箱）,数量（件）":                    `|sku|数量（件） ["数量（箱）"]`,
		"sku,Quantity (old),数量":              `|sku|数量 ["Quantity (old)"]`,
		"货号,sku,数量,库存数量":                     `|sku|库存数量 ["货号" "数量"]`,
		"sku,,quantity,,Status\nA,x,1,,on":   `|sku|quantity ["Status" column B (no header)]`,
		"商品编码,货号,数量":                         `both "商品编码" and "货号" could be the sku: choose one with --columns sku=HEADER`,
		"sku,数量(甲),数量(乙)":                    `both "数量(甲)" and "数量(乙)" could be the quantity: choose one with --columns quantity=HEADER`,
	} {
		if got := found(t, text, nil); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestARemarkThatChangesAColumnsMeaningIsNotDropped(t *testing.T) {
	for _, header := range []string{"数量(箱)", "數量（在途）", "数量(单位:万)", "Quantity (cartons)", "Quantity [reserved]", "Quantity (per box)"} {
		if got := found(t, "sku,"+header, nil); !strings.Contains(got, "has no column quantity") {
			t.Errorf("%s: got %s", header, got)
		}
	}
}

func TestColumnsThatAreNotNamedAreFoundAsUsual(t *testing.T) {
	for _, c := range []struct{ field, header, text, want string }{
		{"sku", "Code", "仓库,Code,数量", "仓库|Code|数量 []"},
		{"sku", "货号", "商品编码,货号,数量", `|货号|数量 ["商品编码"]`},
		{"sku", "仓库", "仓库,sku,数量", `|仓库|数量 ["sku"]`},
		{"sku", "Code*", "Code 2,Code*,数量", `|Code*|数量 ["Code 2"]`},
		{"quantity", "数量(箱)", "sku,数量(箱)", "|sku|数量(箱) []"},
		{"warehouse", "", "仓库,sku,数量", `|sku|数量 ["仓库"]`},
	} {
		if got := found(t, c.text, map[string]string{c.field: c.header}); got != c.want {
			t.Errorf("%v: got %s", c, got)
		}
	}
}

func TestNoHeaderShowsWhatTheFileHasAndWhatToPass(t *testing.T) {
	for text, want := range map[string]string{
		"Code,Product Name,Price,Quantity\nA,Cup,1,2\n": `the header on line 1 has no column sku: it has "Code", "Product Name", "Price", "Quantity"; ` +
			"say which is which with --columns sku=HEADER",
		"Bestand\n\nArtikel;Menge\nA;1\n": `no header in the first 50 rows has the column sku or quantity: line 3 has "Artikel", "Menge"; ` +
			"say which is which with --columns sku=HEADER,quantity=HEADER",
		"product_name,price,quantity\n": `the header on line 1 has no column sku: it has "product_name", "price", "quantity"; ` +
			"say which is which with --columns sku=HEADER (if it is meant as a platform's export, it has no column seller_sku)",
	} {
		if got := found(t, text, nil); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
