package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"go.temporal.io/api/common/v1"
	"go.temporal.io/api/workflowservice/v1"
	temporal "go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

const (
	transferLines = 2000
	unitsPerLine  = 100
	scansPerCall  = 20
	abroad        = "abroad"
)

// transfer takes the same goods the whole way twice, in few cartons and in ten times as many.
func (b *bench) transfer(ctx context.Context) (err error) {
	fmt.Printf("\nA transfer of %d lines from draft to shelf, with %d scans a call\n", transferLines, scansPerCall)
	// Only now, since even an idle Temporal takes processor time from the other benchmarks.
	if err := b.stack.Temporal.Start(ctx); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.stack.Temporal.Stop()) }()
	workflows, err := temporal.DialContext(ctx, temporal.Options{HostPort: b.stack.Temporal.Address(), Logger: log.NewStructuredLogger(slog.Default())})
	if err != nil {
		return err
	}
	defer workflows.Close()
	c, err := b.enter(ctx, tallyport, spread("transfer", "", transferLines, 0))
	if err != nil {
		return err
	}
	defer c.stop()
	if _, err := c.client.Inventory.CreateWarehouse(ctx, &inventoryv1.CreateWarehouseRequest{
		Warehouse: &inventoryv1.Warehouse{Id: abroad, Kind: inventoryv1.WarehouseKind_WAREHOUSE_KIND_OVERSEAS_3PL, Country: "DE"},
	}); err != nil {
		return err
	}
	var seconds, bytes []float64
	for _, scans := range []int{2000, 20_000} {
		id, start := fmt.Sprintf("%05d", scans), time.Now()
		if err := voyage(ctx, c.client, id, scans); err != nil {
			return err
		}
		seconds = append(seconds, time.Since(start).Seconds())
		waitErr := workflows.GetWorkflow(ctx, "transfer/"+id, "").Get(ctx, nil)
		described, err := workflows.WorkflowService().DescribeWorkflowExecution(ctx, &workflowservice.DescribeWorkflowExecutionRequest{
			Namespace: "default", Execution: &common.WorkflowExecution{WorkflowId: "transfer/" + id},
		})
		if err := errors.Join(waitErr, err, c.audit(ctx)); err != nil {
			return err
		}
		bytes = append(bytes, float64(described.GetWorkflowExecutionInfo().GetHistorySizeBytes()))
		b.report.figure(fmt.Sprintf("transfer_%d_seconds", scans), fmt.Sprintf("%d scans, seconds", scans), seconds[len(seconds)-1])
		b.report.figure(fmt.Sprintf("transfer_%d_history_kb", scans), fmt.Sprintf("%d scans, history in kB", scans), bytes[len(bytes)-1]/1000)
	}
	b.report.ratio("transfer_time_10x_scans", seconds[1]/seconds[0])
	b.report.ratio("transfer_history_10x_scans", bytes[1]/bytes[0])
	fmt.Println()
	return nil
}

func voyage(ctx context.Context, c *client.Client, id string, cartons int) error {
	var lines []*transferv1.Line
	var scans []*transferv1.Scan
	for n := range cartons {
		line := &transferv1.Line{CartonId: scattered(int64(n)), Sku: skuName(n % transferLines), Quantity: int64(unitsPerLine * transferLines / cartons)}
		lines, scans = append(lines, line), append(scans, &transferv1.Scan{CartonId: line.GetCartonId(), Sku: line.GetSku(), Quantity: line.GetQuantity()})
	}
	var failure error
	step := func(_ proto.Message, err error) { failure = cmp.Or(failure, err) }
	t := c.Transfer
	step(t.CreateTransfer(ctx, &transferv1.CreateTransferRequest{
		RequestId: "create", TransferId: id, OriginWarehouseId: warehouse, DestinationWarehouseId: abroad, Mode: transferv1.TransportMode_TRANSPORT_MODE_OCEAN, Lines: lines,
	}))
	step(t.DispatchTransfer(ctx, &transferv1.DispatchTransferRequest{RequestId: "load", TransferId: id, Containers: []*transferv1.Container{{Number: "CSQU3054383", Seal: "S"}}}))
	step(t.DepartTransfer(ctx, &transferv1.DepartTransferRequest{
		RequestId: "sail", TransferId: id, ExportDeclaration: "E", BillOfLading: "B", Eta: timestamppb.New(time.Now().Add(time.Hour)),
	}))
	step(t.ClearCustoms(ctx, &transferv1.ClearCustomsRequest{RequestId: "clear", TransferId: id, ReleaseDocument: "R", DutyReceipt: "D"}))
	step(t.IssueDeliveryOrder(ctx, &transferv1.IssueDeliveryOrderRequest{RequestId: "truck", TransferId: id}))
	for chunk := range slices.Chunk(scans, scansPerCall) {
		step(t.RecordScans(ctx, &transferv1.RecordScansRequest{RequestId: chunk[0].GetCartonId(), TransferId: id, Scans: chunk}))
	}
	step(t.CompleteTally(ctx, &transferv1.CompleteTallyRequest{RequestId: "tally", TransferId: id}))
	done, err := t.PutAway(ctx, &transferv1.PutAwayRequest{RequestId: "shelve", TransferId: id})
	if step(done, err); failure == nil && done.GetTransfer().GetOpen() {
		return fmt.Errorf("transfer %s is still open: %s", id, done.GetTransfer().GetNextStep())
	}
	return failure
}
