package main

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	rep "github.com/tallyport/tallyport/pkg/api/reporting/v1"
)

// A short run must break no promise. Its real history is then spoilt in one way at a time, and the
// check for that must say so.
func TestAShortRunIsCleanAndEachCheckCanFail(t *testing.T) {
	// The machine may be starved, so how soon service is back is left to the full run.
	// This seed deals one fault of each kind.
	s := settings{Seed: 1, Faults: 5, Within: time.Hour, Sales: 2, Beat: 50 * time.Millisecond, Recovery: patience, Dir: t.TempDir(),
		Only: regexp.MustCompile("kill-service|kill-redis|failover-unconfirmed|lose-commit-replies|kill-after-zero")}
	h, err := s.record(t.Context(), t.Output())
	if err != nil {
		t.Fatal(err)
	}
	if err := report(t.Output(), h, h.violations(s.Recovery)); err != nil {
		t.Fatal(err)
	}

	const sku, parcel, refunded = "ORDER-0-1", "DELIVERY-0-1", "COMPENSATION-0-1/1"
	const bought, recalled = "PURCHASE-0-1", "RECALL-0-0"
	inventory, own := h.feeds["inventory"], &h.ownFeed
	const traded = "TRADE-0-0"
	markets, stray := &h.markets, marketOrder{"amazon", "stray"}
	sold := slices.Collect(maps.Keys(markets.placed))[0]
	held := markets.placed[sold]
	followed, rebuilt := h.reports.followed, &h.reports.rebuilt
	for name, c := range map[string]struct {
		check string
		spoil func() (undo func())
	}{
		"a refusal with stock to spare": {"not linearizable", func() func() { return swap(&h.races[sku][1].Output, any("INSUFFICIENT_STOCK")) }},
		"a stale read of a task": {"not linearizable", func() func() {
			calls := h.races[parcel]
			return swap(&calls[len(calls)-1].Output, calls[0].Output)
		}},
		"a step that goes wrong":    {"wrong answer", func() func() { return swap(&h.surprises, []string{"refused"}) }},
		"an order that is gone":     {"lost", func() func() { return edit(&h.stored, orderOf(parcel), "") }},
		"a transfer that went back": {"lost", func() func() { return edit(&h.expected, transferOf("TRANSFER-0-1"), "DISPATCHED") }},
		"an order from nowhere":     {"lost", func() func() { return edit(&h.stored, orderOf("stray"), "HELD 1") }},
		"a unit sold twice":         {"oversold", func() func() { return edit(&h.sold, parcel, h.sold[parcel]+1) }},
		"a shortfall with no count": {"oversold", func() func() { return edit(&h.missing, "COMPENSATION-0-1", 0) }},
		"a refund paid twice":       {"refund", func() func() { return edit(&h.refunded, refunded, []string{fullRefund, fullRefund}) }},
		"a gap in a feed": {"feed", func() func() {
			return swap(&inventory.reread, append(slices.Clone(inventory.reread), mark{sequence: 1 << 40}))
		}},
		"an event that is replaced":    {"feed", func() func() { return swap(&inventory.reread[3].checksum, ^inventory.reread[3].checksum) }},
		"an event that is taken back":  {"feed", func() func() { return swap(&inventory.reread, inventory.reread[:len(inventory.live)-1]) }},
		"a balance against its ledger": {"audit", func() func() { return swap(&h.audit.DifferenceCount, 1) }},
		"an update that one replica lost": {"lost", func() func() {
			return edit(&h.stored, stockOf(hotWarehouse, hotSKU), figures(plenty, h.taken[hotSKU]-1, 0))
		}},
		"a receipt that is gone": {"lost", func() func() {
			return edit(&h.stored, purchaseOf(bought), purchaseLine{state: "OPEN", ordered: 3, incoming: 3}.String())
		}},
		"a receipt that only one service has":  {"incoming", func() func() { return edit(&h.incoming, bought, h.incoming[bought]+1) }},
		"lots that are gone":                   {"lost", func() func() { return edit(&h.stored, lotsOf(recalled), "") }},
		"a recall that names the wrong order":  {"lost", func() func() { return edit(&h.stored, recipientsOf(recalled), "stray") }},
		"an event that a warehouse misses":     {"warehouse's feed", func() func() { return swap(&own.live, own.live[1:]) }},
		"an event that a warehouse gets twice": {"warehouse's feed", func() func() { return swap(&own.live, slices.Concat(own.live[:1], own.live)) }},
		"another warehouse's event": {"warehouse's feed", func() func() {
			return swap(&own.live, append(slices.Clone(own.live), mark{sequence: 1 << 40}))
		}},
		"another warehouse's row":            {"warehouse's feed", func() func() { return swap(&own.live[3].checksum, ^own.live[3].checksum) }},
		"a marketplace's order that is lost": {"marketplace order", func() func() { return edit(&markets.placed, stray, holding{state: "HELD", reserved: 1}) }},
		"one that is reserved twice": {"marketplace order", func() func() {
			return edit(&markets.reserved, sold, holding{held.state, 2*held.reserved + 1, held.shipped, held.returned})
		}},
		"one that is reserved under another id": {"marketplace order", func() func() { return edit(&markets.reserved, stray, held) }},
		"a marketplace that shows too many":     {"marketplace figure", func() func() { return swap(&markets.shown[traded][0], markets.left[traded]+1) }},
		"a call against the contract":           {"breach", func() func() { return edit(&markets.breaches, "shopee", []string{spentToken}) }},
		"an entry that reporting missed":        {"reported stock", func() func() { return swap(&h.reports.held[0].Physical, h.reports.held[0].GetPhysical()+1) }},
		"a bill that counts twice":              {"reported cost", func() func() { return edit(&h.reports.worth, "CARGO-0-0", h.reports.worth["CARGO-0-0"]-freight) }},
		"movements that do not add up": {"movements", func() func() {
			unbalanced := &rep.Figure{Units: math.MaxInt32}
			undoFollowed := swap(&followed.movements[0].Sold, unbalanced)
			undoRebuilt := swap(&rebuilt.movements[0].Sold, unbalanced)
			return func() { undoFollowed(); undoRebuilt() }
		}},
		"a rebuild that differs":  {"rebuild", func() func() { return swap(&rebuilt.stock[0].Uncosted, -1) }},
		"a bystander that waited": {"held up", func() func() { return swap(&h.demands, []demand{{took: 2 * time.Second, limit: time.Second}}) }},
		"a late recovery":         {"slow recovery", func() func() { return edit(&h.recoveries[0].took, "ORDER by replica 0", s.Recovery+time.Second) }},
	} {
		undo := c.spoil()
		if found := h.violations(s.Recovery); len(found) != 1 || !strings.HasPrefix(found[0], c.check+":") {
			t.Errorf("%s: got %q, want one violation of %q", name, found, c.check)
		}
		undo()
	}
}

func swap[T any](place *T, value T) (undo func()) {
	old := *place
	*place = value
	return func() { *place = old }
}

func edit[K comparable, V any](place *map[K]V, key K, value V) (undo func()) {
	edited := maps.Clone(*place)
	edited[key] = value
	return swap(place, edited)
}

func TestOnlyAnAttemptWithNoAnswerMayTakeEffectLater(t *testing.T) {
	for _, repeated := range []bool{true, false} {
		h := newHistory()
		h.note("MUG", deal{reserve, 0, 1}, "", exchange{called: 1, answered: 2, refusal: "INSUFFICIENT_STOCK", repeated: repeated})
		h.note("MUG", deal{verb: restock, units: 1}, figures(1, 0, 0), exchange{called: 3, answered: 4})
		h.note("MUG", deal{verb: look}, figures(1, 1, 0), exchange{called: 5, answered: 6})

		if got := porcupine.CheckOperations(model, h.races["MUG"]); got != repeated {
			t.Errorf("an attempt timed out: %v, but linearizable: %v", repeated, got)
		}
	}
}
