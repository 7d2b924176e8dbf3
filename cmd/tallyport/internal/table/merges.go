package table

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"regexp"
	"slices"

	"github.com/xuri/excelize/v2"
)

var mergeTag = regexp.MustCompile(`^(?:[^\s:>]+:)?mergeCell\s[^>]*?\bref\s*=\s*["']([A-Za-z]+\d+):([A-Za-z]+\d+)`)

// merge is a cell that is merged down over rows. Its value belongs to its first column only.
type merge struct{ column, top, bottom int32 }

// merges fills each row of a merged cell with its value.
type merges struct {
	// coming are in the order of their top rows.
	coming []merge
	// open has, by column, the one that the sheet is in.
	open map[int]openMerge
}

type openMerge struct {
	cell   cell
	bottom int
}

// readMerges goes through a sheet ahead of its rows, because merges are listed after them. It
// looks only at tags, which is many times quicker than parsing.
func readMerges(p part) (*merges, error) {
	input, err := p.open()
	if err != nil {
		return nil, err
	}
	tags := bufio.NewScanner(input)
	tags.Buffer(nil, maxRecordBytes)
	tags.Split(splitTags)
	m := &merges{open: map[int]openMerge{}}
	for tags.Scan() {
		if bytes.Contains(tags.Bytes(), []byte("mergeCell")) {
			m.add(tags.Bytes())
		}
	}
	if errors.Is(tags.Err(), bufio.ErrTooLong) {
		return nil, errHugeCell
	}
	slices.SortFunc(m.coming, func(a, b merge) int { return cmp.Compare(a.top, b.top) })
	return m, tags.Err()
}

func splitTags(data []byte, atEOF bool) (advance int, tag []byte, err error) {
	if i := bytes.IndexByte(data, '<'); i >= 0 {
		return i + 1, data[:i], nil
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

func (m *merges) add(tag []byte) {
	corners := mergeTag.FindSubmatch(tag)
	if corners == nil {
		return
	}
	column, top, firstErr := excelize.CellNameToCoordinates(string(corners[1]))
	_, bottom, lastErr := excelize.CellNameToCoordinates(string(corners[2]))
	if firstErr == nil && lastErr == nil && bottom > top {
		m.coming = append(m.coming, merge{column: int32(column - 1), top: int32(top), bottom: int32(bottom)})
	}
}

// fill takes the sheet's rows in order, and fills the columns that are wanted.
func (m *merges) fill(r *record, wanted func(column int) bool) {
	for column, open := range m.open {
		if open.bottom < r.line || !wanted(column) {
			delete(m.open, column)
		} else if len(r.cells) > 0 {
			r.put(open.cell)
		}
	}
	for len(m.coming) > 0 && int(m.coming[0].top) <= r.line {
		next := m.coming[0]
		m.coming = m.coming[1:]
		c := r.at(int(next.column))
		if int(next.top) == r.line && c.text != "" {
			c.merged = true
			m.open[c.column] = openMerge{cell: c, bottom: int(next.bottom)}
		}
	}
}
