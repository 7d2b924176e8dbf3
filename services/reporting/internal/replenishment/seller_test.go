package replenishment

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
)

var noon = time.Date(2026, 6, 30, 12, 0, 0, 0, time.UTC)

// seller writes a ledger as inventory would. Its days are counted from today, so -1 is yesterday. A shelf is named "SKU@warehouse".
type seller struct {
	*Book
	Network
	Policy
	supplies map[sku.Master][]Supply
	ids      int
}

func newSeller() *seller {
	return &seller{Book: NewBook(time.UTC), Network: NewNetwork(DayOf(noon, time.UTC)), Policy: DefaultPolicy(), supplies: map[sku.Master][]Supply{}}
}

func keyOf(shelf string) ShelfKey {
	master, warehouse, _ := strings.Cut(shelf, "@")
	return ShelfKey{sku.Master(master), WarehouseID(warehouse)}
}

func (s *seller) newID() string {
	s.ids++
	return strconv.Itoa(s.ids)
}

func (s *seller) move(shelf string, day int, units int64, from, to costing.Bucket, options ...func(*Entry)) {
	key := keyOf(shelf)
	e := Entry{SKU: key.SKU, RecordTime: noon}
	e.OccurredAt, e.Quantity = noon.AddDate(0, 0, day), units
	e.From, e.To = costing.Place{Warehouse: key.Warehouse, Bucket: from}, costing.Place{Warehouse: key.Warehouse, Bucket: to}
	for _, option := range options {
		option(&e)
	}
	s.Add(e)
}

func ofOrder(id string) func(*Entry) {
	return func(e *Entry) { e.Order = costing.Order{Channel: "shop", ID: costing.OrderID(id)} }
}
func ofDocument(d Document) func(*Entry)        { return func(e *Entry) { e.Document = d } }
func ofAllotment(id string) func(*Entry)        { return func(e *Entry) { e.Allotment = id } }
func causedBy(cause costing.Cause) func(*Entry) { return func(e *Entry) { e.Cause = cause } }
func aheadOfReceipt(e *Entry)                   { e.AheadOfReceipt = true }

func (s *seller) stock(shelf string, day int, units int64) {
	s.move(shelf, day, units, costing.BucketOutside, costing.BucketFree)
}

func (s *seller) reserve(shelf string, day int, units int64) (order func(*Entry)) {
	order = ofOrder(s.newID())
	s.move(shelf, day, units, costing.BucketFree, costing.BucketReserved, order)
	return order
}

// sell reserves and ships some units on each of some days.
func (s *seller) sell(shelf string, first, last int, units int64) {
	for day := first; day <= last; day++ {
		s.move(shelf, day, units, costing.BucketReserved, costing.BucketShipped, s.reserve(shelf, day, units))
	}
}

// selling gives a shelf four weeks of steady sales, which leave it some units.
func (s *seller) selling(shelf string, daily, left int64) {
	s.stock(shelf, -29, 28*daily+left)
	s.sell(shelf, -28, -1, daily)
}

// supplied notes a delivery from a warehouse or, with a capital letter, from a supplier.
func (s *seller) supplied(shelf, from string, day int, units int64) Route {
	key := keyOf(shelf)
	route := Route{Warehouse: key.Warehouse, Origin: WarehouseID(from)}
	if from != strings.ToLower(from) {
		route = Route{Warehouse: key.Warehouse, Supplier: from}
	}
	s.supplies[key.SKU] = append(s.supplies[key.SKU], Supply{Route: route, Units: units, Last: noon.AddDate(0, 0, day)})
	return route
}

// route makes a source the usual one of a shelf, with a lead time that is set.
func (s *seller) route(shelf, from string, days int) {
	s.TimingsOf(s.supplied(shelf, from, -60, 1000)).Set = days
}

func (s *seller) buy(shelf, supplier string, units int64, eta int) Document {
	order := Document{Kind: costing.Purchase, ID: costing.DocumentID(s.newID())}
	s.AddDelivery(order, Delivery{Route: s.supplied(shelf, supplier, 0, units), Start: s.Today, ETA: s.Today.Plus(eta)})
	s.move(shelf, 0, units, costing.BucketOutside, costing.BucketOnOrder, ofDocument(order))
	return order
}

func (s *seller) draft(shelf string, origin WarehouseID, units int64) {
	transfer := Document{Kind: costing.Transfer, ID: costing.DocumentID(s.newID())}
	s.AddDelivery(transfer, Delivery{Route: s.supplied(shelf, string(origin), 0, units), Stage: Draft, Start: s.Today})
	s.move(fmt.Sprint(keyOf(shelf).SKU, "@", origin), 0, units, costing.BucketFree, costing.BucketReserved, ofDocument(transfer))
}

// packs says that a shelf's kits are packed there.
func (s *seller) packs(shelf string, parts ...sku.Item) {
	key := keyOf(shelf)
	s.Recipes[key.SKU], s.StockedKits[key] = parts, true
	s.move(shelf, -40, 1, costing.BucketOutside, costing.BucketFree, func(e *Entry) { e.Kit = key.SKU })
	s.move(shelf, -40, 1, costing.BucketFree, costing.BucketOutside)
}

// advise returns the rows by shelf.
func (s *seller) advise() map[string]Advice {
	products := map[sku.Master]Product{}
	for key, shelf := range s.Shelves {
		products[key.SKU] = Product{SKU: key.SKU, Shelves: append(products[key.SKU].Shelves, *shelf), Supplies: s.supplies[key.SKU]}
	}
	var kits []sku.Master
	for key := range s.StockedKits {
		kits = append(kits, key.SKU)
	}
	planner := NewPlanner(s.Network, s.Policy)
	s.Recipes.OuterFirst(kits)
	for _, kit := range kits {
		planner.AddKit(products[kit])
	}
	for _, component := range planner.Components() {
		products[component] = Product{SKU: component, Shelves: products[component].Shelves, Supplies: s.supplies[component]}
	}
	all := map[string]Advice{}
	for _, product := range products {
		for advice := range planner.Advise(product) {
			all[fmt.Sprint(advice.Key.SKU, "@", advice.Key.Warehouse)] = *advice
		}
	}
	return all
}
