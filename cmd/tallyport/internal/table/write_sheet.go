package table

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

const (
	// measuredRows is how many rows decide the widths of a sheet's columns, which come first in its file.
	measuredRows = 200
	// A column has room for thousands marks, and for larger figures further down.
	spareWidth, maxColumnWidth = 6, 60
)

// sheetWriter writes the XML of one sheet.
type sheetWriter struct {
	Output
	out *bufio.Writer
	// held are the first rows, until the widths are written.
	held    [][]Cell
	letters []string
	written int
	xml     []byte
}

func (o Output) writeSheet(to io.Writer, rows Rows) error {
	w := &sheetWriter{Output: o, out: bufio.NewWriterSize(to, outputBuffer)}
	for row, err := range rows {
		if err != nil {
			return err
		}
		err = w.add(row)
		if err != nil {
			return err
		}
	}
	if w.written == 0 {
		err := w.start()
		if err != nil {
			return err
		}
	}
	fmt.Fprint(w.out, `</sheetData></worksheet>`)
	return w.out.Flush()
}

func (w *sheetWriter) add(row []Cell) error {
	if w.written > 0 {
		return w.write(row)
	}
	w.held = append(w.held, slices.Clone(row))
	if len(w.held) < measuredRows {
		return nil
	}
	return w.start()
}

// start writes all up to the last row that is held. The header stays in view.
func (w *sheetWriter) start() error {
	var widths []int
	for _, row := range w.held {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], Width(cell.String()))
		}
	}
	fmt.Fprint(w.out, xmlStart, `<worksheet xmlns="`, sheetSchema, `"><sheetViews><sheetView workbookViewId="0">`,
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><cols>`)
	for i, width := range widths {
		fmt.Fprintf(w.out, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, min(width+spareWidth, maxColumnWidth))
	}
	fmt.Fprint(w.out, `</cols><sheetData>`)
	for _, row := range w.held {
		err := w.write(row)
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *sheetWriter) write(row []Cell) error {
	w.written++
	if w.written > excelize.TotalRows {
		return fmt.Errorf("a sheet holds only %d rows: export to CSV", excelize.TotalRows)
	}
	for len(w.letters) < len(row) {
		letters, err := excelize.ColumnNumberToName(len(w.letters) + 1)
		if err != nil {
			return err
		}
		w.letters = append(w.letters, `<c r="`+letters)
	}
	line := strconv.Itoa(w.written)
	w.xml = w.xml[:0]
	w.put(`<row r="`, line, `">`)
	for i, cell := range row {
		if cell.isEmpty() {
			continue
		}
		w.put(w.letters[i], line)
		err := w.putCell(cell)
		if err != nil {
			return err
		}
	}
	w.put(`</row>`)
	_, err := w.out.Write(w.xml)
	return err
}

func (w *sheetWriter) put(texts ...string) {
	for _, text := range texts {
		w.xml = append(w.xml, text...)
	}
}

// putCell writes what follows a cell's name.
func (w *sheetWriter) putCell(c Cell) error {
	style := w.styleOf(c)
	if style != wholeStyle {
		w.put(`" s="`, strconv.Itoa(style))
	}
	if c.holds == holdsText {
		return w.putText(w.markedForSheet(c.text))
	}
	w.put(`"><v>`)
	if c.holds == holdsNumber {
		w.xml = c.appendNumber(w.xml)
	} else {
		w.xml = strconv.AppendFloat(w.xml, daysSinceZero(c.clock()), 'f', -1, 64)
	}
	w.put(`</v></c>`)
	return nil
}

func (w *sheetWriter) styleOf(c Cell) int {
	switch {
	case w.written == 1:
		return headerStyle
	case c.holds == holdsText:
		return textStyle
	case c.holds == holdsDay:
		return dayStyle
	case c.holds == holdsMoment:
		return momentStyle
	case c.scale == 0:
		return wholeStyle
	default:
		return tenthsStyle + min(int(c.scale), maxShownPlaces) - 1
	}
}

// daysSinceZero is how a spreadsheet keeps what a clock shows. It stops at the second, or the last moment of a day would show as the next.
func daysSinceZero(at time.Time) float64 {
	return float64(at.Unix()-dayZero.Unix()) / (24 * time.Hour).Seconds()
}

var (
	xmlEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;")
	// escapeStart begins text such as _x0041_, which a spreadsheet would read as the letter A.
	escapeStart = regexp.MustCompile(`_x[0-9A-Fa-f]{4}`)
)

func (w *sheetWriter) putText(text string) error {
	for _, r := range text {
		if r < ' ' && !strings.ContainsRune("\t\n\r", r) || r == 0xFFFE || r == 0xFFFF {
			return fmt.Errorf("a sheet cannot hold the character %U in %.40q: export to CSV", r, text)
		}
	}
	if strings.Contains(text, "_x") {
		text = escapeStart.ReplaceAllString(text, "_x005F$0")
	}
	w.put(`" t="inlineStr"><is><t`)
	if strings.TrimSpace(text) != text {
		w.put(` xml:space="preserve"`)
	}
	w.put(`>`, xmlEscapes.Replace(text), `</t></is></c>`)
	return nil
}
