package order

import (
	"maps"
	"slices"

	"github.com/tallyport/tallyport/pkg/sku"
)

// split finds which of a bill's lines some units of stock were for. It counts a line in pieces:
// single units where it is made of one SKU, as a six-pack is, and otherwise whole kits.
type split struct {
	bill
	// parts is nil for a line that takes no stock.
	parts [][]sku.Item
	// taken is the pieces of each line that the buyer does not get, and open the units that are left.
	taken []int64
	open  sku.Totals
	// withSKU and withItem have the positions of the lines that take stock.
	withSKU  map[sku.Master][]int
	withItem map[Item][]int
}

func newSplit(b bill, partsOf func(Event) []sku.Item) *split {
	p := &split{
		bill: b, parts: make([][]sku.Item, len(b.lines)), taken: make([]int64, len(b.lines)), open: sku.Totals{},
		withSKU: map[sku.Master][]int{}, withItem: map[Item][]int{},
	}
	for i, line := range b.lines {
		p.parts[i] = partsOf(line)
		for _, part := range p.parts[i] {
			p.open[part.SKU] += part.Quantity * line.Quantity
			p.withSKU[part.SKU] = append(p.withSKU[part.SKU], i)
		}
		if p.parts[i] != nil {
			p.withItem[line.Item] = append(p.withItem[line.Item], i)
		}
	}
	return p
}

func (p *split) isKit(i int) bool { return len(p.parts[i]) > 1 }

// piecesEach is how many pieces one of a line's units has.
func (p *split) piecesEach(i int) int64 {
	if len(p.parts[i]) == 1 {
		return p.parts[i][0].Quantity
	}
	return 1
}

func (p *split) pieces(i int) int64 { return p.lines[i].Quantity * p.piecesEach(i) }

func (p *split) piecesLeft(positions []int) (pieces int64) {
	for _, i := range positions {
		pieces += p.pieces(i) - p.taken[i]
	}
	return pieces
}

// worth is how much of each line's amount goes with all that is taken so far. Since it always
// starts from the whole line, what one loss rounds off is left for the next.
func (p *split) worth() (amounts []int64, rounded int64) {
	goods := make([]fraction, len(p.lines))
	for i, taken := range p.taken {
		goods[i] = fraction{taken, p.pieces(i)}
	}
	return p.shares(goods)
}

// take marks units as lost: as the named lines if the order has those, and otherwise as the only
// lines that they can be. The order must have that many open.
func (p *split) take(units sku.Totals, named []Line) Doubt {
	wanted := maps.Clone(units)
	if !p.makeUp(named, units) {
		if doubt := p.takeKits(wanted); doubt != "" {
			return doubt
		}
		return p.takePieces(wanted)
	}
	for _, line := range named {
		positions := p.withItem[line.Item]
		if doubt := p.takeFrom(positions, line.Quantity*p.piecesEach(positions[0]), wanted); doubt != "" {
			return doubt
		}
	}
	return ""
}

// makeUp reports whether the order has the named lines open, and they come to exactly the units.
func (p *split) makeUp(named []Line, units sku.Totals) bool {
	total, quantities := sku.Totals{}, map[Item]int64{}
	for _, line := range named {
		positions := p.withItem[line.Item]
		quantities[line.Item] += line.Quantity
		if len(positions) == 0 || p.piecesLeft(positions) < quantities[line.Item]*p.piecesEach(positions[0]) {
			return false
		}
		total.Add(p.parts[positions[0]], line.Quantity)
	}
	return maps.Equal(total, units)
}

// takeKits takes as many of each kit as the wanted units must hold, and can.
func (p *split) takeKits(wanted sku.Totals) Doubt {
	for i, line := range p.lines {
		positions := p.withItem[line.Item]
		if !p.isKit(i) || positions[0] != i {
			continue
		}
		kits := p.piecesLeft(positions)
		least, most := int64(0), kits
		for _, part := range p.parts[i] {
			inOtherLines := p.open[part.SKU] - kits*part.Quantity
			least = max(least, (wanted[part.SKU]-inOtherLines+part.Quantity-1)/part.Quantity)
			most = min(most, wanted[part.SKU]/part.Quantity)
		}
		switch {
		case least > most:
			return SplitKit
		case least < most:
			return UnclearLines
		}
		if doubt := p.takeFrom(positions, most, wanted); doubt != "" {
			return doubt
		}
	}
	return ""
}

// takePieces takes the wanted units from the lines that are made of one SKU.
func (p *split) takePieces(wanted sku.Totals) Doubt {
	for _, units := range wanted.Items() {
		positions := slices.DeleteFunc(slices.Clone(p.withSKU[units.SKU]), p.isKit)
		if p.piecesLeft(positions) < units.Quantity {
			return SplitKit
		}
		if doubt := p.takeFrom(positions, units.Quantity, wanted); doubt != "" {
			return doubt
		}
	}
	return ""
}

// takeFrom takes pieces from some lines, unless it would matter from which.
func (p *split) takeFrom(positions []int, pieces int64, wanted sku.Totals) Doubt {
	positions = slices.DeleteFunc(slices.Clone(positions), func(i int) bool { return p.taken[i] == p.pieces(i) })
	if pieces > 0 && pieces < p.piecesLeft(positions) && !p.costAlike(positions, p.pieces) {
		return UnclearLines
	}
	for _, i := range positions {
		n := min(pieces, p.pieces(i)-p.taken[i])
		pieces -= n
		p.taken[i] += n
		for _, part := range p.parts[i] {
			units := n * (part.Quantity / p.piecesEach(i))
			p.open[part.SKU] -= units
			wanted[part.SKU] -= units
		}
	}
	return ""
}
