package stock

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tallyport/tallyport/pkg/sku"
)

// kitsOf returns an order of kits of 100 SKUs each, all different and of a length.
func kitsOf(kits, skuBytes int) (lines Lines) {
	for kit := range kits {
		line := Line{Item: Item{Listing: sku.Listing(fmt.Sprint("kit-", kit))}, Quantity: 1}
		for part := range 100 {
			line.Recipe = append(line.Recipe, sku.Item{SKU: sku.Master(fmt.Sprintf("%0*d", skuBytes, kit*100+part)), Quantity: 1})
		}
		lines = append(lines, line)
	}
	return lines
}

func TestAnOrderWhoseEventsWouldNotFitIsRefusedUnlessItIsAFact(t *testing.T) {
	reserve := func(lines Lines, fact bool) Command {
		demand, err := lines.Demand()
		return &Reserve{Order: theOrder, Lines: lines, Demand: demand, Unexpanded: err, AcceptShortfall: fact, Pinned: "east"}
	}
	amend := func(lines Lines, fact bool) Command {
		return Amend{Order: theOrder, Lines: lines, SourceVersion: 1, AcceptShortfall: fact}
	}
	large, half := kitsOf(80, 128), kitsOf(40, 128)
	for name, c := range map[string]struct {
		commands []Command
		refused  bool
	}{
		"the most lines, of usual SKUs":  {[]Command{reserve(kitsOf(200, 12), false)}, false},
		"too large":                      {[]Command{reserve(large, false)}, true},
		"sold already":                   {[]Command{reserve(large, true)}, false},
		"amended to too large":           {[]Command{reserve(half, false), amend(large, false)}, true},
		"amended already":                {[]Command{reserve(half, false), amend(large, true)}, false},
		"amended to less than it was":    {[]Command{reserve(large, true), amend(kitsOf(79, 128), false)}, false},
		"frozen, though it is too large": {[]Command{reserve(large, true), freezes("review", "")}, false},
	} {
		t.Run(name, func(t *testing.T) {
			b := tenEach()
			var last Result
			for _, command := range c.commands {
				job := Job{Command: command}
				for _, key := range b.Plan([]Job{job}).Rows {
					b.PutRow(Row{RowKey: key, Physical: 10})
				}
				last = b.Apply(job)
			}

			refused := last.Err != nil && strings.Contains(last.Err.Error(), "split the order")
			if refused != c.refused || !refused && last.Err != nil {
				t.Errorf("got %v", last.Err)
			}
		})
	}
}

// These are for the test in package stock_test, which may import wire.
const MaxOrderBytes, MaxFreezes = maxOrderBytes, maxFreezes

func (r *Reservation) EventBytes() int { return r.eventBytes() }
