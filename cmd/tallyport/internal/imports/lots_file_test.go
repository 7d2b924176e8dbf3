package imports

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
)

func readLabels(clock table.Clock) func(string, Options, *report) ([]string, error) {
	layouts := []table.Layout{{Columns: withLots(columns{fieldSKU: {"sku"}}), Required: required{{fieldSKU}}}}
	return func(path string, o Options, r *report) (labels []string, err error) {
		err = o.eachRow(path, layouts, r, func(row *table.Row) error {
			label := labelOf(row, clock)
			if r.good(row) {
				labels = append(labels, fmt.Sprint(label.Lot, "@", label.Expiry))
			}
			return nil
		})
		return labels, err
	}
}

func TestLotsAreReadAsText(t *testing.T) {
	checkFiles(t, []fileCase{
		{lines: "SKU,Lot No.,Best Before / A,0042,2027-03-01 / A,'007, / A,,2027-03-01", want: "0042@2027-03-01 007@ 2027-03-01@2027-03-01"},
		{lines: "SKU,批次號,生產批號,限用日期(年月日) / A,IN-1,Ｌ７,2027-03-01", want: "L7@2027-03-01"},
		{lines: "SKU,批次,失效日期 / A,-,- / A,N/A,无 / A,无,长期 / A,默认批次,9999-12-31 / A,/,0000-00-00 00:00:00", want: "@ @ @ @ @"},
		{lines: "SKU,入库批次,批次数,生产日期,保质期,有效期(月),Expiry (days) / A,3,2,2026-01-01,36,36,90", want: "@"},
		{lines: "SKU,有效期 / A,36个月", note: "is a shelf life"},
		{lines: "SKU,Batch / A,2.4E+09", note: "a spreadsheet has rounded"},
	}, readLabels(table.Clock{}))
}

func TestExpiryDatesAreReadAsPeopleWriteThem(t *testing.T) {
	var cases []fileCase
	for want, spellings := range map[string][]string{
		"2027-03-01": {"2027/3/1", "2027.03.01", "20270301", "2027年3月1日", "2027-03-01 23:59:59", "1-Mar-2027", "01MAR2027", "1-Mar-27", "46447", "'2027-03-01"},
		"2028-02-29": {"2028-02", "2028/2", "2028.02", "202802", "2028年2月", "02/2028", "Feb 2028", "FEB-28"},
	} {
		for _, spelling := range spellings {
			cases = append(cases, fileCase{lines: "sku,lot,expiry / A,L," + spelling, want: "L@" + want})
		}
	}
	checkFiles(t, append(cases, []fileCase{
		{lines: "sku,lot,expiry / A,L,03/04/2027 / A,M,25/04/2027", want: "L@2027-04-03 M@2027-04-25"},
		{lines: "sku,lot,expiry / A,L,03/04/2027 / A,M,4/25/2027", want: "L@2027-03-04 M@2027-04-25"},
		{lines: "sku,lot,expiry / A,L,03/04/2027 / A,M,2027-04-25", note: "pass --date-order"},
		{lines: "sku,lot,expiry / A,L,03/04/2027 / A,M,4/25/2027 / A,N,25/4/2027", note: "pass --date-order"},
		{lines: "sku,lot,expiry / A,L,27/03/01", note: "pass --date-order"},
		{lines: "sku,lot,expiry / A,L,2027.1", note: "October with its zero dropped"},
		{lines: "sku,lot,expiry / A,L,270301", note: "is not a date"},
		{lines: "sku,lot,expiry / A,L,2027-02-30", note: "is not a date"},
	}...), readLabels(table.Clock{}))
	checkFiles(t, []fileCase{{lines: "sku,lot,expiry / A,L,03/04/2027", want: "L@2027-04-03"}}, readLabels(table.Clock{DayFirst: true}))
}

func TestAWorkbooksMonthEndsOnItsLastDay(t *testing.T) {
	const firstOfMarch2027 = 46447
	book := excelize.NewFile()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(book.SetSheetRow("Sheet1", "A1", &[]any{"sku", "lot", "expiry"}))
	for i, format := range []excelize.Style{{NumFmt: 14}, {NumFmt: 17}, {CustomNumFmt: new(`yyyy"年"m"月"`)}, {CustomNumFmt: new("yyyy.mm.dd")}} {
		style, err := book.NewStyle(&format)
		check(err)
		check(book.SetSheetRow("Sheet1", fmt.Sprint("A", i+2), &[]any{"A", 240301, firstOfMarch2027}))
		check(book.SetCellStyle("Sheet1", fmt.Sprint("C", i+2), fmt.Sprint("C", i+2), style))
	}
	path := filepath.Join(t.TempDir(), "lots.xlsx")
	check(book.SaveAs(path))

	labels, err := readLabels(table.Clock{})(path, Options{}, newReport())

	check(err)
	if got, want := fmt.Sprint(labels), "[240301@2027-03-01 240301@2027-03-31 240301@2027-03-31 240301@2027-03-01]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
