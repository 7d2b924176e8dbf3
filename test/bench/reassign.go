package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

const (
	dispatchTasks = 10_000
	dispatchSites = 20
	ridersPerSite = 50
)

// dispatcher moves tasks from rider to rider, each task by one caller at a time.
type dispatcher struct {
	running
	// idle holds the tasks that no caller has, as their last answer left them.
	idle chan *dispatchv1.Task
	// versions adds up the versions of the handler's tasks.
	versions func(context.Context) (int64, error)
}

func (d *dispatcher) call(ctx context.Context) error {
	task := <-d.idle
	defer func() { d.idle <- task }()
	_, err := d.client.Dispatch.ReassignTask(ctx, &dispatchv1.ReassignTaskRequest{
		RequestId: rand.Text(), SiteId: task.GetSiteId(), TaskId: task.GetId(), Version: task.GetVersion(),
		Assignee: &dispatchv1.ReassignTaskRequest_ToRiderId{ToRiderId: riderOf(task, task.GetVersion()+1)},
	})
	task.Version++
	return err
}

// riderOf spreads a site's tasks over its riders, and gives each version another.
func riderOf(task *dispatchv1.Task, version int64) string {
	n, _ := strconv.ParseInt(task.GetOrderId(), 10, 64) // it is the task's number
	return fmt.Sprint("rider-", (n/dispatchSites+version)%ridersPerSite)
}

func (d *dispatcher) audit(ctx context.Context) error {
	var told int64
	for range dispatchTasks {
		task := <-d.idle
		told += task.GetVersion()
		d.idle <- task
	}
	stored, err := d.versions(ctx)
	if err == nil && stored != told {
		err = fmt.Errorf("%s has versions that add up to %d, but its answers to %d", d.kind, stored, told)
	}
	return err
}

// reassign compares dispatch with one bare conditional UPDATE.
func (b *bench) reassign(ctx context.Context) error {
	fmt.Printf("\nReassigning %d tasks among %d riders at %d sites\n", dispatchTasks, dispatchSites*ridersPerSite, dispatchSites)
	ours, bare := newDispatcher(tallyport), newDispatcher(update)
	defer ours.stop()
	defer bare.stop()
	if err := errors.Join(b.startDispatch(ctx, ours), b.startBareDispatch(ctx, bare)); err != nil {
		return err
	}
	rates, err := measureRates(ctx, b, []*dispatcher{ours, bare})
	if err != nil {
		return err
	}
	b.report.rate("reassign_tallyport", "Tallyport", rates[0])
	fmt.Println()
	b.report.rate("reassign_update", "One conditional UPDATE", rates[1])
	b.report.ratio("reassign_vs_update", median(rates[0])/median(rates[1]))
	fmt.Println()
	return nil
}

func newDispatcher(kind string) *dispatcher {
	d := &dispatcher{running: running{kind: kind}, idle: make(chan *dispatchv1.Task, dispatchTasks)}
	for n := range dispatchTasks {
		d.idle <- newTask(n)
	}
	return d
}

func newTask(n int) *dispatchv1.Task {
	return &dispatchv1.Task{Id: scattered(int64(n)), SiteId: fmt.Sprint("site-", n%dispatchSites), OrderId: fmt.Sprint(n), Version: 1}
}

func (b *bench) startDispatch(ctx context.Context, d *dispatcher) (err error) {
	if err = b.serve(ctx, &d.running, false); err != nil {
		return err
	}
	dispatch := d.client.Dispatch
	d.versions = func(ctx context.Context) (sum int64, err error) {
		for task, err := range client.All(func(token string) (*dispatchv1.ListTasksResponse, error) {
			return dispatch.ListTasks(ctx, &dispatchv1.ListTasksRequest{PageSize: 1000, PageToken: token})
		}, (*dispatchv1.ListTasksResponse).GetTasks) {
			if err != nil {
				return 0, err
			}
			sum += task.GetVersion()
		}
		return sum, nil
	}
	var calls errgroup.Group
	calls.SetLimit(b.Callers)
	for n := range dispatchTasks {
		task := newTask(n)
		if n < dispatchSites {
			_, err = dispatch.CreateSite(ctx, &dispatchv1.CreateSiteRequest{Site: &dispatchv1.Site{Id: task.GetSiteId()}})
		}
		if n < dispatchSites*ridersPerSite && err == nil {
			_, err = dispatch.RegisterRider(ctx, &dispatchv1.RegisterRiderRequest{Rider: &dispatchv1.Rider{SiteId: task.GetSiteId(), Id: riderOf(task, 1)}})
		}
		if err != nil {
			break
		}
		calls.Go(func() error {
			_, err := dispatch.CreateTask(ctx, &dispatchv1.CreateTaskRequest{
				RequestId: "create", SiteId: task.GetSiteId(), TaskId: task.GetId(), OrderId: task.GetOrderId(),
				Assignee: &dispatchv1.CreateTaskRequest_RiderId{RiderId: riderOf(task, 1)},
			})
			return err
		})
	}
	return errors.Join(err, calls.Wait())
}

func (b *bench) startBareDispatch(ctx context.Context, d *dispatcher) error {
	url, err := b.stack.Postgres.Database(ctx, "baseline_"+rand.Text())
	if err != nil {
		return err
	}
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	d.versions = func(ctx context.Context) (sum int64, err error) {
		err = conn.QueryRow(ctx, queries.Get("sum_versions")).Scan(&sum)
		return sum, err
	}
	if _, err := conn.Exec(ctx, queries.Get("create_tables")); err != nil {
		return err
	}
	if _, err := conn.CopyFrom(ctx, pgx.Identifier{"tasks"}, []string{"id", "site_id"}, pgx.CopyFromSlice(dispatchTasks, func(n int) ([]any, error) {
		return []any{newTask(n).GetId(), newTask(n).GetSiteId()}, nil
	})); err != nil {
		return err
	}
	return b.serveBaseline(ctx, &d.running, url)
}
