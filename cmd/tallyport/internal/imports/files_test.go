package imports

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	"github.com/tallyport/tallyport/pkg/sku"
)

// A fileCase has a file's lines with " / " between them. It wants what is read, or a part of a note.
type fileCase struct{ lines, columns, want, note string }

// checkFiles hands read each case's file, with the options and the report of an import.
func checkFiles(t *testing.T, cases []fileCase, read func(path string, o Options, r *report) ([]string, error)) {
	t.Helper()
	for _, c := range cases {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, []byte(strings.ReplaceAll(c.lines, " / ", "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
		options := Options{Columns: map[string]string{}}
		if field, header, given := strings.Cut(c.columns, "="); given {
			options.Columns[field] = header
		}
		var notes strings.Builder
		r := &report{out: bufio.NewWriter(&notes)}

		rows, err := read(path, options, r)

		r.flush()
		if err != nil || r.badRows > 0 {
			rows = nil
		}
		said := fmt.Sprint(notes.String(), err)
		if got := strings.Join(rows, " "); got != c.want || !strings.Contains(said, c.note) {
			t.Errorf("%s: got %q and %q, want %q and %q", c.lines, got, said, c.want, c.note)
		}
	}
}

func readPackingList(path string, o Options, r *report) (rows []string, err error) {
	lines, err := Packing{}.readLines(path, o, r)
	for _, line := range lines {
		text := fmt.Sprint(line.GetSku(), "=", line.GetQuantity())
		if line.GetCartonId() != "" {
			text += "@" + line.GetCartonId()
		}
		if value := line.GetDeclaredValue(); value != nil {
			text += fmt.Sprint("*", value.GetAmount(), value.GetCurrency())
		}
		rows = append(rows, text)
	}
	return rows, err
}

func TestAPackingListInChineseIsRead(t *testing.T) {
	checkFiles(t, []fileCase{
		{lines: "商品编码,数量 / CUP,4 / CUP,5 / CUP 汇总,9", want: "CUP=4 CUP=5", note: `line 4: left out as a total: "CUP 汇总"`},
		{lines: "箱號,*庫存SKU,發貨數量（件）,申報單價,幣種 / C1,CUP,4,¥14.99,人民幣", want: "CUP=4@C1*1499CNY"},
		{lines: "SKU,品名,数量,申报单价(USD),毛重 / CUP,杯,4,$1.20,3", want: "CUP=4*120USD", note: `columns not read: "品名", "毛重"`},
		{lines: "SKU,数量,单价,币种 / CUP,4,$1.20,CNY", note: "marked $, but the currency is CNY"},
		{lines: "商品编码,商家编码,数量 / CUP,C,4", note: `both "商品编码" and "商家编码" could be the sku`},
	}, readPackingList)
}

func TestCartonsAreNeverTakenForUnits(t *testing.T) {
	checkFiles(t, []fileCase{
		{lines: "SKU,箱数,每箱数量 / CUP,5,24 / Total,5,", want: "CUP=120"},
		{lines: "SKU,CTNS,PCS/CTN,Qty / CUP,5,24,120", want: "CUP=120"},
		{lines: "SKU,箱数,数量,总数量 / CUP,5,24,120", want: "CUP=120"},
		{lines: "SKU,箱数,数量 / CUP,1,24", want: "CUP=24"},
		{lines: "箱号,SKU,单箱数量 / C-1,CUP,24", want: "CUP=24@C-1"},
		{lines: "SKU,箱数,数量 / CUP,5,24", note: "--columns 'units_per_carton=数量' or 'total_quantity=数量'"},
		{lines: "SKU,箱数,数量 / CUP,5,24", columns: "units_per_carton=数量", want: "CUP=120"},
		{lines: "SKU,箱数,数量 / CUP,5,24", columns: "total_quantity=数量", want: "CUP=24"},
		{lines: "SKU,箱数,每箱数量,数量 / CUP,5,24,24", note: `数量 is "24", but 箱数 times 每箱数量 is 120`},
		{lines: "箱号,SKU,每箱数量 / 1-5,CUP,24", note: "no number of cartons"},
		{lines: "SKU,数量,单位 / CUP,5,箱", note: "stock is kept in single units"},
		{lines: "SKU,数量,单位 / CUP,5,箱", columns: "unit=", want: "CUP=5"},
		{lines: "箱号,SKU,数量(箱) / C1,CUP,5", note: "has no column quantity"},
		{lines: "SKU,箱数,每箱数量 / CUP,1000000,1000000", note: "quantity"},
	}, readPackingList)
}

func TestAStatementCountsOnlyWhatWasPaidToBuyers(t *testing.T) {
	checkFiles(t, []fileCase{
		{lines: "訂單號,交易類型,金額(元),幣種 / 1,退款,-¥14.99,CNY / 1,優惠券,-3,CNY / 2,佣金,-1,CNY / 合計,,-18.99,", want: "1:1499CNY 1:300CNY", note: "line 5: left out as a total"},
		{lines: "order,type,amount / 1,refund,$5 / 1,Refund fee,$1 / ,Total,$6", want: "1:500USD"},
		{lines: "订单号,类型,金额,状态 / 1,退款,5,退款成功 / 2,退款,7,退款失败", want: "1:500USD", note: `line 3: skipped: 状态 is "退款失败"`},
		{lines: "order,type,amount,status / 1,refund,5,pending", note: "does not say whether it was paid"},
		{lines: "order,type,amount,status / 1,refund,5,pending", columns: "status=", want: "1:500USD"},
		{lines: "order,type,amount / 1,Refund reversal,5", note: "net a reversal"},
		{lines: "订单号,类型,收支,金额 / 1,退款,收入,5", note: "net a reversal"},
		{lines: "店铺,订单号,类型,金额 / 甲店,1,退款,5 / 乙店,2,退款,7", note: `店铺 is "乙店" after "甲店"`},
		{lines: "订单号,类型,金额,退款金额 / 1,退款,20,5", note: "could be the amount"},
	}, func(path string, o Options, r *report) (rows []string, err error) {
		file := &statementFile{Statement: &Statement{Channel: "shop", Currency: "USD"}, report: r}
		err = o.eachRow(path, statementLayouts, r, file.read)
		for _, line := range file.lines {
			rows = append(rows, fmt.Sprint(line.GetOrderId(), ":", line.GetAmount().GetAmount(), line.GetAmount().GetCurrency()))
		}
		return rows, err
	})
}

// tikTokTemplate is filled in with one product, below its example.
const tikTokTemplate = "category,product_name,price,quantity,seller_sku / V5.0.2,create_product,metric / Category,Product name,Price,Quantity,Seller SKU / " +
	"Mandatory,Mandatory,Mandatory,Mandatory,Optional / Pick one,Up to 255 characters,Local currency,In stock,Your own code / " +
	"Shirts,A shirt,19.99,100,SHIRT-01 / Cups,Blue cup,4.99,7,cup"

func TestListingsAreReadFromERPsAndTemplates(t *testing.T) {
	checkFiles(t, []fileCase{
		{lines: "店铺,平台SKU,库存SKU,数量,仓位 / 甲店,cup-6,CUP,6,A1 / 合计,,,6,", want: "cup-6:[6 x CUP]", note: `columns not read: "仓位"`},
		{lines: "MSKU,SKU,品名 / cup,CUP,杯", want: "cup:[1 x CUP]"},
		{lines: "線上商品編碼,商品編碼,組合數量 / cup-2,CUP,2", want: "cup-2:[2 x CUP]"},
		{lines: "店铺,平台SKU,库存SKU / 甲店,a,CUP / 乙店,b,CUP", note: "import each shop's rows into its own channel"},
		{lines: "Code,Product Name,Quantity / a,Cup,1", note: `it has "Code", "Product Name", "Quantity"; say which is which with --columns listing=HEADER,sku=HEADER`},
		{lines: tikTokTemplate, want: "cup:[]", note: "line 6: left out as the template's example"},
	}, func(path string, o Options, r *report) (rows []string, err error) {
		run := &listingsRun{Listings: &Listings{Channel: "shop"}, report: r, byCode: map[sku.Listing]*listing{}}
		err = o.eachRow(path, listingLayouts, r, run.read)
		for _, l := range run.listings {
			var parts []component
			for _, p := range l.parts {
				parts = append(parts, p.component)
			}
			rows = append(rows, fmt.Sprint(l.code, ":", parts))
		}
		return rows, err
	})
}

func TestATemplatesExampleIsNotStock(t *testing.T) {
	checkFiles(t, []fileCase{
		{lines: tikTokTemplate, want: "cup", note: "line 6: left out as the template's example"},
	}, func(path string, o Options, r *report) (rows []string, err error) {
		err = o.eachRow(path, stockLayouts, r, func(row *table.Row) error {
			rows = append(rows, row.Text(fieldListing))
			return nil
		})
		return rows, err
	})
}
