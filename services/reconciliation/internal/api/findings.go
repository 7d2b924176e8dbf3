package api

import (
	"context"
	"errors"
	"fmt"

	"google.golang.org/grpc/status"

	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
	"github.com/tallyport/tallyport/services/reconciliation/internal/wire"
)

func (s *Server) ListFindings(ctx context.Context, req *reconciliationv1.ListFindingsRequest) (*reconciliationv1.ListFindingsResponse, error) {
	p, err := page.Parse[int64](req)
	if err != nil {
		return nil, err
	}
	listed, err := s.Store.Findings(ctx, p, store.Filter{State: string(wire.FindingStates.Name(req.GetState())), Kind: wire.Kinds.Name(req.GetKind()), OrderKey: orderKey(req)})
	if err != nil {
		return nil, err
	}
	findings, next, err := page.Cut(p, listed.Items, func(f finding.Record) int64 { return f.ID }, wire.Finding)
	return &reconciliationv1.ListFindingsResponse{Findings: findings, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}

func (s *Server) DismissFinding(ctx context.Context, req *reconciliationv1.DismissFindingRequest) (*reconciliationv1.DismissFindingResponse, error) {
	f, err := s.Store.DismissFinding(ctx, req.GetFindingId(), fmt.Sprintf("%s: %s", caller.From(ctx), req.GetReason()))
	return &reconciliationv1.DismissFindingResponse{Finding: wire.Finding(f)}, err
}

func (s *Server) RunChecks(ctx context.Context, _ *reconciliationv1.RunChecksRequest) (*reconciliationv1.RunChecksResponse, error) {
	err := s.Watcher.CheckAll(ctx)
	if _, remote := errors.AsType[interface {
		error
		GRPCStatus() *status.Status
	}](err); remote {
		err = &apierr.UnavailableError{Server: "a service that the checks read", Cause: err}
	}
	return new(reconciliationv1.RunChecksResponse), err
}
