// Package simulator plays the four marketplaces over HTTP, for tests, benchmarks, the demo and the
// sample. It follows their published contracts, shares no code with the adapters, and has never been
// compared with a live account.
package simulator

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
)

// Kind names a marketplace.
type Kind string

const (
	Amazon  Kind = "amazon"
	Shopify Kind = "shopify"
	Shopee  Kind = "shopee"
	TikTok  Kind = "tiktok"
)

// Kinds lists them all.
var Kinds = []Kind{Amazon, Shopify, Shopee, TikTok}

const (
	// Location is the one that orders are served from.
	Location = "1"
	// Refusal is what a market says of a listing that it refuses.
	Refusal = "This listing is locked."
)

// Market is one seller's account, and an http.Handler for its API.
type Market struct {
	Kind Kind

	mux *http.ServeMux
	// mu is held over each call.
	mu sync.Mutex
	// limits is nil for a market that takes calls at any rate.
	limits   map[string]*rate.Limiter
	listings []*listing
	// places has where each SKU was first put in listings, which spares a large catalogue the search.
	places   map[string]int
	orders   []*Order
	held     []Held
	sold     int
	tokens   tokens
	consent  consent
	shops    shops
	throttle int
	calls    int
	writes   []Write
	breaches []string
	withheld []string
	reports  amazonReports
	feeds    amazonFeeds

	catalogue catalogue
}

type listing struct {
	description
	sku         string
	item, model int64
	shown       map[string]int64
	// submitted is each figure as it was last set. A sale lowers only what is shown.
	submitted map[string]int64
	// theirs means that the platform fulfils it.
	refused, theirs bool
	// Either has Shopify sell it whatever its figure.
	untracked, sellsWhenOut bool
	// supplySources are the seller's locations that Amazon has for it, beside DEFAULT.
	supplySources []string
	// onlyIn is the one marketplace of Amazon that has it, unless all do.
	onlyIn string
	// reserved is what a Shopee promotion holds.
	reserved int64
}

func (l *listing) set(location string, quantity int64) {
	l.shown[location], l.submitted[location] = quantity, quantity
}

// Write is a figure that the market has taken.
type Write struct {
	SKU      string
	Quantity int64
	Time     time.Time
}

// New returns a market without rate limits.
func New(kind Kind) *Market {
	m := &Market{Kind: kind, mux: http.NewServeMux(), places: map[string]int{}, tokens: tokens{refresh: SecretPrefix + "refresh-" + rand.Text()}}
	map[Kind]func(){Amazon: m.routeAmazon, Shopify: m.routeShopify, Shopee: m.routeShopee, TikTok: m.routeTikTok}[kind]()
	m.routeLookUps()
	return m
}

// Limited returns a market with its published rates, and with Amazon's two minutes before an order
// can be found. Shopee and TikTok Shop publish no rate, and get ten calls a second.
func Limited(kind Kind) *Market {
	m := New(kind)
	m.limits = map[string]*rate.Limiter{
		amazonRead: rate.NewLimiter(5, 10), amazonWrite: rate.NewLimiter(5, 5), amazonSearch: rate.NewLimiter(0.0056, 20),
		amazonCreateReport: rate.NewLimiter(0.0167, 15), amazonGetReport: rate.NewLimiter(2, 15), amazonGetDocument: rate.NewLimiter(0.0167, 15),
		amazonSummaries: rate.NewLimiter(2, 2), amazonGetOrder: rate.NewLimiter(0.5, 30),
		string(Shopify): rate.NewLimiter(shopifyRate, shopifyBucket), string(Shopee): rate.NewLimiter(10, 10), string(TikTok): rate.NewLimiter(10, 10),
	}
	maps.Copy(m.limits, amazonBulkLimits())
	return m
}

func (m *Market) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	defer m.lock()()
	m.calls++
	if _, pattern := m.mux.Handler(r); pattern == "" {
		m.breach("there is no %s %s", r.Method, r.URL.Path)
	}
	m.mux.ServeHTTP(w, r)
}

func (m *Market) lock() (unlock func()) {
	m.mu.Lock()
	return m.mu.Unlock
}

// List adds a listing that shows a figure, and returns its ids. Sixty in a row share an item.
func (m *Market) List(sku string, shown int64) *skumappingv1.PlatformIds {
	defer m.lock()()
	l := m.newListing(sku, shown)
	return &skumappingv1.PlatformIds{ItemId: fmt.Sprint(l.item), ModelId: fmt.Sprint(l.model), InventoryItemId: fmt.Sprint(l.model)}
}

func (m *Market) find(is func(*listing) bool) *listing {
	if i := slices.IndexFunc(m.listings, is); i >= 0 {
		return m.listings[i]
	}
	return nil
}

func (m *Market) bySKU(sku string) *listing {
	if i := m.places[sku]; i < len(m.listings) && m.listings[i].sku == sku {
		return m.listings[i]
	}
	return m.find(func(l *listing) bool { return l.sku == sku })
}

func (m *Market) byModel(id string) *listing {
	return m.find(func(l *listing) bool { return fmt.Sprint(l.model) == id })
}

// Shown is a listing's figure at a location.
func (m *Market) Shown(sku, location string) int64 {
	defer m.lock()()
	return m.bySKU(sku).shown[location]
}

// Show changes a figure as someone in the seller's back office would.
func (m *Market) Show(sku, location string, quantity int64) {
	defer m.lock()()
	m.bySKU(sku).set(location, quantity)
}

// Refuse has writes to a listing refused, inside an HTTP 200, or taken again.
func (m *Market) Refuse(sku string, refused bool) {
	defer m.lock()()
	m.bySKU(sku).refused = refused
}

// Fulfil makes a listing one that the platform ships. A write to it is a breach.
func (m *Market) Fulfil(sku string) {
	defer m.lock()()
	m.bySKU(sku).theirs = true
}

// Throttle has the next calls throttled, each in its platform's way.
func (m *Market) Throttle(calls int) {
	defer m.lock()()
	m.throttle = calls
}

// Calls counts the HTTP requests so far.
func (m *Market) Calls() int {
	defer m.lock()()
	return m.calls
}

// Writes lists the figures taken so far, in order.
func (m *Market) Writes() []Write {
	defer m.lock()()
	return slices.Clone(m.writes)
}

// Breaches lists how calls have broken the contract. A good client causes none.
func (m *Market) Breaches() []string {
	defer m.lock()()
	return slices.Clone(m.breaches)
}

// breach returns its text, for the reply.
func (m *Market) breach(format string, args ...any) string {
	text := fmt.Sprintf(format, args...)
	m.breaches = append(m.breaches, text)
	return text
}

func (m *Market) throttled(bucket string, cost int) bool {
	if m.throttle > 0 {
		m.throttle--
		return true
	}
	return m.limits != nil && !m.limits[bucket].AllowN(time.Now(), cost)
}

func (m *Market) write(l *listing, location string, quantity int64) {
	if l.theirs || quantity < 0 {
		m.breach("%s must not be set to %d", l.sku, quantity)
	}
	l.set(cmp.Or(location, Location), quantity)
	m.writes = append(m.writes, Write{l.sku, quantity, time.Now()})
}
