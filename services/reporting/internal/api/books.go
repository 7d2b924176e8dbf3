package api

import (
	"context"

	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reporting/internal/books"
)

func (s *Server) GetProgress(ctx context.Context, _ *reportingv1.GetProgressRequest) (*reportingv1.GetProgressResponse, error) {
	progress, err := s.Store.Progress(ctx)
	if err != nil {
		return nil, err
	}
	if progress.Currency == "" { // nothing has been read yet
		progress = s.Follower.Settings.Mark(progress)
	}
	return &reportingv1.GetProgressResponse{
		Heading:       headingOf(progress),
		Rebuilding:    progress.Stage != books.Following,
		LedgerId:      progress.LedgerID,
		LedgerHeadId:  progress.LedgerHeadID,
		LastError:     progress.LastError,
		LastErrorTime: stamp.Proto(progress.LastErrorTime),
	}, nil
}

func (s *Server) CloseMonth(ctx context.Context, req *reportingv1.CloseMonthRequest) (*reportingv1.CloseMonthResponse, error) {
	month, err := books.ParseMonth(req.GetMonth())
	if err != nil {
		return nil, err
	}
	progress, err := s.Follower.CloseMonth(ctx, month)
	if err != nil {
		return nil, err
	}
	return &reportingv1.CloseMonthResponse{Heading: headingOf(progress)}, nil
}

func (s *Server) ReopenMonth(ctx context.Context, req *reportingv1.ReopenMonthRequest) (*reportingv1.ReopenMonthResponse, error) {
	month, err := books.ParseMonth(req.GetMonth())
	if err != nil {
		return nil, err
	}
	progress, err := s.Follower.ReopenMonth(ctx, month)
	if err != nil {
		return nil, err
	}
	return &reportingv1.ReopenMonthResponse{Heading: headingOf(progress)}, nil
}

func (s *Server) Rebuild(ctx context.Context, _ *reportingv1.RebuildRequest) (*reportingv1.RebuildResponse, error) {
	return &reportingv1.RebuildResponse{}, s.Follower.Rebuild(ctx)
}

func headingOf(p books.Progress) *reportingv1.Heading {
	return &reportingv1.Heading{
		ReadThrough: stamp.Proto(p.ReadThrough),
		Currency:    p.Currency,
		TimeZone:    p.TimeZone,
		ClosedUntil: stamp.Proto(p.Closing.Until),
	}
}
