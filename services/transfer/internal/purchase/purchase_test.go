package purchase

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

var (
	now      = time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	nextWeek = now.AddDate(0, 0, 7)
	closing  = Command{Step: Close}
)

func mugs(quantity int64) Item { return Item{SKU: "MUG", Quantity: quantity} }
func cups(quantity int64) Item { return Item{SKU: "CUP", Quantity: quantity} }

func (i Item) broken(units int64) Item {
	i.Damaged = units
	return i
}

func (i Item) at(fen int64) Item {
	i.Cost = money.Price{Money: money.Money{Amount: fen, Currency: "CNY"}}
	return i
}

func (i Item) of(id lot.ID) Item {
	i.Lot = id
	return i
}

func ordering(items ...Item) Command {
	return Command{Step: Create, Supplier: "Acme", Warehouse: "sz", ETA: nextWeek, Items: items}
}
func receipt(items ...Item) Command   { return Command{Step: Receive, Items: items} }
func amendment(items ...Item) Command { return Command{Step: Amend, Items: items} }
func late(items ...Item) Command      { return Command{Step: Receive, Items: items, AfterClosing: true} }

// take decides commands in turn, and returns the last one's outcome.
func take(t *testing.T, o Order, commands ...Command) (plan Plan, err error) {
	t.Helper()
	for _, c := range commands {
		if err != nil {
			t.Fatalf("an earlier step was refused: %v", err)
		}
		plan, err = o.Decide(Request{Order: o.ID, Command: c}, now)
		o = plan.Next
	}
	return plan, err
}

func movesOf(plan Plan) string {
	var moves []string
	for _, m := range plan.Moves {
		words := []string{fmt.Sprintf("%s>%s", m.From, m.To)}
		for _, u := range m.Units {
			words = append(words, strings.TrimSuffix(fmt.Sprintf("%d %s/%s", u.Quantity, u.SKU, u.Lot), "/"))
		}
		moves = append(moves, strings.Join(words, " "))
	}
	return strings.Join(moves, ", ")
}

// figures has each line's ordered, received, damaged, incoming, over and short.
func figures(o Order) string {
	parts := []string{string(o.State)}
	for _, l := range o.Lines {
		parts = append(parts, fmt.Sprintf("%s %d %d %d %d %d %d", l.SKU, l.Ordered, l.Received, l.Damaged, o.Incoming(l), l.Over(), o.Short(l)))
	}
	return strings.Join(parts, ", ")
}

func TestWhatEachStepMoves(t *testing.T) {
	for name, c := range map[string]struct {
		steps              []Command
		moves, order, note string
	}{
		"an order":     {nil, "outside>on_order 300 MUG", "open, MUG 300 0 0 300 0 0", "ordered 300; ETA 2026-06-08T00:00:00Z"},
		"a part":       {[]Command{receipt(mugs(295))}, "on_order>free 295 MUG", "open, MUG 300 295 0 5 0 0", "received 295"},
		"the rest":     {[]Command{receipt(mugs(295)), receipt(mugs(5))}, "on_order>free 5 MUG", "received, MUG 300 300 0 0 0 0", "received 5"},
		"closed early": {[]Command{receipt(mugs(295)), closing}, "on_order>outside 5 MUG", "closed, MUG 300 295 0 0 0 5", "short 5"},
		"closed whole": {[]Command{receipt(mugs(300)), closing}, "", "closed, MUG 300 300 0 0 0 0", ""},
		"cancelled":    {[]Command{{Step: Close, Reason: "too dear"}}, "on_order>outside 300 MUG", "cancelled, MUG 300 0 0 0 0 300", "short 300; too dear"},
		"damage is part of the quantity": {
			[]Command{receipt(mugs(100).broken(4))}, "on_order>free 96 MUG, on_order>damaged 4 MUG", "open, MUG 300 100 4 200 0 0", "received 100; damaged 4",
		},
		"more than was ordered, in two lots": {
			[]Command{receipt(mugs(200).of("A"), mugs(110).of("B"))},
			"on_order>free 200 MUG/A 100 MUG/B, outside>receiving 10 MUG/B, receiving>free 10 MUG/B", "received, MUG 300 310 0 0 10 0", "received 310; over 10",
		},
		"good units fill the order before damaged ones": {
			[]Command{receipt(mugs(5).broken(5).of("A"), mugs(300).of("B"))},
			"on_order>free 300 MUG/B, outside>receiving 5 MUG/A, receiving>damaged 5 MUG/A", "received, MUG 300 305 5 0 5 0", "received 305; damaged 5; over 5",
		},
		"a SKU that was not ordered": {
			[]Command{receipt(cups(2))}, "outside>receiving 2 CUP, receiving>free 2 CUP", "open, CUP 0 2 0 0 2 0, MUG 300 0 0 300 0 0", "received 2; over 2",
		},
		"a late extra carton": {
			[]Command{receipt(mugs(300)), receipt(mugs(12))}, "outside>receiving 12 MUG, receiving>free 12 MUG", "received, MUG 300 312 0 0 12 0", "received 12; over 12",
		},
		"goods after cancelling": {
			[]Command{closing, late(mugs(7))}, "outside>receiving 7 MUG, receiving>free 7 MUG", "closed, MUG 300 7 0 0 0 293", "received 7; after closing",
		},
		"amended up":                {[]Command{amendment(mugs(350))}, "outside>on_order 50 MUG", "open, MUG 350 0 0 350 0 0", "MUG 350, was 300"},
		"amended down to what came": {[]Command{receipt(mugs(100)), amendment(mugs(100))}, "on_order>outside 200 MUG", "received, MUG 100 100 0 0 0 0", "MUG 100, was 300"},
		"amended past an excess":    {[]Command{receipt(mugs(310)), amendment(mugs(400))}, "outside>on_order 90 MUG", "open, MUG 400 310 0 90 0 0", "MUG 400, was 300"},
		"one SKU for another": {
			[]Command{amendment(cups(9))}, "outside>on_order 9 CUP, on_order>outside 300 MUG", "open, CUP 9 0 0 9 0 0", "CUP 9, was 0; MUG 0, was 300",
		},
		"an amendment keeps what came unordered": {
			[]Command{receipt(cups(2), mugs(310)), amendment(mugs(300).at(5))}, "", "received, CUP 0 2 0 0 2 0, MUG 300 310 0 0 10 0", "MUG has a new unit cost",
		},
		"another supplier": {[]Command{{Step: Amend, Supplier: "Bolt"}}, "", "open, MUG 300 0 0 300 0 0", "supplier Bolt, was Acme"},
	} {
		t.Run(name, func(t *testing.T) {
			plan, err := take(t, Order{ID: "po"}, append([]Command{ordering(mugs(300))}, c.steps...)...)
			if err != nil {
				t.Fatal(err)
			}
			got, want := [3]string{movesOf(plan), figures(plan.Next), plan.Entry.Note}, [3]string{c.moves, c.order, c.note}
			if got != want {
				t.Errorf("got  %q\nwant %q", got, want)
			}
		})
	}
}

func TestWhatIsRefused(t *testing.T) {
	order := ordering(mugs(300))
	dated := func(at time.Time, confirmed bool) Command {
		return Command{Step: Receive, Items: []Item{mugs(1)}, OccurredAt: at, DateConfirmed: confirmed}
	}
	var many []Item
	for i := range maxLines {
		many = append(many, Item{SKU: sku.Master(fmt.Sprint(i)), Quantity: 1})
	}
	for want, steps := range map[string][]Command{
		"does not exist":                         {receipt(mugs(1))},
		"already exists":                         {order, order},
		"say after_closing":                      {order, closing, receipt(mugs(1))},
		`CANCELLED, so it takes no step "amend"`: {order, closing, amendment(mugs(1))},
		`CLOSED, so it takes no step "close"`:    {order, receipt(mugs(1)), closing, closing},
		"order 50 of MUG, but 100 have come":     {order, receipt(mugs(100)), amendment(mugs(50))},
		"order 0 of MUG, but 1 have come":        {order, receipt(mugs(1)), amendment(cups(5))},
		"unless supplier or eta":                 {order, amendment()},
		"is not current":                         {order, {Step: Amend, Supplier: "A", Seen: now}, {Step: Amend, Supplier: "B", Seen: now.Add(-time.Second)}},
		"is in the future":                       {order, dated(nextWeek, true)},
		"say date_confirmed":                     {order, dated(now.AddDate(0, 0, -6), false), dated(now.AddDate(-1, 0, 0), true), dated(now.AddDate(-1, 0, 0), false)},
		"more than 4000 SKUs":                    {order, receipt(many...)},
	} {
		_, err := take(t, Order{ID: "po"}, steps...)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnOrderIsStuckWhileItWaitsPastItsETA(t *testing.T) {
	created, _ := take(t, Order{}, ordering(mugs(300)))
	_, _, early := created.Next.Flag(nextWeek.Add(-time.Second))
	stuck, _, due := created.Next.Flag(nextWeek)
	_, _, twice := stuck.Flag(nextWeek)
	if early || !due || twice {
		t.Fatalf("flagged early %t, when due %t, twice %t", early, due, twice)
	}
	for name, c := range map[string]struct {
		step  Command
		stuck bool
	}{
		"a part comes":     {receipt(mugs(299)), true},
		"the ETA is kept":  {Command{Step: Amend, ETA: nextWeek}, true},
		"all comes":        {receipt(mugs(300)), false},
		"the ETA is moved": {Command{Step: Amend, ETA: nextWeek.Add(time.Hour)}, false},
		"it is closed":     {closing, false},
	} {
		plan, err := take(t, stuck, c.step)
		after, _, _ := plan.Next.Flag(nextWeek)
		if err != nil || plan.Next.Stuck != c.stuck || after.Stuck != c.stuck {
			t.Errorf("%s: stuck %t, then %t, error %v", name, plan.Next.Stuck, after.Stuck, err)
		}
	}
}

type place struct {
	sku.Master
	Bucket
}

// ledger has the balances that are not zero.
type ledger map[place]int64

func (l ledger) add(master sku.Master, bucket Bucket, units int64) {
	at := place{master, bucket}
	l[at] += units
	if l[at] == 0 {
		delete(l, at)
	}
}

func (l ledger) book(t *testing.T, plan Plan) {
	for _, m := range plan.Moves {
		for _, u := range m.Units {
			if m.From != outside && l[place{u.SKU, m.From}] < u.Quantity {
				t.Fatalf("%s takes units that are not there, for %s", movesOf(plan), figures(plan.Next))
			}
			l.add(u.SKU, m.From, -u.Quantity)
			l.add(u.SKU, m.To, u.Quantity)
		}
	}
}

func ledgerOf(o Order) ledger {
	balances := ledger{}
	for _, l := range o.Lines {
		balances.add(l.SKU, onOrder, o.Incoming(l))
		balances.add(l.SKU, free, l.Received-l.Damaged)
		balances.add(l.SKU, damaged, l.Damaged)
		balances.add(l.SKU, outside, -l.Received-o.Incoming(l))
	}
	return balances
}

func TestTheMovesOfAnyHistoryAddUpToTheOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	item := func() Item {
		return Item{SKU: []sku.Master{"MUG", "CUP", "LID"}[random.IntN(3)], Quantity: 2 + random.Int64N(20)}
	}
	for range 500 {
		var o Order
		booked := ledger{}
		for step := range 12 {
			c := []Command{
				receipt(item().broken(random.Int64N(3)).of("A"), item().of("B")), late(item()), amendment(item()),
				amendment(cups(1+random.Int64N(60)), mugs(1+random.Int64N(60))), closing,
			}[random.IntN(4+step/8)]
			if step == 0 {
				c = ordering(mugs(30))
			}
			plan, err := o.Decide(Request{Command: c}, now)
			if err != nil {
				continue
			}
			o = plan.Next
			booked.book(t, plan)
			if !maps.Equal(booked, ledgerOf(o)) {
				t.Fatalf("%v is booked after %s, for %s", booked, movesOf(plan), figures(o))
			}
		}
	}
}
