package blackbox

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	chn "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

// fetchAll returns once SKU mapping has what the platform sells now.
func (m *market) fetchAll() {
	m.t.Helper()
	asked := time.Now()
	must(m.syncer.SyncChannel(m.ctx, &chn.SyncChannelRequest{ChannelId: m.channel}))(m.t)
	m.awaitStatus("listings are fetched", func(s *chn.ChannelStatus) bool { return s.GetListingsFetchTime().AsTime().After(asked) })
}

// edits has the last event of each of the channel's listings, those in the queue included.
func (m *market) edits() (etags []string) {
	request := &mapping.ListListingsRequest{ChannelId: m.channel, IncludeUnmapped: true}
	for _, l := range must(m.catalog().ListListings(m.ctx, request))(m.t).GetListings() {
		etags = append(etags, l.GetListingSku()+" "+l.GetEtag())
	}
	return etags
}

func (m *market) description(listing string) string {
	l := m.listing(listing)
	return l.GetTitle() + " " + l.GetGtin()
}

func (m *market) awaitGone(want string) {
	m.t.Helper()
	becomes(m.t, "listings that have gone", func() string {
		var names []string
		for _, l := range must(m.syncer.ListFigures(m.ctx, &chn.ListFiguresRequest{ChannelId: m.channel, GoneOnly: true}))(m.t).GetListings() {
			names = append(names, l.GetListingSku())
		}
		return fmt.Sprint(names, " and failing: ", m.status().GetFailingListings())
	}, "["+want+"] and failing: 0")
}

func TestListingsComeFromThePlatform(t *testing.T) {
	h := newHub(t, nil)
	h.products("MUG", "PAN", "LID")
	h.onEveryMarket(func(t *testing.T, m *market) {
		m.setRules(&mapping.Rule{Kind: &mapping.Rule_SameAsMaster{SameAsMaster: true}})
		for sku, units := range (stock{"MUG": 40, "PAN": 30, "LID": 20}) {
			m.put(sku, units)
		}
		for _, name := range []string{"mug", "pair", "stray", "doomed"} {
			m.Add(simulator.Offer{SKU: name, Title: "A " + name, Barcode: "4006381333931", Shown: 99})
		}
		m.list("pair", parts{"PAN": 2}) // by hand, with no ids
		m.list("doomed", parts{"PAN": 1}, func(l *mapping.Listing) { l.Title, l.Gtin = "平底锅", "6901234567892" })

		m.goLive(func(c *chn.Connection) { c.PollInterval = durationpb.New(time.Minute) })
		m.awaitShown(stock{"mug": 40, "pair": 15, "doomed": 30, "stray": 99})
		equal(t, "queue", m.queue(), "stray:0")
		equal(t, "title", m.listing("pair").GetTitle(), "A pair")
		equal(t, "what the seller had set", m.description("doomed"), "平底锅 6901234567892")

		// A fetch replaces what it wrote itself, and nothing that the seller has typed since.
		must(m.catalog().SetListing(m.ctx, &mapping.SetListingRequest{Listing: &mapping.Listing{ChannelId: m.channel, ListingSku: "mug", Title: "马克杯"}}))(t)
		m.Describe("mug", "New mug", "5901234123457")
		m.Describe("pair", "New pair", "5901234123457")
		m.fetchAll()
		barcode := "5901234123457"
		if m.Kind == simulator.TikTok { // which tells none
			barcode = ""
		}
		equal(t, "what the seller has retitled", m.description("mug"), "马克杯 "+barcode)
		equal(t, "what the fetch had filled", m.description("pair"), "New pair "+barcode)

		// A listing that the seller deletes stays deleted, and one that the platform deletes stops failing.
		must(m.catalog().DeleteListing(m.ctx, &mapping.DeleteListingRequest{ChannelId: m.channel, ListingSku: "stray"}))(t)
		m.Delete("doomed")
		m.fetchAll()
		m.awaitGone("doomed")
		m.wantRecipe("doomed", parts{"PAN": 1})
		equal(t, "queue", m.queue(), "")
		if m.Kind == simulator.Amazon { // whose SKUs neither change nor repeat
			return
		}

		// One item takes the SKU of another, and a third the SKU that it gave up.
		m.Rename("pair", "mug")
		m.Add(simulator.Offer{SKU: "new pair", Shown: 99})
		m.Rename("new pair", "pair")
		m.fetchAll()
		m.put("MUG", -30)
		m.put("PAN", -22)
		m.awaitShown(stock{"mug": 10, "pair": 10, "new pair": 4})

		// An order has its listing fetched, long before the next poll would. Both items of a SKU follow its orders.
		m.Add(simulator.Offer{SKU: "lid", Shown: 99})
		m.buy(lines{"lid": 1, "mug": 1, "pair": 2})
		m.put("PAN", 2) // a raise has orders fetched
		m.awaitShown(stock{"lid": 19, "mug": 7, "pair": 7})

		before := m.edits()
		m.fetchAll()
		equal(t, "edits by a fetch that finds nothing new", m.edits(), before)
	})
}

func TestAFetchThatFailsHoldsUpNothingAndAVariationKeepsItsMapping(t *testing.T) {
	m := newHub(t, nil).market(simulator.Shopee, "east")
	m.put("RED", 9)
	m.offer("parent", parts{"RED": 1}, 9) // the seller has mapped a variation with no SKU by its ids
	m.List("blue", 9)
	m.Rename("parent", "")
	m.Rename("blue", "")
	m.meddle(func(w http.ResponseWriter, call string, pass func()) {
		if strings.Contains(call, "get_item_list") {
			http.NotFound(w, nil)
		} else {
			pass()
		}
	})

	m.goLive()
	m.put("RED", -1)
	m.awaitShown(stock{"parent": 8})
	m.buy(lines{"parent": 1, "blue": 2})
	m.awaitStatus("only the fetch fails", func(s *chn.ChannelStatus) bool {
		return strings.Contains(s.GetListingsFetchError(), "404") && s.GetListingsFetchTime() == nil &&
			s.GetWaitingOrders() == 1 && !strings.Contains(s.GetLastError(), "404") && s.GetTokenHealth() == chn.TokenHealth_TOKEN_HEALTH_GOOD
	})
	m.awaitStock("RED", "8/0/8")

	m.meddle(nil)
	m.fetchAll()
	m.awaitStock("RED", "8/1/7")
	equal(t, "queue", m.queue(), "1000-9007199254740993:1")
	equal(t, "error", m.status().GetListingsFetchError(), "")
	m.put("RED", -3)
	m.awaitShown(stock{"parent": 4})
}
