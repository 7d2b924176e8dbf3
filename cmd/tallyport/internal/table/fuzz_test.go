package table

import (
	"fmt"
	"math/big"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/tallyport/tallyport/pkg/sku"
)

func FuzzANumberKeepsItsDigits(f *testing.F) {
	for _, text := range []string{"12", "-3", "(1,200.50)", "1.200,00", "1'200", "12,00,000", "1.200", "1e+3", "99999999999999999999", "0.07"} {
		f.Add(text, uint8(2), false)
	}
	bare, other := regexp.MustCompile(`^-?\d+(\.\d+)?$`), regexp.MustCompile(`\D`)
	significant := func(text string) string { return strings.Trim(other.ReplaceAllString(text, ""), "0") }
	f.Fuzz(func(t *testing.T, text string, places uint8, semicolons bool) {
		places %= 4
		got, err := numberStyle{commaMayBeDecimal: semicolons}.parse(text, int(places))
		const exact = 1e15 // further below zero, only the sign is kept
		if err != nil || got < -exact || len(text) != utf8.RuneCountInString(text) {
			return
		}
		if significant(fmt.Sprint(got)) != significant(text) {
			t.Fatalf("%q is read as %d", text, got)
		}
		if bare.MatchString(text) {
			if want, _ := new(big.Rat).SetString(fmt.Sprint(text, "e", places)); want.Cmp(big.NewRat(got, 1)) != 0 {
				t.Fatalf("%q is read as %d, not %s", text, got, want)
			}
		}
	})
}

func FuzzATimeIsOneMoment(f *testing.F) {
	for _, text := range []string{"2026-06-01T10:00:00.5+08:00", "13.06.2026", "06/13/2026 1:00:00 pm UTC", "01/06/26 10:00", "2026-06-01 10:00 -0700", "0001-01-01T00:00:00Z"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := Clock{Zone: time.UTC}.Parse(text)
		if err != nil {
			return
		}
		if got.Unix() <= 0 {
			t.Fatalf("%q is read as %s, which callers take for no time at all", text, got)
		}
		if want, err := time.Parse(time.RFC3339, text); err == nil && !got.Equal(want) {
			t.Fatalf("%q is read as %s", text, got)
		}
		// What is clear without --date-order is not changed by it.
		for _, clock := range []Clock{{Zone: time.UTC, DayFirst: true}, {Zone: time.UTC, MonthFirst: true}} {
			if other, err := clock.Parse(text); err == nil && !other.Equal(got) {
				t.Fatalf("%q is read as %s and as %s", text, got, other)
			}
		}
	})
}

func FuzzAFileReadsTheSameInAnyEncoding(f *testing.F) {
	for _, text := range []string{clean, "sep=;\n\"sku\";\"quantity\"\nA;1.200,00\nTotal;1", "note,sku,quantity\n\"a,\nb\",A,1\n12\" wide,007,12\n", "sku\tquantity\nA\t\"1\n"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		outcome := func(content string) string {
			path := write(t, content)
			return strings.ReplaceAll(read(path, ""), path, "")
		}
		want := outcome(text)
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\r\uFEFF") || strings.HasPrefix(text, string(zipMagic)) {
			return
		}
		for name, content := range map[string]string{
			"a BOM":  "\uFEFF" + text,
			"UTF-16": encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), text),
			"CRLF":   strings.ReplaceAll(text, "\n", "\r\n"),
			"CR":     strings.ReplaceAll(text, "\n", "\r"),
		} {
			if got := outcome(content); got != want {
				t.Fatalf("%q with %s is read as %q, not %q", text, name, got, want)
			}
		}
	})
}

func FuzzAnExportReadsBack(f *testing.F) {
	for _, code := range []string{"007", "=1+1", `="A"`, "'A", "1.5e+10", "100.0", "#N/A", `12", wide`, "杯-1", "Total", "合计", "sku", "_x0041_"} {
		f.Add(code, false)
	}
	f.Add("_x0041_", true)
	f.Add("'007", true)
	for _, code := range []string{"\u200bA", "A\ufeff", "\u200b", "\"&A1&\"\"\u200b", "A\ufffe", "\uffff"} {
		f.Add(code, false)
		f.Add(code, true)
	}
	f.Fuzz(func(t *testing.T, text string, workbook bool) {
		code, err := sku.ParseListing(text)
		// An import takes U+FFFD for a wrong --encoding.
		if err != nil || strings.ContainsRune(text, utf8.RuneError) {
			return
		}
		path := filepath.Join(t.TempDir(), map[bool]string{false: "file.csv", true: "file.xlsx"}[workbook])
		err = Write(path, func(yield func([]Cell, error) bool) {
			_ = yield([]Cell{Text("warehouse"), Text("sku"), Text("quantity")}, nil) && yield([]Cell{Text("east"), Text(string(code)), Number(1)}, nil)
		})
		if workbook && strings.ContainsAny(text, "\ufffe\uffff") {
			if err == nil || !strings.Contains(err.Error(), "export to CSV") {
				t.Fatalf("%+q, which XML cannot hold, gave %v", code, err)
			}
			return
		}
		if err != nil {
			t.Fatal(err)
		}
		table, err := Open(path, Options{}, counts)
		if err != nil {
			t.Fatal(err)
		}
		defer table.Close()
		var got sku.Listing
		for row, err := range table.Rows() {
			if err == nil {
				got, err = row.Listing("sku"), row.Err()
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		if got != code {
			t.Fatalf("%+q came back as %+q", code, got)
		}
	})
}
