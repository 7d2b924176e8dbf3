package table

import (
	"bufio"
	"io"
	"slices"
	"strings"
	"unicode"
)

// screenRows is how many rows are laid out at a time, which bounds the memory that a long table takes.
const screenRows = 10_000

const gap = 2

// Screen lines up rows for a terminal, with numbers to the right. If a long table's later rows need
// wider columns, it widens them and repeats the header.
type Screen struct {
	out     *bufio.Writer
	header  []string
	columns []screenColumn
	// shown are the columns as the last header had them.
	shown []screenColumn
	// text has the cells that are held one after another, and cells says where each ends.
	text  []byte
	cells []screenCell
}

type screenColumn struct {
	width   int
	toRight bool
}

type screenCell struct{ end, width int }

// NewScreen starts a table.
func NewScreen(to io.Writer, header []string) *Screen {
	s := &Screen{out: bufio.NewWriterSize(to, outputBuffer), header: header}
	for _, name := range header {
		s.columns = append(s.columns, screenColumn{width: Width(name)})
	}
	return s
}

// Add takes a row with a cell for each column.
func (s *Screen) Add(row []Cell) error {
	if len(s.cells) == screenRows*len(s.columns) {
		err := s.Flush()
		if err != nil {
			return err
		}
	}
	for i, c := range row {
		column := &s.columns[i]
		column.width = max(column.width, s.hold(c))
		column.toRight = column.toRight || c.holds == holdsNumber
	}
	return nil
}

func (s *Screen) hold(c Cell) (width int) {
	start := len(s.text)
	if c.holds == holdsText && !isPrintableASCII(c.text) {
		text := strings.Map(withoutControl, c.text)
		s.text, width = append(s.text, text...), Width(text)
	} else {
		s.text = c.appendPlain(s.text)
		width = len(s.text) - start
	}
	s.cells = append(s.cells, screenCell{end: len(s.text), width: width})
	return width
}

func isPrintableASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

// withoutControl keeps users' text from breaking a line, or steering the terminal.
func withoutControl(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}

// Flush prints the rows that are held.
func (s *Screen) Flush() error {
	if !slices.Equal(s.shown, s.columns) {
		s.printHeader()
	}
	start := 0
	for row := range slices.Chunk(s.cells, len(s.columns)) {
		line := screenLine{text: s.out.AvailableBuffer()}
		for i, c := range row {
			line.add(s.text[start:c.end], c.width, s.columns[i])
			start = c.end
		}
		s.print(line)
	}
	s.text, s.cells = s.text[:0], s.cells[:0]
	return s.out.Flush()
}

func (s *Screen) printHeader() {
	var line screenLine
	if s.shown != nil {
		s.print(line)
	}
	for i, name := range s.header {
		line.add([]byte(name), Width(name), s.columns[i])
	}
	s.print(line)
	s.shown = slices.Clone(s.columns)
}

func (s *Screen) print(line screenLine) {
	_, _ = s.out.Write(append(line.text, '\n')) // the writer keeps a failure for Flush
}

// screenLine owes its spaces until text follows them, so that none trail.
type screenLine struct {
	text []byte
	owed int
}

const spaces = "                                "

func (l *screenLine) add(text []byte, width int, column screenColumn) {
	before, after := 0, column.width-width
	if column.toRight {
		before, after = after, before
	}
	l.owed += before
	for l.owed > 0 && len(text) > 0 {
		paid := min(l.owed, len(spaces))
		l.text, l.owed = append(l.text, spaces[:paid]...), l.owed-paid
	}
	l.text = append(l.text, text...)
	l.owed += after + gap
}
