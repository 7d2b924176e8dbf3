package reports

import (
	"slices"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
)

// totals adds up a table's lines, apart for each text of its grouping columns.
type totals struct {
	heads            []head
	summed, grouping []int
	groups           []*total
}

type total struct {
	// cells has the texts of the grouping columns.
	cells []table.Cell
	sums  []table.Sum
}

func newTotals(heads []head) *totals {
	t := &totals{heads: heads}
	for i, h := range heads {
		switch h.role {
		case summed:
			t.summed = append(t.summed, i)
		case grouping:
			t.grouping = append(t.grouping, i)
		}
	}
	return t
}

func (t *totals) add(line []table.Cell) {
	if len(t.summed) == 0 {
		return
	}
	sums := t.groupOf(line).sums
	for _, i := range t.summed {
		sums[i].Add(line[i])
	}
}

func (t *totals) groupOf(line []table.Cell) *total {
	for _, g := range t.groups {
		if !slices.ContainsFunc(t.grouping, func(i int) bool { return g.cells[i] != line[i] }) {
			return g
		}
	}
	g := &total{cells: make([]table.Cell, len(t.heads)), sums: make([]table.Sum, len(t.heads))}
	for _, i := range t.grouping {
		g.cells[i] = line[i]
	}
	t.groups = append(t.groups, g)
	return g
}

func (t *totals) ranks(g *total) (ranks []int) {
	for _, i := range t.grouping {
		ranks = append(ranks, slices.Index(t.heads[i].order, g.cells[i].String()))
	}
	return ranks
}

func (t *totals) lines() (lines [][]table.Cell) {
	slices.SortStableFunc(t.groups, func(a, b *total) int { return slices.Compare(t.ranks(a), t.ranks(b)) })
	for _, g := range t.groups {
		for _, i := range t.summed {
			g.cells[i] = g.sums[i].Cell()
		}
		g.cells[0] = table.Text("TOTAL")
		lines = append(lines, g.cells)
	}
	return lines
}
