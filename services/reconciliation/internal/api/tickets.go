package api

import (
	"context"
	"fmt"
	"strings"
	"time"

	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/idempotency"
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

type decision interface {
	GetRequestId() string
	GetTicketId() int64
	GetNote() string
}

// decide makes a decision once, and notes who made it.
func (s *Server) decide(ctx context.Context, req decision, what string, decide func(*remedy.Ticket, remedy.Policy) error) (*reconciliationv1.Ticket, bool, error) {
	hash, err := idempotency.HashOf(what, req.GetNote())
	if err != nil {
		return nil, false, err
	}
	request := idempotency.Record{Key: idempotency.Key{Target: fmt.Sprint(req.GetTicketId()), RequestID: req.GetRequestId()}, Hash: hash}
	t, replayed, err := s.Store.Decide(ctx, req.GetTicketId(), request, func(t *remedy.Ticket, p remedy.Policy) error {
		t.Notes = append(t.Notes, strings.TrimSuffix(fmt.Sprintf("%s %s: %s", caller.From(ctx), what, req.GetNote()), ": "))
		return decide(t, p)
	})
	return wire.Ticket(t), replayed, err
}

func (s *Server) ApproveTicket(ctx context.Context, req *reconciliationv1.ApproveTicketRequest) (*reconciliationv1.ApproveTicketResponse, error) {
	waiting, err := s.Store.Ticket(ctx, req.GetTicketId())
	if err == nil && waiting.Kind == finding.GateMismatch && waiting.State == remedy.NeedsApproval {
		err = s.Watcher.RewriteGate(ctx, waiting.Row)
	}
	if err != nil {
		return nil, err
	}
	t, replayed, err := s.decide(ctx, req, "approved", func(t *remedy.Ticket, p remedy.Policy) error {
		if seen := req.GetSeenUpdateTime(); seen != nil && !seen.AsTime().Equal(t.UpdateTime) {
			return &apierr.StaleError{Field: "seen_update_time", Seen: seen.AsTime().Format(time.RFC3339Nano), Current: t.UpdateTime.UTC().Format(time.RFC3339Nano)}
		}
		return t.Approve(p)
	})
	return &reconciliationv1.ApproveTicketResponse{Ticket: t, Replayed: replayed}, err
}

func (s *Server) DismissTicket(ctx context.Context, req *reconciliationv1.DismissTicketRequest) (*reconciliationv1.DismissTicketResponse, error) {
	t, replayed, err := s.decide(ctx, req, "dismissed", (*remedy.Ticket).Dismiss)
	return &reconciliationv1.DismissTicketResponse{Ticket: t, Replayed: replayed}, err
}

func (s *Server) ChangePlan(ctx context.Context, req *reconciliationv1.ChangePlanRequest) (*reconciliationv1.ChangePlanResponse, error) {
	plan := wire.Plans.Name(req.GetPlan())
	t, replayed, err := s.decide(ctx, req, "chose "+string(plan), func(t *remedy.Ticket, p remedy.Policy) error { return t.ChangePlan(plan, p) })
	return &reconciliationv1.ChangePlanResponse{Ticket: t, Replayed: replayed}, err
}
