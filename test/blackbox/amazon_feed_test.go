package blackbox

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	chn "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
	"github.com/tallyport/tallyport/test/internal/rig"
	"github.com/tallyport/tallyport/test/internal/spec"
)

// overstate offers more listings than are written singly. Each shows 90 of the 50 mugs that there are.
func (m *market) overstate() (right stock) {
	m.put("MUG", 50)
	right = stock{}
	for i := range 110 {
		name := fmt.Sprint("MUG-", i)
		m.offer(name, parts{"MUG": 1}, 90)
		right[name] = 50
	}
	return right
}

func (m *market) awaitFeeds(want string) {
	m.t.Helper()
	becomes(m.t, "feeds", func() string { return strings.Join(m.Feeds(), " ") }, want)
}

// byAmazonsModels checks each call against them, where they are at hand, and wants some operations among the calls.
func byAmazonsModels(t *testing.T, want ...string) func(http.Handler) http.Handler {
	files, err := rig.Specifications("amazon/*_20??-??-??.json")
	if err != nil {
		t.Log(err)
		return func(next http.Handler) http.Handler { return next }
	}
	var seen sync.Map
	t.Cleanup(func() {
		for _, operation := range want {
			_, checked := seen.Load(operation)
			equal(t, operation+" was checked", checked, true)
		}
	})
	feeds := must(spec.Uploads(specifications(t, "amazon/listings-feed-schema-v2.json")[0], must(spec.Swagger(files))(t)))(t)
	return feeds.Around(func(operation string, err error) {
		seen.Store(operation, true)
		if err != nil {
			t.Errorf("%s: %v", operation, err)
		}
	})
}

func TestAFirstPushGoesByFeedAndLeavesNoStaleFigure(t *testing.T) {
	models := byAmazonsModels(t, "searchListingsItems 200", "createFeedDocument 201", "upload", "createFeed 202", "getFeed 200", "cancelFeed 200", "getFeedDocument 200")
	m := newHub(t, stock{"ZEBRA": 8}).market(simulator.Amazon, "east", models)
	right := m.overstate()
	for _, name := range []string{"FBA", "MOVES", "LOCKED"} {
		m.offer(name, parts{"MUG": 1}, 90)
	}
	m.offer("ZEBRA", parts{"ZEBRA": 1}, 90)
	m.Fulfil("FBA")
	m.Refuse("LOCKED", true)
	m.TreatFeeds(simulator.FeedsQueued)
	m.dryRun()
	m.setMode(chn.Mode_MODE_LIVE)
	m.awaitFeeds("IN_QUEUE")

	m.Fulfil("MOVES") // a write to it would be a breach
	must(m.syncer.SyncChannel(m.ctx, &chn.SyncChannelRequest{ChannelId: m.channel}))(t)
	m.awaitFeeds("CANCELLED IN_QUEUE")
	equal(t, "writes", m.Writes(), nil)

	m.put("ZEBRA", -8)
	m.awaitShown(stock{"ZEBRA": 0})
	m.syncNode.stop()
	m.TreatFeeds(simulator.FeedsDone)
	restarted := m.shop.hub(rig.Key)
	m.awaitShown(right)
	becomes(t, "writes to what sold out", func() string { return fmt.Sprint(m.written("ZEBRA")) }, "[0 8 0]")
	eventually(t, "the report's error is on its listing", func() bool {
		return strings.Contains(restarted.plans(&chn.ListFiguresRequest{FailingOnly: true}), "LOCKED 90>50 3: "+simulator.Refusal)
	})
	restarted.awaitStatus("only that is behind", func(s *chn.ChannelStatus) bool { return s.GetBacklog() == 1 })
	equal(t, "writes to another", m.written("MUG-7"), []int64{50})
}

func TestFiguresGoSinglyIfFeedsAreDenied(t *testing.T) {
	m := newHub(t, nil).market(simulator.Amazon, "east")
	right := m.overstate()
	m.TreatFeeds(simulator.FeedsDenied)
	m.goLive()
	m.awaitShown(right)
	equal(t, "token", m.status().GetTokenHealth(), chn.TokenHealth_TOKEN_HEALTH_GOOD)
}
