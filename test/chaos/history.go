package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/anishathalye/porcupine"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

// history is all that callers were told during a run, and what was there afterwards.
type history struct {
	start time.Time
	// answers counts calls, however many attempts each took, and repeats those that took several.
	answers, repeats atomic.Int64

	mu          sync.Mutex
	longestWait time.Duration
	// races are the calls on each stock row and task for which callers raced.
	races map[string][]porcupine.Operation
	// surprises are answers that the calls before them rule out, where there was no race.
	surprises []string
	// expected is the state in which its answers left each thing, and stored that in which it was found.
	expected, stored map[subject]string
	// By SKU: the units brought in or pre-ordered, found missing or never delivered, and in orders at the
	// end; and the largest shortfall that the feed showed.
	supplied, missing, sold, shortfall map[string]int64
	// taken is the units that orders were given, of each SKU of which there is plenty.
	taken map[string]int64
	// By order: the refunds that are due, and those that the order system has paid.
	owed, refunded map[string][]string
	feeds          map[string]*feedRecord
	ownFeed        ownFeed
	markets        marketRecord
	reports        reportRecord
	// purchases and incoming are what the transfer service and inventory, by SKU, say in the end is on its way.
	purchases, incoming map[string]int64
	audit               *inv.AuditResponse
	recoveries          []recovery
	demands             []demand
	// bystanders is how long each order waited that had no part in a lock or a flood.
	bystanders []time.Duration
}

// demand is something that had to happen within a limit, despite a fault or because of it.
type demand struct {
	fault, what string
	took, limit time.Duration
}

// feedRecord is a feed as it came during the faults, and as it is read from its start afterwards.
type feedRecord struct{ live, reread []mark }

// recovery is how long after a fault's end each kind of work had succeeded.
type recovery struct {
	fault string
	took  map[string]time.Duration
}

func (r recovery) slowest() (work string, longest time.Duration) {
	for name, took := range r.took {
		if took > longest {
			work, longest = name, took
		}
	}
	return work, longest
}

func newHistory() *history {
	return &history{
		start: time.Now(), races: map[string][]porcupine.Operation{}, expected: map[subject]string{}, stored: map[subject]string{},
		supplied: map[string]int64{}, missing: map[string]int64{}, sold: map[string]int64{}, shortfall: map[string]int64{},
		taken: map[string]int64{}, owed: map[string][]string{}, refunded: map[string][]string{}, feeds: map[string]*feedRecord{},
		ownFeed: ownFeed{due: map[int64]uint32{}}, purchases: map[string]int64{}, incoming: map[string]int64{},
		markets: newMarketRecord(), reports: reportRecord{worth: map[string]int64{}},
	}
}

func (h *history) now() time.Duration { return time.Since(h.start) }

func (h *history) locked(change func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change()
}

func (h *history) count(e exchange) {
	h.answers.Add(1)
	if e.repeated {
		h.repeats.Add(1)
	}
	h.locked(func() { h.longestWait = max(h.longestWait, e.answered-e.called) })
}

// note adds a call to a race. A success took effect once, at some time since its first attempt. A
// refusal is not stored, so an attempt before it whose outcome is unknown may yet take effect, or never.
func (h *history) note(race string, a action, success string, e exchange) {
	h.locked(func() {
		h.races[race] = append(h.races[race], porcupine.Operation{Input: a, Output: cmp.Or(e.refusal, success), Call: int64(e.called), Return: int64(e.answered)})
		if e.refusal != "" && e.repeated {
			h.races[race] = append(h.races[race], porcupine.Operation{Input: a, Output: unknown, Call: int64(e.called), Return: math.MaxInt64})
		}
	})
}

func (h *history) surprise(format string, args ...any) {
	h.locked(func() { h.surprises = append(h.surprises, fmt.Sprintf(format, args...)) })
}

func (h *history) expect(s subject, state string)      { h.locked(func() { h.expected[s] = state }) }
func (h *history) supply(sku string, units int64)      { h.locked(func() { h.supplied[sku] += units }) }
func (h *history) lose(sku string, units int64)        { h.locked(func() { h.missing[sku] += units }) }
func (h *history) owe(order string, refunds ...string) { h.locked(func() { h.owed[order] = refunds }) }

// witness notes the shortfalls that an event of any feed shows, and whether it is due in the warehouse's own.
func (h *history) witness(event any) {
	e, _ := event.(*inv.Event)
	h.noteIfOwn(e)
	for _, s := range e.GetStocks() {
		if short := s.GetReserved() - s.GetPhysical(); short > 0 {
			h.locked(func() { h.shortfall[s.GetSku()] = max(h.shortfall[s.GetSku()], short) })
		}
	}
}

func (h *history) summary() string {
	var times []time.Duration
	for _, r := range h.recoveries {
		_, took := r.slowest()
		times = append(times, took)
	}
	slices.Sort(times)
	var events, refunds int
	for _, f := range h.feeds {
		events += len(f.reread)
	}
	for _, paid := range h.refunded {
		refunds += len(paid)
	}
	things := map[string]int{}
	for s := range h.stored {
		things[s.kind]++
	}
	text := fmt.Sprintf("%d orders, %d tasks, %d transfers, %d purchase orders, %d recalls, %d refunds and %d events in %.0f s\n%d calls were repeated, and the longest waited %.1f s for its answer",
		things["order"], things["task"], things["transfer"], things["purchase order"], things[recipients], refunds, events, h.now().Seconds(), h.repeats.Load(), h.longestWait.Seconds())
	text += fmt.Sprintf("\nthe marketplaces had %d orders and %d returns of %d SKUs, were right %.1f s after the last, and had to be authorised again %d times",
		len(h.markets.placed), h.markets.returns(), len(h.markets.left), h.markets.settling.Seconds(), h.markets.reauthorised)
	if len(times) > 0 {
		text += fmt.Sprintf("\nservice was back in %.1f s at the median, and %.1f s at worst", times[len(times)/2].Seconds(), slices.Max(times).Seconds())
	}
	if len(h.bystanders) > 0 {
		waits := slices.Sorted(slices.Values(h.bystanders))
		text += fmt.Sprintf("\nbeside a lock or a flood, %d bystanders' orders waited %.2f s at the median, and %.2f s at worst",
			len(waits), waits[len(waits)/2].Seconds(), slices.Max(waits).Seconds())
	}
	return text
}

// subject names a thing that has a state.
type subject struct{ kind, id string }

// recipients is the kind of subject whose state is the orders that were sent a SKU's suspect lot.
const recipients = "the recall list of"

func orderOf(id string) subject             { return subject{"order", id} }
func taskOf(id string) subject              { return subject{"task", id} }
func transferOf(id string) subject          { return subject{"transfer", id} }
func purchaseOf(id string) subject          { return subject{"purchase order", id} }
func lotsOf(sku string) subject             { return subject{"the lot list of", sku} }
func recipientsOf(sku string) subject       { return subject{recipients, sku} }
func stockOf(warehouse, sku string) subject { return subject{"stock", sku + " in " + warehouse} }
