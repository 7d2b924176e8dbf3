package transfer

import (
	"cmp"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

var (
	now    = time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	abroad = Terms{Origin: "cn", Destination: "us", Mode: Ocean, CrossBorder: true, Tolerance: 200}
	papers = Documents{ExportDeclaration: "E", BillOfLading: "B", Release: "R", DutyReceipt: "D"}
)

// valid is the step with all the evidence that it needs.
func valid(step Step) Command {
	c := Command{Step: step, Terms: abroad, LooseCargo: true, Documents: papers, ETA: now.Add(20 * day), Verdict: Verdict{SKU: "A", Resolution: WriteOff}}
	switch step {
	case Create:
		c.Counts = []Count{{SKU: "A", Quantity: 100}, {SKU: "B", Quantity: 100}}
	case Receive, CompleteTally:
		c.Counts = []Count{{SKU: "A", Quantity: 50}, {SKU: "B", Quantity: 100}}
	}
	return c
}

func (t Transfer) try(c Command) (Plan, error) {
	patience, err := NewPatience(nil)
	if err != nil || c.Step == RecordScans {
		return Plan{Next: t}, cmp.Or(err, t.Admit(c, now))
	}
	return t.Decide(Request{Command: c}, Facts{Now: now, Settings: Settings{Patience: patience}})
}

func after(t *testing.T, steps ...Step) (transfer Transfer) {
	for _, step := range steps {
		plan, err := transfer.try(valid(step))
		if err != nil {
			t.Fatal(err)
		}
		transfer = plan.Next
	}
	return transfer
}

func TestEveryStepInEveryState(t *testing.T) {
	atSea := []Step{Create, Dispatch, Depart}
	then := func(more ...Step) []Step { return slices.Concat(atSea, more) }
	type allowed = map[Step]State
	for state, c := range map[State]struct {
		path []Step
		// Every other step is out of order.
		allowed allowed
	}{
		Draft:       {atSea[:1], allowed{Dispatch: Dispatched, FileEvidence: Draft, Cancel: Cancelled}},
		Dispatched:  {atSea[:2], allowed{Depart: OnOcean, FileEvidence: Dispatched, Recall: Returning, ReportLoss: Lost}},
		OnOcean:     {atSea, allowed{ClearCustoms: PortArrived, UpdateETA: OnOcean, FileEvidence: OnOcean, HoldAtCustoms: CustomsHold, Recall: Returning, ReportLoss: Lost}},
		CustomsHold: {then(HoldAtCustoms), allowed{ClearCustoms: PortArrived, UpdateETA: CustomsHold, FileEvidence: CustomsHold, RejectAtCustoms: Returning, ReportLoss: Lost}},
		PortArrived: {then(ClearCustoms), allowed{IssueDeliveryOrder: PortArrived, RecordScans: PortArrived, Receive: PortArrived, CompleteTally: Inbound, Recall: Returning, ReportLoss: Lost}},
		Inbound:     {then(ClearCustoms, CompleteTally), allowed{PutAway: Available, ResolveException: Inbound}},
		Available:   {then(ClearCustoms, CompleteTally, PutAway), allowed{ResolveException: Available}},
		Returning:   {then(Recall), allowed{ConfirmReturn: Returned, UpdateETA: Returning, ReportLoss: Lost}},
		Returned:    {then(Recall, ConfirmReturn), nil},
		Cancelled:   {[]Step{Create, Cancel}, nil},
		Lost:        {then(ReportLoss), nil},
	} {
		before := after(t, c.path...)
		if before.State != state || before.Open != (c.allowed != nil) {
			t.Fatalf("%v leads to %+v", c.path, before.Head)
		}
		for step := range rules {
			plan, err := before.try(valid(step))
			_, outOfOrder := errors.AsType[*TransitionError](err)
			_, exists := errors.AsType[*apierr.ExistsError](err)
			if want := c.allowed[step]; want == "" && !outOfOrder && !exists || want != "" && (err != nil || plan.Next.State != want) {
				t.Errorf("%s when %s gives %q and %v, want %q", step, state, plan.Next.State, err, want)
			}
		}
	}
}

func TestCheckDigits(t *testing.T) {
	for number, want := range map[string]bool{
		"CSQU3054383": true, "TCNU7200794": true, "APZU4812090": true, "GYOU4047990": true, "TASU1170000": true,
		"CSQU3054384": false, "HLXU1234567": false, "CSQX3054383": false, "CSQU305438": false, "": false,
	} {
		if err := checkContainers([]Container{{Number: number, Seal: "S"}}, true); (err == nil) != want {
			t.Errorf("container %q: %v", number, err)
		}
	}
	for waybill, want := range map[string]bool{"176-12345675": true, "020 8114 0743": true, "176-12345676": false, "12345675": false} {
		if validWaybill(waybill) != want {
			t.Errorf("waybill %q should be %t", waybill, want)
		}
	}
}

func TestALineIsHeldOnlyBeyondItsTolerance(t *testing.T) {
	atPort := after(t, Create, Dispatch, Depart, ClearCustoms)
	for came, want := range map[int64][2]int64{100: {100, 0}, 98: {98, 0}, 102: {102, 0}, 97: {0, 100}, 103: {0, 103}, 0: {0, 100}} {
		plan, err := atPort.try(Command{Step: CompleteTally, Counts: []Count{{SKU: "A", Quantity: came}}})
		if line := plan.Next.Lines[0]; err != nil || [2]int64{line.Receiving, line.Quarantined()} != want {
			t.Errorf("%d of 100 gives %+v and %v, want receiving and quarantined %v", came, line, err, want)
		}
	}
}

type spot struct {
	Place
	SKU sku.Master
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// anyStep is one that the transfer's state allows, with quantities that it may not.
func anyStep(random *rand.Rand, transfer Transfer) Command {
	var steps []Step
	for _, step := range slices.Sorted(maps.Keys(rules)) {
		turns := 1
		if slices.Contains([]Step{Dispatch, Depart, ClearCustoms, Receive, CompleteTally}, step) {
			turns = 6 // or few transfers would come as far as a tally
		}
		if transfer.Admit(Command{Step: step}, now) == nil {
			steps = append(steps, slices.Repeat([]Step{step}, turns)...)
		}
	}
	c := valid(oneOf(random, steps...))
	if c.Step == Create {
		c.Counts[0].Value = money.Money{Amount: oneOf[int64](random, 1, 60_00), Currency: "USD"}
	}
	if c.Step != Create && oneOf(random, true, false) {
		c.Counts = nil
		for _, master := range oneOf(random, []sku.Master{"A"}, []sku.Master{"A", "B"}, []sku.Master{"B", "C"}) {
			quantity := oneOf(random, 1+random.Int64N(110), 97+random.Int64N(7))
			count := Count{SKU: master, Quantity: quantity, Damaged: oneOf(random, 0, random.Int64N(quantity+1))}
			if c.Step == Dispatch || c.Step == PutAway || c.Step == ReportLoss {
				count.Damaged = 0
			}
			c.Counts = append(c.Counts, inAnyLots(random, count))
		}
	}
	if c.Step == Receive {
		c.Increment, c.Shelve = oneOf(random, true, false), oneOf(random, true, false)
		c.Replace = !c.Increment && oneOf(random, true, false)
	}
	c.Verdict = Verdict{
		SKU: oneOf[sku.Master](random, "A", "B", "C"), Kind: oneOf(random, "", Short, Over, Damaged),
		Resolution: oneOf(random, Accept, WriteOff, ReceiveLate, KeepWaiting), Quantity: random.Int64N(4),
		Label: oneOf(random, lot.Label{}, lot.Label{}, early, late),
	}
	return c
}

// inAnyLots names the lots of none, some or all of the units.
func inAnyLots(random *rand.Rand, count Count) Count {
	some := Count{SKU: count.SKU, Damaged: random.Int64N(count.Damaged + 1)}
	some.Quantity = some.Damaged + random.Int64N(count.Quantity-count.Damaged+1)
	rest := Count{SKU: count.SKU, Quantity: count.Quantity - some.Quantity, Damaged: count.Damaged - some.Damaged}
	return together(some.Labelled(oneOf(random, lot.Label{}, early, late)), rest.Labelled(oneOf(random, lot.Label{}, early, late)))
}

func TestTheLedgerAndTheLinesAgreeAfterAnySteps(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		var transfer Transfer
		ledger := map[spot]int64{}
		for turn := 0; turn == 0 || (turn < 40 && transfer.Open); turn++ {
			if plan, err := transfer.try(anyStep(random, transfer)); err == nil {
				transfer = plan.Next
				book(t, ledger, plan.Moves)
			}
			compare(t, ledger, transfer)
		}
	}
}

func book(t *testing.T, ledger map[spot]int64, moves []Move) {
	if len(moves) > 20 {
		t.Fatalf("inventory takes 20 moves, and not %v", moves)
	}
	for _, m := range moves {
		for _, item := range m.Items {
			from, to := spot{m.From, item.SKU}, spot{m.To, item.SKU}
			ledger[from], ledger[to] = ledger[from]-item.Quantity, ledger[to]+item.Quantity
			if item.Quantity < 0 || ledger[from] < 0 && m.From.Bucket != free && m.From.Bucket != outside {
				t.Fatalf("%v takes units that are not there", m)
			}
		}
	}
}

func compare(t *testing.T, ledger map[spot]int64, transfer Transfer) {
	held := map[spot]int64{}
	for _, l := range transfer.Lines {
		at := func(warehouse WarehouseID, b Bucket) spot { return spot{Place{warehouse, b}, l.SKU} }
		held[spot{transfer.place(), l.SKU}] += l.Underway
		held[at("us", receiving)], held[at(transfer.Receiver(), quarantine)] = l.Receiving, l.Quarantined()
		if l.Lots.Ready.total() > l.Receiving || l.Lots.Quarantined.All().total() > l.Quarantined() || min(l.Waiting, l.Undisputed, l.PutAway) < 0 {
			t.Fatalf("%+v has lots or figures that cannot be", l)
		}
		if transfer.ReceivingOpen() && (transfer.Exceptions > 0 || l.Receiving+l.PutAway != min(l.Received-l.Damaged, l.sent())) {
			t.Fatalf("%+v holds back good units, or has an exception, while the receiving is open", l)
		}
		writtenOff := ledger[at("us", lost)] + ledger[at("us", damaged)] + ledger[at("cn", lost)] + ledger[at("cn", damaged)]
		if ledger[at("us", free)] != l.PutAway || writtenOff != l.WrittenOff || transfer.State != Draft && ledger[at("cn", free)] != l.Returned-l.Loaded {
			t.Fatalf("%+v is not what the ledger has: %v", l, ledger)
		}
	}
	for where, units := range ledger {
		if !slices.Contains([]Bucket{free, outside, lost, damaged}, where.Bucket) && held[where] != units {
			t.Fatalf("the ledger has %d in %v, and the transfer %d", units, where, held[where])
		}
	}
}

func TestAnImpossibleDateOrValueIsRefused(t *testing.T) {
	if _, err := after(t, Create, Dispatch, Depart, ClearCustoms, CompleteTally).try(Command{Step: PutAway, OccurredAt: now.AddDate(-1, 0, 0)}); err == nil {
		t.Error("a put-away a year before its tally was taken")
	}
	confirmed := Command{Step: PutAway, OccurredAt: now.Add(-10 * day), DateConfirmed: true}
	_, err := after(t, Create, Dispatch, Depart, ClearCustoms, CompleteTally).try(confirmed)
	if err != nil {
		t.Errorf("a put-away whose date is confirmed: %v", err)
	}
	dear := after(t, Create, Dispatch, Depart, ClearCustoms)
	dear.Lines[0].Value.Amount = 1e10
	if _, err := dear.try(Command{Step: CompleteTally, Counts: []Count{{SKU: "A", Quantity: sku.MaxQuantity}}}); err == nil {
		t.Error("a tally whose value overflows was taken")
	}
}
