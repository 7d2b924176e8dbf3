package api

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/transfer/internal/carrier"
	"github.com/tallyport/tallyport/services/transfer/internal/flow"
)

const (
	// followTimeout is how long a sender waits for the steps of events that are stored already.
	followTimeout = 20 * time.Second
	// maxMatches keeps an answer within what a client takes.
	maxMatches = 20
)

const (
	applied   = transferv1.CarrierEventOutcome_CARRIER_EVENT_OUTCOME_APPLIED
	pending   = transferv1.CarrierEventOutcome_CARRIER_EVENT_OUTCOME_PENDING
	recorded  = transferv1.CarrierEventOutcome_CARRIER_EVENT_OUTCOME_RECORDED
	repeat    = transferv1.CarrierEventOutcome_CARRIER_EVENT_OUTCOME_REPEAT
	unmatched = transferv1.CarrierEventOutcome_CARRIER_EVENT_OUTCOME_UNMATCHED
	invalid   = transferv1.CarrierEventOutcome_CARRIER_EVENT_OUTCOME_INVALID
)

func (s *Server) IngestCarrierEvents(ctx context.Context, req *transferv1.IngestCarrierEventsRequest) (*transferv1.IngestCarrierEventsResponse, error) {
	texts := make([]json.RawMessage, len(req.GetEvents()))
	for i, event := range req.GetEvents() {
		var err error
		texts[i], err = event.MarshalJSON()
		if err != nil {
			return nil, apierr.Invalid("events", "must be JSON, which the one at index %d is not", i)
		}
	}
	results, err := s.ingest(ctx, texts, req.GetContainerNumber(), req.GetBillOfLading())
	return &transferv1.IngestCarrierEventsResponse{Results: results}, err
}

// ingest stores the events that can be read, and then follows them. It has a result for each text.
func (s *Server) ingest(ctx context.Context, texts []json.RawMessage, container, billOfLading string) ([]*transferv1.CarrierEventResult, error) {
	var events []carrier.Event
	var results, ofEvents []*transferv1.CarrierEventResult
	for _, text := range texts {
		event, err := carrier.Parse(text, time.Now())
		event = event.About(container, billOfLading)
		result := &transferv1.CarrierEventResult{EventId: event.ID}
		results = append(results, result)
		switch {
		case err != nil:
			result.Outcome, result.Reason = invalid, err.Error()
		case len(event.References()) == 0:
			result.Outcome, result.Reason = unmatched, "it names no container and no bill of lading"
		default:
			events, ofEvents = append(events, event), append(ofEvents, result)
		}
	}
	isNew, err := s.Store.SaveCarrierEvents(ctx, events)
	if err != nil {
		return nil, err
	}
	named, err := s.Store.TransfersNamed(ctx, events)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, followTimeout)
	defer cancel()
	followed := s.Follower.Follow(ctx, named)
	for i, event := range events {
		judge(ofEvents[i], event.Key(), isNew[i], followed)
	}
	return results, nil
}

// weightiestFirst says which outcome stands for an event that concerns several transfers.
var weightiestFirst = []transferv1.CarrierEventOutcome{applied, pending, recorded, repeat, unmatched}

const pendingReason = "it is stored, and any step follows as soon as Temporal and inventory answer"

// judge fills in an event's result.
func judge(result *transferv1.CarrierEventResult, key carrier.Key, isNew bool, all []flow.Followed) {
	var matches []*transferv1.CarrierEventMatch
	unread := false
	for _, followed := range all {
		verdict, concerned := followed.Verdicts[key]
		unread = unread || followed.Verdicts == nil && followed.Err != nil
		if concerned {
			outcome, reason := outcomeOf(verdict, isNew, followed.Err != nil)
			matches = append(matches, &transferv1.CarrierEventMatch{TransferId: string(followed.ID), Outcome: outcome, Reason: reason})
		}
	}
	slices.SortStableFunc(matches, func(a, b *transferv1.CarrierEventMatch) int {
		return cmp.Compare(slices.Index(weightiestFirst, a.GetOutcome()), slices.Index(weightiestFirst, b.GetOutcome()))
	})
	result.Transfers = matches[:min(len(matches), maxMatches)]
	switch {
	case len(matches) > 0:
		result.Outcome, result.Reason = matches[0].GetOutcome(), matches[0].GetReason()
	case unread:
		result.Outcome, result.Reason = pending, pendingReason
	default:
		result.Outcome, result.Reason = unmatched, "no open transfer has its container or bill of lading; it is kept for one that files them"
	}
}

func outcomeOf(verdict carrier.Verdict, isNew, cutShort bool) (transferv1.CarrierEventOutcome, string) {
	switch {
	case verdict.Foreign:
		return unmatched, verdict.Why
	case !isNew:
		return repeat, "it was received before"
	case verdict.Applied:
		return applied, verdict.Why
	case cutShort:
		return pending, pendingReason
	default:
		return recorded, verdict.Why
	}
}
