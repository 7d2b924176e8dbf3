package table

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

var counts = []Layout{{Columns: map[Field][]string{"sku": {"sku"}, "quantity": {"quantity"}}, Required: [][]Field{{"sku"}, {"quantity"}}}}

func write(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// read gives each row as SKU=quantity, or as its line and fault.
func read(path, charset string) string {
	table, err := Open(path, Options{Encoding: charset}, counts)
	if err != nil {
		return err.Error()
	}
	defer table.Close()
	var rows []string
	for row, err := range table.Rows() {
		if err != nil {
			return err.Error()
		}
		text := fmt.Sprint(row.Master("sku"), "=", row.Quantity("quantity"))
		if row.Err() != nil {
			text = fmt.Sprint("line ", row.Line, ": ", row.Err())
		}
		rows = append(rows, text)
	}
	return strings.Join(rows, " ")
}

func encoded(e encoding.Encoding, text string) string {
	bytes, _ := e.NewEncoder().String(text)
	return bytes
}

const (
	clean     = "sku,quantity\n杯-1,1200\n007,12\n"
	cleanRows = "杯-1=1200 007=12"
)

func TestAFileAsPeopleSaveItReadsLikeACleanOne(t *testing.T) {
	for name, content := range map[string]string{
		"clean":           clean,
		"BOM":             "\uFEFF" + clean,
		"UTF-16":          encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), strings.ReplaceAll(clean, ",", "\t")),
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"CR CR LF":        "sku,\"quantity\"\r\r\n杯-1,\"1200\"\r\r\n007,\"12\"\r\r\n",
		"units":           "*SKU,Quantity (pcs)\n杯-1,\"1,200件\"\n007,12 pcs\n",
		"signature":       "sku,quantity,note\n杯-1,1200,\n007,12,\n制表：仓库,,\n",
		"semicolons":      "sep=;\n\"sku\";\"quantity\"\n杯-1;1.200,00\n007;12,0",
		"header spelling": " Quantity ,note,S.K.U.\n1200,,杯-1\n12,,007\n",
		"title rows":      "Stock, by SKU\n\n,,\n" + clean,
		"empty rows":      "sku,quantity\n\n杯-1,1200\n,\n \n007,12,,\n",
		"numbers":         "sku,quantity\n杯-1,\"1,200\"\n007,12.0\n",
		"kept as text":    "sku,quantity\n\"=\"\"杯-1\"\"\",1200\n'007,１２\n",
		"multi-line cell": "note,sku,quantity\n\"a,\nb\",杯-1,1200\n12\" wide,007,12\n",
		"space and quote": "sku, quantity\n杯-1, \"1,200\"\n007, 12\n",
		"joined exports":  "sku,quantity\n杯-1,1200\n\uFEFFsku,quantity\n007,12\n",
		"junk last line":  clean + "\x00\x00\x1a",
		"closing remark":  clean + "\nEnd of report\n",
		"total":           clean + "Total,\"1,212\"\n",
	} {
		if got := read(write(t, content), ""); got != cleanRows {
			t.Errorf("%s: got %s", name, got)
		}
	}
	if got := read(write(t, encoded(simplifiedchinese.GBK, clean)), "gbk"); got != cleanRows {
		t.Errorf("GBK: got %s", got)
	}
}

func TestWhatCannotBeReadIsNamedWithItsLine(t *testing.T) {
	for want, content := range map[string]string{
		"line 2: the text is not UTF-8":                 encoded(simplifiedchinese.GBK, clean),
		"line 100004: the text is not UTF-8":            clean + strings.Repeat("A,1\n", 100_000) + "\xff,1\n",
		"no header in the first 50 rows":                "",
		"the header on line 2 has no column quantity":   "Stock\nsku;count\n",
		`has the column "sku" twice`:                    "sku,SKU,quantity\n",
		"line 3: a cell starts with a quote":            "sku,quantity,note\nA,1,\nB,1,\"open\nC,1,\n",
		"line 5: quantity is blank":                     "sku,quantity,note\n\nA,1,\"x\ny\"\nB,,\n",
		"line 2: quantity is blank":                     "sku,quantity\nMUG 1,\n",
		`line 2: quantity "1.200" could have a decimal`: "sku,quantity\nA,1.200\n",
		`line 2: quantity "1,200" could have a decimal`: "sku;quantity\nA;1,200\n",
		`line 2: quantity "1.5" is not a whole number`:  "sku,quantity\nA,1.5\n",
		"is more than 1000000000":                       "sku,quantity\nA,99999999999999999999\n",
		"this is a web page or XML":                     "<html><table><tr><td>sku</td><td>quantity</td></tr></table></html>",
		"this is an old or password-protected Excel":    string(oleMagic),
		`line 3: quantity "2箱" is not a number`:         "sku,quantity\r\r\nA,1\r\r\nB,2箱\r\r\n",
		"line 2: the row is longer than 4 MiB":          "sku,quantity\n" + strings.Repeat("x", 5<<20),
	} {
		if got := read(write(t, content), ""); !strings.Contains(got, want) {
			t.Errorf("got %.200s, want %s", got, want)
		}
	}
}

func TestNumbersWithOneReading(t *testing.T) {
	for text, want := range map[string]int64{
		"0": 0, "0.000": 0, "+5": 5, "-3": -3, "−3": -3, "(3)": -3, "3-": -3, "012": 12, "1200.000": 1200,
		"1,200.00": 1200, "1\u00a0200": 1200, "1'200": 1200, "1.200.000": 1_200_000, "12,00,000": 1_200_000,
	} {
		if got, err := (numberStyle{}).parse(text, 0); got != want || err != nil {
			t.Errorf("%q: got %d, %v", text, got, err)
		}
	}
}

func TestATimeIsReadOnlyIfItIsOneMoment(t *testing.T) {
	east := Clock{Zone: time.FixedZone("", 8*3600)}
	for _, c := range []struct {
		text  string
		clock Clock
		want  string
	}{
		{"2026-06-01T10:00:00.5Z", east, "2026-06-01T10:00:00.5Z"},
		{"2026-06-01 10:00:00 -0700", Clock{}, "2026-06-01T17:00:00Z"},
		{"2026/6/1 10:00", east, "2026-06-01T02:00:00Z"},
		{"13.06.2026", east, "2026-06-12T16:00:00Z"},
		{"06/13/2026 1:00:00 pm", east, "2026-06-13T05:00:00Z"},
		{"01/06/2026 10:00", Clock{Zone: time.UTC, DayFirst: true}, "2026-06-01T10:00:00Z"},
		{"2026年12月1日 09:05", east, "2026-12-01T01:05:00Z"},
		{"2026年12月01日9时5分7秒", east, "2026-12-01T01:05:07Z"},
		{"２０２６年１２月１日（星期二）下午3點", east, "2026-12-01T07:00:00Z"},
		{"26年12月1号 上午12:30", east, "2026-11-30T16:30:00Z"},
		{"2026/12/1 下午 03:05:00", east, "2026-12-01T07:05:00Z"},
		{"2026/12/1 下午15时05分", east, "2026-12-01T07:05:00Z"},
		{"2026-12-01 09:05 GMT+8", Clock{}, "2026-12-01T01:05:00Z"},
		{"Dec 1, 2026 9:05 AM", east, "2026-12-01T01:05:00Z"},
		{"01-Dec-2026", east, "2026-11-30T16:00:00Z"},
		{"20261201", east, "2026-11-30T16:00:00Z"},
		{"01/06/2026 10:00", east, "pass --date-order."},
		{"01/06/2026 10:00 UTC", Clock{}, "pass --date-order."},
		{"26/12/01", east, "pass --date-order."},
		{"2026-06-01 10:00", Clock{}, "pass --timezone."},
		{"01/06/2026 10:00", Clock{DayFirst: true}, "pass --timezone."},
		{"01/06/2026 10:00", Clock{}, "pass --date-order and --timezone."},
		{"13/06/2026", Clock{Zone: time.UTC, MonthFirst: true}, "is not a time"},
		{"2026-02-30T10:00:00Z", east, "is not a time"},
	} {
		at, err := c.clock.Parse(c.text)
		if got := fmt.Sprint(at.UTC().Format(time.RFC3339Nano), " ", err, "."); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.text, got, c.want)
		}
	}
}

func TestADateIsToldFromItsMidnight(t *testing.T) {
	for text, want := range map[string]bool{
		"2026-12-01": true, "2026年12月1日": true, "01/02/2026": true,
		"2026-12-01 00:00": false, "2026年12月1日0时": false, "": false, "soon": false,
	} {
		if got := IsDateOnly(text); got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}

// firstRow opens text in a layout, and returns its first row of data.
func firstRow(t *testing.T, path string, layout Layout) *Row {
	table, err := Open(path, Options{}, []Layout{layout})
	if err != nil {
		t.Fatal(err)
	}
	defer table.Close()
	for row, err := range table.Rows() {
		if err != nil {
			t.Fatal(err)
		}
		return row
	}
	t.Fatal("the file has no rows")
	return nil
}

func TestAnUnknownWordIsQuotedWhole(t *testing.T) {
	const status = "Pesanan diterima, namun Pembeli masih dapat mengajukan pengembalian hingga 2026-12-01."
	layout := Layout{Columns: map[Field][]string{"sku": {"sku"}, "status": {"status"}}, Required: [][]Field{{"status"}}}
	row := firstRow(t, write(t, "sku;status\nA;"+status+"\n"), layout)

	row.Says("status")

	for _, message := range []string{fmt.Sprint(row.Err()), row.Describe("status")} {
		if !strings.Contains(message, status) {
			t.Errorf("got %s", message)
		}
	}
}

var priced = Layout{Columns: map[Field][]string{"sku": {"sku"}, "price": {"price"}, "currency": {"currency"}}, Required: [][]Field{{"price"}}}

func price(row *Row, fallback string) string {
	amount, currency := row.Money("price", "currency", fallback)
	if row.Err() != nil {
		return row.Err().Error()
	}
	return fmt.Sprint(amount, " ", currency)
}

func TestAnAmountsMarkMustAgreeWithItsCurrency(t *testing.T) {
	for _, c := range []struct{ header, amount, currency, flag, want string }{
		{"price", "¥14.99", "CNY", "", "1499 CNY"},
		{"price", "￥1,499.00", "", "cny", "149900 CNY"},
		{"price", "¥1,499", "JPY", "CNY", "1499 JPY"},
		{"price", "$14.99", "", "SGD", "1499 SGD"},
		{"price", "-$14.99", "USD", "", "-1499 USD"},
		{"price", "$-14.99", "USD", "", "-1499 USD"},
		{"price", "($14.99)", "USD", "", "-1499 USD"},
		{"price", "14,99 €", "", "", "1499 EUR"},
		{"price", "US$ 14.99", "", "", "1499 USD"},
		{"price", "14.99 USD", "", "", "1499 USD"},
		{"price", "14.99元", "人民幣", "", "1499 CNY"},
		{"price", "14.99", "RMB", "", "1499 CNY"},
		{"price (USD)", "14.99", "", "", "1499 USD"},
		{"price（元）", "14.99", "", "USD", `price（元） is "14.99" and marked 元, but the currency is USD`},
		{"price", "¥14.99", "USD", "", `price is "¥14.99" and marked ¥, but the currency is USD`},
		{"price", "HK$14.99", "", "USD", `price is "HK$14.99" and marked HK$, but the currency is USD`},
		{"price", "$14.99", "", "", "its value needs a currency such as USD, in a column currency or with --currency"},
		{"price", "14.99", "$", "", `the currency "$" is not a code such as USD`},
		{"price", "1.5万", "CNY", "", `price "1.5万" is not a number`},
	} {
		row := firstRow(t, write(t, fmt.Sprintf("sku\t%s\tcurrency\nA\t%s\t%s\n", c.header, c.amount, c.currency)), priced)
		if got := price(row, c.flag); got != c.want {
			t.Errorf("%v: got %s", c, got)
		}
	}
}
