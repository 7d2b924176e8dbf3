package blackbox

import (
	"net/http"
	"testing"

	dis "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/services/console"
)

func TestALockedSiteHoldsUpOnlyItsOwnCalls(t *testing.T) {
	// More than dispatch has connections.
	const edits = 20
	north := newDepot(t, nil)
	south := north.at("south")
	south.register(&dis.Rider{Id: "A"})
	south.register(&dis.Rider{Id: "B"})
	north.create("n", "A")
	south.create("s", "A")
	var address string
	startNode(t, anyPort, client.Addresses{Default: keptAddress(t), Dispatch: north.shop.startDispatch(north.shop.node.address).address},
		opener(console.Open, console.Config{Listen: anyPort, Listening: func(url string) { address = url }}))
	user := newStaff(t, address, new(http.Transport))
	form := user.get("/dispatch/task?site=north&id=n").form("/dispatch/reassign")
	form.Set("rider", "B")

	release := north.database().hold("SELECT FROM sites WHERE id = 'north' FOR UPDATE")
	var refusals map[string]int
	editing := later(func() error {
		refusals = atOnce(edits, func(int) error {
			return errOf(north.SetRider(north.ctx, &dis.SetRiderRequest{Rider: &dis.Rider{SiteId: "north", Id: "A", Name: "Ann"}}))
		})
		return nil
	})
	var batch *dis.BatchReassignTasksResponse
	batched := later(func() (err error) {
		requests := []*dis.ReassignTaskRequest{north.reassignment("n", "B", 1), south.reassignment("s", "B", 1)}
		batch, err = north.BatchReassignTasks(north.ctx, &dis.BatchReassignTasksRequest{Requests: requests})
		return err
	})

	south.await("s", "ASSIGNED B v2")
	south.want(south.pickUp("s", "B", 2), "PICKED_UP B v2")
	south.setRider(&dis.Rider{Id: "A", Name: "Al"})
	north.want(brief(north.task("n")), "ASSIGNED A v1")

	refused := user.send(http.MethodPost, "/dispatch/reassign", form)
	contains(t, refused.body, "That was not done", "Another database session has locked", "Try again")
	ok(t, editing())
	equal(t, "edits", refusals, map[string]int{"LOCKED": edits})
	ok(t, batched())
	refusal := client.ResultError(batch.GetResults()[0].GetError())
	wantReason(t, refusal, "LOCKED")
	equal(t, "cause", client.Metadata(refusal), map[string]string{"kind": "site", "id": "north"})

	release()
	north.want(north.reassign("n", "C", 1), "ASSIGNED C v2")
}

func TestALockedTaskOrRiderDoesNotStallTheWriter(t *testing.T) {
	north := newDepot(t, nil)
	south := north.at("south")
	south.register(&dis.Rider{Id: "A"})
	south.register(&dis.Rider{Id: "B"})
	north.create("locked", "A")
	north.create("free", "A")
	south.create("s", "A")

	release := north.database().hold("SELECT FROM tasks WHERE id = 'locked' FOR UPDATE; SELECT FROM riders WHERE site_id = 'south' AND id = 'B' FOR UPDATE")
	editing := later(func() error {
		return errOf(south.SetRider(south.ctx, &dis.SetRiderRequest{Rider: &dis.Rider{SiteId: "south", Id: "B", Name: "Bo"}}))
	})
	requests := []*dis.ReassignTaskRequest{north.reassignment("locked", "B", 1), south.reassignment("s", "B", 1), north.reassignment("free", "B", 1)}
	var batch *dis.BatchReassignTasksResponse
	batched := later(func() (err error) {
		batch, err = north.BatchReassignTasks(north.ctx, &dis.BatchReassignTasksRequest{Requests: requests})
		return err
	})

	north.await("free", "ASSIGNED B v2")
	north.want(north.pickUp("free", "B", 2), "PICKED_UP B v2")

	wantReason(t, editing(), "LOCKED")
	ok(t, batched())
	for i, cause := range []map[string]string{{"kind": "task", "id": "locked"}, {"kind": "site", "id": "south"}} {
		refusal := client.ResultError(batch.GetResults()[i].GetError())
		wantReason(t, refusal, "LOCKED")
		equal(t, "cause", client.Metadata(refusal), cause)
	}

	release()
	north.want(north.reassign("locked", "C", 1), "ASSIGNED C v2")
	south.want(south.reassign("s", "B", 1), "ASSIGNED B v2")
}
