package main

import (
	"fmt"
	"math"
	"sync"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	dis "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
)

const (
	// Only the orders of paidChannel are reported to reconciliation.
	channel     = "shop"
	paidChannel = "paid"
	abroad      = "abroad"
	// workflowPause keeps Temporal's development server, which takes far more time over a step
	// than inventory over an order, from having the processors to itself.
	workflowPause = time.Second
	// racePause keeps the races on purchases, lots, routes and kits a small part of the load, at any beat.
	racePause = 2 * time.Second
	// longPause is for stories that add a workflow to those, or leave a warehouse behind.
	longPause = 5 * time.Second
)

// worldChannel sells from a warehouse in the US and one in Germany, and to listedCountry only from the latter.
const (
	worldChannel  = "world"
	homeland      = "west"
	hamburg       = "hamburg"
	listedCountry = "FR"
)

var (
	// Redis Cluster puts these on three different nodes. Each is also a site of dispatch.
	warehouses = []string{"east", "west", "south"}
	riders     = []string{"A", "B", "C"}

	worldWarehouses = [...]string{inHomeland: homeland, inHamburg: hamburg}
)

func (d driver) openShop() {
	for _, id := range append([]string{abroad}, warehouses...) {
		d.openWarehouse(id, "US")
	}
	d.openWarehouse(hamburg, "DE")
	must(d, d.Inventory.SetChannel, &inv.SetChannelRequest{Channel: &inv.Channel{
		Id: worldChannel, WarehouseIds: worldWarehouses[:],
		WarehousesByCountry: map[string]*inv.Channel_Route{listedCountry: {WarehouseIds: []string{hamburg}}},
	}})
	for _, id := range []string{channel, paidChannel} {
		must(d, d.Inventory.SetChannel, &inv.SetChannelRequest{Channel: &inv.Channel{Id: id, WarehouseIds: warehouses}})
	}
	d.stockPlenty(hotWarehouse, hotSKU)
	d.openAnnex(bystander, bystanderSKU)
	for _, site := range warehouses {
		must(d, d.Dispatch.CreateSite, &dis.CreateSiteRequest{Site: &dis.Site{Id: site}})
		for _, rider := range riders {
			must(d, d.Dispatch.RegisterRider, &dis.RegisterRiderRequest{Rider: &dis.Rider{SiteId: site, Id: rider}})
		}
	}
	must(d, d.Reconciliation.SetPolicy, &rec.SetPolicyRequest{Policy: &rec.Policy{
		Refund: rec.Mode_MODE_AUTOMATIC, GracePeriod: durationpb.New(0), MaxOrdersPerHour: new(int32(math.MaxInt16)),
	}})
}

func (d driver) openWarehouse(id, country string) {
	must(d, d.Inventory.CreateWarehouse, &inv.CreateWarehouseRequest{Warehouse: &inv.Warehouse{Id: id, Kind: inv.WarehouseKind_WAREHOUSE_KIND_DOMESTIC, Country: country}})
}

// story is a piece of work on things of its own, which it names after id. It returns when all of its
// calls have been answered.
type story func(d driver, id string)

// drive tells stories one after another, on several goroutines for each kind, until there are enough.
func (d driver) drive(load *sync.WaitGroup, s *settings, enough <-chan struct{}) {
	var stream uint64
	start := func(name string, tellers int, pause time.Duration, tell story) {
		for teller := range tellers {
			stream++
			d := d.withDice(s.Seed, stream)
			d.beat = s.Beat
			load.Go(func() {
				for n := 0; d.ctx.Err() == nil; n++ {
					tell(d, fmt.Sprintf("%s-%d-%d", name, teller, n))
					select {
					case <-enough:
					case <-time.After(pause):
					}
					if closed(enough) { // the select may choose a pause that is over too
						return
					}
				}
			})
		}
	}
	start("SALE", s.Sales, 0, func(d driver, id string) { d.sell(id, maxBuyers, maxOrdersEach, d.random.IntN(8) == 0) })
	for replica := range replicasEach {
		start(fmt.Sprint("HOT", replica), hotBuyers, 0, func(d driver, id string) { d.through(replica).buyHot(id) })
	}
	start("PARCEL", 1+s.Sales/32, 0, func(d driver, id string) { d.deliver(id, rivals) })
	start("CARGO", 1, workflowPause, driver.transferAndBill)
	start("SHORT", 1, workflowPause, func(d driver, id string) { d.compensate(id, 2) })
	start("BOUGHT", 1, racePause, driver.purchase)
	start("RECALL", 1, racePause, driver.recall)
	start("ROUTED", 1, racePause, driver.route)
	start("KIT", 1, racePause, driver.packKits)
	start("TRADE", 1+s.Sales/64, racePause, driver.trade)
	start("UNDELIVERED", 1, longPause, driver.breakOff)
	start("VOYAGE", 1, longPause, driver.voyage)
	start("SHELF-LIFE", 1, longPause, driver.tightenShelfLife)
}

// probes are the least of each kind of work that needs all that the kind depends on.
var probes = map[string]story{
	"ORDER":        func(d driver, id string) { d.sell(id, 1, 1, true) },
	"DELIVERY":     func(d driver, id string) { d.deliver(id, 0) },
	"TRANSFER":     func(d driver, id string) { d.transfer(id, 1) },
	"PURCHASE":     driver.buyAndReceive,
	"COMPENSATION": func(d driver, id string) { d.compensate(id, 1) },
}

// probe starts each kind of work through each replica, and returns how long they took. prefix starts its ids.
func (d driver) probe(seed uint64, fault int, prefix string) map[string]time.Duration {
	took, start := map[string]time.Duration{}, time.Now()
	var probing sync.WaitGroup
	var noting sync.Mutex
	for i := range d.replicas {
		for name, tell := range probes {
			d := d.withDice(seed+uint64(fault), uint64(i)).through(i)
			probing.Go(func() {
				tell(d, fmt.Sprintf("%s%s-%d-%d", prefix, name, i, fault))
				noting.Lock()
				defer noting.Unlock()
				took[fmt.Sprint(name, " by replica ", i)] = time.Since(start)
			})
		}
	}
	probing.Wait()
	return took
}
