package listing

import (
	"math/rand/v2"
	"testing"
	"time"
)

// A platform sells, its orders come in late, and stock moves, in any sequence.
func TestARaiseNeverOffersWhatIsSoldAndTheFigureSettles(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		var f Figure
		var available, shown, unimported int64
		var ordersIn time.Time
		now := time.Unix(1, 0)
		importOrders := func() { available, unimported, ordersIn = available-unimported, 0, now }
		visit := func() {
			f.Observe(shown, now)
			f.Wanted = max(0, available)
			if quantity, write := f.Next(now, ordersIn); write {
				if quantity > shown && quantity > available-unimported {
					t.Fatalf("seed %d: %d was raised to %d, with %d left", seed, shown, quantity, available-unimported)
				}
				shown = quantity
				f.Wrote(quantity)
			}
		}
		for range 200 {
			switch now = now.Add(time.Second); random.IntN(4) {
			case 0:
				sold := random.Int64N(min(shown, 3) + 1)
				shown, unimported = shown-sold, unimported+sold
			case 1:
				available += random.Int64N(9) - 3
			case 2:
				importOrders()
			default:
				visit()
			}
		}
		for range 3 {
			now = now.Add(time.Second)
			importOrders()
			visit()
		}
		if shown != max(0, available) || !f.settled() {
			t.Fatalf("seed %d: it shows %d of %d: %+v", seed, shown, available, f)
		}
	}
}

func TestOnlyAFallToZeroSkipsTheRestAndTheRead(t *testing.T) {
	now := time.Unix(100, 0)
	for wanted, due := range map[int64]time.Time{0: now, 4: now.Add(restTime), 6: now.Add(restTime), 5: {}} {
		l := Listing{Figures: []Figure{{Wanted: 5, Shown: 5, Sent: 5, Known: true}}, Visited: now}
		if l.Want([]Figure{{Wanted: wanted}}, now); !l.Due.Equal(due) || l.SkipsRead() != (wanted == 0) {
			t.Errorf("from 5 to %d: %+v", wanted, l)
		}
	}
}
