package table

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

// shown is a value in a number format: a built-in one by its id, or one that is spelled out.
type shown struct {
	value  any
	id     int
	format string
}

type formula string

// saved has a library write rows as a workbook, after edit has had its turn.
func saved(t *testing.T, rows [][]any, edit func(*excelize.File) error) string {
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "file.xlsx")
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	for line, row := range rows {
		for column, value := range row {
			name := fmt.Sprintf("%c%d", 'A'+column, line+1)
			switch v := value.(type) {
			case shown:
				style := &excelize.Style{NumFmt: v.id}
				if v.format != "" {
					style.CustomNumFmt = &v.format
				}
				id, err := book.NewStyle(style)
				check(err)
				check(book.SetCellValue("Sheet1", name, v.value))
				check(book.SetCellStyle("Sheet1", name, name, id))
			case formula:
				check(book.SetCellFormula("Sheet1", name, string(v)))
			default:
				check(book.SetCellValue("Sheet1", name, v))
			}
		}
	}
	if edit != nil {
		check(edit(book))
	}
	check(book.SaveAs(path))
	return path
}

func TestAWorkbooksCellsAreReadByTheirValues(t *testing.T) {
	for _, c := range []struct {
		sku, quantity any
		want          string
	}{
		{"A", shown{value: 1200, format: `#,##0"件"`}, "A=1200"},
		{"A", shown{value: 1200, format: `0.0,"K"`}, "A=1200"},
		{"A", shown{value: 1200, id: 11}, "A=1200"},
		{"A", 0.1 * 3 * 40 * (1 + 2e-16), "A=12"},
		{shown{value: 7, format: "000"}, 1, "007=1"},
		{shown{value: 12345, format: "000"}, 1, "12345=1"},
		{shown{value: 12034, format: `"A-"000\-000`}, 1, "A-012-034=1"},
		{shown{value: 7, format: `0_);[Red]\(0\)`}, 1, "7=1"},
		{shown{value: 2001, id: 4}, 1, "2001=1"},
		{shown{value: 2001, format: "#,##0.00"}, 1, "2001=1"},
		{shown{value: 4006381333931, id: 11}, 1, "4006381333931=1"},
		{1234567890123456, 1, `line 2: sku "1.23456789012346E+15" is a number that a spreadsheet has rounded`},
		{shown{value: 1234567890123456789, id: 1}, 1, `line 2: sku "1.23456789012346E+18" is a number that a spreadsheet has rounded`},
		{shown{value: 46054, id: 16}, 1, "line 2: sku is the date 2026-02-01"},
		{"A", shown{value: 11.625, id: 1}, `line 2: quantity "11.625" is not a whole number`},
		{"A", formula("1+1"), "line 2: column B has a formula that was saved without its result"},
	} {
		got := read(saved(t, [][]any{{"sku", "quantity"}, {c.sku, c.quantity, "a note"}}, nil), "")
		isFault := strings.HasPrefix(c.want, "line") && strings.HasPrefix(got, c.want)
		if got != c.want && !isFault {
			t.Errorf("%v: got %s", c, got)
		}
	}
}

func TestADateCellKeepsItsTimeInAnyFormat(t *testing.T) {
	const day, morning = 46357, 46357.378472222222
	timed := Layout{Columns: map[Field][]string{"time": {"time"}}, Required: [][]Field{{"time"}}}
	from1904 := func(book *excelize.File) error {
		return book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)})
	}
	for _, c := range []struct {
		cell     shown
		edit     func(*excelize.File) error
		want     string
		dateOnly bool
	}{
		{cell: shown{value: morning, format: `yyyy年m月d日`}, want: "2026-12-01 09:05:00"},
		{cell: shown{value: morning, format: `yyyy"年"m"月"d"日";@`}, want: "2026-12-01 09:05:00"},
		{cell: shown{value: morning, format: `[$-F800]dddd\,\ mmmm\ dd\,\ yyyy`}, want: "2026-12-01 09:05:00"},
		{cell: shown{value: morning, format: `[DBNum1][$-804]上午/下午h"时"mm"分"`}, want: "2026-12-01 09:05:00"},
		{cell: shown{value: morning, id: 14}, want: "2026-12-01 09:05:00"},
		{cell: shown{value: morning, id: 31}, want: "2026-12-01 09:05:00"},
		{cell: shown{value: morning - 1462, id: 22}, edit: from1904, want: "2026-12-01 09:05:00"},
		{cell: shown{value: day, format: "dd/mm/yy"}, want: "2026-12-01 00:00:00", dateOnly: true},
		{cell: shown{value: day, format: "dd/mm/yy hh:mm"}, want: "2026-12-01 00:00:00"},
	} {
		row := firstRow(t, saved(t, [][]any{{"time"}, {c.cell, "a note"}}, c.edit), timed)
		at, unclear := row.Time("time", Clock{Zone: time.UTC})
		if got := at.Format(time.DateTime + ".999"); got != c.want || row.DateOnly("time") != c.dateOnly {
			t.Errorf("%v: got %s, date only %t, %v, %v", c.cell, got, row.DateOnly("time"), unclear, row.Err())
		}
	}
}

func TestTheCurrencyThatAFormatShowsCounts(t *testing.T) {
	for format, want := range map[string]string{
		`"$"#,##0.00`: "1499 USD", `[$$-409]#,##0.0`: "1499 USD", `"¥"#,##0.00`: "marked ¥, but", `#,##0.00\ [$€-407]`: "marked €, but",
	} {
		row := firstRow(t, saved(t, [][]any{{"sku", "price"}, {"A", shown{value: 14.99, format: format}}}, nil), priced)
		if got := price(row, "USD"); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", format, got)
		}
	}
}

func TestACellMergedDownFillsItsRowsButIsCountedOnce(t *testing.T) {
	const merged = "quantity is merged over several rows, so it could be for each or for all: give each row its own"
	header := []any{"sku", "quantity", "note"}
	for _, c := range []struct {
		rows   [][]any
		ranges string
		want   string
	}{
		{[][]any{header, {"A", 4}, {nil, 5}, {"B", 6}}, "A2:A3", "A=4 A=5 B=6"},
		{[][]any{header, {"A", 4, "x"}, {nil, nil, "y"}, {"B", 6}}, "A2:A3 B2:B3", "A=4 B=6"},
		{[][]any{header, {"A", 4}, {"B"}, {"C", 6}}, "B2:B3", "line 2: " + merged + " line 3: " + merged + " C=6"},
		{[][]any{header, {nil, nil, "in English"}, {"A", 4}}, "A1:A2 B1:B2", "A=4"},
		{[][]any{header, {"A", 4}, {nil, 5}, {nil, 9, "小计"}}, "A2:A4", "A=4 A=5"},
	} {
		path := saved(t, c.rows, func(book *excelize.File) error {
			for each := range strings.FieldsSeq(c.ranges) {
				from, to, _ := strings.Cut(each, ":")
				if err := book.MergeCell("Sheet1", from, to); err != nil {
					return err
				}
			}
			return nil
		})
		if got := read(path, ""); got != c.want {
			t.Errorf("%v: got %s", c, got)
		}
	}
}

// xmlPart is text with a stretch in the middle that is repeated for some MiB.
type xmlPart struct {
	start, repeated string
	mebibytes       int
	end             string
}

// deflated compresses one MiB of the stretch and copies the result, which takes no time.
func (p xmlPart) deflated() (packed []byte, size uint64, checksum uint32) {
	add := func(text string, times int) {
		var piece bytes.Buffer
		deflater, _ := flate.NewWriter(&piece, flate.BestSpeed)
		_, _ = io.WriteString(deflater, text) // a buffer takes everything
		_ = deflater.Flush()
		raw := []byte(text)
		for range times {
			packed = append(packed, piece.Bytes()...)
			size += uint64(len(raw))
			checksum = crc32.Update(checksum, crc32.IEEETable, raw)
		}
	}
	add(p.start, 1)
	if p.mebibytes > 0 {
		add(strings.Repeat(p.repeated, (1<<20)/len(p.repeated)), p.mebibytes)
	}
	add(p.end, 1)
	const lastBlock = "\x03\x00"
	return append(packed, lastBlock...), size, checksum
}

const (
	sheetStart = `<worksheet><sheetData><row><c t="str"><v>sku</v></c><c t="str"><v>quantity</v></c></row>`
	sheetEnd   = `</sheetData></worksheet>`
)

// assembled makes a workbook of the parts sheet, strings and styles, as no library would write them.
func assembled(t testing.TB, parts map[string]xmlPart) []byte {
	all := map[string]xmlPart{
		"_rels/.rels": {start: `<Relationships><Relationship Id="1" Type="x/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
		"xl/_rels/workbook.xml.rels": {start: `<Relationships><Relationship Id="1" Type="x/worksheet" Target="/xl/sheet.xml"/>` +
			`<Relationship Id="2" Type="x/sharedStrings" Target="strings.xml"/><Relationship Id="3" Type="x/styles" Target="styles.xml"/></Relationships>`},
		"xl/workbook.xml": {start: `<workbook><sheets><sheet name="Stock" r:id="1"/></sheets></workbook>`},
		"xl/sheet.xml":    {start: sheetStart + sheetEnd},
	}
	for name, part := range parts {
		all["xl/"+name+".xml"] = part
	}
	var file bytes.Buffer
	zipped := zip.NewWriter(&file)
	for name, part := range all {
		packed, size, checksum := part.deflated()
		to, err := zipped.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, CRC32: checksum, CompressedSize64: uint64(len(packed)), UncompressedSize64: size})
		if err == nil {
			_, err = to.Write(packed)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := zipped.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestASecondSheetWithAHeaderIsNeverPassedOverInSilence(t *testing.T) {
	twice := func(header ...any) string {
		return saved(t, [][]any{header}, func(book *excelize.File) error {
			_, err := book.NewSheet("More")
			return errors.Join(err, book.SetSheetRow("More", "A1", &header))
		})
	}
	if got := read(twice("sku", "quantity"), ""); !strings.Contains(got, "the sheets Sheet1, More could each be meant") {
		t.Errorf("got %s", got)
	}

	table, err := Open(twice("seller_sku", "quantity"), Options{}, []Layout{template})
	if err != nil {
		t.Fatal(err)
	}
	defer table.Close()
	if got := fmt.Sprint(table.OtherSheets); got != "[More]" {
		t.Errorf("a template's other sheets are %s", got)
	}
}

func TestCellsAsOtherProgramsWriteThem(t *testing.T) {
	book := assembled(t, map[string]xmlPart{
		"strings": {start: `<sst><si><t/></si><si><r><t>マグ</t></r><r><t>_x002D_1</t></r><rPh><t>まぐ</t></rPh></si></sst>`},
		"sheet": {start: sheetStart +
			`<row r="7"><c r="A7" t="s"><v>1</v></c><c r="B7"><f>2*3</f><v>6</v></c></row>` +
			`<x:row><x:c t="inlineStr"><x:is><x:t>A&amp;B</x:t></x:is></x:c><x:c><x:v>1.2E3</x:v></x:c></x:row>` +
			`<row><c t="str"><f>""</f><v></v></c></row>` +
			`<row><c t="e"><f>A0</f><v>#REF!</v></c><c><v>1</v></c></row>` + sheetEnd},
	})
	if got, want := read(write(t, string(book)), ""), "マグ-1=6 A&B=1200 line 10: sku is #REF!"; !strings.HasPrefix(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestASmallWorkbookCannotTakeMuchMemory(t *testing.T) {
	const (
		hugeCell = "far longer than a spreadsheet allows"
		inflated = "over 100 times its size"
		row      = `<row><c t="str"><v>A</v></c><c><v>1</v></c>`
	)
	for name, c := range map[string]struct {
		parts map[string]xmlPart
		want  string
	}{
		"an inline cell":     {map[string]xmlPart{"sheet": {sheetStart + `<row><c t="inlineStr"><is><t>`, "x", 300, `</t></is></c></row>` + sheetEnd}}, hugeCell},
		"a shared string":    {map[string]xmlPart{"strings": {`<sst><si><t>`, "x", 300, `</t></si></sst>`}}, hugeCell},
		"a cell of runs":     {map[string]xmlPart{"strings": {`<sst><si>`, "<r><t>" + strings.Repeat("x", 999) + "</t></r>", 30, `</si></sst>`}}, hugeCell},
		"many strings":       {map[string]xmlPart{"strings": {`<sst>`, "<si><t>" + strings.Repeat("x", 999) + "</t></si>", 300, `</sst>`}}, inflated},
		"unused strings":     {map[string]xmlPart{"strings": {`<sst>`, "<si/>", 5, `</sst>`}}, "more than its cells can use"},
		"many styles":        {map[string]xmlPart{"styles": {`<styleSheet><cellXfs>`, "<xf/>", 30, `</cellXfs></styleSheet>`}}, "more than 131072 styles"},
		"a long attribute":   {map[string]xmlPart{"styles": {`<styleSheet a="`, "x", 30, `"/>`}}, `"xl/styles.xml"`},
		"many rows":          {map[string]xmlPart{"sheet": {sheetStart, row + "</row>", 300, sheetEnd}}, inflated},
		"a far-away row":     {map[string]xmlPart{"sheet": {start: sheetStart + `<row r="2000000000"/>` + sheetEnd}}, "at most 1048576 rows"},
		"cells out of order": {map[string]xmlPart{"sheet": {start: sheetStart + `<row><c r="XFD2"/><c r="A2"/></row>` + sheetEnd}}, "out of order"},
		"a cut-off sheet":    {map[string]xmlPart{"sheet": {start: sheetStart + row + "</row>"}}, "cut off"},
		"one string in many cells": {map[string]xmlPart{
			"strings": {start: `<sst><si><t>` + strings.Repeat("x", 30_000) + `</t></si></sst>`},
			"sheet":   {start: sheetStart + strings.Repeat(`<row><c t="str"><v>A</v></c><c t="s"><v>0</v></c></row>`, 5000) + sheetEnd},
		}, "repeat long text"},
		"far-away cells under a huge merge": {map[string]xmlPart{"sheet": {
			start: sheetStart + strings.Repeat(row+`<c r="XFD1"><v>1</v></c></row>`, 5000) + `<row r="1048576"><c r="B1048576"><v>7</v></c></row>` +
				`</sheetData><mergeCells><mergeCell ref="A2:A1048576"/><mergeCell ref="C2:XFD1048576"/></mergeCells></worksheet>`,
		}}, "A=1 A=7"},
	} {
		path := write(t, string(assembled(t, c.parts)))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := read(path, "")
		runtime.ReadMemStats(&after)

		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %.300s", name, got)
		}
		if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > 100 {
			t.Errorf("%s: %d MiB were allocated", name, allocated)
		}
	}
}

func FuzzASheetIsReadOrRefused(f *testing.F) {
	f.Add(`<row r="2"><c r="A2" t="s"><v>0</v></c><c s="1"><v>46357.5</v></c></row>`, "A2:A9", `yyyy"年"`)
	f.Add(`<row><c s="1"><v>7</v></c><c><f>1</f><v>1e3</v></c></row>`, "B1:B2", `[$¥-804]00\-0#`)
	f.Fuzz(func(t *testing.T, rows, merged, format string) {
		book := assembled(t, map[string]xmlPart{
			"strings": {start: `<sst><si><t>A</t></si></sst>`},
			"styles":  {start: `<styleSheet><numFmts><numFmt numFmtId="164" formatCode='` + format + `'/></numFmts><cellXfs><xf/><xf numFmtId="164"/></cellXfs></styleSheet>`},
			"sheet":   {start: sheetStart + rows + `</sheetData><mergeCell ref="` + merged + `"/></worksheet>`},
		})
		table, err := Open(write(t, string(book)), Options{}, counts)
		if err != nil {
			return
		}
		defer table.Close()
		for row, err := range table.Rows() {
			if err != nil {
				return
			}
			code, quantity := row.ID("sku"), row.Quantity("quantity")
			if row.Err() == nil && (code == "" || quantity > 1e9 || row.Line > excelize.TotalRows) {
				t.Fatalf("line %d has %d of %q", row.Line, quantity, code)
			}
		}
	})
}
