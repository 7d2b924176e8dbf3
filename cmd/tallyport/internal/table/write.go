package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

var (
	// atRisk is text that a spreadsheet would run as a formula, or turn into another number or a
	// date, and text whose own apostrophe would be taken for the mark against that.
	atRisk = regexp.MustCompile(`^[=+\-@']|^0\d+$|^\d{12,}$|^\d+([-/.,:]\d+|[eE][+-]?\d+)+$|` + failedFormula.String())
	// misread is what Row.Code would change or refuse even in a workbook's text cell.
	misread = regexp.MustCompile(`^'|^="|` + scientific.String() + "|" + decimal.String() + "|" + failedFormula.String())
	// notXML is what a workbook cannot hold, and the library would replace without a word.
	notXML = regexp.MustCompile(`[\x00-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}]`)
)

// Cell is text or a whole number.
type Cell struct {
	text   string
	number *int64
}

// Text is a cell that stays text in a spreadsheet.
func Text(text string) Cell { return Cell{text: text} }

// Number is a cell that a spreadsheet can add up.
func Number(n int64) Cell { return Cell{number: &n} }

func (c Cell) marked(risk *regexp.Regexp) string {
	switch {
	case c.number != nil:
		return strconv.FormatInt(*c.number, 10)
	case hasZeroWidthEnd(c.text): // an apostrophe would guard only its start
		return `="` + strings.ReplaceAll(c.text, `"`, `""`) + `"`
	case risk.MatchString(c.text), isLabel(c.text):
		return "'" + c.text
	default:
		return c.text
	}
}

// Write puts rows in a workbook if path ends in .xlsx, in CSV otherwise, and on standard output if
// it is empty. A failure leaves an existing file as it was.
func Write(path string, rows iter.Seq2[[]Cell, error]) error {
	if path == "" {
		return writeCSV(os.Stdout, rows)
	}
	partial := path + ".partial"
	file, err := os.Create(partial)
	if err != nil {
		return err
	}
	defer os.RemoveAll(partial)
	if strings.EqualFold(filepath.Ext(path), ".xlsx") {
		err = writeWorkbook(file, rows)
	} else if _, err = file.WriteString("\uFEFF"); err == nil { // without it Excel does not assume UTF-8
		err = writeCSV(file, rows)
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(partial, path)
}

func writeCSV(to io.Writer, rows iter.Seq2[[]Cell, error]) error {
	out := csv.NewWriter(to)
	for row, err := range rows {
		if err != nil {
			return err
		}
		texts := make([]string, len(row))
		for i, cell := range row {
			texts[i] = cell.marked(atRisk)
		}
		if err := out.Write(texts); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

func writeWorkbook(to io.Writer, rows iter.Seq2[[]Cell, error]) error {
	book := excelize.NewFile()
	defer book.Close()
	const textFormat = 49 // keeps a cell text when someone edits it
	style, styleErr := book.NewStyle(&excelize.Style{NumFmt: textFormat})
	out, err := book.NewStreamWriter(book.GetSheetName(0))
	if err := errors.Join(styleErr, err); err != nil {
		return err
	}
	line := 0
	for row, err := range rows {
		if err != nil {
			return err
		}
		line++
		if line > excelize.TotalRows {
			return fmt.Errorf("a sheet holds only %d rows: export to CSV", excelize.TotalRows)
		}
		values := make([]any, len(row))
		for i, cell := range row {
			switch {
			case cell.number != nil:
				values[i] = *cell.number
			case notXML.MatchString(cell.text):
				return fmt.Errorf("a sheet cannot hold the character %U in %.40q: export to CSV", []rune(notXML.FindString(cell.text))[0], cell.text)
			case cell.text != "":
				values[i] = excelize.Cell{StyleID: style, Value: cell.marked(misread)}
			}
		}
		if err := out.SetRow(fmt.Sprint("A", line), values); err != nil {
			return err
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return book.Write(to)
}
