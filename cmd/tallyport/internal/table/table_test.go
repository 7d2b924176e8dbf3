package table

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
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

func TestAWorkbooksCellsAreReadAsTheyAreShown(t *testing.T) {
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "file.xlsx")
	padded, _ := book.NewStyle(&excelize.Style{CustomNumFmt: new("000")})
	grouped, _ := book.NewStyle(&excelize.Style{NumFmt: 4})
	for cell, value := range map[string]any{"B3": "SKU", "C3": "Quantity", "B4": 7, "C4": 1200, "B6": 4006381333931, "C6": 1, "E6": "note", "B7": 1234567890123456789, "C7": 1} {
		_ = book.SetCellValue("Sheet1", cell, value)
	}
	_, _ = book.SetCellStyle("Sheet1", "B4", "B4", padded), book.SetCellStyle("Sheet1", "C4", "C4", grouped)
	if err := book.SaveAs(path); err != nil {
		t.Fatal(err)
	}
	if got, want := read(path, ""), "007=1200 4006381333931=1 line 7: SKU"; !strings.HasPrefix(got, want) || !strings.Contains(got, "rounded") {
		t.Errorf("got %s, want %s and a rounded number", got, want)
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
		{"01/06/2026 10:00", east, "--date-order"},
		{"2026-06-01 10:00", Clock{}, "--timezone"},
		{"13/06/2026", Clock{Zone: time.UTC, MonthFirst: true}, "is not a time"},
		{"2026-02-30T10:00:00Z", east, "is not a time"},
	} {
		at, err := c.clock.Parse(c.text)
		if got := fmt.Sprint(at.UTC().Format(time.RFC3339Nano), " ", err); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.text, got, c.want)
		}
	}
}
