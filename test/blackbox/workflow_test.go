package blackbox

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/devstack"
)

// temporal runs Temporal's command line, as an operator would.
func (v *voyage) temporal(args ...string) string {
	v.t.Helper()
	return runProgram(v.t, must(devstack.Find("temporal"))(v.t), append(args, "--address", v.shop.deployment.TemporalAddress)...).succeeded(v.t)
}

// runs counts the transfer's workflows that match a query.
func (v *voyage) runs(query string) string {
	return strings.TrimPrefix(v.temporal("workflow", "count", "--query", fmt.Sprintf("WorkflowId = 'transfer/%s' AND %s", v.id, query)), "Total: ")
}

func (v *voyage) awaitPending(step tr.Step) {
	eventually(v.t, step.String()+" has begun", func() bool { return v.story().GetPendingStep() == step })
}

// persist repeats a call until it has an answer.
func persist(call func() error) (err error) {
	for deadline := time.Now().Add(2 * patience); time.Now().Before(deadline); {
		if err = call(); !client.Undecided(err) {
			break
		}
	}
	return err
}

func TestAnOperatorFindsAndUnsticksALateTransfer(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 1})
	ok(t, v.create(lines{"MUG": 1}))
	ok(t, v.load())
	ok(t, v.depart(func(r *tr.DepartTransferRequest) { r.Eta = timestamppb.New(time.Now().Add(time.Second)) }))

	eventually(t, "Temporal finds it", func() bool {
		return v.runs("TransferStuck = true AND TransferState = 'ON_OCEAN' AND TransferOrigin = 'cn' AND TransferDestination = 'east' AND TransferContainers = '"+container+"'") == "1"
	})
	contains(t, v.temporal("workflow", "metadata", "--workflow-id", "transfer/"+v.id), "**Stuck** since", "UpdateEta")
	equal(t, "stuck", v.story().GetTransfer().GetStuck(), true)

	updated := must(v.UpdateEta(v.ctx, &tr.UpdateEtaRequest{RequestId: "later", TransferId: v.id, Eta: nextMonth}))(t)
	equal(t, "stuck", updated.GetTransfer().GetStuck(), false)
	eventually(t, "Temporal agrees", func() bool { return v.runs("TransferStuck = false") == "1" })
	equal(t, "timeline", v.timeline(), []string{"CREATE", "DISPATCH", "DEPART", "FLAG_STUCK", "UPDATE_ETA"})
}

func TestOfTwoStepsSentAtOnceTheSecondSeesTheFirst(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 10})
	ok(t, v.create(lines{"MUG": 10}))
	other, db := v.replica(), v.shop.database()
	release := db.hold("SELECT FROM stock FOR UPDATE")
	cancel := later(v.cancel)
	db.awaitBlocked(1)
	load := later(func() error { return other.load() })
	eventually(t, "the workflow has both", func() bool {
		return strings.Count(v.temporal("workflow", "show", "--workflow-id", "transfer/"+v.id), "UpdateAccepted") == 3
	})
	release()

	ok(t, cancel())
	wantReason(t, load(), "ILLEGAL_TRANSITION")
	v.wantAt("CANCELLED")
	v.shop.wantStock("MUG@cn", "10/0/10")

	eventually(t, "the workflow has ended", func() bool { return v.runs("ExecutionStatus = 'Completed'") == "1" })
	wantReason(t, v.load(), "ILLEGAL_TRANSITION")
	wantReason(t, v.create(lines{"MUG": 1}), "ALREADY_EXISTS")
	equal(t, "runs", v.runs("WorkflowType = 'Transfer'"), "1")
}

func TestAScanIsEitherInTheTallyOrRefused(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 10}).arrive(lines{"MUG": 10})
	ok(t, v.scan(lines{"1/MUG": 10}))
	release := v.shop.database().hold("SELECT FROM stock FOR UPDATE")
	tallied := later(func() error { return v.tally() })
	v.awaitPending(tr.Step_STEP_COMPLETE_TALLY)

	wantReason(t, v.scan(lines{"2/MUG": 5}), "ILLEGAL_TRANSITION")

	release()
	ok(t, tallied())
	v.wantAt("WAREHOUSE_INBOUND, 10 MUG RECEIVING@east")
}

func TestAWorkerThatIsKilledAtAnyStepLosesNothing(t *testing.T) {
	v := newShop(t, nil).voyage(stock{"MUG": 1000})
	ten := lines{"MUG": 10}
	path := []func(*voyage) error{
		func(v *voyage) error { return v.create(ten) },
		func(v *voyage) error { return v.load() },
		func(v *voyage) error { return v.depart() },
		func(v *voyage) error { return v.clear() },
		(*voyage).orderTruck,
		func(v *voyage) error { return v.tally(totals(lines{"MUG": 9}, lines{"MUG": 1})...) },
		func(v *voyage) error { return v.putAway(nil) },
	}
	// Each transfer goes some way along the path, and is then cut off in its last step.
	cases := []struct {
		along int
		last  []func(*voyage) error
		want  string
	}{
		{1, nil, "DRAFT, 10 MUG RESERVED@cn"},
		{2, nil, "DISPATCHED, 10 MUG EXPORT@east"},
		{3, nil, "ON_OCEAN, 10 MUG IN_TRANSIT@east"},
		{4, nil, "PORT_ARRIVED, 10 MUG PORT@east"},
		{5, nil, "PORT_ARRIVED, 10 MUG PORT@east"},
		{6, nil, "WAREHOUSE_INBOUND, 1 MUG QUARANTINE@east, 9 MUG RECEIVING@east"},
		{7, nil, "AVAILABLE, 1 MUG QUARANTINE@east"},
		{7, []func(*voyage) error{func(v *voyage) error { return v.resolve("MUG", tr.Resolution_RESOLUTION_WRITE_OFF) }}, "AVAILABLE"},
		{1, []func(*voyage) error{(*voyage).cancel}, "CANCELLED"},
		{5, []func(*voyage) error{(*voyage).recall}, "RETURNING, 10 MUG IN_TRANSIT@cn"},
		{2, []func(*voyage) error{(*voyage).recall, func(v *voyage) error { return v.confirmReturn() }}, "RETURNED"},
		{3, []func(*voyage) error{(*voyage).hold, func(v *voyage) error { return v.reject(false) }}, "RETURNING, 10 MUG IN_TRANSIT@cn"},
		{3, []func(*voyage) error{func(v *voyage) error { return v.lose(nil) }}, "LOST"},
	}
	var cutting atomic.Bool
	var cutOff atomic.Int32
	// The other service does its part, and the worker dies before it hears of that.
	cut := func(ctx context.Context, method string, pass func() error) error {
		err := pass()
		if cutting.Load() && (method == "MoveStock" || method == "CreateTask") {
			cutOff.Add(1)
			<-ctx.Done()
		}
		return err
	}
	doomed := startProcess(t, v.shop.deployment.Env(), "serve", "transfer",
		"--inventory-address", startRelay(t, v.shop.node.address, cut), "--dispatch-address", startRelay(t, v.dispatch.address, cut))
	v = v.at(doomed.Address)
	last := make([]func(*voyage) error, len(cases))
	equal(t, "steps before", atOnce(len(cases), func(i int) (err error) {
		steps := slices.Concat(path[:cases[i].along], cases[i].last)
		for _, step := range steps[:len(steps)-1] {
			err = cmp.Or(err, step(v.named(fmt.Sprint(i))))
		}
		last[i] = steps[len(steps)-1]
		return err
	}), map[string]int{"OK": len(cases)})

	cutting.Store(true)
	var calls sync.WaitGroup
	for i := range cases {
		calls.Go(func() { _ = last[i](v.named(fmt.Sprint(i)).as("last")) })
	}
	eventually(t, "every step is half done", func() bool { return int(cutOff.Load()) >= len(cases) })
	doomed.Kill()
	calls.Wait()

	v = v.replica()
	for i, c := range cases {
		resumed := v.named(fmt.Sprint(i))
		eventually(t, c.want, func() bool {
			story, err := resumed.GetTransfer(v.ctx, &tr.GetTransferRequest{TransferId: resumed.id})
			return err == nil && story.GetPendingStep() == tr.Step_STEP_UNSPECIFIED
		})
		resumed.wantAt(c.want)
		ok(t, last[i](resumed.as("last")))
		resumed.wantAt(c.want)
	}
	v.shop.wantStock("MUG@cn", "900/10/890")
	v.shop.wantStock("MUG", "18/0/18")
	v.shop.run("audit").succeeded(t)
}

func TestAWorkflowThatWasTerminatedHalfWayResumesWithTheNextStep(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 10})
	ok(t, v.create(lines{"MUG": 10}))
	release := v.shop.database().hold("SELECT FROM stock FOR UPDATE")
	load := later(func() error { return v.load() })
	v.awaitPending(tr.Step_STEP_DISPATCH)
	v.temporal("workflow", "terminate", "--workflow-id", "transfer/"+v.id)
	release()
	_ = load() // its answer depends on when it noticed

	ok(t, persist(func() error { return v.as("depart").depart() }))

	v.wantAt("ON_OCEAN, 10 MUG IN_TRANSIT@east")
}

func TestALateMoveCannotLandAfterItsStepWasRefused(t *testing.T) {
	v := newShop(t, nil).voyage(stock{"MUG": 1})
	var delayed atomic.Pointer[func() error]
	v = v.replicaBehind(startRelay(t, v.shop.node.address, func(_ context.Context, method string, pass func() error) error {
		if method == "MoveStock" && delayed.CompareAndSwap(nil, &pass) {
			return status.Error(codes.Unavailable, "timed out")
		}
		return pass()
	}))
	wantReason(t, v.create(lines{"MUG": 5}), "INSUFFICIENT_STOCK")
	ok(t, v.shop.adjust("MUG@cn", 9))

	wantReason(t, (*delayed.Load())(), "REQUEST_VOIDED")
	v.shop.wantStock("MUG@cn", "10/0/10")
}

func TestReadsAndScansWorkWhileTemporalIsDown(t *testing.T) {
	t.Parallel()
	stack := ownStack(t)
	ok(t, stack.Temporal.Start(t.Context()))
	v := newShopOn(t, stack, nil).voyage(stock{"MUG": 10}).replica().arrive(lines{"MUG": 10}).as("tally")
	ok(t, stack.Temporal.Stop())

	ok(t, v.as("scan").scan(lines{"1/MUG": 10}))
	wantReason(t, v.tally(), "UNAVAILABLE")
	v.wantAt("PORT_ARRIVED, 10 MUG PORT@east")
	equal(t, "transfers", len(must(v.replica().ListTransfers(v.ctx, &tr.ListTransfersRequest{}))(t).GetTransfers()), 1)

	ok(t, stack.Temporal.Start(t.Context()))
	ok(t, persist(func() error { return v.tally() }))
	v.wantAt("WAREHOUSE_INBOUND, 10 MUG RECEIVING@east")
}
