package costing

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
)

var (
	someSKUs       = []sku.Master{"CUP", "LID", "KIT"}
	someWarehouses = []string{"sz", "la"}
)

// history makes books that inventory could have kept: in the order of its reports, no shelf is ever negative.
type history struct {
	*books
	random *rand.Rand
	// later has the second halves of transfers, and the returns.
	later []func()
}

func (h *history) onShelf(master sku.Master, warehouse string) int64 {
	return h.balances(master)[Place{WarehouseID(warehouse), Bucket(Physical)}]
}

// balances are the ledger's, by warehouse and state.
func (b *books) balances(master sku.Master) map[Place]int64 {
	states := map[Bucket]State{
		BucketFree: Physical, BucketReserved: Physical, BucketSetAside: Blocked, BucketDamaged: Damaged, BucketExport: InTransit, BucketReceiving: InTransit,
	}
	balances := map[Place]int64{}
	for _, e := range b.entries[master] {
		balances[Place{e.From.Warehouse, Bucket(states[e.From.Bucket])}] -= e.Quantity
		balances[Place{e.To.Warehouse, Bucket(states[e.To.Bucket])}] += e.Quantity
	}
	return balances
}

func (h *history) some(of int64) int64 { return h.random.Int64N(of + 1) }

func (h *history) step(n int) {
	id, master := fmt.Sprint(n), someSKUs[h.random.IntN(len(someSKUs))]
	side := h.random.IntN(2)
	here, there := someWarehouses[side], someWarehouses[1-side]
	units := h.some(min(20, h.onShelf(master, here)))
	h.now = day(1).Add(time.Duration(n/2) * time.Hour)
	isLate := h.random.IntN(4) == 0
	if isLate {
		h.now = h.now.Add(-time.Duration(h.some(60)) * time.Hour)
	}
	switch roll := h.random.IntN(10); {
	case roll == 0:
		h.buy(id, master, 1+h.some(50), here, h.some(999))
		h.charge(purchase(id), 1+h.some(9999), ByCost)
	case roll == 1:
		h.gain(master, 1+h.some(5)-units, here, counted)
	case roll == 2:
		h.send(id, here, there)
	case roll == 3:
		h.assemble(id, here)
	case roll < 6 && len(h.later) > 0:
		i := h.random.IntN(len(h.later))
		h.later[i]()
		h.later = slices.Delete(h.later, i, i+1)
	case units > 0:
		if isLate {
			h.gain(master, units, here, corrected)
		}
		h.sell(id, master, units, here)
		h.later = append(h.later, func() {
			h.move(master, 1+h.some(units-1), here+".shipped", there+".set_aside", ofOrder(id, CauseReturned))
		})
	}
}

func (h *history) send(id, from, to string) {
	for _, master := range someSKUs {
		units := h.some(h.onShelf(master, from))
		if units < 2 {
			continue
		}
		h.load(id, master, units, from, to)
		h.later = append(h.later, func() {
			h.move(master, 1, to+".receiving", to+".lost", transfer(id))
			h.unload(id, master, units-1, to)
		})
		h.charge(transfer(id), 1+h.some(9999), ByCost)
	}
}

func (h *history) assemble(id, warehouse string) {
	kits := h.some(min(h.onShelf("CUP", warehouse)/2, h.onShelf("LID", warehouse))) - h.some(h.onShelf("KIT", warehouse))
	if kits != 0 {
		h.gain("CUP", -2*kits, warehouse, assembly(id))
		h.gain("LID", -kits, warehouse, assembly(id))
		h.gain("KIT", kits, warehouse, assembly(id))
	}
}

func TestRandomHistoriesLoseNoUnitAndNoCent(t *testing.T) {
	const seeds, steps = 4, 320
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			h := &history{books: newBooks(), random: rand.New(rand.NewPCG(seed, 0))}
			for n := range steps {
				h.step(n)
				if n%100 == 0 {
					h.settle(t)
				}
			}

			h.settle(t)
			running := h.postings
			h.shares = nil
			h.settle(t)

			if !maps.EqualFunc(running, h.postings, slices.Equal) {
				t.Error("a rebuild differs from the running copy")
			}

			h.checkMoney(t)
			checkpoints := 0
			for _, master := range someSKUs {
				h.checkUnits(t, master)
				checkpoints += h.checkCheckpoints(t, master)
			}
			if checkpoints == 0 {
				t.Error("the history has no checkpoint")
			}
		})
	}
}

func (b *books) checkMoney(t *testing.T) {
	want := map[Kind]int64{}
	for _, charges := range b.charges {
		for _, c := range charges {
			want[Charged] += c.Amount
		}
	}
	got := map[Kind]int64{}
	for master, postings := range b.postings {
		for _, p := range postings {
			got[p.Kind] += p.Value
		}
		for _, e := range b.entries[master] {
			if e.From.Bucket == BucketOnOrder {
				want[Bought] += e.Quantity * b.prices[master][e.Document].Price.Amount
			}
		}
	}
	for _, kind := range []Kind{Bought, Charged, Transferred, Assembled, PutAway, Regraded} {
		if got[kind] != want[kind] {
			t.Errorf("%s adds up to %d, and should to %d", kind, got[kind], want[kind])
		}
	}
}

func (b *books) checkUnits(t *testing.T, master sku.Master) {
	units, onHand := map[Place]int64{}, map[WarehouseID]Goods{}
	for _, p := range b.postings[master] {
		units[Place{p.Warehouse, Bucket(p.State)}] += p.Units
		if p.State != InTransit {
			onHand[p.Warehouse] = onHand[p.Warehouse].Plus(p.Goods)
		}
	}
	for place, want := range b.balances(master) {
		if place.Bucket != "" && units[place] != want {
			t.Errorf("%s has %d in %v, and the ledger %d", master, units[place], place, want)
		}
	}
	for warehouse, g := range onHand {
		isInRange := 0 <= g.Uncosted && g.Uncosted <= g.Units && 0 <= g.Partial && g.Partial <= g.Value
		hasValueWithoutUnits := g.costed().Units == 0 && g.costed().Value != 0 || g.Uncosted == 0 && g.Partial != 0
		if !isInRange || hasValueWithoutUnits {
			t.Errorf("%s ends with %+v in %s", master, g, warehouse)
		}
	}
}

// checkCheckpoints replays from each stored checkpoint, which must give what the whole replay did.
func (b *books) checkCheckpoints(t *testing.T, master sku.Master) (checked int) {
	whole := b.replay(master, Checkpoint{}, nil)
	var before []Posting
	for i, stretch := range whole[:len(whole)-1] {
		before = append(before, stretch.Postings...)
		stored, err := json.Marshal(stretch.End)
		if err != nil {
			t.Fatal(err)
		}
		var start Checkpoint
		err = json.Unmarshal(stored, &start)
		if err != nil {
			t.Fatal(err)
		}

		resumed := b.replay(master, start, before)

		isSame := func(x, y Stretch) bool { return slices.Equal(x.Postings, y.Postings) && slices.Equal(x.Parts, y.Parts) }
		if !slices.EqualFunc(resumed, whole[i+1:], isSame) {
			t.Errorf("%s comes out differently from %s", master, stored)
		}
	}
	return len(whole) - 1
}
