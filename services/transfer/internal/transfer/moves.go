package transfer

import (
	"cmp"
	"slices"

	"github.com/tallyport/tallyport/pkg/sku"
)

// move books units whose lots inventory knows, or assumes.
func (p *planner) move(master sku.Master, quantity int64, from, to Place) {
	p.moveLots(master, unnamed(quantity), from, to)
}

// moveLots books units. A move has either named lots or none, so that the two can be ordered.
func (p *planner) moveLots(master sku.Master, units Lots, from, to Place) {
	if from == to {
		return
	}
	for _, portion := range units {
		item := Item{sku.Item{SKU: master, Quantity: portion.Quantity}, portion.Label}
		i := slices.IndexFunc(p.Moves, func(m Move) bool { return m.From == from && m.To == to && m.named() == (item.Lot != "") })
		if i < 0 {
			p.Moves = append(p.Moves, Move{From: from, To: to, Items: []Item{item}})
			continue
		}
		last := &p.Moves[i].Items[len(p.Moves[i].Items)-1]
		if last.SKU == master && last.Label == item.Label {
			last.Quantity += item.Quantity
		} else {
			p.Moves[i].Items = append(p.Moves[i].Items, item)
		}
	}
}

func (m Move) named() bool { return m.Items[0].Lot != "" }

// turn is a move's place in its step, since inventory takes them in order. Units enter a pool before
// they leave it. Named lots leave first, or the units that are assumed could take their place.
func (m Move) turn() int {
	const entering, leaving, shelving = 0, 2, 4
	turn := leaving
	switch {
	case m.To.Bucket == port:
		turn = entering
	case m.From.Bucket == receiving:
		turn = shelving
	}
	if !m.named() {
		turn++
	}
	return turn
}

func (p *planner) orderMoves() {
	slices.SortStableFunc(p.Moves, func(a, b Move) int { return cmp.Compare(a.turn(), b.turn()) })
}
