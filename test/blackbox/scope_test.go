package blackbox

import (
	"testing"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/tallyport/tallyport/pkg/access"
	dis "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

func TestAScopeHoldsThroughOtherServicesAndBesideAnotherLimit(t *testing.T) {
	t.Parallel()
	g, ctx := newGuarded(t, "all"), t.Context()
	admin := g.shop(access.Admin, nil)
	admin.open(stock{"MUG": 10, "MUG@west": 10})
	admin.on(&inv.Channel{Id: "shop", WarehouseIds: []string{"east", "west"}})
	rival := admin.on(&inv.Channel{Id: "rival"})
	for _, id := range []string{"east", "west"} {
		ok(t, admin.reserve(id, lines{"MUG": 1}, confirmed, pinnedTo(id)))
		ok(t, admin.allot("sale", "MUG@"+id, 1))
	}
	office := (&depot{shop: admin, t: t, ctx: ctx}).through(admin.node.Client).staffed("north")
	staff := func(role access.Role, scope access.Scope) *depot { return office.through(g.as(role, scope)) }

	t.Run("a site ships only what its warehouses may ship", func(t *testing.T) {
		site, delivered := staff(access.Warehouse, access.Scope{access.BySite: {"north"}}), dis.TaskState_TASK_STATE_DELIVERED
		site.want(site.create("other", "A", shipping("west")), "PERMISSION_DENIED")
		site.want(site.create("transfer/t", "A"), "INVALID_ARGUMENT")
		ok(t, office.collectFrom("east"))
		ok(t, admin.freeze("east"))
		site.create("other", "A", shipping("west"))
		site.create("own", "A", shipping("east"))

		site.want(site.forceClose("other", delivered), "WRONG_WAREHOUSE")
		site.want(staff(access.Rider, rider("A")).pickUp("other", "A", 1), "WRONG_WAREHOUSE")
		site.want(site.forceClose("own", delivered), "RESERVATION_FROZEN")
		ok(t, admin.unfreeze("east"))
		site.want(site.forceClose("own", delivered), "DELIVERED A v1")
		admin.wantStock("MUG", "9/1/8")
		admin.wantStock("MUG@west", "10/2/8")
	})
	t.Run("a channel and a warehouse see what is of both", func(t *testing.T) {
		both := g.shop(access.Viewer, access.Scope{access.ByChannel: {"shop"}, access.ByWarehouse: {"east"}})
		orders := func(sku string) (ids []string) {
			for _, r := range must(both.ListReservations(ctx, &inv.ListReservationsRequest{Sku: sku}))(t).GetReservations() {
				ids = append(ids, r.GetOrderId())
			}
			return ids
		}
		equal(t, "orders", orders(""), []string{"east"})
		equal(t, "fetched", len(must(both.BatchGetReservations(ctx, &inv.BatchGetReservationsRequest{OrderIds: []string{"east", "west"}}))(t).GetReservations()), 1)
		equal(t, "holders", orders("MUG"), nil)
		equal(t, "allotments", len(must(both.ListAllotments(ctx, &inv.ListAllotmentsRequest{}))(t).GetAllotments()), 1)
		offer := must(both.GetAvailability(ctx, &inv.GetAvailabilityRequest{Skus: []string{"MUG"}}))(t).GetAvailabilities()[0]
		equal(t, "warehouses on offer", len(offer.GetWarehouses()), 1)
		wantOutside(t, errOf(both.node.Reconciliation.ListFindings(ctx, &rec.ListFindingsRequest{})), access.ByWarehouse)
	})
	t.Run("a site and a channel see what is of both", func(t *testing.T) {
		both := staff(access.Viewer, access.Scope{access.BySite: {"north"}, access.ByChannel: {rival.channel}})
		equal(t, "tasks", both.tasks(&dis.ListTasksRequest{IncludeClosed: true}), "")
		wantOutside(t, errOf(both.GetTask(ctx, &dis.GetTaskRequest{TaskId: "own"})), access.ByChannel)
	})
	t.Run("a source that serves another channel", func(t *testing.T) {
		must(admin.node.Reconciliation.SetSource(ctx, &rec.SetSourceRequest{Source: &rec.Source{Id: "shop", DefaultChannelId: rival.channel}}))(t)
		books := g.as(access.OrderPlatform, access.Scope{access.ByChannel: {"shop"}}).Reconciliation
		wantOutside(t, errOf(books.IngestEvents(ctx, &rec.IngestEventsRequest{Watermark: timestamppb.Now()})), access.ByChannel)
		wantOutside(t, errOf(books.ListDeadLetters(ctx, &rec.ListDeadLettersRequest{})), access.ByChannel)
	})
	t.Run("another's transfer id", func(t *testing.T) {
		id := "t-" + g.deployment.Name
		create := func(c tr.TransferServiceClient, origin, destination string) error {
			return errOf(c.CreateTransfer(ctx, &tr.CreateTransferRequest{
				RequestId: origin, TransferId: id, OriginWarehouseId: origin, DestinationWarehouseId: destination, Mode: tr.TransportMode_TRANSPORT_MODE_ROAD, Lines: lines{"MUG": 1}.packed(),
			}))
		}
		ok(t, create(admin.node.Transfer, "east", "west"))
		wantReason(t, create(g.as(access.Warehouse, access.Scope{access.ByWarehouse: {"west"}}).Transfer, "west", "east"), "ALREADY_EXISTS")
		equal(t, "timeline", len(must(admin.node.Transfer.GetTransfer(ctx, &tr.GetTransferRequest{TransferId: id}))(t).GetTimeline()), 1)
	})
}
