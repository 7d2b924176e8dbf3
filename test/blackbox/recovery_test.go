package blackbox

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/devstack"
)

func TestAWorkflowThatEndsEarlyIsRestoredUnasked(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 10})
	v.replica()
	terminated, cancelled, halfMade := v.named("terminated"), v.named("cancelled"), v.named("half-made")
	ok(t, terminated.create(lines{"MUG": 1}))
	ok(t, cancelled.create(lines{"MUG": 2}))
	db := v.shop.database()
	release := db.hold("SELECT FROM stock FOR UPDATE")
	creation := later(func() error { return halfMade.create(lines{"MUG": 3}) })
	db.awaitBlocked(1)

	v.temporal("workflow", "terminate", "--workflow-id", "transfer/"+halfMade.id)
	release()
	v.temporal("workflow", "terminate", "--workflow-id", "transfer/"+terminated.id)
	v.temporal("workflow", "cancel", "--workflow-id", "transfer/"+cancelled.id)
	_ = creation() // its answer depends on when it noticed

	for _, each := range []*voyage{terminated, cancelled, halfMade} {
		eventually(t, each.id+" has a new run", func() bool { return each.runs("WorkflowType = 'Transfer'") == "2" })
		eventually(t, each.id+" shows its state", func() bool { return each.runs("TransferState = 'DRAFT' AND ExecutionStatus = 'Running'") == "1" })
		equal(t, "timeline", each.timeline(), []string{"CREATE"})
	}
	v.shop.wantStock("MUG@cn", "10/6/4")
}

func TestATransferIsFlaggedWithoutTemporalAndRestoredInAnEmptyOne(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	stack := must(devstack.Start(t.Context(), devstack.Config{Dir: dir, Temporal: true}))(t)
	t.Cleanup(func() { ok(t, stack.Stop()) })
	v := newShopOn(t, stack, nil).voyage(stock{"MUG": 10}).replica()
	ok(t, persist(func() error { return v.as("create").create(lines{"MUG": 10}) }))
	ok(t, stack.Temporal.Stop())
	for _, path := range must(filepath.Glob(filepath.Join(dir, "temporal.db*")))(t) {
		ok(t, os.Remove(path))
	}

	// The week passes.
	openDatabase(t, v.shop.deployment.DatabaseURL, "transfer").exec("UPDATE transfers SET head = head || jsonb_build_object('due_time', now())")

	eventually(t, "it is stuck", func() bool { return v.story().GetTransfer().GetStuck() })
	contains(t, tallyport(t, "transfer", "list", "--stuck", "--address", v.address).succeeded(t), v.id, "STUCK")
	ok(t, stack.Temporal.Start(t.Context()))
	eventually(t, "it has a workflow", func() bool { return v.runs("ExecutionStatus = 'Running'") == "1" })
	eventually(t, "Temporal finds it", func() bool { return v.runs("TransferStuck = true") == "1" })
	equal(t, "timeline", v.timeline(), []string{"CREATE", "FLAG_STUCK"})
}

func TestAnETAThatIsReportedLateDoesNotOverwriteANewerOne(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 1})
	day := func(n int) *timestamppb.Timestamp {
		return timestamppb.New(nextMonth.AsTime().AddDate(0, 0, n).Truncate(time.Second))
	}
	ago := func(hours time.Duration) *timestamppb.Timestamp {
		return timestamppb.New(time.Now().Add(-hours * time.Hour))
	}
	update := func(made, eta *timestamppb.Timestamp) (*tr.UpdateEtaResponse, error) {
		return v.UpdateEta(v.ctx, &tr.UpdateEtaRequest{RequestId: v.requestID(), TransferId: v.id, OccurredAt: made, Eta: eta})
	}
	ok(t, v.create(lines{"MUG": 1}))
	ok(t, v.load())
	ok(t, v.depart(func(r *tr.DepartTransferRequest) { r.OccurredAt = ago(9) }))
	wantInvalid(t, errOf(update(nextMonth, day(9))), "occurred_at") // and so counts for nothing
	must(update(ago(1), day(5)))(t)

	late := must(update(ago(2), day(1)))(t).GetTransfer()

	equal(t, "ETA and deadline", []*timestamppb.Timestamp{late.GetEta(), late.GetDueTime()}, []*timestamppb.Timestamp{day(5), day(5)})
	contains(t, v.story().GetTimeline()[5].GetNote(), day(1).AsTime().Format(time.DateOnly), "superseded")
}

func TestStepsThatARestoredTransferLostMoveNoStockTwice(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 4})
	steps := func() {
		ok(t, v.as("create").create(lines{"MUG": 5}))
		ok(t, v.as("load").load())
	}
	wantReason(t, v.as("create").create(lines{"MUG": 5}), "INSUFFICIENT_STOCK")
	ok(t, v.shop.adjust("MUG@cn", 16))
	steps()

	// The backup is from before the transfer, which inventory and Temporal remember.
	openDatabase(t, v.shop.deployment.DatabaseURL, "transfer").exec("TRUNCATE transfers, holdings, cartons, attempts, timeline, requests")
	steps()

	v.wantAt("DISPATCHED, 5 MUG EXPORT@east")
	v.shop.wantStock("MUG@cn", "15/0/15")
	equal(t, "timeline", v.timeline(), []string{"CREATE", "DISPATCH"})
}
