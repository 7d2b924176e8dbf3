package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/anishathalye/porcupine"
)

// complain reports a violation.
type complain func(format string, args ...any)

// violations runs every check. Each violation starts with the name of its check.
func (h *history) violations(recoverWithin time.Duration) (found []string) {
	for name, check := range map[string]func(complain){
		"not linearizable":   h.checkLinearizable,
		"wrong answer":       h.checkAnswers,
		"lost":               h.checkNothingLost,
		"oversold":           h.checkNothingOversold,
		"refund":             h.checkRefunds,
		"feed":               h.checkFeeds,
		"warehouse's feed":   h.checkOwnFeed,
		"incoming":           h.checkIncoming,
		"audit":              h.checkAudit,
		"marketplace order":  h.markets.checkOrders,
		"marketplace figure": h.markets.checkFigures,
		"breach":             h.markets.checkContracts,
		"reported stock":     h.reports.checkStock,
		"reported cost":      h.reports.checkCosts,
		"movements":          h.reports.checkMovements,
		"rebuild":            h.reports.checkRebuild,
		"held up":            h.checkDemands,
		"slow recovery":      func(c complain) { h.checkRecoveries(c, recoverWithin) },
	} {
		check(func(format string, args ...any) { found = append(found, name+": "+fmt.Sprintf(format, args...)) })
	}
	slices.Sort(found)
	return found
}

// checkLinearizable takes each race alone, which is enough: a history is linearizable if that of
// each object is. A search that does not end proves nothing, and so counts against it.
func (h *history) checkLinearizable(complain complain) {
	for name, race := range h.races {
		if verdict := porcupine.CheckOperationsTimeout(model, race, patience); verdict != porcupine.Ok {
			complain("the %d calls on %s: %s", len(race), name, verdict)
		}
	}
}

func (h *history) checkAnswers(complain complain) {
	for _, surprise := range h.surprises {
		complain("%s", surprise)
	}
}

// checkNothingLost also finds what is stored though nobody was told.
func (h *history) checkNothingLost(complain complain) {
	for s, want := range h.expected {
		if got := h.stored[s]; got != want {
			complain("%s %s is %q, and its answers left it %q", s.kind, s.id, got, want)
		}
	}
	for s, got := range h.stored {
		if _, answered := h.expected[s]; !answered && got != "" {
			complain("%s %s is %q, and no answer said so", s.kind, s.id, got)
		}
	}
}

func (h *history) checkNothingOversold(complain complain) {
	for sku, sold := range h.sold {
		if there := h.supplied[sku] - h.missing[sku]; sold > there {
			complain("orders have %d of %s, of which there were %d", sold, sku, there)
		}
	}
	for sku, short := range h.shortfall {
		if short > h.missing[sku] {
			complain("%s was %d short, and %d were missing or never came", sku, short, h.missing[sku])
		}
	}
}

// checkIncoming sets the two services against each other. No transfer carries a SKU that is bought.
func (h *history) checkIncoming(complain complain) {
	for sku, onOrder := range h.purchases {
		if h.incoming[sku] != onOrder {
			complain("inventory expects %d of %s, and its purchase order's lines say %d", h.incoming[sku], sku, onOrder)
		}
	}
}

func (h *history) checkRefunds(complain complain) {
	for order, owed := range h.owed {
		if paid := h.refunded[order]; !slices.Equal(paid, owed) {
			complain("order %s was owed %q and got %q", order, owed, paid)
		}
	}
}

func (h *history) checkFeeds(complain complain) {
	for name, f := range h.feeds {
		for _, marks := range [][]mark{f.live, f.reread} {
			for i, m := range marks {
				if m.sequence != int64(i+1) {
					complain("%s sent event %d after %d", name, m.sequence, i)
					break
				}
			}
		}
		for i, m := range f.live {
			if i >= len(f.reread) || f.reread[i] != m {
				complain("%s no longer has the event that it sent as %d", name, m.sequence)
				break
			}
		}
	}
}

func (h *history) checkAudit(complain complain) {
	if n := h.audit.GetDifferenceCount(); n > 0 {
		complain("%d balances differ, such as %v", n, h.audit.GetDifferences())
	}
	if h.audit.GetLedgerEntries() == 0 {
		complain("it saw no ledger")
	}
}

func (h *history) checkDemands(complain complain) {
	for _, d := range h.demands {
		if d.took > d.limit {
			complain("in fault %s, %s took %.1f s", d.fault, d.what, d.took.Seconds())
		}
	}
}

func (h *history) checkRecoveries(complain complain, limit time.Duration) {
	for _, r := range h.recoveries {
		if work, took := r.slowest(); took > limit {
			complain("after fault %s, %s took %.1f s", r.fault, work, took.Seconds())
		}
	}
}
