package blackbox

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	dis "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/services/dispatch"
)

// depot is a shop's site north, with the riders A, B and C.
type depot struct {
	dis.DispatchServiceClient
	shop *shop
	t    testing.TB
	ctx  context.Context
	site string
	// id is the request id of the next calls; each gets a new one if it is empty.
	id string
}

func newDepot(t *testing.T, initial stock) *depot {
	d := (&depot{shop: newShop(t, initial), t: t}).replica()
	d.ctx = d.shop.ctx
	d = d.at("north")
	for _, rider := range []string{"A", "B", "C"} {
		d.register(&dis.Rider{Id: rider})
	}
	return d
}

func (s *shop) startDispatch(inventoryAddress string) *node {
	return startNode(s.t, anyPort, client.Addresses{Inventory: inventoryAddress}, opener(dispatch.Open, dispatch.Config{DatabaseURL: s.deployment.DatabaseURL}))
}

func (d *depot) replica() *depot { return d.through(d.shop.startDispatch(d.shop.node.address).Client) }

func (d *depot) through(c *client.Client) *depot {
	other := *d
	other.DispatchServiceClient = c.Dispatch
	return &other
}

// at is the same depot at another site, which it creates.
func (d *depot) at(site string) *depot {
	ok(d.t, errOf(d.CreateSite(d.ctx, &dis.CreateSiteRequest{Site: &dis.Site{Id: site}})))
	other := *d
	other.site = site
	return &other
}

// as is the same depot, sending one request id.
func (d *depot) as(id string) *depot {
	other := *d
	other.id = id
	return &other
}

func (d *depot) requestID() string {
	if d.id == "" {
		return rand.Text()
	}
	return d.id
}

func (d *depot) database() database {
	return openDatabase(d.t, d.shop.deployment.DatabaseURL, "dispatch")
}

func (d *depot) register(rider *dis.Rider) {
	rider.SiteId = d.site
	ok(d.t, errOf(d.RegisterRider(d.ctx, &dis.RegisterRiderRequest{Rider: rider})))
}

func (d *depot) setRider(rider *dis.Rider) {
	rider.SiteId = d.site
	ok(d.t, errOf(d.SetRider(d.ctx, &dis.SetRiderRequest{Rider: rider})))
}

// told is an answer in short, such as "ASSIGNED B v2 replayed", or the reason of its refusal.
func told(response interface {
	GetTask() *dis.Task
	GetReplayed() bool
}, err error) string {
	switch {
	case err != nil:
		return reasonOf(err)
	case response.GetReplayed():
		return brief(response.GetTask()) + " replayed"
	default:
		return brief(response.GetTask())
	}
}

func brief(t *dis.Task) string {
	return strings.Join(strings.Fields(fmt.Sprintf("%s %s v%d", strings.TrimPrefix(t.GetState().String(), "TASK_STATE_"), t.GetRiderId(), t.GetVersion())), " ")
}

func (d *depot) want(got, want string) {
	d.t.Helper()
	equal(d.t, "answer", got, want)
}

// anyone stands for automatic assignment.
const anyone = "*"

func (d *depot) create(task, rider string, options ...func(*dis.CreateTaskRequest)) string {
	request := &dis.CreateTaskRequest{RequestId: d.requestID(), SiteId: d.site, TaskId: task, OrderId: "order-" + task}
	if rider == anyone {
		request.Assignee = &dis.CreateTaskRequest_Automatic{Automatic: true}
	} else if rider != "" {
		request.Assignee = &dis.CreateTaskRequest_RiderId{RiderId: rider}
	}
	return told(d.CreateTask(d.ctx, with(request, options)))
}

func shipping(order string) func(*dis.CreateTaskRequest) {
	return func(r *dis.CreateTaskRequest) { r.Reservation = &dis.ReservationKey{ChannelId: "shop", OrderId: order} }
}

func (d *depot) reassignment(task, to string, version int64) *dis.ReassignTaskRequest {
	request := &dis.ReassignTaskRequest{RequestId: d.requestID(), SiteId: d.site, TaskId: task, Version: version, Assignee: &dis.ReassignTaskRequest_ToRiderId{ToRiderId: to}}
	if to == anyone {
		request.Assignee = &dis.ReassignTaskRequest_Automatic{Automatic: true}
	}
	return request
}

func (d *depot) reassign(task, to string, version int64, options ...func(*dis.ReassignTaskRequest)) string {
	return told(d.ReassignTask(d.ctx, with(d.reassignment(task, to, version), options)))
}

func handedOver(r *dis.ReassignTaskRequest) { r.Handover = "at the east gate" }

func (d *depot) cancel(task string, version int64) string {
	return told(d.CancelTask(d.ctx, &dis.CancelTaskRequest{RequestId: d.requestID(), SiteId: d.site, TaskId: task, Version: version}))
}

func (d *depot) takeOver(task, to string) string {
	return told(d.TakeOverTask(d.ctx, &dis.TakeOverTaskRequest{RequestId: d.requestID(), SiteId: d.site, TaskId: task, ToRiderId: to, Reason: "no answer"}))
}

func (d *depot) forceClose(task string, as dis.TaskState) string {
	return told(d.ForceCloseTask(d.ctx, &dis.ForceCloseTaskRequest{RequestId: d.requestID(), SiteId: d.site, TaskId: task, State: as, Reason: "phone lost"}))
}

func (d *depot) pickUp(task, rider string, version int64) string {
	return told(d.ReportPickup(d.ctx, &dis.ReportPickupRequest{RequestId: d.requestID(), SiteId: d.site, TaskId: task, RiderId: rider, Version: version}))
}

func (d *depot) deliver(task, rider string, version int64) string {
	return told(d.ReportDelivery(d.ctx, &dis.ReportDeliveryRequest{RequestId: d.requestID(), SiteId: d.site, TaskId: task, RiderId: rider, Version: version}))
}

func (d *depot) fail(task, rider string, version int64) string {
	return told(d.ReportFailure(d.ctx, &dis.ReportFailureRequest{RequestId: d.requestID(), SiteId: d.site, TaskId: task, RiderId: rider, Version: version, Reason: "nobody home"}))
}

func (d *depot) bringBack(task, rider string, version int64, options ...func(*dis.ReportReturnRequest)) string {
	return told(d.ReportReturn(d.ctx, with(&dis.ReportReturnRequest{RequestId: d.requestID(), SiteId: d.site, TaskId: task, RiderId: rider, Version: version}, options)))
}

func (d *depot) handBack(task, rider string, version int64) string {
	return told(d.HandBackTask(d.ctx, &dis.HandBackTaskRequest{RequestId: d.requestID(), SiteId: d.site, TaskId: task, RiderId: rider, Version: version}))
}

func (d *depot) task(id string) *dis.Task {
	d.t.Helper()
	return must(d.GetTask(d.ctx, &dis.GetTaskRequest{SiteId: d.site, TaskId: id}))(d.t).GetTask()
}

// history has a line for each entry, such as "REASSIGN A>B" or "PICKUP by A: STALE_VERSION".
func (d *depot) history(task string) (lines []string) {
	for e, err := range client.All(func(token string) (*dis.GetTaskResponse, error) {
		return d.GetTask(d.ctx, &dis.GetTaskRequest{SiteId: d.site, TaskId: task, PageSize: 2, PageToken: token})
	}, (*dis.GetTaskResponse).GetHistory) {
		ok(d.t, err)
		line := strings.TrimPrefix(e.GetAction().String(), "ACTION_")
		if e.GetReporterId() != "" {
			line += " by " + e.GetReporterId()
		}
		if e.GetPreviousRiderId() != e.GetRiderId() {
			line += " " + e.GetPreviousRiderId() + ">" + e.GetRiderId()
		}
		if e.GetRefusal() != nil {
			line += ": " + strings.TrimPrefix(e.GetRefusal().GetReason().String(), "ERROR_REASON_")
		} else if note := e.GetHandover() + e.GetReason(); note != "" {
			line += " (" + note + ")"
		}
		lines = append(lines, line)
	}
	return lines
}

func (d *depot) tasks(request *dis.ListTasksRequest) string {
	var ids []string
	for task, err := range client.All(func(token string) (*dis.ListTasksResponse, error) {
		request.PageSize, request.PageToken = 2, token
		return d.ListTasks(d.ctx, request)
	}, (*dis.ListTasksResponse).GetTasks) {
		ok(d.t, err)
		ids = append(ids, task.GetId())
	}
	return strings.Join(ids, " ")
}

func (d *depot) load(rider string) int32 {
	return must(d.GetRider(d.ctx, &dis.GetRiderRequest{SiteId: d.site, RiderId: rider}))(d.t).GetRider().GetOpenTasks()
}

func (d *depot) outcome(task, id string) string {
	found := must(d.GetRequestOutcome(d.ctx, &dis.GetRequestOutcomeRequest{SiteId: d.site, TaskId: task, RequestId: id}))(d.t)
	text := strings.TrimPrefix(found.GetOutcome().String(), "REQUEST_OUTCOME_") + ": " + brief(found.GetTask())
	if found.GetRefusal() != nil {
		text += ", " + strings.TrimPrefix(found.GetRefusal().GetReason().String(), "ERROR_REASON_")
	}
	return text
}
