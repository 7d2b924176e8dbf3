package blackbox

import (
	"testing"

	"google.golang.org/protobuf/types/known/fieldmaskpb"

	dis "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

// newSplitOrder has the confirmed order x, of 3 mugs in east and 2 cups in west, which have 10 each.
func newSplitOrder(t *testing.T) (*depot, *shop) {
	d := newDepot(t, stock{"MUG": 10, "CUP@west": 10})
	s := d.shop.on(&inv.Channel{Id: "shop", WarehouseIds: []string{"east", "west"}, AllowSplit: true})
	ok(t, s.reserve("x", lines{"MUG": 3, "CUP": 2}, confirmed))
	return d, s
}

func (s *shop) wantParts(east, west string) {
	s.t.Helper()
	s.wantStock("MUG", east)
	s.wantStock("CUP@west", west)
}

// staffed is the same depot at a new site, with the rider A.
func (d *depot) staffed(site string) *depot {
	other := d.at(site)
	other.register(&dis.Rider{Id: "A"})
	return other
}

func (d *depot) collectFrom(warehouses ...string) error {
	return errOf(d.SetSite(d.ctx, &dis.SetSiteRequest{Site: &dis.Site{Id: d.site, WarehouseIds: warehouses}}))
}

func outOf(warehouse string) func(*dis.CreateTaskRequest) {
	return func(r *dis.CreateTaskRequest) { r.WarehouseId = warehouse }
}

func TestEachSitePicksUpAndReturnsItsOwnPartOfASplitOrder(t *testing.T) {
	north, s := newSplitOrder(t)
	ok(t, north.collectFrom("east"))
	west := north.staffed("west")
	north.create("mugs", "A", shipping("x"))
	north.create("again", "B", shipping("x"))
	west.create("cups", "A", shipping("x"))

	north.want(north.pickUp("mugs", "A", 1), "PICKED_UP A v1")
	s.wantParts("7/0/7", "10/2/8")
	north.want(north.pickUp("again", "B", 1), "RESERVATION_ENDED")

	ok(t, s.ship("x", lines{"CUP@west": 2})) // the warehouse is first to report this one
	west.want(west.pickUp("cups", "A", 1), "PICKED_UP A v1")
	s.wantParts("7/0/7", "8/0/8")

	west.fail("cups", "A", 1)
	west.want(west.bringBack("cups", "A", 1), "RETURNED A v1")
	s.wantParts("7/0/7", "10/0/10")

	ok(t, north.collectFrom("west"))
	north.want(north.forceClose("mugs", dis.TaskState_TASK_STATE_RETURNED), "RETURNED A v1")
	s.wantParts("10/0/10", "10/0/10")
}

func TestATaskWhosePartIsUnclearSaysWhatToSet(t *testing.T) {
	d, s := newSplitOrder(t)
	d.create("t", "A", shipping("x"))

	_, err := d.ReportPickup(d.ctx, &dis.ReportPickupRequest{RequestId: "p", SiteId: d.site, TaskId: "t", RiderId: "A", Version: 1})
	wantReason(t, err, "WAREHOUSE_REQUIRED")
	contains(t, err.Error(), "set the warehouse_ids of site north with SetSite")
	d.want(d.forceClose("t", dis.TaskState_TASK_STATE_DELIVERED), "WAREHOUSE_REQUIRED")
	s.wantParts("10/3/7", "10/2/8")

	d.create("cups", "B", shipping("x"), outOf("west"))
	d.want(d.forceClose("cups", dis.TaskState_TASK_STATE_DELIVERED), "DELIVERED B v1")
	s.wantParts("10/3/7", "8/0/8")

	ok(t, d.collectFrom("east"))
	d.want(d.create("stray", "B", shipping("x"), outOf("west")), "WRONG_WAREHOUSE")
	d.want(d.as("p").pickUp("t", "A", 1), "PICKED_UP A v1")
	s.wantParts("7/0/7", "8/0/8")
}

func TestASiteCollectsFromAllOfItsWarehousesAndNoOther(t *testing.T) {
	d, s := newSplitOrder(t)
	ok(t, s.reserve("mugs", lines{"MUG": 1}, confirmed))
	west := d.staffed("west")
	west.create("stray", "A", shipping("mugs"))
	west.want(west.pickUp("stray", "A", 1), "WRONG_WAREHOUSE")
	west.want(west.forceClose("stray", dis.TaskState_TASK_STATE_DELIVERED), "WRONG_WAREHOUSE")

	ok(t, d.collectFrom("east", "west"))
	d.create("both", "A", shipping("x"))
	d.want(d.pickUp("both", "A", 1), "PICKED_UP A v1")

	s.wantParts("7/1/6", "8/0/8")
}

func TestATaskThatTookAWholeOrderBringsAllOfItBack(t *testing.T) {
	d, s := newSplitOrder(t)
	ok(t, d.collectFrom("east", "west"))
	d.create("t", "A", shipping("x"))
	d.pickUp("t", "A", 1)
	d.database().exec("UPDATE tasks SET shipped_from = DEFAULT; UPDATE sites SET warehouse_ids = DEFAULT") // as the first release stored them
	d.create("second", "B", shipping("x"), outOf("west"))

	d.want(d.pickUp("second", "B", 1), "RESERVATION_ENDED")
	d.want(d.forceClose("t", dis.TaskState_TASK_STATE_RETURNED), "RETURNED A v1")

	s.wantParts("10/0/10", "10/0/10")
}

func TestAReturnThatTheWarehouseHasBookedBringsNoEarlierParcelBack(t *testing.T) {
	d, s := newParcel(t)
	ok(t, s.ship("x", lines{"MUG": 1})) // which the buyer keeps
	d.pickUp("t", "A", 1)
	d.fail("t", "A", 1)
	ok(t, s.takeBack("x", lines{"MUG": 2}, nil))

	d.want(d.bringBack("t", "A", 1), "RETURNED A v1")

	s.wantStock("MUG", "9/0/9")
}

func TestSettingASiteChangesOnlyWhatIsSent(t *testing.T) {
	d := newDepot(t, nil)
	set := func(site *dis.Site, paths ...string) error {
		site.Id = d.site
		return errOf(d.SetSite(d.ctx, &dis.SetSiteRequest{Site: site, UpdateMask: &fieldmaskpb.FieldMask{Paths: paths}}))
	}
	get := func() *dis.Site { return must(d.GetSite(d.ctx, &dis.GetSiteRequest{SiteId: d.site}))(t).GetSite() }
	first := get().GetEtag()

	ok(t, set(&dis.Site{WarehouseIds: []string{"east"}, Etag: first}))
	ok(t, set(&dis.Site{Name: "North depot"}))
	wantReason(t, set(&dis.Site{Name: "Late", Etag: first}), "STALE_VERSION")
	wantReason(t, set(&dis.Site{WarehouseIds: []string{"eats"}}), "NOT_FOUND")
	equal(t, "site", get(), &dis.Site{Id: "north", Name: "North depot", WarehouseIds: []string{"east"}, Etag: "3"})

	ok(t, set(&dis.Site{}, "warehouse_ids"))
	equal(t, "site", get(), &dis.Site{Id: "north", Name: "North depot", Etag: "4"})
}
