package flow

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"go.temporal.io/sdk/converter"
	sdklog "go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/inventory"
	"github.com/tallyport/tallyport/services/transfer/internal/store"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

const day = 24 * time.Hour

var quiet = slog.New(slog.DiscardHandler)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// realActivities act on PostgreSQL and on an inventory that has 10 mugs in cn.
func realActivities(t *testing.T) *Activities {
	ctx := t.Context()
	stack := must(devstack.Start(ctx, devstack.Config{Dir: t.TempDir()}))(t)
	t.Cleanup(func() { must(0, stack.Stop())(t) })
	url := must(stack.Postgres.Database(ctx, "all"))(t)
	srv := must(server.Listen(ctx, server.Config{Listen: "127.0.0.1:0", MetricsListen: "127.0.0.1:0"}, quiet))(t)
	t.Cleanup(srv.Close)
	must(0, srv.Open(ctx, client.Addresses{}, func(ctx context.Context, env server.Env) (server.Service, error) {
		return inventory.Open(ctx, inventory.Config{DatabaseURL: url, RedisURL: stack.Redis.URL()}, env)
	}))(t)
	var serving sync.WaitGroup
	serving.Go(func() { _ = srv.Serve(ctx) }) // a failure shows in the calls below
	t.Cleanup(serving.Wait)

	a := &Activities{Others: must(client.New(srv.Address()))(t), Store: must(store.Open(ctx, url, transfer.Settings{Patience: must(transfer.NewPatience(nil))(t)}, "USD"))(t)}
	t.Cleanup(a.Store.Close)
	for _, id := range []string{"cn", "us"} {
		must(a.Others.Inventory.CreateWarehouse(ctx, &inventoryv1.CreateWarehouseRequest{
			Warehouse: &inventoryv1.Warehouse{Id: id, Kind: inventoryv1.WarehouseKind_WAREHOUSE_KIND_DOMESTIC, Country: "US"},
		}))(t)
	}
	must(a.Others.Inventory.AdjustStock(ctx, &inventoryv1.AdjustStockRequest{RequestId: "r", WarehouseId: "cn", Sku: "MUG", Delta: 10}))(t)
	return a
}

// Only the workflow's clock skips. A deadline is counted from its step on PostgreSQL's, so an ETA
// that is days from now there comes that many days after its step here.
func TestWeeksOfWaitingFlagEachOverstayOnce(t *testing.T) {
	a := realActivities(t)
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(sdklog.NewStructuredLogger(quiet))
	env := suite.NewTestWorkflowEnvironment().SetTestTimeout(time.Minute)
	env.RegisterActivity(a)
	story := func() store.Story {
		return must(a.Store.Story(t.Context(), "t", must(page.Parse[int64](new(transferv1.GetTransferRequest)))(t)))(t)
	}
	on := func(days float64, c transfer.Command) {
		env.RegisterDelayedCallback(func() {
			attempt, answer, err := a.Store.Receive(t.Context(), must(transfer.NewRequest("t", transfer.RequestID(fmt.Sprint(days)), "test", c))(t))
			if answer != nil || err != nil {
				t.Errorf("day %v: %+v, %v", days, answer, err)
			}
			env.UpdateWorkflowNoRejection(stepUpdate, string(attempt), t, Update{Attempt: attempt})
		}, time.Duration(days*float64(day)))
	}
	wantStuck := func(days float64, want bool) {
		env.RegisterDelayedCallback(func() {
			if got := story().Transfer; got.Stuck != want {
				t.Errorf("on day %v it is %s, and stuck is %t", days, got.State, got.Stuck)
			}
		}, time.Duration(days*float64(day)))
	}
	mugs := []transfer.Count{{SKU: "MUG", Quantity: 10}}

	on(0, transfer.Command{Step: transfer.Create, Terms: transfer.Terms{Origin: "cn", Destination: "us", Mode: transfer.Ocean}, Counts: mugs})
	wantStuck(6.9, false)
	wantStuck(7.1, true)
	on(20, transfer.Command{Step: transfer.Dispatch, LooseCargo: true})
	wantStuck(21, false)
	on(22, transfer.Command{Step: transfer.Depart, Documents: transfer.Documents{BillOfLading: "B"}, ETA: time.Now().Add(30 * day)})
	on(50, transfer.Command{Step: transfer.UpdateETA, ETA: time.Now().Add(10 * day)})
	wantStuck(59.9, false)
	wantStuck(60.1, true)
	on(65, transfer.Command{Step: transfer.UpdateETA, ETA: time.Now().Add(5 * day)})
	wantStuck(66, false)
	on(69, transfer.Command{Step: transfer.ClearCustoms})
	on(73, transfer.Command{Step: transfer.CompleteTally, Counts: mugs})
	on(75, transfer.Command{Step: transfer.PutAway})
	env.ExecuteWorkflow(Transfer, Status{ID: "t"})

	var end Status
	must(0, env.GetWorkflowResult(&end))(t)
	var flagged []transfer.State
	for _, e := range story().Timeline {
		if e.Entry.Step == transfer.FlagStuck {
			flagged = append(flagged, e.Entry.State)
		}
	}
	if end.State != "AVAILABLE" || !slices.Equal(flagged, []transfer.State{transfer.Draft, transfer.OnOcean}) {
		t.Errorf("it ends as %+v, and was flagged when %v", end, flagged)
	}
}

func TestALongHistoryGoesOnInANewRun(t *testing.T) {
	var suite testsuite.WorkflowTestSuite
	env := suite.NewTestWorkflowEnvironment()
	env.SetContinueAsNewSuggested(true)
	status := Status{ID: "t", State: "DRAFT", Open: true, DueIn: day}

	env.ExecuteWorkflow(Transfer, status)

	var next Status
	again, ok := errors.AsType[*workflow.ContinueAsNewError](env.GetWorkflowError())
	if !ok || converter.GetDefaultDataConverter().FromPayloads(again.Input, &next) != nil || next.DueIn != day {
		t.Errorf("it ends with %v, and goes on as %+v", env.GetWorkflowError(), next)
	}
}

func TestSavedHistoriesReplay(t *testing.T) {
	histories := must(filepath.Glob("testdata/*.json"))(t)
	if len(histories) == 0 {
		t.Fatal("there are no saved histories")
	}
	replayer := worker.NewWorkflowReplayer()
	replayer.RegisterWorkflow(Transfer)
	for _, history := range histories {
		if err := replayer.ReplayWorkflowHistoryFromJSONFile(sdklog.NewStructuredLogger(quiet), history); err != nil {
			t.Errorf("%s: %v", history, err)
		}
	}
}
