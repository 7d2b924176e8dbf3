package table

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
)

// A workbook is a zip file of XML parts. These limits keep the work on one in line with its size.
const (
	// maxWorkbookBytes bounds a workbook once unzipped. A million listings take about half of it.
	maxWorkbookBytes = 2 << 30
	// maxInflation is how many times its own size a workbook may unzip to, beyond freeBytes.
	// Only endless repeats pack tighter.
	maxInflation = 100
	freeBytes    = 8 << 20
	// maxCellBytes has room for the 32,767 characters that a spreadsheet allows.
	maxCellBytes = 128 << 10
)

var errHugeCell = errors.New("a cell or its row is far longer than a spreadsheet allows (32,767 characters a cell): shorten or delete it")

type archive struct {
	// files are by their names in lower case.
	files map[string]*zip.File
	size  uint64
	// packed and unpacked add up the parts that have been claimed.
	packed, unpacked uint64
}

func openArchive(input io.Reader) (*archive, error) {
	content, err := io.ReadAll(input)
	if err != nil {
		return nil, err
	}
	zipped, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, fmt.Errorf("this is not an xlsx workbook that can be read; it may be cut off: %w", err)
	}
	a := &archive{files: map[string]*zip.File{}, size: uint64(len(content))}
	for _, file := range zipped.File {
		a.files[strings.ToLower(strings.ReplaceAll(file.Name, `\`, "/"))] = file
	}
	return a, nil
}

// allowance is how many bytes the claimed parts may unzip to.
func (a *archive) allowance() uint64 {
	return min(freeBytes+maxInflation*min(a.packed, a.size), maxWorkbookBytes)
}

// A part is a file in the archive.
type part struct {
	file *zip.File
	// refusal is set for a part that is too large to read.
	refusal error
}

// claim counts a part against the limits. The zip reader holds it to the size that it declares.
func (a *archive) claim(name string) (part, error) {
	file := a.files[strings.ToLower(name)]
	if file == nil {
		return part{}, fmt.Errorf("this is not an xlsx workbook that can be read, as it has no part %s: save it as xlsx or CSV", quote(name))
	}
	a.packed += min(file.CompressedSize64, a.size)
	a.unpacked += min(file.UncompressedSize64, maxWorkbookBytes+1)
	p := part{file: file}
	switch {
	case a.unpacked > maxWorkbookBytes:
		p.refusal = fmt.Errorf("the workbook unzips to more than %d GiB: split it, or save it as CSV", maxWorkbookBytes>>30)
	case a.unpacked > a.allowance():
		p.refusal = fmt.Errorf("it unzips to %d MiB, over %d times its size, so it has a huge cell or endless repeats: delete them, or save the sheet as CSV",
			file.UncompressedSize64>>20, maxInflation)
	}
	return p, nil
}

// open still gives the start of a part that is refused, where a more exact cause may show.
func (p part) open() (io.Reader, error) {
	content, err := p.file.Open() // it holds nothing that needs closing
	if err != nil || p.refusal == nil {
		return content, err
	}
	return io.MultiReader(io.LimitReader(content, maxRecordBytes+maxCellBytes), failing{p.refusal}), nil
}

type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }

// tokens reads a part's XML as a stream.
type tokens struct {
	input   io.Reader
	decoder *xml.Decoder
	// spent is what has been read of the current element, such as a row.
	spent int
}

func (p part) tokens() (*tokens, error) {
	input, err := p.open()
	if err != nil {
		return nil, err
	}
	t := &tokens{input: input}
	t.decoder = xml.NewDecoder(t)
	return t, nil
}

// Read feeds the decoder, which would otherwise hold text of any length.
func (t *tokens) Read(p []byte) (int, error) {
	if t.spent > maxRecordBytes {
		return 0, errHugeCell
	}
	n, err := t.input.Read(p)
	t.spent += n
	return n, err
}

// nextElement returns the next start of an element, at any depth, and io.EOF after the last.
func (t *tokens) nextElement() (xml.StartElement, error) {
	for {
		t.spent = 0
		token, err := t.decoder.RawToken()
		if err != nil {
			return xml.StartElement{}, err
		}
		if start, ok := token.(xml.StartElement); ok {
			return start, nil
		}
	}
}

// inside returns the next token of an element that has started, and nil at its end.
func (t *tokens) inside(element string) (xml.Token, error) {
	token, err := t.decoder.RawToken()
	if errors.Is(err, io.EOF) {
		return nil, errCutOff
	}
	if end, ok := token.(xml.EndElement); ok && end.Name.Local == element {
		return nil, nil
	}
	return token, err
}

var errCutOff = errors.New("the workbook is cut off: export it again")

// eachElement claims a part, and hands use its every element.
func (a *archive) eachElement(name string, use func(*tokens, xml.StartElement) error) error {
	p, err := a.claim(name)
	if err != nil {
		return err
	}
	t, err := p.tokens()
	if err != nil {
		return err
	}
	for {
		start, err := t.nextElement()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = use(t, start)
		}
		if err != nil {
			return fmt.Errorf("the workbook's part %s: %w", quote(p.file.Name), err)
		}
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
