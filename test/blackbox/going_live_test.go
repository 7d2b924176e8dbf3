package blackbox

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/fieldmaskpb"

	chn "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// importListing gives SKU mapping a listing with no components of its own.
func (m *market) importListing(listing string, ids *mapping.PlatformIds) {
	m.t.Helper()
	imported := must(m.catalog().ImportListings(m.ctx, &mapping.ImportListingsRequest{
		Listings:   []*mapping.Listing{{ChannelId: m.channel, ListingSku: listing, PlatformIds: ids}},
		UpdateMask: &fieldmaskpb.FieldMask{Paths: []string{"components", "platform_ids"}},
	}))(m.t)
	equal(m.t, "the import's error", imported.GetResults()[0].GetError().GetMessage(), "")
}

func (m *market) catalog() mapping.SkuMappingServiceClient { return m.mapping.SKUMapping }

func (m *market) unlist(listing string) {
	m.t.Helper()
	must(m.catalog().DeleteListing(m.ctx, &mapping.DeleteListingRequest{ChannelId: m.channel, ListingSku: listing}))(m.t)
}

func (m *market) change(to *chn.Connection) {
	m.t.Helper()
	to.ChannelId = m.channel
	must(m.syncer.SetConnection(m.ctx, &chn.SetConnectionRequest{Connection: to}))(m.t)
}

func (m *market) channelCommand(args ...string) string {
	m.t.Helper()
	args = append(append([]string{"channel"}, args...), m.channel, "--address", m.syncNode.address)
	return strings.Join(strings.Fields(tallyport(m.t, args...).succeeded(m.t)), " ")
}

func TestAChannelIsPreviewedGoesLiveAndLeavesNothingOnSaleUnmanaged(t *testing.T) {
	b := newBooks(t, stock{"MUG": 7, "MUG@west": 4})
	m := b.hubWith(b.address, rig.Key).market(simulator.TikTok, "east")
	m.on(&inv.Channel{Id: m.channel, WarehouseIds: []string{"east", "west"}})
	m.DenyProducts(true) // or a fetch would put right the ids that this story sets by hand
	for _, listing := range []string{"DELETED", "CLEARED", "MOVED", "RENAMED", "KEPT", "TRIED"} {
		m.offer(listing, parts{"MUG": 1}, 7)
	}
	m.offer("马克杯", parts{"MUG": 1}, 20)
	m.Show("马克杯", "2", 3)
	m.Show("马克杯", "unlisted", 5)
	m.offer("LOW", parts{"MUG": 1}, 1)
	m.offer("GONE", parts{"CUP": 1}, 6)
	m.offer("THEIRS", parts{"MUG": 1}, 70, func(l *mapping.Listing) { l.PlatformFulfilled = true })
	m.Fulfil("THEIRS")
	m.list("NO-IDS", parts{"MUG": 1})
	m.importListing("STRANGER", m.List("STRANGER", 9))
	m.dryRun()
	m.awaitStatus("all are planned", func(s *chn.ChannelStatus) bool { return s.GetListings() == 10 })
	m.unlist("TRIED")
	m.awaitStatus("two are not managed", func(s *chn.ChannelStatus) bool { return s.GetUnmanagedListings() == 2 })

	contains(t, m.channelCommand("preview", "--wait"), "Every listing has been read",
		"zeroed 1 ", "lowered 1 ", "raised 1 ", "unmapped 2 ", "not writable 2 ", "unchanged 5 ",
		"GONE 1 6 0", "马克杯 1 20 7", "LOW 1 1 7", "STRANGER 1 9 - unmapped", "TRIED 1 7 - deleted",
		"NO-IDS 1 ? 7 the listing needs", "THEIRS - ? - the platform fulfils it")
	equal(t, "writes in the dry run", m.Writes(), nil)
	m.channelCommand("live")
	m.awaitShown(stock{"GONE": 0, "马克杯": 7, "LOW": 7})

	renamed := m.listing("RENAMED").GetPlatformIds()
	m.list("NEW-NAME", parts{"MUG": 1}, func(l *mapping.Listing) { l.PlatformIds = renamed })
	m.awaitStatus("the new name is managed", func(s *chn.ChannelStatus) bool { return s.GetListings() == 10 })
	for _, listing := range []string{"RENAMED", "THEIRS", "NO-IDS", "DELETED"} {
		m.unlist(listing)
	}
	m.importListing("CLEARED", m.listing("CLEARED").GetPlatformIds())
	relisted := m.List("RELISTED", 0)
	m.list("MOVED", parts{"MUG": 1}, func(l *mapping.Listing) { l.PlatformIds = relisted })
	m.awaitShown(stock{"DELETED": 0, "CLEARED": 0, "MOVED": 0, "RELISTED": 7})
	equal(t, "writes to a renamed listing", m.written("RENAMED"), nil)

	// A second location is added, and taken off again. No write may leave out a warehouse.
	east, west := &chn.Location{Id: "1", WarehouseIds: []string{"east"}}, &chn.Location{Id: "2", WarehouseIds: []string{"west"}}
	warehouses := func() string {
		return fmt.Sprint(m.Shown("马克杯", "1"), m.Shown("马克杯", "2"), m.Shown("马克杯", "unlisted"))
	}
	m.change(&chn.Connection{Locations: []*chn.Location{east, west}})
	becomes(t, "warehouses", warehouses, "7 4 5")
	m.change(&chn.Connection{Locations: []*chn.Location{east}})
	becomes(t, "warehouses", warehouses, "7 0 5")

	contains(t, m.channelCommand("pause"), "is paused")
	equal(t, "mode", m.status().GetMode(), chn.Mode_MODE_PAUSED)
	m.change(&chn.Connection{Closed: true})
	equal(t, "the status says closed", m.status().GetClosed(), true)
	contains(t, m.channelCommand("dry-run"), "is in a dry run")
	tried := must(m.syncer.GetConnection(m.ctx, &chn.GetConnectionRequest{ChannelId: m.channel}))(t).GetConnection()
	equal(t, "mode, and whether it is closed", fmt.Sprint(tried.GetMode(), tried.GetClosed()), "MODE_DRY_RUN false")
	m.setMode(chn.Mode_MODE_LIVE)

	contains(t, tallyport(t, "channel", "unmanaged", m.channel, "keep", "--address", m.syncNode.address).succeeded(t), "leaves a figure on sale")
	m.unlist("KEPT")
	becomes(t, "listings that sell unmanaged", func() string {
		var names []string
		for _, l := range must(m.syncer.ListFigures(m.ctx, &chn.ListFiguresRequest{ChannelId: m.channel, UnmanagedOnly: true}))(t).GetListings() {
			names = append(names, l.GetListingSku())
		}
		return strings.Join(names, " ")
	}, "KEPT STRANGER TRIED")

	contains(t, m.channelCommand("disconnect"), "is closed", "3 that it does not manage", "is disconnected")
	equal(t, "warehouses", warehouses(), "0 0 5")
	m.awaitShown(stock{"LOW": 0, "RELISTED": 0, "RENAMED": 0, "KEPT": 7, "STRANGER": 9, "TRIED": 7, "THEIRS": 70})
}

func TestAListingThatLeavesSKUMappingInAnyWayGoesOffSale(t *testing.T) {
	h := newHub(t, nil)
	h.products("MUG")
	h.onEveryMarket(func(t *testing.T, m *market) {
		m.stockUp("MUG", 5)
		m.setRules(prefix("X-"))
		m.importListing("X-MUG", m.List("X-MUG", 9))
		m.offer("DELETED", parts{"MUG": 1}, 5)
		m.offer("MISSED", parts{"MUG": 1}, 5)
		m.goLive()
		m.awaitShown(stock{"X-MUG": 5})

		m.setRules()
		m.unlist("DELETED")
		m.awaitShown(stock{"X-MUG": 0, "DELETED": 0})

		// No event tells of this, as if the feed had been pruned meanwhile.
		equal(t, "listings removed", openDatabase(t, m.deployment.DatabaseURL, "sku_mapping").count(fmt.Sprintf(
			"WITH gone AS (DELETE FROM listings WHERE channel_id = '%s' AND listing_sku = 'MISSED' RETURNING 1) SELECT count(*) FROM gone", m.channel)), 1)
		must(m.syncer.SyncChannel(m.ctx, &chn.SyncChannelRequest{ChannelId: m.channel}))(t)
		m.awaitShown(stock{"MISSED": 0, "MUG": 5})
		m.awaitStatus("nothing is left to do", func(s *chn.ChannelStatus) bool {
			return s.GetListings() == 1 && s.GetBacklog()+s.GetUnmanagedListings() == 0
		})
	})
}

func TestAPromotionsFloorIsWrittenReportedAndLeftWhenItEnds(t *testing.T) {
	h, process, _ := newShop(t, nil).hubProcess()
	m := h.market(simulator.Shopee, "east")
	m.stockUp("MUG", 10)
	m.goLive()
	m.Promote("MUG", 4)
	m.put("MUG", -10)
	m.awaitShown(stock{"MUG": 4})
	m.awaitStatus("it is exposed, and not behind", func(s *chn.ChannelStatus) bool {
		return s.GetExposedListings() == 1 && s.GetExposedUnits() == 4 && s.GetBacklog()+s.GetFailingListings() == 0
	})
	equal(t, "exposed figures", m.plans(&chn.ListFiguresRequest{ExposedOnly: true}), "MUG 4>0")

	// The promotion ends while every write fails, which the log tells as one outage.
	failed := make(chan struct{}, 100)
	m.meddle(func(w http.ResponseWriter, call string, pass func()) {
		if !strings.Contains(call, "update_stock") {
			pass()
			return
		}
		w.WriteHeader(http.StatusServiceUnavailable)
		failed <- struct{}{}
	})
	recoveries := func() (n int) {
		for line := range strings.Lines(process.Output()) {
			if strings.Contains(line, "recovered") && strings.Contains(line, "push figures") {
				n++
			}
		}
		return n
	}
	m.Promote("MUG", 0)
	eventually(t, "four writes have failed", func() bool { return len(failed) >= 4 })
	equal(t, "recoveries during the outage", recoveries(), 0)
	m.meddle(nil)
	m.awaitShown(stock{"MUG": 0})
	eventually(t, "the log tells of the recovery", func() bool { return recoveries() == 1 })

	becomes(t, "events", func() string {
		var told []string
		for _, event := range m.syncEvents() {
			if event.GetListingExposed() != nil || event.GetDriftCorrected() != nil || event.GetListingRefused() != nil {
				told = append(told, fmt.Sprint(event.GetListingExposed().GetListingSku(), " ", event.GetListingExposed().GetUnits()))
			}
		}
		return strings.Join(told, ", ")
	}, "MUG 4, MUG 0")
}
