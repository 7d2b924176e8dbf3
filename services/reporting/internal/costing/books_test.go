package costing

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

// books are a ledger and its facts in memory. Entries are reported in the order in which they are added.
type books struct {
	entries  map[sku.Master][]Entry
	prices   map[sku.Master]map[Document]PurchasePrice
	openings map[sku.Master]map[WarehouseID]OpeningCost
	charges  map[Document][]Charge
	lastID   int64
	// now is the time of the next entries.
	now time.Time

	shares   map[sku.Master]map[Document]Share
	postings map[sku.Master][]Posting
}

func newBooks() *books {
	return &books{
		entries: map[sku.Master][]Entry{}, prices: map[sku.Master]map[Document]PurchasePrice{},
		openings: map[sku.Master]map[WarehouseID]OpeningCost{}, charges: map[Document][]Charge{}, now: day(1),
	}
}

func day(n int) time.Time { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC) }

func usd(cents int64) money.Price {
	return money.Price{Money: money.Money{Amount: cents, Currency: "USD"}}
}

func (b *books) on(n int) *books {
	b.now = day(n)
	return b
}

// place reads "sz.free".
func place(text string) Place {
	warehouse, bucket, _ := strings.Cut(text, ".")
	return Place{WarehouseID(warehouse), Bucket(bucket)}
}

func (b *books) move(master sku.Master, units int64, from, to string, e Entry) {
	b.lastID++
	e.ID, e.OccurredAt, e.Quantity, e.From, e.To = b.lastID, b.now, units, place(from), place(to)
	b.entries[master] = append(b.entries[master], e)
}

func purchase(id string) Entry {
	return Entry{Cause: CausePurchased, Document: Document{Purchase, DocumentID(id)}}
}

func transfer(id string) Entry {
	return Entry{Cause: "transferred", Document: Document{Transfer, DocumentID(id)}}
}

func ofOrder(id string, cause Cause) Entry {
	return Entry{Cause: cause, Order: Order{"shop", OrderID(id)}}
}

func assembly(id string) Entry {
	return Entry{Cause: CauseAssembled, Document: AssemblyOf("sz", "KIT", RequestID(id))}
}

func ahead(e Entry, cause Cause) Entry {
	e.Cause, e.AheadOfReceipt = cause, true
	return e
}

func (b *books) order(id string, master sku.Master, units int64, warehouse string, price money.Price) {
	if b.prices[master] == nil {
		b.prices[master] = map[Document]PurchasePrice{}
	}
	b.prices[master][purchase(id).Document] = PurchasePrice{Price: price}
	b.move(master, units, warehouse+".outside", warehouse+".on_order", purchase(id))
}

func (b *books) buy(id string, master sku.Master, units int64, warehouse string, cents int64) {
	b.order(id, master, units, warehouse, usd(cents))
	b.move(master, units, warehouse+".on_order", warehouse+".free", purchase(id))
}

func (b *books) load(id string, master sku.Master, units int64, from, to string) {
	b.move(master, units, from+".reserved", to+".export", transfer(id))
}

func (b *books) unload(id string, master sku.Master, units int64, warehouse string) {
	b.move(master, units, warehouse+".receiving", warehouse+".free", transfer(id))
}

func (b *books) sell(id string, master sku.Master, units int64, warehouse string) {
	b.move(master, units, warehouse+".reserved", warehouse+".shipped", ofOrder(id, "shipped"))
}

// gain is a loss if negative.
func (b *books) gain(master sku.Master, units int64, warehouse string, e Entry) {
	if units < 0 {
		b.move(master, -units, warehouse+".free", warehouse+".outside", e)
		return
	}
	b.move(master, units, warehouse+".outside", warehouse+".free", e)
}

func (b *books) charge(of Entry, cents int64, spread Spread) {
	id := ChargeID(fmt.Sprint(len(b.charges[of.Document])))
	b.charges[of.Document] = append(b.charges[of.Document], Charge{ID: id, Amount: cents, Spread: spread})
}

// replay starts at a checkpoint, with the postings that lie before it.
func (b *books) replay(master sku.Master, start Checkpoint, before []Posting) (stretches []Stretch) {
	entries := slices.DeleteFunc(slices.Clone(b.entries[master]), func(e Entry) bool { return e.OccurredAt.Before(start.At) })
	slices.SortStableFunc(entries, func(x, y Entry) int { return x.OccurredAt.Compare(y.OccurredAt) })
	facts := Facts{Currency: "USD", Start: start, Openings: b.openings[master], Prices: b.prices[master], Shares: b.shares[master], Shipped: map[Order]Goods{}}
	for _, e := range entries {
		if e.Cause == CauseCounted {
			facts.Counts = append(facts.Counts, e)
		}
		if e.ComesBack() {
			facts.Shipped[e.Order] = Goods{}
		}
	}
	for _, p := range before {
		had, comesBack := facts.Shipped[p.Order]
		if comesBack {
			facts.Shipped[p.Order] = had.Minus(p.Goods)
		}
	}
	r := NewReplay(facts)
	for _, e := range entries {
		ended := r.Add(e)
		if ended != nil {
			stretches = append(stretches, *ended)
		}
	}
	return append(stretches, r.Finish())
}

// settle replays every SKU until no share changes.
func (b *books) settle(t *testing.T) {
	t.Helper()
	const maxPasses = 200
	for range maxPasses {
		next := b.sharesOf(b.replayAll())
		if maps.EqualFunc(next, b.shares, maps.Equal) {
			return
		}
		b.shares = next
	}
	t.Fatal("the shares keep changing")
}

func (b *books) replayAll() map[Document]map[sku.Master]Line {
	b.postings = map[sku.Master][]Posting{}
	lines := map[Document]map[sku.Master]Line{}
	for master := range b.entries {
		for _, stretch := range b.replay(master, Checkpoint{}, nil) {
			b.postings[master] = append(b.postings[master], stretch.Postings...)
			for _, p := range stretch.Parts {
				if lines[p.Document] == nil {
					lines[p.Document] = map[sku.Master]Line{}
				}
				l := lines[p.Document][master]
				lines[p.Document][master] = Line{master, l.Goods.Plus(p.Goods), l.Incoming + p.Incoming, l.Made + p.Made}
			}
		}
	}
	return lines
}

func (b *books) sharesOf(documents map[Document]map[sku.Master]Line) map[sku.Master]map[Document]Share {
	all := map[sku.Master]map[Document]Share{}
	for document, bySKU := range documents {
		var lines []Line
		for master, l := range bySKU {
			lines = append(lines, l.WithIncoming(b.prices[master][document].Price, "USD"))
		}
		_, shares := SpreadCharges(lines, b.charges[document])
		if document.Kind == Assembly {
			shares = ShareAssembly(lines)
		}
		for master, share := range shares {
			if all[master] == nil {
				all[master] = map[Document]Share{}
			}
			all[master][document] = share
		}
	}
	return all
}

// figure adds up the postings that a question names: a SKU, and then any of a warehouse, a kind,
// a state or "on_hand", and a last day such as "@3". It reads "units=value", with "?n" for uncosted units.
func (b *books) figure(question string) string {
	words := strings.Fields(question)
	var sum Goods
	for _, p := range b.postings[sku.Master(words[0])] {
		if !slices.ContainsFunc(words[1:], func(word string) bool { return !isAbout(p, word) }) {
			sum = sum.Plus(p.Goods)
		}
	}
	text := fmt.Sprint(sum.Units, "=", sum.Value)
	if sum.Uncosted != 0 {
		text += fmt.Sprint("?", sum.Uncosted)
	}
	return text
}

func isAbout(p Posting, word string) bool {
	var last int
	_, err := fmt.Sscanf(word, "@%d", &last)
	if err == nil {
		return !p.OccurredAt.After(day(last))
	}
	isOnHand := word == "on_hand" && p.State != InTransit
	return isOnHand || cmp.Or(word == string(p.Warehouse), word == string(p.Kind), word == string(p.State))
}
