package table

import (
	"bufio"
	"errors"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"
)

// outputBuffer keeps the writes few for a file of millions of rows.
const outputBuffer = 256 << 10

// Rows are a header and then the data. Each row may be overwritten by the next.
type Rows = iter.Seq2[[]Cell, error]

// Output is a workbook if Path ends in .xlsx, CSV otherwise, and CSV on standard output if Path is empty.
type Output struct {
	Path string
	// ImportsBack also marks the text that only an import would misread, such as the SKU TOTAL.
	ImportsBack bool
	// About gives the lines of a workbook's second sheet, once the rows are written. It may be nil.
	About func() []string
}

// Write makes a file that imports back.
func Write(path string, rows Rows) error { return Output{Path: path, ImportsBack: true}.Write(rows) }

// Write leaves an existing file as it was if it fails.
func (o Output) Write(rows Rows) error {
	if o.Path == "" {
		return o.writeCSV(os.Stdout, "", rows)
	}
	partial := o.Path + ".partial"
	file, err := os.Create(partial)
	if err != nil {
		return err
	}
	defer os.RemoveAll(partial)
	if strings.EqualFold(filepath.Ext(o.Path), ".xlsx") {
		err = o.writeWorkbook(file, rows)
	} else {
		err = o.writeCSV(file, "\uFEFF", rows) // without it Excel does not assume UTF-8
	}
	err = errors.Join(err, file.Close())
	if err != nil {
		return err
	}
	return os.Rename(partial, o.Path)
}

// writeCSV does its own quoting, since encoding/csv needs a string made for each number.
func (o Output) writeCSV(to io.Writer, start string, rows Rows) error {
	out := bufio.NewWriterSize(to, outputBuffer)
	line := []byte(start)
	for row, err := range rows {
		if err != nil {
			return err
		}
		for i, cell := range row {
			if i > 0 {
				line = append(line, ',')
			}
			if !cell.isEmpty() {
				line = o.appendCSV(line, cell)
			}
		}
		line = append(line, '\n')
		_, err = out.Write(line)
		if err != nil {
			return err
		}
		line = line[:0]
	}
	return out.Flush()
}

func (o Output) appendCSV(to []byte, c Cell) []byte {
	switch {
	case c.holds == holdsMoment:
		return c.appendExact(to)
	case c.holds != holdsText:
		return c.appendPlain(to)
	}
	text := o.markedForCSV(c.text)
	if !needsQuotes(text) {
		return append(to, text...)
	}
	to = append(to, '"')
	to = append(to, strings.ReplaceAll(text, `"`, `""`)...)
	return append(to, '"')
}

// needsQuotes is also true of a semicolon or a tab, at which some spreadsheets would start a cell that could be a formula.
func needsQuotes(text string) bool {
	for i := range len(text) {
		switch text[i] {
		case ',', '"', '\r', '\n', ';', '\t':
			return true
		}
	}
	return text[0] == ' '
}
