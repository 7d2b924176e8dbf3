package table

import (
	"hash/maphash"
	"slices"
)

// figurePlaces is as many as any currency has.
const figurePlaces = 3

// verdict is what a row with a total's label turns out to be.
type verdict int

const (
	isData verdict = iota
	isTotal
	isUnclear
)

// sum is what some rows add up to.
type sum struct {
	rows   int
	figure int64
}

func (s sum) plus(figure int64) sum { return sum{rows: s.rows + 1, figure: s.figure + figure} }

// suspect is a row that has a total's label.
type suspect struct {
	*Row
	label
	// cell holds the label.
	cell cell
	// above is the rows since the last total, and previous the last of them.
	above    sum
	previous *Row
}

// tally adds up a file's rows, to tell a total from a SKU that is spelled like one.
type tally struct {
	summed []Field
	// keys are the groups of required fields that say what a row is about.
	keys [][]Field

	all, run sum
	previous *Row
	// byKey has a sum for each code, under a hash so that a million codes take little room.
	byKey map[uint64]int64
	seed  maphash.Seed
}

func newTally(layout *Layout) *tally {
	t := &tally{summed: layout.summed(), byKey: map[uint64]int64{}, seed: maphash.MakeSeed()}
	for _, group := range layout.Required {
		if !slices.ContainsFunc(group, t.isSummed) {
			t.keys = append(t.keys, group)
		}
	}
	return t
}

func (t *tally) isSummed(field Field) bool { return slices.Contains(t.summed, field) }

// withoutTotals leaves out totals and subtotals. One may stand above its rows, so from the first
// row that is in doubt the rest are held until the file has been added up.
func (t *Table) withoutTotals(from rows) rows {
	return func(yield func(*Row, error) bool) {
		tally := newTally(t.header.layout)
		var held []*Row
		doubts := map[*Row]*suspect{}
		for row, err := range from {
			if err != nil {
				yield(nil, err)
				return
			}
			s := tally.take(row)
			switch {
			case s != nil && tally.isPlainlyTotal(s):
				t.omitTotal(s)
			case s != nil:
				doubts[row] = s
				held = append(held, row)
			case len(held) > 0:
				held = append(held, row)
			case !yield(row, nil):
				return
			}
		}
		for _, row := range held {
			if t.keeps(doubts[row], tally) && !yield(row, nil) {
				return
			}
		}
	}
}

// keeps settles a doubt, if there is one. A row that stays unclear is kept as a bad row.
func (t *Table) keeps(s *suspect, tally *tally) bool {
	if s == nil {
		return true
	}
	verdict := tally.judge(s)
	switch verdict {
	case isTotal:
		t.omitTotal(s)
	case isUnclear:
		s.Fail("%s could mark a total or be data: delete the row if it is a total, or else put an apostrophe in front of that cell", quote(s.cell.text))
	}
	return verdict != isTotal
}

func (t *Table) omitTotal(s *suspect) {
	if s.cell.text == "" {
		t.omit(s.Row, "a total")
	} else {
		t.omit(s.Row, "a total: "+quote(s.cell.text))
	}
}

// take adds a row of data to the sums, or returns it as a suspect.
func (t *tally) take(row *Row) *suspect {
	figure, _ := t.figure(row)
	s := t.suspect(row)
	if s == nil {
		t.all, t.run, t.previous = t.all.plus(figure), t.run.plus(figure), row
		for _, key := range t.keyCells(row) {
			t.byKey[t.hash(key.column, key.text)] += figure
		}
		return nil
	}
	s.above, s.previous = t.run, t.previous
	if t.isPlainlyTotal(s) || figure == t.run.figure {
		t.run = sum{}
	}
	return s
}

func (t *tally) suspect(row *Row) *suspect {
	if row.err != nil { // its cells may be in the wrong columns
		return nil
	}
	keys := t.keyCells(row)
	var found *suspect
	for _, c := range row.record.cells {
		label, is := parseLabel(c.text)
		if !is {
			continue
		}
		// A name such as "Total Care" casts no doubt on a row that has its codes.
		isName := len(keys) == len(t.keys) && !slices.Contains(keys, c) && !t.refersToRows(label, c, keys)
		if !isName && (found == nil || label.sure && !found.sure) {
			found = &suspect{Row: row, label: label, cell: c}
		}
	}
	if found == nil && len(keys) == 0 && t.isBareSum(row) {
		return &suspect{Row: row}
	}
	return found
}

// refersToRows is true of a bare label, and of one that names the row's code or what stands above it.
func (t *tally) refersToRows(l label, at cell, keys []cell) bool {
	return l.subject == "" || slices.ContainsFunc(keys, l.names) || t.previous != nil && l.names(t.previous.record.at(at.column))
}

func (l label) names(c cell) bool { return l.subject != "" && l.subject == oneLine(plain(c.text)) }

// isBareSum reports whether a row has only figures, of which one adds up all the rows above.
func (t *tally) isBareSum(row *Row) bool {
	figure, has := t.figure(row)
	hasWords := slices.ContainsFunc(row.record.cells, func(c cell) bool { return !c.isFigure() })
	return has && !hasWords && t.all.rows > 1 && figure == t.all.figure
}

// isPlainlyTotal is true where no arithmetic is needed: a label stands in place of a code.
func (t *tally) isPlainlyTotal(s *suspect) bool {
	keys := t.keyCells(s.Row)
	if len(keys) == 0 {
		return s.subject == "" || s.sure && !s.counts
	}
	return slices.Contains(keys, s.cell) && (s.sure || s.subject == "" && len(keys) < len(t.keys))
}

// judge decides by the sums of the whole file.
func (t *tally) judge(s *suspect) verdict {
	keys := t.keyCells(s.Row)
	switch {
	case len(keys) < len(t.keys):
		return t.judgeIncomplete(s)
	case !slices.Contains(keys, s.cell):
		return t.judgeBesideCodes(s, keys)
	case s.subject == "":
		return t.judgeCodeLikeTotal(s, len(keys) == 1)
	default:
		return t.judgeCodeLikeSubtotal(s, len(keys) == 1)
	}
}

// judgeIncomplete decides on "Tea Total" in a row that lacks a code. As data it is a bad row.
func (t *tally) judgeIncomplete(s *suspect) verdict {
	_, known := t.byKey[t.hash(s.cell.column, s.subject)]
	follows := s.previous != nil && s.names(s.previous.record.at(s.cell.column))
	_, hasFigure := t.figure(s.Row)
	if known || follows || t.addsUp(s, 2) || s.subject == "" && t.addsUp(s, 1) || s.sure && !hasFigure {
		return isTotal
	}
	return isData
}

// judgeBesideCodes decides on a row that has its codes, and "Total" in a column such as the bin's.
func (t *tally) judgeBesideCodes(s *suspect, keys []cell) verdict {
	ofItsCodes := !slices.ContainsFunc(keys, func(key cell) bool { return !t.isSumOf(s, key.column, key.text) })
	switch {
	case ofItsCodes && (s.sure || len(keys) == 1), s.sure && t.addsUp(s, 1):
		return isTotal
	case ofItsCodes, s.sure:
		return isUnclear
	default:
		return isData
	}
}

// judgeCodeLikeTotal decides on the code "Total", which is alone if the layout asks for no other.
func (t *tally) judgeCodeLikeTotal(s *suspect, alone bool) verdict {
	addsUp := t.addsUp(s, 1)
	_, hasFigure := t.figure(s.Row)
	switch {
	case alone && (addsUp || !hasFigure):
		return isTotal
	case alone || addsUp:
		return isUnclear
	default:
		return isData
	}
}

// judgeCodeLikeSubtotal decides on a code such as "CUP Total" or "Total Care".
func (t *tally) judgeCodeLikeSubtotal(s *suspect, alone bool) verdict {
	_, known := t.byKey[t.hash(s.cell.column, s.subject)]
	ofSubject := t.isSumOf(s, s.cell.column, s.subject)
	switch {
	case alone && (ofSubject || known && t.addsUp(s, 1)):
		return isTotal
	case ofSubject, alone && (known || t.addsUp(s, 2)):
		return isUnclear
	default:
		return isData
	}
}

// addsUp reports whether the row's figure is the sum of the rows since the last total, or of the
// whole file, and those are at least so many.
func (t *tally) addsUp(s *suspect, rows int) bool {
	figure, has := t.figure(s.Row)
	return has && slices.ContainsFunc([]sum{s.above, t.all}, func(of sum) bool { return of.rows >= rows && of.figure == figure })
}

// isSumOf reports whether the row's figure is the sum of the rows that have a code.
func (t *tally) isSumOf(s *suspect, column int, code string) bool {
	figure, has := t.figure(s.Row)
	total, known := t.byKey[t.hash(column, code)]
	return has && known && figure == total
}

// keyCells returns a cell for each group of keys that the row fills.
func (t *tally) keyCells(row *Row) []cell {
	cells := make([]cell, 0, len(t.keys))
	for _, group := range t.keys {
		if i := slices.IndexFunc(group, row.Filled); i >= 0 {
			cells = append(cells, row.cell(group[i]))
		}
	}
	return cells
}

func (t *tally) figure(row *Row) (figure int64, has bool) {
	i := slices.IndexFunc(t.summed, row.Has)
	if i < 0 {
		return 0, false
	}
	c := row.cell(t.summed[i])
	digits, _ := splitCurrency(c.text)
	figure, err := row.table.numbers.of(c).parse(withoutUnit(digits), figurePlaces)
	return figure, err == nil
}

func (t *tally) hash(column int, code string) uint64 {
	return maphash.String(t.seed, oneLine(plain(code))) + uint64(column)
}

func (c cell) isFigure() bool { return c.kind == formulaCell || numeric.MatchString(c.text) }
