package blackbox

import (
	"context"
	"fmt"
	"strings"
	"testing"

	dis "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// phone opens a rider's stream. Each call of next gives a push in short, "heartbeat N" or a reason.
func (d *depot) phone(rider string, after int64) (next func() string, hangUp func()) {
	ctx, hangUp := context.WithTimeout(d.ctx, patience)
	d.t.Cleanup(hangUp)
	stream := must(d.WatchRiderTasks(ctx, &dis.WatchRiderTasksRequest{SiteId: d.site, RiderId: rider, AfterSequence: after}))(d.t)
	return func() string {
		message, err := stream.Recv()
		if err != nil {
			return reasonOf(err)
		}
		if p := message.GetPush(); p != nil {
			return fmt.Sprint(p.GetSequence(), " ", strings.TrimPrefix(p.GetKind().String(), "PUSH_KIND_"), " ", p.GetTask().GetId(), ": ", brief(p.GetTask()))
		}
		return fmt.Sprint("heartbeat ", message.GetHeartbeat().GetHeadSequence())
	}, hangUp
}

func (d *depot) unacknowledged() (lines []string) {
	for u, err := range client.All(func(token string) (*dis.ListUnacknowledgedPushesResponse, error) {
		return d.ListUnacknowledgedPushes(d.ctx, &dis.ListUnacknowledgedPushesRequest{SiteId: d.site, PageSize: 1, PageToken: token})
	}, (*dis.ListUnacknowledgedPushesResponse).GetPushes) {
		ok(d.t, err)
		lines = append(lines, fmt.Sprint(u.GetPush().GetRiderId(), u.GetPush().GetSequence(), " sent=", u.GetSent()))
	}
	return lines
}

func (d *depot) acknowledge(rider string, through int64) (int64, error) {
	response, err := d.AcknowledgePushes(d.ctx, &dis.AcknowledgePushesRequest{SiteId: d.site, RiderId: rider, ThroughSequence: through})
	return response.GetThroughSequence(), err
}

func TestARiderIsPushedChangesMadeOnAnyReplica(t *testing.T) {
	d := newDepot(t, nil)
	next, _ := d.replica().phone("A", 0)
	d.want(next(), "heartbeat 0")

	d.create("t", "A")
	d.want(next(), "1 ASSIGNED t: ASSIGNED A v1")
	d.reassign("t", "B", 1)
	d.want(next(), "2 REVOKED t: ASSIGNED B v2")
	d.create("done", "A")
	d.pickUp("done", "A", 1)
	d.deliver("done", "A", 1)
	d.create("off", "A")
	d.cancel("off", 1)
	equal(t, "pushes", []string{next(), next(), next()}, []string{"3 ASSIGNED done: ASSIGNED A v1", "4 ASSIGNED off: ASSIGNED A v1", "5 REVOKED off: CANCELLED A v2"})
}

func TestARiderWhoWasOfflineGetsTheOriginalPushes(t *testing.T) {
	d := newDepot(t, nil)
	d.create("t", "A")
	d.reassign("t", "B", 1)
	d.reassign("t", "A", 2)
	d.handBack("t", "A", 3)

	next, _ := d.phone("A", 1)
	equal(t, "pushes", []string{next(), next(), next(), next()},
		[]string{"2 REVOKED t: ASSIGNED B v2", "3 ASSIGNED t: ASSIGNED A v3", "4 REVOKED t: UNASSIGNED v4", "heartbeat 4"})
	next, _ = d.phone("A", 5)
	d.want(next(), "OUT_OF_RANGE")
	next, _ = d.phone("nobody", 0)
	d.want(next(), "NOT_FOUND")

	db := d.database()
	db.exec("UPDATE pushes SET time = now() - interval '31 days' WHERE rider_id = 'A' AND sequence <= 3")
	d.replica() // which prunes as it starts
	eventually(t, "old pushes are pruned", func() bool { return db.count("SELECT count(*) FROM pushes WHERE rider_id = 'A'") == 1 })
	next, _ = d.phone("A", 2)
	d.want(next(), "OUT_OF_RANGE")
	next, _ = d.phone("A", 0)
	d.want(next(), "4 REVOKED t: UNASSIGNED v4")
}

func TestSentIsNotSeen(t *testing.T) {
	d := newDepot(t, nil)
	d.create("t", "A")
	d.reassign("t", "B", 1)
	equal(t, "before", d.unacknowledged(), []string{"A1 sent=false", "A2 sent=false", "B1 sent=false"})

	next, hangUp := d.phone("A", 0)
	equal(t, "caught up", []string{next(), next(), next()}[2], "heartbeat 2")
	hangUp()
	equal(t, "once sent", d.unacknowledged(), []string{"A1 sent=true", "A2 sent=true", "B1 sent=false"})

	equal(t, "acknowledged", must(d.acknowledge("A", 2))(t), 2)
	equal(t, "after a late acknowledgement", must(d.acknowledge("A", 1))(t), 2)
	wantInvalid(t, errOf(d.acknowledge("B", 2)), "through_sequence")
	equal(t, "once seen", d.unacknowledged(), []string{"B1 sent=false"})
}
