package table

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

func TestAWorkbookShowsEachKindOfCell(t *testing.T) {
	lastMoment := time.Date(2026, time.November, 30, 23, 59, 59, 999_999_000, time.FixedZone("", 8*60*60))
	row := []Cell{Decimal(-123456, 2), Decimal(5, 3), ParseDecimal("7.1250"), Number(12), Day("2026-11-30"), Moment(lastMoment), {}, Text(" <a&b>_x0041_x0042_ ")}
	path := filepath.Join(t.TempDir(), "file.xlsx")
	err := Output{Path: path}.Write(func(yield func([]Cell, error) bool) { _ = yield([]Cell{Text("header")}, nil) && yield(row, nil) })
	if err != nil {
		t.Fatal(err)
	}
	book, err := excelize.OpenFile(path)
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	rows, err := book.GetRows("Sheet1")
	if err != nil {
		t.Fatal(err)
	}
	got, want := strings.Join(rows[1], "|"), "-1,234.56|0.005|7.1250|12|2026-11-30|2026-11-30 23:59:59|| <a&b>_x0041_x0042_ "
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMoreRowsThanASheetHoldsAreRefused(t *testing.T) {
	w := sheetWriter{written: excelize.TotalRows}
	err := w.add([]Cell{Number(1)})
	if err == nil || !strings.Contains(err.Error(), "export to CSV") {
		t.Errorf("got %v", err)
	}
}

func TestALongTableWidensUnderANewHeader(t *testing.T) {
	var got strings.Builder
	out := NewScreen(&got, []string{"SKU", "UNITS"})
	rows := append(slices.Repeat([][]Cell{{Text("A\x1b"), Number(1)}}, screenRows), []Cell{Text("马克杯"), Number(20)})
	for _, row := range rows {
		err := out.Add(row)
		if err != nil {
			t.Fatal(err)
		}
	}
	err := out.Flush()
	want := "SKU  UNITS\n" + strings.Repeat("A        1\n", screenRows) + "\nSKU     UNITS\n马克杯     20\n"
	if err != nil || got.String() != want {
		t.Errorf("got (%v) a table that ends in %q", err, got.String()[got.Len()-60:])
	}
}
