package table

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// sheet reads the values of a worksheet's cells, row by row.
type sheet struct {
	book   *book
	tokens *tokens
	merges *merges
	line   int
	ended  bool
	// read has the columns of the fields, once the header is known.
	read map[int]bool
	// readBytes adds up their text, of which one shared string or merged cell can make any amount.
	readBytes uint64
}

func (b *book) openSheet(entry sheetEntry) (*sheet, error) {
	p, err := b.claim(entry.part)
	if err != nil {
		return nil, err
	}
	s := &sheet{book: b}
	s.merges, err = readMerges(p)
	if err != nil {
		return nil, err
	}
	s.tokens, err = p.tokens()
	if err != nil {
		return nil, err
	}
	for {
		start, err := s.tokens.nextElement()
		if errors.Is(err, io.EOF) {
			return nil, errCutOff
		}
		if err != nil || start.Name.Local == "sheetData" {
			return s, err
		}
	}
}

func (s *sheet) next() (record, error) {
	for !s.ended {
		s.tokens.spent = 0
		token, err := s.tokens.inside("sheetData")
		if err != nil {
			return record{}, fmt.Errorf("after line %d: %w", s.line, err)
		}
		s.ended = token == nil
		start, _ := token.(xml.StartElement)
		if start.Name.Local != "row" {
			continue
		}
		r, err := s.row(start)
		if err != nil {
			return record{}, fmt.Errorf("line %d: %w", s.line, err)
		}
		return r, nil
	}
	return record{}, io.EOF
}

func (s *sheet) row(start xml.StartElement) (record, error) {
	line, _ := strconv.Atoi(attribute(start, "r")) // a row need not give its number
	s.line = cmp.Or(max(line, 0), s.line+1)
	if s.line > excelize.TotalRows {
		return record{}, fmt.Errorf("a sheet has at most %d rows", excelize.TotalRows)
	}
	r := record{line: s.line}
	column := -1
	for {
		token, err := s.tokens.inside("row")
		if err != nil {
			return record{}, err
		}
		if token == nil {
			return r, s.complete(&r)
		}
		start, _ := token.(xml.StartElement)
		if start.Name.Local != "c" {
			continue
		}
		column, err = columnAfter(column, attribute(start, "r"))
		if err != nil {
			return record{}, err
		}
		c, err := s.cell(start)
		if err != nil {
			return record{}, err
		}
		if c.text != "" {
			c.column = column
			r.put(c)
		}
	}
}

// columnAfter returns the column of a cell, which need not give its name.
func columnAfter(previous int, name string) (int, error) {
	number := previous + 2
	var err error
	if name != "" {
		number, err = excelize.ColumnNameToNumber(strings.TrimRight(name, "0123456789"))
	}
	if err != nil || number > excelize.MaxColumns {
		return 0, fmt.Errorf("a cell is outside the %d columns of a sheet", excelize.MaxColumns)
	}
	if number <= previous {
		return 0, errors.New("its cells are out of order: open the file in a spreadsheet and save it again")
	}
	return number - 1, nil
}

func (s *sheet) complete(r *record) error {
	s.merges.fill(r, func(column int) bool { return s.read[column] || s.read == nil && column < maxHeadings })
	for _, c := range r.cells {
		if s.read[c.column] {
			s.readBytes += uint64(len(c.text))
		}
	}
	if s.readBytes > s.book.allowance() {
		return fmt.Errorf("the rows repeat long text until it is over %d times the workbook's size: shorten it, or save the sheet as CSV", maxInflation)
	}
	return nil
}

// stored is a cell as the sheet has it.
type stored struct {
	kind, style, value string
	hasValue, formula  bool
}

func (s *sheet) cell(start xml.StartElement) (cell, error) {
	c := stored{kind: attribute(start, "t"), style: attribute(start, "s")}
	for {
		token, err := s.tokens.inside("c")
		if err != nil {
			return cell{}, err
		}
		if token == nil {
			return s.book.valueOf(c)
		}
		inner, _ := token.(xml.StartElement)
		switch inner.Name.Local {
		case "f":
			c.formula = true
		case "v":
			c.value, err = s.tokens.text("v")
			c.value, c.hasValue = cellText(c.value), true
		case "is":
			c.value, err = s.tokens.richText("is")
			c.kind, c.hasValue = "str", true
		}
		if err != nil {
			return cell{}, err
		}
	}
}

func (b *book) valueOf(c stored) (cell, error) {
	emptyResult := c.kind == "str" && c.hasValue
	switch {
	case c.value == "" && c.formula && !emptyResult:
		return cell{kind: formulaCell, text: "=…"}, nil
	case c.value == "":
		return cell{}, nil
	case c.kind == "s":
		text, err := b.sharedString(c.value)
		return cell{text: text}, err
	case c.kind == "b":
		return cell{text: strings.ToUpper(strconv.FormatBool(c.value != "0" && c.value != "false"))}, nil
	case c.kind == "d":
		return cell{kind: dateCell, text: c.value}, nil
	case c.kind == "" || c.kind == "n":
		return b.numberCell(c.value, b.formatOf(c.style)), nil
	default: // text, or a formula's error
		return cell{text: c.value}, nil
	}
}

func (b *book) formatOf(style string) *numberFormat {
	i, err := strconv.Atoi(cmp.Or(style, "0"))
	if err != nil || i < 0 || i >= len(b.formats) {
		return nil
	}
	return b.formats[i]
}
