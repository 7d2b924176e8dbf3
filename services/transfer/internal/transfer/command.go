package transfer

import (
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Step is the kind of a command.
type Step string

const (
	Create             Step = "create"
	Dispatch           Step = "dispatch"
	Depart             Step = "depart"
	ClearCustoms       Step = "clear_customs"
	IssueDeliveryOrder Step = "issue_delivery_order"
	RecordScans        Step = "record_scans"
	Receive            Step = "receive"
	CompleteTally      Step = "complete_tally"
	PutAway            Step = "put_away"
	ResolveException   Step = "resolve_exception"
	UpdateETA          Step = "update_eta"
	Cancel             Step = "cancel"
	Recall             Step = "recall"
	ConfirmReturn      Step = "confirm_return"
	HoldAtCustoms      Step = "hold_at_customs"
	RejectAtCustoms    Step = "reject_at_customs"
	ReportLoss         Step = "report_loss"
	FileEvidence       Step = "file_evidence"
	// These are only ever in a timeline.
	FlagStuck    Step = "flag_stuck"
	CarrierEvent Step = "carrier_event"
	AddCharge    Step = "add_charge"
	VoidCharge   Step = "void_charge"
)

func (s Step) shown() string { return strings.ReplaceAll(string(s), "_", " ") }

// Command is what a request asks of a transfer. Each step reads the fields that its call has.
type Command struct {
	Step       Step      `json:"step"`
	OccurredAt time.Time `json:"occurred_at,omitzero"`
	Reason     string    `json:"reason,omitzero"`
	// Counts has one for each SKU, and Cartons one for each carton and SKU. Both are sorted.
	Counts  []Count `json:"counts,omitzero"`
	Cartons []Count `json:"cartons,omitzero"`

	Terms Terms `json:"terms,omitzero"`
	// Underway is the state in which a transfer is entered, if not as a draft.
	Underway   State       `json:"underway,omitzero"`
	Containers []Container `json:"containers,omitzero"`
	LooseCargo bool        `json:"loose_cargo,omitzero"`
	Documents  Documents   `json:"documents,omitzero"`
	ETA        time.Time   `json:"eta,omitzero"`
	Replace    bool        `json:"replace,omitzero"`
	Verdict    Verdict     `json:"verdict,omitzero"`
	Forfeited  bool        `json:"forfeited,omitzero"`
	// DateConfirmed vouches for an OccurredAt that is long before the last step.
	DateConfirmed bool `json:"date_confirmed,omitzero"`
	// Increment means that Counts are one part, and not all that has come.
	Increment bool `json:"increment,omitzero"`
	// Shelve puts a part away as it is received.
	Shelve bool `json:"shelve,omitzero"`
	// Seen is the UpdateTime of the transfer that a part was entered on, if the caller gave it.
	Seen time.Time `json:"seen,omitzero"`
}

// Request is a command for a transfer, under the id that makes it safe to repeat.
type Request struct {
	Transfer ID               `json:"transfer"`
	ID       RequestID        `json:"id"`
	Hash     idempotency.Hash `json:"hash"`
	Caller   caller.ID        `json:"caller"`
	Command  Command          `json:"command"`
	// Scope is the caller's, for the one right that changes with the transfer's state.
	Scope access.Scope `json:"scope,omitzero"`
	// ProductValues stand in for declared values that the lines lack. They are not hashed, so a
	// request is still a repeat after a product has changed.
	ProductValues map[sku.Master]money.Money `json:"product_values,omitzero"`
	// Quarantined is what inventory has in quarantine of a verdict's SKU, if MixesLots says that it matters.
	Quarantined Lots `json:"quarantined,omitzero"`
	// Bonded completes the terms of a new transfer. It is not hashed either, since a warehouse may change.
	Bonded Bonds `json:"bonded,omitzero"`
}

// NewRequest hashes the command.
func NewRequest(transfer ID, id RequestID, by caller.ID, c Command) (Request, error) {
	hash, err := idempotency.HashOf(string(c.Step), c)
	return Request{Transfer: transfer, ID: id, Hash: hash, Caller: by, Command: c}, err
}

// Key is where the request's record is kept.
func (r Request) Key() idempotency.Key {
	return idempotency.Key{Target: string(r.Transfer), RequestID: string(r.ID)}
}

// Entry is a step in a timeline.
type Entry struct {
	Step       Step         `json:"step"`
	RequestID  RequestID    `json:"request_id,omitzero"`
	Caller     caller.ID    `json:"caller"`
	OccurredAt time.Time    `json:"occurred_at"`
	RecordTime time.Time    `json:"record_time"`
	State      State        `json:"state"`
	Note       string       `json:"note,omitzero"`
	Refusal    *apierr.Told `json:"refusal,omitzero"`
	// KeptETA is a step that might have given an ETA, and did not.
	KeptETA bool `json:"kept_eta,omitzero"`
}

// Entry is the request as a timeline has it.
func (r Request) Entry(now time.Time, state State) Entry {
	e := Entry{Step: r.Command.Step, RequestID: r.ID, Caller: r.Caller, OccurredAt: r.Command.OccurredAt, RecordTime: now, State: state, Note: r.Command.note()}
	e.KeptETA = r.Command.ETA.IsZero() && slices.Contains(givingETA, e.Step)
	if e.OccurredAt.IsZero() {
		e.OccurredAt = now
	}
	return e
}
