package table

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// headBytes is how much of a file is tried with each separator.
	headBytes = 256 << 10
	// maxRecordBytes stops a file with no line ends, or an unclosed quote, from filling memory.
	maxRecordBytes = 4 << 20
	separators     = ",;\t|"
)

var (
	// markup is what some systems export under the name .xls.
	markup = regexp.MustCompile(`^\s*<(?i:\?xml|!doctype|html|head|meta|table|style)`)

	errTooLong = fmt.Errorf("the row is longer than %d MiB", maxRecordBytes>>20)
	errNotUTF8 = errors.New("the text is not UTF-8: save it as UTF-8, or name its encoding with --encoding (such as gbk, shift_jis or windows-1252)")
)

// decode returns a file as UTF-8, and a look at its start that lasts until the first read.
func decode(file io.Reader, charset string) (head []byte, input io.Reader, err error) {
	var decoder transform.Transformer = transform.Nop
	if charset != "" {
		named, err := htmlindex.Get(charset)
		if err != nil {
			return nil, nil, fmt.Errorf("--encoding %s is unknown: try gbk, shift_jis or windows-1252", charset)
		}
		decoder = named.NewDecoder()
	}
	text := bufio.NewReaderSize(transform.NewReader(file, transform.Chain(unicode.BOMOverride(decoder), encoding.UTF8Validator)), headBytes)
	head, err = text.Peek(headBytes)
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		return nil, nil, fmt.Errorf("line %d: %w", 1+bytes.Count(head, []byte("\n")), errNotUTF8)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, nil, err
	}
	if !bytes.Contains(head, []byte("\n")) { // Excel's "CSV (Macintosh)" ends lines with CR alone
		return bytes.ReplaceAll(head, []byte("\r"), []byte("\n")), carriageReturns{text}, nil
	}
	head, _, err = transform.Bytes(lineEnds{}, head)
	return head, transform.NewReader(text, lineEnds{}), err
}

// openText positions the table after the header, under whichever separator reveals one.
func (t *Table) openText(file io.Reader, charset string, layouts []Layout) error {
	head, input, err := decode(file, charset)
	if err != nil {
		return err
	}
	var nearest *noHeaderError
	var misquoted error
	for _, separator := range separators {
		_, err := findHeader(newDelimited(bytes.NewReader(head), separator), layouts)
		if absent, ok := errors.AsType[*noHeaderError](err); ok {
			nearest = nearest.orNearer(absent)
			continue
		}
		if _, ok := errors.AsType[*quoteError](err); ok { // quotes fall in odd places under the wrong separator
			misquoted = cmp.Or(misquoted, err)
			continue
		}
		return t.startText(input, separator, layouts)
	}
	switch {
	case markup.Match(head):
		return errors.New("this is a web page or XML, whatever its name says: open it in a spreadsheet and save it as xlsx or CSV")
	case nearest == nil, misquoted != nil && nearest.found == 0 && len(nearest.general.headings) < 2:
		return misquoted
	default:
		return nearest
	}
}

func (t *Table) startText(input io.Reader, separator rune, layouts []Layout) (err error) {
	records := newDelimited(input, separator)
	t.source, t.numbers = records, numberStyle{commaMayBeDecimal: separator == ';'}
	t.header, err = findHeader(records, layouts)
	if err == nil && t.header.layout.Unquoted && separator == '\t' && !records.quoted {
		t.source = records.unquoted()
	}
	return err
}

// lineEnds drops each CR before another CR or an LF. A program that writes CR LF to a text file
// on Windows ends its lines with CR CR LF.
type lineEnds struct{ transform.NopResetter }

func (lineEnds) Transform(to, from []byte, atEOF bool) (written, read int, err error) {
	for ; read < len(from); read++ {
		last := read == len(from)-1
		switch {
		case from[read] == '\r' && last && !atEOF:
			return written, read, transform.ErrShortSrc
		case from[read] == '\r' && (last || from[read+1] == '\r' || from[read+1] == '\n'):
			continue
		case written == len(to):
			return written, read, transform.ErrShortDst
		}
		to[written] = from[read]
		written++
	}
	return written, read, nil
}

type carriageReturns struct{ io.Reader }

func (c carriageReturns) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	copy(p, bytes.ReplaceAll(p[:n], []byte("\r"), []byte("\n")))
	return n, err
}

// delimited reads CSV, and keeps the text of the record that it is on.
type delimited struct {
	input  io.Reader
	csv    *csv.Reader
	unread bytes.Buffer
	line   int
	// quoted is whether the last record starts with a quote.
	quoted bool
}

func newDelimited(input io.Reader, separator rune) *delimited {
	d := &delimited{input: input, line: 1}
	d.csv = csv.NewReader(d)
	d.csv.Comma, d.csv.FieldsPerRecord = separator, -1
	return d
}

// Read feeds the CSV reader.
func (d *delimited) Read(p []byte) (int, error) {
	if d.unread.Len() > maxRecordBytes {
		return 0, errTooLong
	}
	n, err := d.input.Read(p)
	d.unread.Write(p[:n])
	return n, err
}

func (d *delimited) next() (record, error) {
	start := d.csv.InputOffset()
	cells, err := d.csv.Read()
	raw := d.unread.Next(int(d.csv.InputOffset() - start))
	text := bytes.TrimLeft(raw, "\r\n")
	line := d.line + bytes.Count(raw[:len(raw)-len(text)], []byte("\n"))
	d.line, d.quoted = d.line+bytes.Count(raw, []byte("\n")), bytes.HasPrefix(text, []byte(`"`))

	switch {
	case errors.Is(err, csv.ErrBareQuote):
		// An inch mark inside a cell is plain text. Only this row is read leniently, because a
		// lenient reader lets an unclosed quote swallow the rest of the file.
		lenient := csv.NewReader(bytes.NewReader(text))
		lenient.Comma, lenient.LazyQuotes, lenient.TrimLeadingSpace = d.csv.Comma, true, d.csv.Comma != '\t'
		cells, err = lenient.Read()
	case errors.Is(err, csv.ErrQuote):
		err = &quoteError{line: line}
	case errors.Is(err, encoding.ErrInvalidUTF8):
		err = fmt.Errorf("line %d: %w", d.line, errNotUTF8)
	case err != nil && !errors.Is(err, io.EOF):
		err = fmt.Errorf("line %d: %w", line, err)
	}
	return textRecord(line, cells), err
}

type quoteError struct{ line int }

func (e *quoteError) Error() string {
	return fmt.Sprintf(`line %d: a cell starts with a quote that is not closed at its end; write a quote inside it as ""`, e.line)
}
