package api

import (
	"context"
	"strings"

	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

func (s *Server) CancelTransfer(ctx context.Context, req *transferv1.CancelTransferRequest) (*transferv1.CancelTransferResponse, error) {
	t, replayed, err := s.do(ctx, req, new(apierr.Fields), transfer.Command{Step: transfer.Cancel, Reason: req.GetReason()})
	return &transferv1.CancelTransferResponse{Transfer: t, Replayed: replayed}, err
}

func (s *Server) RecallTransfer(ctx context.Context, req *transferv1.RecallTransferRequest) (*transferv1.RecallTransferResponse, error) {
	t, replayed, err := s.do(ctx, req, new(apierr.Fields), transfer.Command{Step: transfer.Recall, Reason: req.GetReason()})
	return &transferv1.RecallTransferResponse{Transfer: t, Replayed: replayed}, err
}

func (s *Server) ConfirmReturn(ctx context.Context, req *transferv1.ConfirmReturnRequest) (*transferv1.ConfirmReturnResponse, error) {
	fields := new(apierr.Fields)
	t, replayed, err := s.do(ctx, req, fields, transfer.Command{
		Step: transfer.ConfirmReturn, Counts: totals(fields, "totals", req.GetTotals()), Documents: transfer.Documents{Release: strings.TrimSpace(req.GetReleaseDocument())},
	})
	return &transferv1.ConfirmReturnResponse{Transfer: t, Replayed: replayed}, err
}

func (s *Server) HoldAtCustoms(ctx context.Context, req *transferv1.HoldAtCustomsRequest) (*transferv1.HoldAtCustomsResponse, error) {
	t, replayed, err := s.do(ctx, req, new(apierr.Fields), transfer.Command{Step: transfer.HoldAtCustoms, Reason: req.GetReason()})
	return &transferv1.HoldAtCustomsResponse{Transfer: t, Replayed: replayed}, err
}

func (s *Server) RejectAtCustoms(ctx context.Context, req *transferv1.RejectAtCustomsRequest) (*transferv1.RejectAtCustomsResponse, error) {
	t, replayed, err := s.do(ctx, req, new(apierr.Fields), transfer.Command{Step: transfer.RejectAtCustoms, Reason: req.GetReason(), Forfeited: req.GetForfeited()})
	return &transferv1.RejectAtCustomsResponse{Transfer: t, Replayed: replayed}, err
}

func (s *Server) ReportLoss(ctx context.Context, req *transferv1.ReportLossRequest) (*transferv1.ReportLossResponse, error) {
	fields := new(apierr.Fields)
	t, replayed, err := s.do(ctx, req, fields, transfer.Command{Step: transfer.ReportLoss, Reason: req.GetReason(), Counts: items(fields, req.GetLines())})
	return &transferv1.ReportLossResponse{Transfer: t, Replayed: replayed}, err
}
