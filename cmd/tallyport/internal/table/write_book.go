package table

import (
	"archive/zip"
	"compress/flate"
	"fmt"
	"io"
	"strings"
)

// A workbook is written here because excelize's StreamWriter alone uses up the 10 s that a report may take. For 300,000 rows
// of movements (100,000 SKUs in three warehouses) it took 10.1 s of processor time and 211 MB, and this takes 3.3 s and 48 MB.

const (
	xmlStart      = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	sheetSchema   = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
	packageSchema = "http://schemas.openxmlformats.org/package/2006"
	linkSchema    = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	sheetType     = "application/vnd.openxmlformats-officedocument.spreadsheetml"
)

// The styles of cells, in the order in which stylesPart lists them.
const (
	wholeStyle = iota
	textStyle
	headerStyle
	dayStyle
	momentStyle
	// tenthsStyle is followed by one for each further decimal place.
	tenthsStyle
)

// maxShownPlaces is the most decimal places that have a style.
const maxShownPlaces = 6

func (o Output) writeWorkbook(to io.Writer, rows Rows) error {
	archive := zip.NewWriter(to)
	archive.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) { return flate.NewWriter(out, flate.BestSpeed) })
	names, sheets := []string{"Sheet1"}, []Rows{rows}
	if o.About != nil {
		names, sheets = append(names, "About"), append(sheets, o.aboutRows)
	}
	for _, part := range fixedParts(names) {
		out, err := archive.Create(part.name)
		if err != nil {
			return err
		}
		_, err = io.WriteString(out, xmlStart+part.content)
		if err != nil {
			return err
		}
	}
	for i, sheet := range sheets {
		out, err := archive.Create(fmt.Sprintf("xl/worksheets/sheet%d.xml", i+1))
		if err != nil {
			return err
		}
		err = o.writeSheet(out, sheet)
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

func (o Output) aboutRows(yield func([]Cell, error) bool) {
	for _, line := range o.About() {
		if !yield([]Cell{Text(line)}, nil) {
			return
		}
	}
}

type bookPart struct{ name, content string }

// fixedParts are all of a workbook but its sheets.
func fixedParts(sheetNames []string) []bookPart {
	var types, sheets, links strings.Builder
	for i, name := range sheetNames {
		fmt.Fprintf(&types, `<Override PartName="/xl/worksheets/sheet%d.xml" ContentType="%s.worksheet+xml"/>`, i+1, sheetType)
		fmt.Fprintf(&sheets, `<sheet name="%s" sheetId="%d" r:id="rId%[2]d"/>`, name, i+1)
		links.WriteString(partLink(i+1, "worksheet", fmt.Sprintf("worksheets/sheet%d.xml", i+1)))
	}
	links.WriteString(partLink(len(sheetNames)+1, "styles", "styles.xml"))
	const linksStart = `<Relationships xmlns="` + packageSchema + `/relationships">`
	return []bookPart{
		{"[Content_Types].xml", `<Types xmlns="` + packageSchema + `/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Default Extension="xml" ContentType="application/xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + sheetType + `.sheet.main+xml"/>` +
			`<Override PartName="/xl/styles.xml" ContentType="` + sheetType + `.styles+xml"/>` + types.String() + `</Types>`},
		{"_rels/.rels", linksStart + partLink(1, "officeDocument", "xl/workbook.xml") + `</Relationships>`},
		{"xl/workbook.xml", `<workbook xmlns="` + sheetSchema + `" xmlns:r="` + linkSchema + `">` +
			`<bookViews><workbookView/></bookViews><sheets>` + sheets.String() + `</sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", linksStart + links.String() + `</Relationships>`},
		{"xl/styles.xml", stylesPart()},
	}
}

func partLink(id int, kind, target string) string {
	return fmt.Sprintf(`<Relationship Id="rId%d" Type="%s/%s" Target="%s"/>`, id, linkSchema, kind, target)
}

func stylesPart() string {
	const (
		general, textFormat = 0, 49 // the latter keeps a cell text when someone edits it
		firstOwnFormat      = 164
		regular, bold       = 0, 1
		style               = `<xf numFmtId="%d" fontId="%d" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>`
		font                = `<sz val="11"/><name val="Calibri"/>`
	)
	codes := []string{`yyyy\-mm\-dd`, `yyyy\-mm\-dd\ hh:mm:ss`}
	for places := range maxShownPlaces {
		codes = append(codes, "#,##0.0"+strings.Repeat("0", places))
	}
	var formats, styles strings.Builder
	fmt.Fprintf(&styles, style+style+style, general, regular, textFormat, regular, textFormat, bold)
	for i, code := range codes {
		fmt.Fprintf(&formats, `<numFmt numFmtId="%d" formatCode="%s"/>`, firstOwnFormat+i, code)
		fmt.Fprintf(&styles, style, firstOwnFormat+i, regular)
	}
	return fmt.Sprintf(`<styleSheet xmlns="`+sheetSchema+`"><numFmts count="%d">%s</numFmts>`+
		`<fonts count="2"><font>`+font+`</font><font><b/>`+font+`</font></fonts>`+
		`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>`+
		`<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>`+
		`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>`+
		`<cellXfs count="%d">%s</cellXfs>`+
		`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`,
		len(codes), &formats, dayStyle+len(codes), &styles)
}
