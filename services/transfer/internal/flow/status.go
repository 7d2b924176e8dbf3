package flow

import (
	"fmt"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/tallyport/tallyport/pkg/durable"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

// Status is what the workflow knows of its transfer, and shows to operators.
type Status struct {
	ID transfer.ID `json:"id"`
	// State is empty for a transfer whose creation was refused.
	State       string    `json:"state,omitzero"`
	Origin      string    `json:"origin,omitzero"`
	Destination string    `json:"destination,omitzero"`
	Containers  []string  `json:"containers,omitzero"`
	Open        bool      `json:"open,omitzero"`
	Stuck       bool      `json:"stuck,omitzero"`
	NextStep    string    `json:"next_step,omitzero"`
	DueTime     time.Time `json:"due_time,omitzero"`
	// DueIn is measured on PostgreSQL's clock, so that Temporal's need not agree with it.
	DueIn time.Duration `json:"due_in,omitzero"`
}

func statusOf(h transfer.Head, now time.Time) Status {
	s := Status{
		ID: h.ID, State: h.State.Shown(), Origin: string(h.Origin), Destination: string(h.Destination),
		Open: h.Open, Stuck: h.Stuck, NextStep: h.NextStep(), DueTime: h.DueTime,
	}
	if h.Open {
		s.DueIn = h.DueTime.Sub(now)
	}
	for _, c := range h.Containers {
		s.Containers = append(s.Containers, c.Number)
	}
	return s
}

var (
	stateKey       = temporal.NewSearchAttributeKeyKeyword("TransferState")
	originKey      = temporal.NewSearchAttributeKeyKeyword("TransferOrigin")
	destinationKey = temporal.NewSearchAttributeKeyKeyword("TransferDestination")
	containersKey  = temporal.NewSearchAttributeKeyKeywordList("TransferContainers")
	stuckKey       = temporal.NewSearchAttributeKeyBool("TransferStuck")

	searchAttributes = []temporal.SearchAttributeKey{stateKey, originKey, destinationKey, containersKey, stuckKey}
)

func (s Status) show(ctx workflow.Context) error {
	workflow.SetCurrentDetails(ctx, s.details())
	if s.State == "" {
		return nil
	}
	attributes := []temporal.SearchAttributeUpdate{
		stateKey.ValueSet(s.State), originKey.ValueSet(s.Origin), destinationKey.ValueSet(s.Destination), stuckKey.ValueSet(s.Stuck),
	}
	if len(s.Containers) > 0 {
		attributes = append(attributes, containersKey.ValueSet(s.Containers))
	}
	return workflow.UpsertTypedSearchAttributes(ctx, attributes...)
}

// details is Markdown for the workflow's page.
func (s Status) details() string {
	if s.State == "" {
		return "The transfer was not created. The step's result says why."
	}
	text := fmt.Sprintf("**%s**, from %s to %s.\n\n", durable.Plain(s.State), durable.Plain(s.Origin), durable.Plain(s.Destination))
	switch due := s.DueTime.UTC().Format("2006-01-02 15:04 UTC"); {
	case !s.Open:
		return text + "Closed."
	case s.Stuck:
		text += "**Stuck** since " + due
	default:
		text += "Due by " + due
	}
	return text + ". Next, with TransferService: " + s.NextStep + "."
}
