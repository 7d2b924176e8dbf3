package table

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// A spreadsheet allows about 65,000 styles, and has no use for this many sheets or formats.
const (
	maxSheets = 1000
	maxStyles = 1 << 17
)

// book is what the sheets of a workbook share.
//
// Workbooks are read here, and not by the library that writes them, because its stream of rows has
// no cell's type, format or merging, and it bounds no cell.
type book struct {
	*archive
	sheets []sheetEntry
	// from1904 marks a book that counts its days from 1904, as old Macs did.
	from1904 bool
	// formats are by style.
	formats []*numberFormat
	// texts has the shared strings end to end, and ends where each one stops.
	texts string
	ends  []uint32
}

type sheetEntry struct {
	name, part string
	hidden     bool
}

// relation is a part that another refers to.
type relation struct{ kind, part string }

func openBook(input io.Reader) (*book, error) {
	zipped, err := openArchive(input)
	if err != nil {
		return nil, err
	}
	b := &book{archive: zipped}
	root, err := b.relations("")
	if err != nil {
		return nil, err
	}
	main := partOfKind(root, "officeDocument")
	if !strings.HasSuffix(main, ".xml") {
		return nil, errors.New("this is not an xlsx workbook: save it as xlsx or CSV")
	}
	related, err := b.relations(main)
	if err != nil {
		return nil, err
	}
	err = b.readSheetList(main, related)
	if err != nil {
		return nil, err
	}
	err = b.readStyles(partOfKind(related, "styles"))
	if err != nil {
		return nil, err
	}
	return b, b.readSharedStrings(partOfKind(related, "sharedStrings"))
}

// relations returns what a part refers to, by id. With no name, it is what the archive does.
func (b *book) relations(name string) (map[string]relation, error) {
	folder, file := path.Split(name)
	related := map[string]relation{}
	err := b.eachElement(folder+"_rels/"+file+".rels", func(_ *tokens, e xml.StartElement) error {
		target, absolute := strings.CutPrefix(attribute(e, "Target"), "/")
		if !absolute {
			target = path.Join(folder, target)
		}
		related[attribute(e, "Id")] = relation{kind: path.Base(attribute(e, "Type")), part: target}
		return atMost(len(related), maxStyles, "parts")
	})
	return related, err
}

func partOfKind(related map[string]relation, kind string) string {
	for _, r := range related {
		if r.kind == kind {
			return r.part
		}
	}
	return ""
}

func atMost(count, limit int, things string) error {
	if count > limit {
		return fmt.Errorf("it has more than %d %s: copy the rows into a new workbook, or save them as CSV", limit, things)
	}
	return nil
}

func (b *book) readSheetList(name string, related map[string]relation) error {
	return b.eachElement(name, func(_ *tokens, e xml.StartElement) error {
		switch e.Name.Local {
		case "workbookPr":
			system := attribute(e, "date1904")
			b.from1904 = b.from1904 || system == "1" || system == "true"
		case "sheet":
			r, state := related[attribute(e, "id")], attribute(e, "state")
			if r.kind == "worksheet" {
				b.sheets = append(b.sheets, sheetEntry{name: attribute(e, "name"), part: r.part, hidden: state != "" && state != "visible"})
			}
		}
		return atMost(len(b.sheets), maxSheets, "sheets")
	})
}

// has is false for a part that a book need not have, and that some writers name but leave out.
func (b *book) has(name string) bool { return b.files[strings.ToLower(name)] != nil }

func (b *book) readStyles(name string) error {
	if !b.has(name) {
		return nil
	}
	formats := builtInFormats()
	// Other sections have elements of the same names, which no cell refers to.
	var section string
	return b.eachElement(name, func(_ *tokens, e xml.StartElement) error {
		id := attribute(e, "numFmtId")
		switch element := e.Name.Local; {
		case element == "numFmts", element == "cellStyleXfs", element == "cellXfs", element == "dxfs":
			section = element
		case element == "numFmt" && section == "numFmts":
			formats[id] = parseFormat(attribute(e, "formatCode"))
		case element == "xf" && section == "cellXfs":
			b.formats = append(b.formats, formats[id])
		}
		return atMost(max(len(formats), len(b.formats)), maxStyles, "styles")
	})
}

func (b *book) readSharedStrings(name string) error {
	if !b.has(name) {
		return nil
	}
	var texts strings.Builder
	err := b.eachElement(name, func(t *tokens, e xml.StartElement) error {
		if e.Name.Local != "si" {
			return nil
		}
		text, err := t.richText("si")
		if err != nil {
			return err
		}
		texts.WriteString(text)
		b.ends = append(b.ends, uint32(texts.Len()))
		// A cell that refers to a text of its own takes at least a byte of the file.
		return atMost(len(b.ends), int(b.size), "texts, which is more than its cells can use")
	})
	b.texts = texts.String()
	return err
}

func (b *book) sharedString(index string) (string, error) {
	i, err := strconv.Atoi(index)
	if err != nil || i < 0 || i >= len(b.ends) {
		return "", fmt.Errorf("a cell refers to the text %s, which the workbook does not have", quote(index))
	}
	if i == 0 {
		return b.texts[:b.ends[0]], nil
	}
	return b.texts[b.ends[i-1]:b.ends[i]], nil
}

// richText joins the runs of a string, without the phonetic guides that Japanese has beside them.
func (t *tokens) richText(element string) (string, error) {
	var whole strings.Builder
	for {
		token, err := t.inside(element)
		if err != nil || token == nil {
			return cellText(whole.String()), err
		}
		start, _ := token.(xml.StartElement)
		var run string
		switch start.Name.Local {
		case "t":
			run, err = t.text("t")
		case "rPh":
			_, err = t.text("rPh")
		}
		if err != nil {
			return "", err
		}
		whole.WriteString(run)
		if whole.Len() > maxCellBytes {
			return "", errHugeCell
		}
	}
}

// text returns the characters in an element that has started.
func (t *tokens) text(element string) (string, error) {
	var text strings.Builder
	for {
		token, err := t.inside(element)
		if err != nil || token == nil {
			return text.String(), err
		}
		characters, _ := token.(xml.CharData)
		if text.Len()+len(characters) > maxCellBytes {
			return "", errHugeCell
		}
		text.Write(characters)
	}
}

// escaped is how a workbook writes a character that XML cannot hold.
var escaped = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

func cellText(written string) string {
	if !strings.Contains(written, "_x") {
		return trim(written)
	}
	return trim(escaped.ReplaceAllStringFunc(written, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16) // it has the form
		return string(rune(code))
	}))
}
