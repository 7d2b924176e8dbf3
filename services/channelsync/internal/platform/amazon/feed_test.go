package amazon

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

func TestListingsAreReadInBulkAndFedWhereTheyAreListed(t *testing.T) {
	market := simulator.New(simulator.Amazon)
	var entries []*platform.Entry
	for name := range strings.FieldsSeq("A LOCKED B C D E F G H I J K L M N O P Q R S T MAPLE FBA RED,LARGE") {
		market.List(name, 9)
		entries = append(entries, &platform.Entry{Listing: sku.Listing(name)})
	}
	market.Refuse("LOCKED", true)
	market.ListOnlyIn("MAPLE", simulator.Canada)
	market.Fulfil("FBA")
	a := simulated(t, market)

	read, err := a.ReadMany(t.Context(), entries)
	const calls = 1 + 2 + 1 // the token, the main marketplace and Canada
	if err != nil || len(read) != len(entries)-1 || market.Calls() != calls || !errors.Is(entries[22].Err, platform.ErrTheirs) {
		t.Fatalf("read %d in %d calls: %v", len(read), market.Calls(), err)
	}
	ours := entries[:22]
	for _, entry := range ours {
		entry.Quantity -= 5
	}
	var rejections []string
	for len(ours) > 0 {
		feed, report := land(t, a, ours)
		for _, message := range slices.Sorted(maps.Keys(report.Rejections)) {
			rejections = append(rejections, fmt.Sprint(feed.Listings[message-1], " ", report.Rejections[message]))
		}
		ours = slices.DeleteFunc(ours, func(e *platform.Entry) bool { return slices.Contains(feed.Listings, e.Listing) })
	}
	got := fmt.Sprint(market.Feeds(), rejections, market.Shown("T", simulator.Location), market.Shown("MAPLE", simulator.Location))
	if want := "[DONE DONE] [LOCKED 3: " + simulator.Refusal + "] 4 4"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func land(t *testing.T, a *Adapter, entries []*platform.Entry) (feed platform.PreparedFeed, report platform.FeedReport) {
	feed, err := a.PrepareFeed(t.Context(), entries)
	if err != nil {
		t.Fatal(err)
	}
	id, err := a.SendFeed(t.Context(), feed)
	for err == nil && report.Status < platform.FeedDone {
		report, err = a.LookAtFeed(t.Context(), id)
	}
	if err != nil {
		t.Fatal(err)
	}
	return feed, report
}

func TestAFeedKeepsWithinAmazonsLimits(t *testing.T) {
	for name, want := range map[sku.Listing]func(int) bool{
		"SHORT":                               func(n int) bool { return n == 25000 },
		sku.Listing(strings.Repeat("<", 100)): func(n int) bool { return n > 10000 && n < 14000 }, // each is escaped to six bytes
	} {
		entries := slices.Repeat([]*platform.Entry{{Listing: name}}, 25001)
		feed, err := simulated(t, simulator.New(simulator.Amazon)).PrepareFeed(t.Context(), entries)
		if err != nil || !want(len(feed.Listings)) {
			t.Errorf("%.5s: %d messages, %v", name, len(feed.Listings), err)
		}
	}
}

func TestAFeedThatIsDeniedNamesTheRole(t *testing.T) {
	market := simulator.New(simulator.Amazon)
	market.TreatFeeds(simulator.FeedsDenied)
	_, err := simulated(t, market).PrepareFeed(t.Context(), []*platform.Entry{{Listing: "MUG"}})
	if err == nil || !strings.Contains(err.Error(), "lacks the role Product Listing") || market.Grants() != 1 {
		t.Errorf("got %v after %d grants", err, market.Grants())
	}
}
