package blackbox

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/fieldmaskpb"

	dis "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
)

func TestAReplacedRiderChangesNothing(t *testing.T) {
	d := newDepot(t, nil)
	d.want(d.create("t", "A"), "ASSIGNED A v1")

	d.want(d.as("R1").reassign("t", "B", 1), "ASSIGNED B v2")
	d.want(d.as("R1").reassign("t", "B", 1), "ASSIGNED B v2 replayed")
	d.want(d.as("R1").reassign("t", "C", 1), "REQUEST_ID_REUSED")
	d.want(d.as("R2").reassign("t", "C", 1), "STALE_VERSION")
	d.want(d.as("late").pickUp("t", "A", 1), "STALE_VERSION")
	d.want(d.as("late").pickUp("t", "A", 1), "STALE_VERSION")
	d.want(d.pickUp("t", "A", 2), "STALE_VERSION")
	d.want(d.at("south").pickUp("t", "A", 1), "WRONG_SITE")
	equal(t, "A's list", d.tasks(&dis.ListTasksRequest{SiteId: "north", RiderId: "A"}), "")
	equal(t, "B's list", d.tasks(&dis.ListTasksRequest{SiteId: "north", RiderId: "B"}), "t")
	d.want(d.pickUp("t", "B", 2), "PICKED_UP B v2")
	d.want(d.deliver("t", "B", 2), "DELIVERED B v2")
	d.want(d.deliver("t", "B", 2), "TASK_CLOSED")

	equal(t, "first assignee", d.task("t").GetFirstRiderId(), "A")
	equal(t, "history", d.history("t"), []string{
		"CREATE >A", "REASSIGN A>B", "REASSIGN: STALE_VERSION", "PICKUP by A: STALE_VERSION", "PICKUP by A: STALE_VERSION",
		"PICKUP by B", "DELIVERY by B", "DELIVERY by B: TASK_CLOSED",
	})
}

func TestAnOldScreenStaysVoidWhenTheTaskComesBack(t *testing.T) {
	d := newDepot(t, nil)
	d.create("t", "A")
	d.as("first").reassign("t", "B", 1)
	d.want(d.reassign("t", "A", 2), "ASSIGNED A v3")

	d.want(d.pickUp("t", "A", 1), "STALE_VERSION")
	d.want(d.as("first").reassign("t", "B", 1), "ASSIGNED B v2 replayed")
	d.want(d.reassign("t", "A", 3), "ASSIGNED A v3")
	d.want(brief(d.task("t")), "ASSIGNED A v3")
}

func TestChecksRunInTheirOrder(t *testing.T) {
	d := newDepot(t, nil)
	d.as("made").create("t", "A")
	d.as("used").cancel("t", 1)
	south := d.at("south")

	// Each call also fails every check after the one that answers.
	d.want(south.as("used").pickUp("t", "", 9), "INVALID_ARGUMENT")
	d.want(south.as("used").pickUp("t", "B", 9), "WRONG_SITE")
	d.want(d.as("used").pickUp("t", "B", 9), "REQUEST_ID_REUSED")
	d.want(d.pickUp("t", "B", 9), "TASK_CLOSED")
	d.want(d.as("used").cancel("t", 1), "CANCELLED A v2 replayed")

	d.want(d.as("made").create("t", "A"), "ASSIGNED A v1 replayed")
	d.want(d.create("t", "A"), "ALREADY_EXISTS")
	d.want(south.as("made").create("t", ""), "WRONG_SITE")
	wantReason(t, errOf(d.GetTask(d.ctx, &dis.GetTaskRequest{SiteId: "south", TaskId: "t"})), "WRONG_SITE")
	d.want(d.pickUp("other", "A", 1), "NOT_FOUND")
	d.want(d.create("other", "nobody"), "NOT_FOUND")
	d.want(told(d.CreateTask(d.ctx, &dis.CreateTaskRequest{RequestId: "r", SiteId: "nowhere", TaskId: "other", OrderId: "o"})), "NOT_FOUND")
	equal(t, "tasks", d.tasks(&dis.ListTasksRequest{IncludeClosed: true}), "t")
}

func TestAnIncompleteRequestNamesItsField(t *testing.T) {
	d := newDepot(t, nil)
	d.create("t", "A")
	reassign := func(change func(*dis.ReassignTaskRequest)) error {
		request := d.reassignment("t", "B", 1)
		change(request)
		return errOf(d.ReassignTask(d.ctx, request))
	}

	wantInvalid(t, reassign(func(r *dis.ReassignTaskRequest) { r.RequestId = "" }), "request_id")
	wantInvalid(t, reassign(func(r *dis.ReassignTaskRequest) { r.SiteId = "" }), "site_id")
	wantInvalid(t, reassign(func(r *dis.ReassignTaskRequest) { r.TaskId = "t\x00" }), "task_id")
	wantInvalid(t, reassign(func(r *dis.ReassignTaskRequest) { r.Version = 0 }), "version")
	wantInvalid(t, reassign(func(r *dis.ReassignTaskRequest) { r.Assignee = nil }), "assignee")
	wantInvalid(t, errOf(d.ReassignTask(d.ctx, with(d.reassignment("t", anyone, 1), []func(*dis.ReassignTaskRequest){handedOver}))), "handover")
	wantInvalid(t, errOf(d.TakeOverTask(d.ctx, &dis.TakeOverTaskRequest{RequestId: "r", SiteId: "north", TaskId: "t", ToRiderId: "B", Reason: " "})), "reason")
	wantInvalid(t, errOf(d.ForceCloseTask(d.ctx, &dis.ForceCloseTaskRequest{RequestId: "r", SiteId: "north", TaskId: "t", State: dis.TaskState_TASK_STATE_FAILED, Reason: "x"})), "state")
	wantInvalid(t, errOf(d.ListTasks(d.ctx, &dis.ListTasksRequest{RiderId: "A"})), "site_id")
	equal(t, "history", d.history("t"), []string{"CREATE >A"})
}

func TestEveryActionInEveryState(t *testing.T) {
	d := newDepot(t, nil)
	const no, stale, closed = "ILLEGAL_TRANSITION", "STALE_VERSION", "TASK_CLOSED"
	states := []func(task string){
		func(task string) { d.create(task, "") },
		func(task string) { d.create(task, "A") },
		func(task string) { d.create(task, "A"); d.pickUp(task, "A", 1) },
		func(task string) { d.create(task, "A"); d.pickUp(task, "A", 1); d.fail(task, "A", 1) },
		func(task string) { d.create(task, "A"); d.pickUp(task, "A", 1); d.deliver(task, "A", 1) },
	}
	force := func(as dis.TaskState) func(string) string {
		return func(task string) string { return d.forceClose(task, as) }
	}
	report := func(call func(string, string, int64) string) func(string) string {
		return func(task string) string { return call(task, "A", 1) }
	}
	for name, action := range map[string]struct {
		do func(task string) string
		// When unassigned, assigned, picked up, failed and delivered.
		want []string
	}{
		"reassign":  {func(task string) string { return d.reassign(task, "B", 1) }, []string{"ASSIGNED B v2", "ASSIGNED B v2", "HANDOVER_REQUIRED", "HANDOVER_REQUIRED", closed}},
		"hand-over": {func(task string) string { return d.reassign(task, "B", 1, handedOver) }, []string{"ASSIGNED B v2", "ASSIGNED B v2", "PICKED_UP B v2", "FAILED B v2", closed}},
		"take-over": {func(task string) string { return d.takeOver(task, "C") }, []string{"ASSIGNED C v2", "ASSIGNED C v2", "PICKED_UP C v2", "FAILED C v2", closed}},
		"cancel":    {func(task string) string { return d.cancel(task, 1) }, []string{"CANCELLED v2", "CANCELLED A v2", no, no, closed}},
		"hand-back": {report(d.handBack), []string{stale, "UNASSIGNED v2", no, no, closed}},
		"pickup":    {report(d.pickUp), []string{stale, "PICKED_UP A v1", no, no, closed}},
		"delivery":  {report(d.deliver), []string{stale, no, "DELIVERED A v1", "DELIVERED A v1", closed}},
		"failure":   {report(d.fail), []string{stale, no, "FAILED A v1", "FAILED A v1", closed}},
		"return":    {func(task string) string { return d.bringBack(task, "A", 1) }, []string{stale, no, no, "RETURNED A v1", closed}},

		"force-delivered": {force(dis.TaskState_TASK_STATE_DELIVERED), []string{"DELIVERED v1", "DELIVERED A v1", "DELIVERED A v1", "DELIVERED A v1", closed}},
		"force-returned":  {force(dis.TaskState_TASK_STATE_RETURNED), []string{no, no, "RETURNED A v1", "RETURNED A v1", closed}},
		"force-cancelled": {force(dis.TaskState_TASK_STATE_CANCELLED), []string{"CANCELLED v2", "CANCELLED A v2", "CANCELLED A v2", "CANCELLED A v2", closed}},
	} {
		var got []string
		for i, prepare := range states {
			prepare(fmt.Sprint(name, i))
			got = append(got, action.do(fmt.Sprint(name, i)))
		}
		equal(t, name, got, action.want)
	}
	for _, rider := range []string{"A", "B", "C"} {
		equal(t, "open tasks of "+rider, int(d.load(rider)), len(strings.Fields(d.tasks(&dis.ListTasksRequest{SiteId: "north", RiderId: rider}))))
	}
	equal(t, "hand-over", d.history("hand-over2")[2], "REASSIGN A>B (at the east gate)")
	equal(t, "take-over", d.history("take-over2")[2], "TAKE_OVER A>C (no answer)")
	equal(t, "second failure", d.history("failure3")[3], "FAILURE by A (nobody home)")
}

func TestBulkAssignmentReportsEachTask(t *testing.T) {
	d := newDepot(t, nil)
	bulk := new(dis.BatchReassignTasksRequest)
	for _, task := range []string{"1", "2", "3"} {
		d.create(task, "")
		bulk.Requests = append(bulk.Requests, d.as("bulk").reassignment(task, "A", 1))
	}
	d.cancel("2", 1)

	for _, replayed := range []string{"", " replayed"} {
		response := must(d.BatchReassignTasks(d.ctx, bulk))(t)
		equal(t, "counts", []int32{response.GetAssigned(), response.GetRefused()}, []int32{2, 1})
		d.want(told(response.GetResults()[0].GetResponse(), nil), "ASSIGNED A v2"+replayed)
		contains(t, response.GetResults()[1].GetError().GetMessage(), "CANCELLED")
		d.want(brief(d.task("3")), "ASSIGNED A v2")
	}
	bulk.Requests[0].Version = 0
	equal(t, "neighbours of a malformed request", must(d.BatchReassignTasks(d.ctx, bulk))(t).GetAssigned(), 1)
}

func TestAutomaticAssignmentPicksTheLeastBusyRiderWithRoom(t *testing.T) {
	d := newDepot(t, nil)
	d.setRider(&dis.Rider{Id: "B", Capacity: 1})
	d.setRider(&dis.Rider{Id: "C", OnShift: new(false)})
	d.create("1", "A")

	d.want(d.create("2", anyone), "ASSIGNED B v1")
	d.create("3", "A")
	d.want(d.create("4", anyone), "ASSIGNED A v1")
	d.want(d.reassign("4", anyone, 1), "RIDER_UNAVAILABLE")
	d.want(d.reassign("4", "B", 1), "RIDER_UNAVAILABLE")
	d.want(d.create("5", "C"), "RIDER_UNAVAILABLE")
	d.want(d.takeOver("4", "C"), "ASSIGNED C v2")

	d.want(d.handBack("2", "B", 1), "UNASSIGNED v2")
	d.want(d.reassign("2", anyone, 2), "ASSIGNED A v3")
}

func TestRacingAssignmentsNeverExceedCapacity(t *testing.T) {
	d := newDepot(t, nil)
	for _, rider := range []string{"A", "B", "C"} {
		d.setRider(&dis.Rider{Id: rider, Capacity: 4})
	}
	replicas := []*depot{d, d.replica(), d.replica()}

	atOnce(60, func(i int) error { replicas[i%3].create(fmt.Sprint(i), anyone); return nil })

	equal(t, "loads", []int32{d.load("A"), d.load("B"), d.load("C")}, []int32{4, 4, 4})
	equal(t, "assigned", len(strings.Fields(d.tasks(&dis.ListTasksRequest{State: dis.TaskState_TASK_STATE_ASSIGNED}))), 12)
	equal(t, "waiting", len(strings.Fields(d.tasks(&dis.ListTasksRequest{State: dis.TaskState_TASK_STATE_UNASSIGNED}))), 48)
}

func TestTwoSitesCannotBothCreateOneTask(t *testing.T) {
	d := newDepot(t, nil)
	south, db := d.replica().at("south"), d.database()
	release := db.hold("LOCK TABLE history")
	answers := make(chan string, 2)
	go func() { answers <- d.create("t", "") }()
	go func() { answers <- south.create("t", "") }()
	db.awaitBlocked(2)
	release()

	equal(t, "answers", map[string]bool{<-answers: true, <-answers: true}, map[string]bool{"UNASSIGNED v1": true, "WRONG_SITE": true})
}

func TestEveryRequestsOutcomeCanBeLookedUp(t *testing.T) {
	d := newDepot(t, nil)
	d.create("t", "A")
	d.as("won").reassign("t", "B", 1)
	d.as("lost").reassign("t", "C", 1)
	d.as("early").deliver("t", "B", 2)
	d.pickUp("t", "B", 2)
	d.as("early").deliver("t", "B", 2)

	d.want(d.outcome("t", "won"), "APPLIED: ASSIGNED B v2")
	d.want(d.outcome("t", "lost"), "REFUSED: DELIVERED B v2, STALE_VERSION")
	d.want(d.outcome("t", "early"), "APPLIED: DELIVERED B v2")
	d.want(d.outcome("t", "never"), "UNKNOWN: DELIVERED B v2")
}

func TestARetryAfterArchivingTakesNoSecondEffect(t *testing.T) {
	d := newDepot(t, nil)
	d.create("t", "A")
	d.as("old").takeOver("t", "B")
	d.takeOver("t", "C")
	d.database().exec("UPDATE requests SET create_time = now() - interval '31 days'")
	d.replica() // which prunes as it starts
	eventually(t, "the request is archived", func() bool { return d.outcome("t", "old") == "ARCHIVED: ASSIGNED C v3" })

	d.want(d.as("old").takeOver("t", "B"), "ASSIGNED C v3 replayed")
	d.want(d.as("old").takeOver("t", "A"), "REQUEST_ID_REUSED")
}

func TestSitesAndRidersAreSafeToRepeat(t *testing.T) {
	d := newDepot(t, nil)
	d.at("north").register(&dis.Rider{Id: "A", OnShift: new(true)})
	wantReason(t, errOf(d.CreateSite(d.ctx, &dis.CreateSiteRequest{Site: &dis.Site{Id: "north", Name: "other"}})), "ALREADY_EXISTS")
	wantReason(t, errOf(d.RegisterRider(d.ctx, &dis.RegisterRiderRequest{Rider: &dis.Rider{SiteId: "north", Id: "A", Capacity: 2}})), "ALREADY_EXISTS")
	wantReason(t, errOf(d.RegisterRider(d.ctx, &dis.RegisterRiderRequest{Rider: &dis.Rider{SiteId: "south", Id: "A"}})), "NOT_FOUND")
	wantReason(t, errOf(d.SetRider(d.ctx, &dis.SetRiderRequest{Rider: &dis.Rider{SiteId: "north", Id: "D"}})), "NOT_FOUND")

	d.setRider(&dis.Rider{Id: "A", Name: "Van 1", Capacity: 5})
	d.create("t", "A")
	must(d.SetRider(d.ctx, &dis.SetRiderRequest{
		Rider: &dis.Rider{SiteId: "north", Id: "A", OnShift: new(false)}, UpdateMask: &fieldmaskpb.FieldMask{Paths: []string{"on_shift"}},
	}))(t)

	equal(t, "first rider", must(d.ListRiders(d.ctx, &dis.ListRidersRequest{SiteId: "north", PageSize: 1}))(t).GetRiders(),
		[]*dis.Rider{{SiteId: "north", Id: "A", Name: "Van 1", OnShift: new(false), Capacity: 5, OpenTasks: 1, LastPushSequence: 1, Etag: "3"}})
	sites := must(d.ListSites(d.ctx, &dis.ListSitesRequest{}))(t)
	equal(t, "sites", sites.GetSites(), []*dis.Site{{Id: "north", Etag: "1"}})
	stream := must(d.WatchEvents(t.Context(), &dis.WatchEventsRequest{AfterSequence: sites.GetAsOfSequence() - 2}))(t)
	equal(t, "task event", must(stream.Recv())(t).GetEvent().GetTaskChanged().GetTask(), d.task("t"))
	equal(t, "rider event", must(stream.Recv())(t).GetEvent().GetRiderSet().GetOnShift(), false)
}
