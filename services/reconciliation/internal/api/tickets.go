package api

import (
	"cmp"
	"context"

	"google.golang.org/protobuf/types/known/timestamppb"

	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
	"github.com/tallyport/tallyport/services/reconciliation/internal/wire"
)

func (s *Server) GetTicket(ctx context.Context, req *reconciliationv1.GetTicketRequest) (*reconciliationv1.GetTicketResponse, error) {
	t, err := s.Store.Ticket(ctx, req.GetTicketId())
	return &reconciliationv1.GetTicketResponse{Ticket: wire.Ticket(t)}, err
}

func (s *Server) ListTickets(ctx context.Context, req *reconciliationv1.ListTicketsRequest) (*reconciliationv1.ListTicketsResponse, error) {
	p, err := page.Parse[int64](req)
	if err != nil {
		return nil, err
	}
	listed, err := s.Store.Tickets(ctx, p, store.Filter{State: string(wire.TicketStates.Name(req.GetState())), OrderKey: orderKey(req), OpenOnly: req.GetOpenOnly()})
	if err != nil {
		return nil, err
	}
	tickets, next, err := page.Cut(p, listed.Items, func(t remedy.Ticket) int64 { return t.ID }, wire.Ticket)
	return &reconciliationv1.ListTicketsResponse{Tickets: tickets, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}

type decisionRequest interface {
	GetRequestId() string
	GetTicketId() int64
	GetSeenUpdateTime() *timestamppb.Timestamp
}

func (s *Server) decide(ctx context.Context, req decisionRequest, method remedy.Method, decision remedy.Decision) (*remedy.Decide, error) {
	var fields apierr.Fields
	command := &remedy.Decide{
		Ticket: req.GetTicketId(), RequestID: req.GetRequestId(), Person: caller.From(ctx), Method: method, Decision: decision,
		Seen: fields.Time(req.GetSeenUpdateTime(), "seen_update_time"),
	}
	t, err := s.Store.Ticket(ctx, command.Ticket)
	if err := cmp.Or(fields.Err(), err); err != nil {
		return nil, err
	}
	if t.Compensation != nil {
		command.Order = t.OrderKey
	}
	if method == remedy.ApproveTicket && t.Kind == finding.GateMismatch && t.State == remedy.NeedsApproval {
		if err := s.Watcher.RewriteGate(ctx, t.Row); err != nil {
			return nil, err
		}
	}
	return command, s.Store.Apply(ctx, command)
}

func (s *Server) ApproveTicket(ctx context.Context, req *reconciliationv1.ApproveTicketRequest) (*reconciliationv1.ApproveTicketResponse, error) {
	made, err := s.decide(ctx, req, remedy.ApproveTicket, remedy.Decision{Note: req.GetNote(), Refund: money.Of(req.GetRefund())})
	if err != nil {
		return nil, err
	}
	return &reconciliationv1.ApproveTicketResponse{Ticket: wire.Ticket(made.Result), Replayed: made.Replayed}, nil
}

func (s *Server) DismissTicket(ctx context.Context, req *reconciliationv1.DismissTicketRequest) (*reconciliationv1.DismissTicketResponse, error) {
	made, err := s.decide(ctx, req, remedy.DismissTicket, remedy.Decision{Note: req.GetNote()})
	if err != nil {
		return nil, err
	}
	return &reconciliationv1.DismissTicketResponse{Ticket: wire.Ticket(made.Result), Replayed: made.Replayed}, nil
}

func (s *Server) ChangePlan(ctx context.Context, req *reconciliationv1.ChangePlanRequest) (*reconciliationv1.ChangePlanResponse, error) {
	made, err := s.decide(ctx, req, remedy.ChangePlan, remedy.Decision{Note: req.GetNote(), Plan: wire.Plans.Name(req.GetPlan())})
	if err != nil {
		return nil, err
	}
	return &reconciliationv1.ChangePlanResponse{Ticket: wire.Ticket(made.Result), Replayed: made.Replayed}, nil
}
