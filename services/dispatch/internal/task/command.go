package task

import "cmp"

// Action is the kind of a command.
type Action string

const (
	Create     Action = "create"
	Reassign   Action = "reassign"
	HandBack   Action = "hand_back"
	TakeOver   Action = "take_over"
	Cancel     Action = "cancel"
	ForceClose Action = "force_close"
	Pickup     Action = "pickup"
	Delivery   Action = "delivery"
	Failure    Action = "failure"
	Return     Action = "return"
)

// Command is what a request asks of a task.
type Command struct {
	Action Action `json:"action"`
	// Reporter and Seen are the credential. The office has no Reporter, and a supervisor needs neither.
	Reporter RiderID `json:"reporter,omitzero"`
	Seen     Version `json:"seen,omitzero"`
	// To or Automatic chooses the new assignee.
	To        RiderID `json:"to,omitzero"`
	Automatic bool    `json:"automatic,omitzero"`

	New      Details `json:"new,omitzero"`
	CloseAs  State   `json:"close_as,omitzero"`
	Handover string  `json:"handover,omitzero"`
	Reason   string  `json:"reason,omitzero"`
	Damaged  bool    `json:"damaged,omitzero"`
}

// decide returns the task as the command would leave it.
func (t Task) decide(c Command, riders roster) (Task, error) {
	switch {
	case t.State.Closed():
		return t, &ClosedError{Task: t}
	case c.Seen != 0 && c.Seen != t.Version, c.Reporter != "" && c.Reporter != t.Rider:
		return t, &StaleError{Task: t, Seen: c.Seen, Reporter: c.Reporter}
	case t.Pending != nil:
		return t, &BusyError{Task: t}
	case !c.allowedIn(t.State):
		return t, &TransitionError{Task: t}
	}
	switch c.Action {
	case Reassign:
		return t.reassign(c, riders)
	case TakeOver:
		if riders[c.To] == nil {
			return t, RiderKey{t.Site, c.To}.NotFound()
		}
		return t.assign(c.To), nil
	case HandBack:
		t.State, t.HandedBackBy, t.Rider, t.Version = Unassigned, t.Rider, "", t.Version+1
		return t, nil
	default:
		if t.State = cmp.Or(c.CloseAs, leadsTo[c.Action]); t.State == Cancelled {
			t.Version++
		}
		return t, nil
	}
}

var leadsTo = map[Action]State{Cancel: Cancelled, Pickup: PickedUp, Delivery: Delivered, Failure: Failed, Return: Returned}

// allowedIn reports whether an open task in this state takes the command.
func (c Command) allowedIn(state State) bool {
	switch c.Action {
	case Pickup, HandBack:
		return state == Assigned
	case Delivery, Failure:
		return state.carried()
	case Return:
		return state == Failed
	case Cancel:
		return !state.carried()
	default:
		return c.CloseAs != Returned || state.carried()
	}
}
