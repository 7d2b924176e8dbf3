package transfer

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// maxBackdating allows for an earlier step that was reported late, and without its time.
const maxBackdating = 7 * day

// Truck is what a step does with the transfer's task in dispatch.
type Truck string

const (
	OrderTruck  Truck = "order"
	CancelTruck Truck = "cancel"
)

// Plan is a step that the rules allow: what other services must do, and the transfer after it.
type Plan struct {
	Next  Transfer `json:"next"`
	Entry Entry    `json:"entry"`
	Moves []Move   `json:"moves,omitzero"`
	Truck Truck    `json:"truck,omitzero"`
	// Repacked means that the command's cartons replace the packing list.
	Repacked bool `json:"repacked,omitzero"`
	// Unpacked are SKUs whose rows leave the packing list.
	Unpacked []sku.Master `json:"unpacked,omitzero"`
}

// Settings are the limits that the service is run with.
type Settings struct {
	Patience       Patience
	WriteOffLimits WriteOffLimits
}

// Facts are what a decision needs beside the transfer.
type Facts struct {
	Settings
	Now time.Time
	// Scanned has the scans. Only the steps that count read it.
	Scanned []Scanned
	// ETAHistory has the ETASteps that were taken, in the order reported. Only a step that updates the ETA reads it.
	ETAHistory []Entry
}

// planner is one step being worked out, on its own copy of the transfer.
type planner struct {
	Transfer
	Plan
	Facts
	c Command
	// quarantined is the request's.
	quarantined Lots
	// remark is added to the step's note in the timeline.
	remark string
}

// rules gives each step the states that allow it, and what it does.
var rules = map[Step]struct {
	from []State
	do   func(*planner) error
}{
	Create:             {[]State{""}, (*planner).create},
	Dispatch:           {[]State{Draft}, (*planner).dispatch},
	Depart:             {[]State{Dispatched}, (*planner).depart},
	UpdateETA:          {[]State{OnOcean, CustomsHold, Returning}, (*planner).updateETA},
	ClearCustoms:       {[]State{OnOcean, CustomsHold}, (*planner).clearCustoms},
	FileEvidence:       {[]State{Draft, Dispatched, OnOcean, CustomsHold}, (*planner).fileEvidence},
	IssueDeliveryOrder: {[]State{PortArrived}, (*planner).issueDeliveryOrder},
	RecordScans:        {from: []State{PortArrived}},
	Receive:            {[]State{PortArrived}, (*planner).receive},
	CompleteTally:      {[]State{PortArrived}, (*planner).tally},
	PutAway:            {[]State{PortArrived, Inbound, Available}, (*planner).putAway},
	ResolveException:   {[]State{Inbound, Available, Returned}, (*planner).resolve},
	Cancel:             {[]State{Draft}, (*planner).cancel},
	Recall:             {[]State{Dispatched, OnOcean, PortArrived}, (*planner).recall},
	ConfirmReturn:      {[]State{Returning}, (*planner).confirmReturn},
	HoldAtCustoms:      {[]State{OnOcean}, (*planner).holdAtCustoms},
	RejectAtCustoms:    {[]State{CustomsHold}, (*planner).rejectAtCustoms},
	ReportLoss:         {[]State{Dispatched, OnOcean, CustomsHold, PortArrived, Returning}, (*planner).reportLoss},
}

// Admit refuses a command that is out of order, or whose time cannot be right.
func (h Head) Admit(c Command, now time.Time) error {
	seen := cmp.Or(c.Seen, c.Verdict.Seen)
	switch step := c.Step; {
	case h.State == "" && step != Create:
		return h.ID.NotFound()
	case h.State != "" && step == Create:
		return &apierr.ExistsError{Kind: "transfer", ID: string(h.ID)}
	case !seen.IsZero() && !seen.Equal(h.UpdateTime):
		return &apierr.StaleError{Field: "seen_update_time", Seen: seen.UTC().Format(time.RFC3339Nano), Current: h.UpdateTime.UTC().Format(time.RFC3339Nano)}
	case !slices.Contains(rules[step].from, h.State),
		step == IssueDeliveryOrder && h.DeliveryTask != "",
		step == HoldAtCustoms && !h.declaredOut() && !h.declaredIn(),
		step == PutAway && !h.Ready,
		step == ResolveException && h.Exceptions == 0,
		step == RecordScans && h.Parts.Source == FromTotals,
		// Scans and parts show that the goods have come, so what is missing is for the tally to find.
		(step == Recall || step == ReportLoss) && (h.Scans > 0 || h.ReceivingOpen()):
		return &TransitionError{Head: h, Step: step}
	case c.OccurredAt.After(now.Add(stamp.MaxSkew)):
		return apierr.Invalid("occurred_at", "is in the future: it is now %s", now.UTC().Format(time.RFC3339))
	// A mistyped year would put the step before the shelf's last count, and its units would vanish.
	case h.touchesShelf(c) && !c.OccurredAt.IsZero() && c.OccurredAt.Before(h.StateTime.Add(-maxBackdating)) && !c.DateConfirmed:
		return apierr.Invalid("occurred_at", "is more than a week before the transfer became %s, at %s: correct it or, if it is right, say date_confirmed",
			h.State.Shown(), h.StateTime.UTC().Format(time.RFC3339))
	default:
		return nil
	}
}

// touchesShelf reports whether the command takes units off a shelf or puts them on one.
func (h Head) touchesShelf(c Command) bool {
	if c.Step == ResolveException {
		return h.State == Returned && c.Verdict.Resolution == ReceiveLate
	}
	return c.Step == Dispatch || c.Step == PutAway || c.Step == ConfirmReturn || c.Step == Receive && (c.Shelve || c.Replace)
}

// Decide works out any step but RecordScans, or refuses it.
func (t Transfer) Decide(r Request, facts Facts) (Plan, error) {
	if err := t.Admit(r.Command, facts.Now); err != nil {
		return Plan{}, err
	}
	if r.Command.Step == ResolveException && !r.Scope.Allows(access.ByWarehouse, string(t.Receiver())) {
		return Plan{}, r.Scope.Refuse(access.ByWarehouse, "the warehouse that received the goods is outside it")
	}
	p := &planner{Transfer: t, Facts: facts, c: r.Command, quarantined: r.Quarantined}
	p.c.Terms.Bonded = r.Bonded
	p.Lines = slices.Clone(t.Lines)
	p.Tracking = Tracking{}
	p.fillValues(r.ProductValues)
	if err := rules[r.Command.Step].do(p); err != nil {
		return Plan{}, err
	}
	err := p.checkLots()
	if err != nil {
		return Plan{}, err
	}
	p.orderMoves()
	var value float64
	for _, h := range p.Holdings() {
		value += float64(h.Quantity) * float64(h.Value.Amount)
	}
	if value > maxValue {
		return Plan{}, apierr.Invalid("lines", "would be worth more than %.0f minor units in all", maxValue)
	}
	putAway := p.sumUp()
	switch {
	case p.State == Inbound && putAway && !p.Ready:
		p.State = Available
	case !p.Open && !putAway && p.State != Cancelled && p.State != Returned:
		p.State = Lost
	}
	p.Entry, p.UpdateTime, p.CreateTime = r.Entry(facts.Now, p.State), facts.Now, cmp.Or(t.CreateTime, facts.Now)
	if p.State != t.State {
		p.StateTime = p.Entry.OccurredAt
	}
	if p.remark != "" {
		p.Entry.Note = strings.TrimPrefix(p.Entry.Note+"; "+p.remark, "; ")
	}
	p.DueTime = facts.Patience.due(p.Head)
	if !p.DueTime.Equal(t.DueTime) {
		p.Stuck = false
	}
	if p.State != t.State && t.DeliveryTask != "" && t.State == PortArrived && r.Command.Step != CompleteTally {
		p.Truck = CancelTruck
	}
	p.Next = p.Transfer
	return p.Plan, nil
}

// advance enters a state, and takes all that is under way to its pool.
func (p *planner) advance(to State) {
	from := p.place()
	p.State = to
	for _, l := range p.Lines {
		units := unnamed(l.Underway)
		if from.Bucket == reserved { // they leave the shelf, and from now on inventory knows their lots
			units = l.Lots.Packed.of(l.Underway)
		}
		p.moveLots(l.SKU, units, from, p.place())
	}
}

// chosen returns how many units of each line the command names or, if it names none, all that
// limit allows.
func (p *planner) chosen(action string, limit func(*Line) int64) (map[sku.Master]Count, error) {
	chosen := map[sku.Master]Count{}
	for i := range p.Lines {
		if l := &p.Lines[i]; len(p.c.Counts) == 0 {
			chosen[l.SKU] = Count{Quantity: limit(l)}
		}
	}
	for _, count := range p.c.Counts {
		var most int64
		if l := p.line(count.SKU); l != nil {
			most = limit(l)
		}
		chosen[count.SKU] = count
		if count.Quantity > most {
			return nil, &apierr.ExceededError{Holder: "transfer", Action: action, SKU: count.SKU, Requested: count.Quantity, Limit: most}
		}
	}
	return chosen, nil
}

func underway(l *Line) int64 { return l.Underway }
