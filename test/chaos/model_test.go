package main

import (
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
)

// told is a call and its answer.
type told struct {
	call   action
	answer string
}

// inTurn reports whether the models accept calls of which each ended before the next began.
func inTurn(calls ...told) bool {
	h := newHistory()
	for i, c := range calls {
		h.note("MUG", c.call, c.answer, exchange{called: time.Duration(2 * i), answered: time.Duration(2*i + 1)})
	}
	return porcupine.CheckOperations(model, h.races["MUG"])
}

func TestTheModelsTellARightAnswerFromAWrongOne(t *testing.T) {
	preOrdered := func(order int) told { return told{buying{verb: preOrder, order: order, units: 3}, "CONFIRMED 3"} }
	threeCame := told{buying{verb: takeIn, units: 3}, purchaseLine{state: "OPEN", ordered: 10, received: 3, incoming: 7}.String()}
	closedShort := told{buying{verb: closeOut}, purchaseLine{state: "CLOSED", ordered: 10, received: 3, short: 7}.String()}
	sold := told{tracing{verb: reserve}, "CONFIRMED 1"}
	recalled := told{tracing{verb: block}, lotRows{{hamburg, suspectLot}: {blocked: 3}, {homeland, suspectLot}: {blocked: 3}}.String()}
	sent := told{tracing{verb: ship}, "SHIPPED 1 of SUSPECT"}
	returned := told{tracing{verb: sendBack}, "SHIPPED 1"}
	german := func(order int) told {
		return told{routing{verb: reserve, order: order, units: 3, country: "DE"}, "CONFIRMED 3 in hamburg"}
	}
	american := told{routing{verb: reserve, order: 2, units: 3, country: "US"}, "CONFIRMED 3 in west"}
	packed := told{packing{verb: assemble, kits: 3}, figures(3, 0, 0)}
	allPackedSold := told{packing{verb: reserve, kits: 3}, "CONFIRMED 3"}

	for name, c := range map[string]struct {
		before       []told
		call         action
		right, wrong string
	}{
		"a pre-order beyond what is coming": {
			[]told{preOrdered(0), preOrdered(1), preOrdered(2)}, buying{verb: preOrder, order: 3, units: 2}, "INSUFFICIENT_STOCK", "CONFIRMED 2",
		},
		"a new buyer before a pre-order": {
			[]told{preOrdered(0), threeCame}, buying{verb: reserve, order: 1, units: 1}, "INSUFFICIENT_STOCK", "CONFIRMED 1",
		},
		"a younger pre-order served first": {
			[]told{preOrdered(0), preOrdered(1), threeCame}, buying{verb: ship, order: 1}, "AWAITING_GOODS", "SHIPPED 3",
		},
		"a receipt booked twice": {[]told{threeCame}, buying{verb: look}, figures(3, 0, 7), figures(6, 0, 4)},
		"incoming after closing": {[]told{threeCame, closedShort}, buying{verb: look}, figures(3, 0, 0), figures(3, 0, 7)},
		"a blocked lot assumed":  {[]told{sold, recalled}, tracing{verb: ship}, "SHIPPED 1 of SOUND", "SHIPPED 1 of SUSPECT"},
		"a blocked lot picked":   {[]told{sold, recalled}, tracing{verb: shipSuspect}, "LOT_BLOCKED", "SHIPPED 1 of SUSPECT"},
		"a block that misses a warehouse": {
			[]told{recalled}, tracing{verb: lookElsewhere}, row{blocked: 3}.String(), figures(3, 0, 0),
		},
		"a return on sale before its inspection": {
			[]told{sold, sent, returned}, tracing{verb: look}, row{physical: 14, incoming: 6, blocked: 1, setAside: 1}.String(), figures(15, 0, 6),
		},
		"parts sold before packed kits":            {[]told{packed}, packing{verb: reserve, kits: 2}, "CONFIRMED 2", "CONFIRMED 4"},
		"parts that are in a kit and on the shelf": {[]told{packed}, packing{verb: lookAtParts}, figures(18, 0, 0), figures(24, 0, 0)},
		"a sold kit unpacked": {
			[]told{packed, allPackedSold}, packing{verb: assemble, number: 1, kits: -1}, "INSUFFICIENT_STOCK", figures(2, 3, 0),
		},
		"an order sent abroad needlessly": {nil, german(0).call, "CONFIRMED 3 in hamburg", "CONFIRMED 3 in west"},
		"an order outside its country's list": {
			[]told{german(0), german(1)}, routing{verb: reserve, order: 2, units: 2, country: listedCountry}, "INSUFFICIENT_STOCK", "CONFIRMED 2 in west",
		},
		"a move to a warehouse that lacks the units": {
			[]told{german(0), german(1), american}, routing{verb: relocate, order: 2, site: inHamburg}, "INSUFFICIENT_STOCK", "CONFIRMED 3 in hamburg",
		},
	} {
		if !inTurn(append(c.before, told{c.call, c.right})...) {
			t.Errorf("%s: the right answer %q was refused", name, c.right)
		}
		if inTurn(append(c.before, told{c.call, c.wrong})...) {
			t.Errorf("%s: the wrong answer %q was accepted", name, c.wrong)
		}
	}
}
