package blackbox

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/simulator"
	"github.com/tallyport/tallyport/test/internal/rig"
	"github.com/tallyport/tallyport/test/internal/spec"
)

func specifications(t *testing.T, pattern string) []string {
	files, err := rig.Specifications(pattern)
	if err != nil {
		t.Skip(err)
	}
	return files
}

// followsSpecification goes through all that an adapter does, and wants each operation checked.
func followsSpecification(t *testing.T, h *hub, kind simulator.Kind, check spec.Check, want ...string) {
	var seen sync.Map
	m := h.market(kind, "east", check.Around(func(operation string, err error) {
		if seen.Store(operation, true); err != nil {
			t.Errorf("%s: %v", operation, err)
		}
	}))
	// An authorisation makes the look-ups, and is then left to lapse.
	must(m.complete(m.channel, m.consentFor(m.channel)))(t)
	large := lines{}
	for sku := range strings.FieldsSeq("A B C D E F") {
		m.stockUp(sku, 200)
		large[sku] = 2
	}
	m.offer("LOCKED", parts{"A": 1}, 200)
	for range 101 {
		m.buy(lines{"F": 1})
	}
	m.Change(m.buy(large, isPaid), func(o *simulator.Order) { o.Lines[0].Shipped, o.Lines[1].Removed = 1, 1 })
	m.Change(m.buy(lines{"C": 1}), isCancelled)
	returned := m.buy(lines{"E": 5}, isPaid, (*simulator.Order).Ship)
	for id := range strings.FieldsSeq("1 2 3 4 5") {
		m.SetReturn(returned, simulator.Return{ID: id, SKU: "E", Quantity: 1, Stage: simulator.Restocked, Refunded: true})
	}
	m.goLive(cutOver(time.Hour)) // so that the shipment above deducts
	m.ExpireToken()
	m.Refuse("LOCKED", true)
	m.put("A", -8)
	m.awaitShown(stock{"A": 190, "B": 199, "F": 97})
	eventually(t, "every operation has been checked", func() bool {
		return !slices.ContainsFunc(want, func(operation string) bool {
			_, checked := seen.Load(operation)
			return !checked
		})
	})
}

func wantRejected(t *testing.T, check spec.Check, method, url, body, reply, cause string) {
	t.Helper()
	recorder := httptest.NewRecorder()
	recorder.Header().Set("Content-Type", "application/json")
	must(recorder.WriteString(reply))(t)
	_, err := check(httptest.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body)), []byte(body), recorder)
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Fatalf("the check should have found %s, and said: %v", cause, err)
	}
}

func TestAmazonsCallsFollowItsSpecification(t *testing.T) {
	files, h := specifications(t, "amazon/*_20??-??-??.json"), newHub(t, nil)
	check := must(spec.Swagger(append(files, specifications(t, "amazon/sellers.json")...)))(t)
	const search = "/orders/2026-01-01/orders?includedData="
	wantRejected(t, check, http.MethodGet, search+"PROCEEDS,NOTHING", "", `{"orders":[]}`, "includedData")
	wantRejected(t, check, http.MethodGet, search+"PROCEEDS", "", `{"orders":[],"next":""}`, "next")
	followsSpecification(t, h, simulator.Amazon, check, "getListingsItem 200", "patchListingsItem 200", "searchOrders 200", "searchListingsItems 200",
		"getMarketplaceParticipations 200", "getReports 200")
}

func TestShopifysCallsFollowItsSchema(t *testing.T) {
	files, h := specifications(t, "shopify/admin_2026-04.json.gz"), newHub(t, nil)
	check := must(spec.GraphQL(files[0]))(t)
	wantRejected(t, check, http.MethodPost, "/graphql.json", `{"query":"{ shop { nothing } }"}`, `{}`, "nothing")
	wantRejected(t, check, http.MethodPost, "/graphql.json", `{"query":"{ shop { name } }"}`, `{"data":{"shop":{"name":1}}}`, "no String")
	followsSpecification(t, h, simulator.Shopify, check, "Levels", "SetLevels", "Orders", "MoreLines", "Parcel", "Assignments", "Variants",
		"Refunds", "RefundIDs", "MoreRefunded", "Returns", "GrantedScopes", "ShopLocations")
}
