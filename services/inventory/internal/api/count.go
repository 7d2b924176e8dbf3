package api

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/batch"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/wire"
)

func (s *Server) CountStock(ctx context.Context, req *inventoryv1.CountStockRequest) (*inventoryv1.CountStockResponse, error) {
	command, lines, err := parseCount(req)
	if err != nil {
		return nil, err
	}
	result := s.Pipeline.Submit(ctx, lines, command)[0]
	if result.Err != nil {
		return nil, result.Err
	}
	return countResponse(result.Outcome), nil
}

func (s *Server) BatchCountStock(ctx context.Context, req *inventoryv1.BatchCountStockRequest) (*inventoryv1.BatchCountStockResponse, error) {
	results := batch.Each(req.GetRequests(), parseCount, func(lines int, commands []stock.Command) []stock.Result {
		return s.Pipeline.Submit(ctx, lines, commands...)
	})
	return &inventoryv1.BatchCountStockResponse{Results: s.countResults(ctx, results)}, nil
}

func (s *Server) PreviewCounts(ctx context.Context, req *inventoryv1.PreviewCountsRequest) (*inventoryv1.PreviewCountsResponse, error) {
	var failure error
	results := batch.Each(req.GetRequests(), parseCount, func(_ int, commands []stock.Command) (results []stock.Result) {
		results, failure = s.Store.Rehearse(ctx, commands)
		return results
	})
	if failure != nil {
		return nil, failure
	}
	return &inventoryv1.PreviewCountsResponse{Results: s.countResults(ctx, results)}, nil
}

func parseCount(req *inventoryv1.CountStockRequest) (command stock.Command, lines int, err error) {
	if req.GetOversold() > 0 && (!req.GetLeftToSell() || req.GetCounted() > 0) {
		return nil, 0, apierr.Invalid("oversold", "needs left_to_sell, and counted at 0")
	}
	fields := new(apierr.Fields)
	command, err = once(fields, req.GetRequestId(), stock.Count{
		Row:             rowKey(fields, req),
		Counted:         req.GetCounted() - req.GetOversold(),
		At:              fields.Time(req.GetCountedAt(), "counted_at"),
		ExpectedVersion: req.ExpectedVersion,
		Opening:         req.GetOpening(),
		LeftToSell:      req.GetLeftToSell(),
		Label:           fields.Label(req, ""),
		Lots:            countedLots(fields, req),
	})
	return command, 1 + len(req.GetLots()), err
}

func countedLots(fields *apierr.Fields, req *inventoryv1.CountStockRequest) (lots []stock.CountedLot) {
	oneLot := req.GetLot() != "" || req.GetExpiryDate() != ""
	if req.GetLeftToSell() && (oneLot || len(req.GetLots()) > 0) {
		fields.Fail("left_to_sell", "is a marketplace's figure, which has no lots")
	}
	if oneLot && len(req.GetLots()) > 0 {
		fields.Fail("lots", "must be empty with lot or expiry_date")
	}
	var total int64
	for i, message := range req.GetLots() {
		label := fields.Label(message, "lots[%d].", i)
		if label.Lot == "" {
			fields.Fail(fmt.Sprintf("lots[%d].lot", i), "must not be empty: units with no lot are what is left of counted")
		}
		lots = append(lots, stock.CountedLot{Label: label, Counted: message.GetCounted()})
		total += message.GetCounted()
	}
	if total > req.GetCounted() {
		fields.Fail("lots", "come to %d, which is more than the %d counted", total, req.GetCounted())
	}
	slices.SortFunc(lots, func(a, b stock.CountedLot) int { return cmp.Or(a.Compare(b.Label), cmp.Compare(a.Counted, b.Counted)) })
	return lots
}

func countResponse(outcome stock.Outcome) *inventoryv1.CountStockResponse {
	return &inventoryv1.CountStockResponse{Stock: wire.Stock(outcome.Row), Replayed: outcome.Replayed}
}

func (s *Server) countResults(ctx context.Context, results []stock.Result) (messages []*inventoryv1.BatchCountStockResponse_Result) {
	for _, result := range results {
		each := new(inventoryv1.BatchCountStockResponse_Result)
		if result.Err != nil {
			each.Result = &inventoryv1.BatchCountStockResponse_Result_Error{Error: apierr.Status(ctx, s.Log, result.Err).Proto()}
		} else {
			each.Result = &inventoryv1.BatchCountStockResponse_Result_Response{Response: countResponse(result.Outcome)}
		}
		messages = append(messages, each)
	}
	return messages
}
