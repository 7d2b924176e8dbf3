package imports

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// verdict is what inventory makes of a count.
type verdict int

const (
	counted verdict = iota
	replayed
	// superseded means that a later count stands.
	superseded
	// hasHistory means that the count could undo what has happened to its row.
	hasHistory
	// conflicting means that one of its lots has another expiry date.
	conflicting
)

type outcome struct {
	count
	verdict verdict
	// physical is what the count leaves, or left when it was first applied.
	physical int64
	// stopped is the units of expired or blocked lots that it leaves.
	stopped int64
	// why is inventory's word for a count that it refused.
	why string
	// countedAt is nil for a count that it refused.
	countedAt *timestamppb.Timestamp
}

type (
	countRequests = []*inventoryv1.CountStockRequest
	countResults  = []*inventoryv1.BatchCountStockResponse_Result
)

func (r *stockRun) preview(ctx context.Context, c *client.Client) ([]outcome, error) {
	r.begin("Checking", len(r.counts))
	return r.send(func(requests countRequests) (countResults, error) {
		response, err := c.Inventory.PreviewCounts(ctx, &inventoryv1.PreviewCountsRequest{Requests: requests})
		return response.GetResults(), err
	})
}

func (r *stockRun) apply(ctx context.Context, c *client.Client) ([]outcome, error) {
	r.begin("Counting", len(r.counts))
	return r.send(func(requests countRequests) (countResults, error) {
		response, err := c.Inventory.BatchCountStock(ctx, &inventoryv1.BatchCountStockRequest{Requests: requests})
		return response.GetResults(), err
	})
}

func (r *stockRun) send(call func(countRequests) (countResults, error)) ([]outcome, error) {
	id, outcomes := identity(r.counts), make([]outcome, 0, len(r.counts))
	for len(outcomes) < len(r.counts) {
		counts := r.counts[len(outcomes):]
		requests := firstBatch(counts, id)
		results, err := call(requests)
		if err != nil {
			return nil, err
		}
		for i, result := range results {
			o, err := outcomeOf(counts[i], result)
			if err != nil {
				return nil, err
			}
			outcomes = append(outcomes, o)
		}
		r.advance(len(requests))
	}
	return outcomes, nil
}

// firstBatch returns the requests of as many counts as one call takes.
func firstBatch(counts []count, id string) (requests countRequests) {
	bytes := 0
	for _, c := range counts {
		request := c.request(id)
		requests = append(requests, request)
		bytes += proto.Size(request)
		if len(requests) == batchSize || bytes >= batchBytes {
			break
		}
	}
	return requests
}

// identity is the same for every copy of a file, however it was saved or sorted, so that a second
// run does not bring back what has shipped since the first.
func identity(counts []count) string {
	hash := sha256.New()
	for _, c := range slices.SortedFunc(slices.Values(counts), func(a, b count) int { return a.compare(b.rowKey) }) {
		if c.line == 0 {
			continue
		}
		fmt.Fprintf(hash, "%q %q %d %d %t %t\n", c.warehouse, c.master, c.quantity, c.at.UnixMicro(), c.leftToSell, c.isOpening())
		for _, l := range c.lots {
			fmt.Fprintf(hash, "%q %q %d\n", l.Lot, l.Expiry, l.quantity)
		}
	}
	return fmt.Sprintf("import-%.16x", hash.Sum(nil))
}

// isOpening reports whether the count may only start a row's history.
func (c count) isOpening() bool { return c.at.IsZero() || c.echo != "" }

func (c count) request(id string) *inventoryv1.CountStockRequest {
	request := &inventoryv1.CountStockRequest{
		RequestId: id, WarehouseId: c.warehouse, Sku: string(c.master), Counted: new(max(0, c.quantity)), Oversold: max(0, -c.quantity),
		CountedAt: stamp.Proto(c.at), Opening: c.isOpening(), LeftToSell: c.leftToSell,
	}
	for _, l := range c.lots {
		request.Lots = append(request.Lots, &inventoryv1.CountStockRequest_CountedLot{Lot: string(l.Lot), ExpiryDate: string(l.Expiry), Counted: l.quantity})
	}
	return request
}

func outcomeOf(c count, result *inventoryv1.BatchCountStockResponse_Result) (outcome, error) {
	stock := result.GetResponse().GetStock()
	o := outcome{count: c, physical: stock.GetPhysical(), stopped: stopped(stock), why: result.GetError().GetMessage(), countedAt: stock.GetCountedAt()}
	err := client.ResultError(result.GetError())
	switch {
	case client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_STALE_COUNT:
		o.verdict = superseded
	case client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_TIME_NEEDED:
		o.verdict = hasHistory
	case client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_LOT_CONFLICT:
		o.verdict = conflicting
	case err != nil:
		return o, err
	case result.GetResponse().GetReplayed():
		o.verdict = replayed
	}
	return o, nil
}
