package shopify

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform/platformtest"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

// shop is an adapter and its market. The test fails if a call breaks the contract, as by costing too much.
type shop struct {
	*Adapter
	*simulator.Market
	t *testing.T
}

func newShop(t *testing.T) shop {
	market := simulator.New(simulator.Shopify)
	server := httptest.NewServer(market)
	t.Cleanup(func() {
		server.Close()
		if breaches := market.Breaches(); breaches != nil {
			t.Error(breaches)
		}
	})
	request := market.Connection("shop", server.URL, "east")
	settings := connection.Shopify{ClientID: request.GetConnection().GetShopify().GetClientId(), BaseURL: server.URL, APIVersion: "2026-04"}
	return shop{New(platformtest.Session(t, request.GetCredentials()), settings), market, t}
}

func (s shop) sell(lines ...simulator.Line) string { return s.Sell(simulator.Order{Lines: lines}) }

func (s shop) wantPage(want string) platform.Page {
	s.t.Helper()
	page, err := s.Orders(s.t.Context(), platformtest.LastHour())
	if got := platformtest.Describe(page.Orders...); err != nil || got != want {
		s.t.Errorf("got %q and %v, want %q", got, err, want)
	}
	return page
}

func TestAnOrderNamesTheLocationOfEachLineAndParcel(t *testing.T) {
	s := newShop(t)
	s.sell(simulator.Line{SKU: "MUG", Quantity: 2}, simulator.Line{SKU: "CUP", Quantity: 1, Location: "2"})
	moved := s.sell(simulator.Line{SKU: "MUG", Quantity: 3, Shipped: 1})
	s.Change(moved, func(o *simulator.Order) { o.Lines[0].Location = "2" })
	s.Sell(simulator.Order{Counter: "7", Lines: []simulator.Line{{SKU: "MUG", Quantity: 1, Location: "7"}}})
	s.wantPage("MUG 0/2@1, CUP 0/1@2; MUG 1/1@1, MUG 0/2@2; MUG 0/1@7")

	s.Withhold(simulator.AssignmentsScope, true)
	s.recent.byID = nil
	page := s.wantPage("MUG 0/2@, CUP 0/1@; MUG 1/1@1, MUG 0/2@; MUG 0/1@7")
	denied, _ := errors.AsType[*platform.Denied](page.Warning)
	if denied == nil || !strings.Contains(denied.Scope, simulator.AssignmentsScope) {
		t.Errorf("the warning is %v", page.Warning)
	}
}

func TestAnOrderOfManyLinesLocationsAndParcelsIsReadWhole(t *testing.T) {
	s := newShop(t)
	var lines []simulator.Line
	var want []string
	for i := range 40 { // 12 have shipped, each from its own location, and 25 are at one
		line := simulator.Line{SKU: fmt.Sprint("S", i), Quantity: 1, Location: fmt.Sprint(min(i, 15))}
		if i < 12 {
			line.Shipped = 1
		}
		lines = append(lines, line)
		want = append(want, fmt.Sprintf("%s %d/1@%s", line.SKU, line.Shipped, line.Location))
	}
	s.sell(lines...)
	s.wantPage(strings.Join(want, ", "))
}

func TestAFieldThatFailsHoldsUpItsOrderAlone(t *testing.T) {
	const all = "A 0/1@1, B 0/1@2, C 0/1@1, D 0/1@1, E 0/1@1, F 0/1@1, waits"
	for field, want := range map[string]string{
		"shippingLine":         all, // which alone is null
		"location":             all,
		"totalReceivedSet":     all, // which nulls the page
		"taxLines":             all, // and also the further lines
		"fulfillmentLineItems": all,
		"sku":                  all, // which the variants have too
		"quantity":             all,
		"currentQuantity":      all,
		"unfulfilledQuantity":  all,
		"lineItems":            "waits",
	} {
		s := newShop(t)
		s.sell(simulator.Line{SKU: "MUG", Quantity: 1})
		lines := []simulator.Line{{SKU: "A", Quantity: 1, Shipped: 1}, {SKU: "B", Quantity: 1, Shipped: 1, Location: "2"}}
		for name := range strings.FieldsSeq("C D E F") {
			lines = append(lines, simulator.Line{SKU: name, Quantity: 1})
		}
		id := s.sell(lines...)
		s.sell(simulator.Line{SKU: "CUP", Quantity: 1})
		s.Garble(id, field)

		page, err := s.Orders(t.Context(), platformtest.LastHour())
		if err != nil || len(page.Orders) != 3 {
			t.Fatalf("%s: %d orders, %v", field, len(page.Orders), err)
		}
		// Where a parcel left from may be what is missing.
		unlocated := strings.NewReplacer("@1", "", "@2", "", "@", "")
		got, flawed := platformtest.Describe(page.Orders...), page.Orders[1]
		if unlocated.Replace(got) != unlocated.Replace("MUG 0/1; "+want+"; CUP 0/1") || string(flawed.ID) != id || !strings.Contains(fmt.Sprint(flawed.Unreadable), field) {
			t.Errorf("%s: got %q and %v", field, got, flawed.Unreadable)
		}

		s.Garble(id)
		mended, err := s.Order(t.Context(), order.ID(id))
		if got := platformtest.Describe(mended); err != nil || got != "A 1/1@1, B 1/1@2, C 0/1@1, D 0/1@1, E 0/1@1, F 0/1@1" {
			t.Errorf("%s, mended: got %q and %v", field, got, err)
		}
	}
}

func TestAnOpenOrderFromBeforeTheCutOverIsHeldWithoutItsOpenQuantity(t *testing.T) {
	s := newShop(t)
	for shipped, want := range []int{1, 0} { // once any has shipped, nothing says which
		id := s.sell(simulator.Line{SKU: "MUG", Quantity: 2, Shipped: int64(shipped)})
		s.Garble(id, "unfulfilledQuantity")
		found, err := s.Order(t.Context(), order.ID(id))
		held := found.Salvage("it failed", order.CutOver{Time: time.Now().Add(time.Hour)}).Lines
		if err != nil || len(held) != want {
			t.Errorf("with %d shipped: %+v and %v", shipped, held, err)
		}
	}
}

func TestALineThatNeedsNoShippingIsGoodsIfItsStockIsTracked(t *testing.T) {
	s := newShop(t)
	s.List("COLLECTED", 5)
	id := s.Sell(simulator.Order{GiftCard: 500, Lines: []simulator.Line{
		{SKU: "COLLECTED", Quantity: 1, NoShipping: true}, {SKU: "ENGRAVING", Quantity: 1, NoShipping: true}, {Quantity: 1, NoShipping: true},
	}})
	s.wantPage("COLLECTED 0/1@1")

	s.Withhold(simulator.ProductsScope, true)
	s.wantPage("COLLECTED? 0/1@1, ENGRAVING? 0/1@1")
	webhook := s.Webhook(id)
	noticed, err := s.Notice(webhook.Header, webhook.Body)
	if got := platformtest.Describe(noticed...); err != nil || got != "COLLECTED? 0/1@, ENGRAVING? 0/1@" {
		t.Errorf("its webhook gives %q and %v", got, err)
	}
}

func TestAnOldOrderIsHiddenWithoutItsScope(t *testing.T) {
	s := newShop(t)
	id := order.ID(s.Sell(simulator.Order{Created: time.Now().Add(-horizon - time.Hour), Lines: []simulator.Line{{SKU: "MUG", Quantity: 1}}}))
	for _, withheld := range []bool{false, true} {
		s.Withhold(simulator.AllOrdersScope, withheld)
		found, err := s.Order(t.Context(), id)
		named := strings.Count(fmt.Sprint(found.Unreadable, s.CheckHorizon(t.Context())), simulator.AllOrdersScope)
		if err != nil || found.Hidden != withheld || (named == 2) != withheld {
			t.Errorf("withheld is %t: got %+v and %v", withheld, found, err)
		}
	}
}

func TestOnlyATopicWhoseBodyIsAnOrderGivesOne(t *testing.T) {
	for topic, want := range map[string]int{
		"orders/create": 1, "orders/updated": 1, "orders/paid": 1, "orders/cancelled": 1, "orders/fulfilled": 1, "orders/partially_fulfilled": 1,
		"orders/risk_assessment_changed": 0, "orders/shopify_protect_eligibility_changed": 0, "orders/edited": 0, "orders/delete": 0,
		"orders/yet_to_come": 0, "fulfillment_orders/moved": 0, "refunds/create": 0, "": 0,
	} {
		orders, err := new(Adapter).Notice(http.Header{"X-Shopify-Topic": {topic}}, []byte(`{"id": 1, "order_id": 2}`))
		if err != nil || len(orders) != want {
			t.Errorf("%q gives %d orders and %v", topic, len(orders), err)
		}
	}
}
