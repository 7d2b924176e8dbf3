package api

import (
	"cmp"
	"context"

	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/services/transfer/internal/wire"
)

const (
	defaultRecordPage = 100
	maxRecordPage     = 1000
)

func (s *Server) ListCostRecords(ctx context.Context, req *transferv1.ListCostRecordsRequest) (*transferv1.ListCostRecordsResponse, error) {
	size := min(cmp.Or(req.GetPageSize(), defaultRecordPage), maxRecordPage)
	listed, err := s.Store.CostRecords(ctx, req.GetAfterSequence(), int64(size), req.GetClosingsOnly())
	if err != nil {
		return nil, err
	}
	return &transferv1.ListCostRecordsResponse{Records: listed.Records, HeadSequence: listed.Head, ReportingCurrency: listed.Currency}, nil
}

func (s *Server) RecordClosing(ctx context.Context, req *transferv1.RecordClosingRequest) (*transferv1.RecordClosingResponse, error) {
	var fields apierr.Fields
	closing := wire.ClosingOf(req.GetClosing())
	closing.Until = fields.Time(req.GetClosing().GetClosedUntil(), "closing.closed_until")
	if fields.Err() != nil {
		return nil, fields.Err()
	}
	record, err := s.Store.RecordClosing(ctx, caller.From(ctx), closing, req.GetAfterSequence())
	if err != nil {
		return nil, err
	}
	return &transferv1.RecordClosingResponse{Record: record}, nil
}

func (s *Server) GetReportingCurrency(context.Context, *transferv1.GetReportingCurrencyRequest) (*transferv1.GetReportingCurrencyResponse, error) {
	return &transferv1.GetReportingCurrencyResponse{Currency: s.Store.Currency()}, nil
}
