package transfer

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
)

var (
	early  = lot.Label{Lot: "early", Expiry: "2027-01-31"}
	late   = lot.Label{Lot: "late", Expiry: "2028-01-31"}
	labels = map[string]lot.Label{"early": early, "late": late, "LATE": {Lot: "LATE"}, "stray": {Lot: "stray"}, "typo": {Lot: "late", Expiry: "2082-01-31"}}
)

// rows reads counts such as "60 A, 2! A/late": units, "!" if they are damaged, the SKU and perhaps a lot.
func rows(text string) (counts []Count) {
	for row := range strings.SplitSeq(text, ", ") {
		units, goods, _ := strings.Cut(row, " ")
		units, broken := strings.CutSuffix(units, "!")
		master, id, _ := strings.Cut(goods, "/")
		count := Count{SKU: sku.Master(master)}
		count.Quantity, _ = strconv.ParseInt(units, 10, 64)
		if broken {
			count.Damaged = count.Quantity
		}
		counts = append(counts, count.Labelled(labels[id]))
	}
	return counts
}

func counting(c Command, text string) Command {
	if text != "" {
		c.Counts, _ = Merge("lines", rows(text))
	}
	return c
}

func part(text string) Command    { return counting(Command{Step: Receive, Increment: true}, text) }
func soFar(text string) Command   { return counting(Command{Step: Receive}, text) }
func correct(text string) Command { return counting(Command{Step: Receive, Replace: true}, text) }
func closing(text string) Command { return counting(Command{Step: CompleteTally}, text) }
func shelving(text string) Command {
	return counting(Command{Step: PutAway}, text)
}

func shelved(c Command) Command {
	c.Shelve = true
	return c
}

func verdict(kind Kind, how Resolution) Command {
	return Command{Step: ResolveException, Verdict: Verdict{SKU: "A", Kind: kind, Resolution: how}}
}

// sending takes a transfer with a packing list through steps.
func sending(t *testing.T, packed string, steps ...Step) Transfer {
	t.Helper()
	commands := []Command{counting(valid(Create), packed)}
	for _, step := range steps {
		commands = append(commands, valid(step))
	}
	plan, err := Transfer{}.play(t, commands...)
	if err != nil {
		t.Fatal(err)
	}
	return plan.Next
}

func atPort(t *testing.T, packed string) Transfer {
	return sending(t, packed, Dispatch, Depart, ClearCustoms)
}

// play returns the last command's plan or refusal. The others must be taken.
func (tr Transfer) play(t *testing.T, commands ...Command) (plan Plan, err error) {
	t.Helper()
	for _, c := range commands {
		if err != nil {
			t.Fatalf("before %s: %v", c.Step, err)
		}
		plan, err = tr.try(c)
		tr = plan.Next
	}
	return plan, err
}

// standing is the state, and where each line's units are.
func standing(tr Transfer) string {
	parts := []string{string(tr.State)}
	if !tr.Open {
		parts[0] += " and closed"
	}
	for _, l := range tr.Lines {
		names := []string{"to come", "ready", "quarantined", "put away", "written off"}
		for i, units := range []int64{l.Underway, l.Receiving, l.Quarantined(), l.PutAway, l.WrittenOff} {
			if units != 0 {
				parts = append(parts, fmt.Sprint(units, " ", l.SKU, " ", names[i]))
			}
		}
		for _, d := range l.Discrepancies {
			if d.Open > 0 {
				parts = append(parts, fmt.Sprint(d.Open, " ", d.Kind))
			}
		}
	}
	return strings.Join(parts, ", ")
}

func TestGoodsAreBookedPartByPartAndJudgedAtTheClose(t *testing.T) {
	type steps = []Command
	for name, c := range map[string]struct {
		steps steps
		// want is the standing, or a part of the refusal.
		want string
	}{
		"a first part":              {steps{part("60 A")}, "port_arrived, 40 A to come, 60 A ready"},
		"put away in a second call": {steps{part("60 A"), shelving("")}, "port_arrived, 40 A to come, 60 A put away"},
		"only its own part":         {steps{part("60 A"), shelved(part("30 A"))}, "port_arrived, 10 A to come, 60 A ready, 30 A put away"},
		"a total shelves all":       {steps{soFar("60 A"), shelved(soFar("60 A"))}, "port_arrived, 40 A to come, 60 A put away"},
		"running totals":            {steps{soFar("60 A"), soFar("90 A"), soFar("90 A")}, "port_arrived, 10 A to come, 90 A ready"},
		"all came, and more may":    {steps{shelved(part("100 A"))}, "port_arrived, 100 A put away"},
		"all came":                  {steps{shelved(part("60 A")), shelved(part("40 A")), closing("")}, "available and closed, 100 A put away"},
		"the close brings the rest": {steps{shelved(part("60 A")), closing("100 A")}, "warehouse_inbound, 40 A ready, 60 A put away"},
		"short, within tolerance":   {steps{shelved(part("98 A")), closing("")}, "available and closed, 98 A put away, 2 A written off"},
		"short":                     {steps{shelved(part("60 A")), closing("70 A")}, "warehouse_inbound, 10 A ready, 30 A quarantined, 60 A put away, 30 short"},
		"short in one go":           {steps{closing("60 A")}, "warehouse_inbound, 100 A quarantined, 40 short"},
		"damaged":                   {steps{part("57 A, 3! A")}, "port_arrived, 40 A to come, 57 A ready, 3 A quarantined"},
		"damaged, at the close":     {steps{part("57 A, 3! A"), part("40 A"), closing("")}, "warehouse_inbound, 97 A ready, 3 A quarantined, 3 damaged"},
		"found damaged later":       {steps{shelved(soFar("60 A")), soFar("58 A, 2! A")}, "port_arrived, 40 A to come, 2 A quarantined, 58 A put away"},
		"more than was sent":        {steps{part("60 A"), part("50 A")}, "port_arrived, 100 A ready, 10 A quarantined"},
		"over, within tolerance":    {steps{part("102 A"), closing("")}, "warehouse_inbound, 102 A ready"},
		"over":                      {steps{part("110 A"), closing("")}, "warehouse_inbound, 100 A ready, 10 A quarantined, 10 over"},
		"not sent":                  {steps{part("5 Z")}, "port_arrived, 100 A to come, 5 Z quarantined"},
		"not sent, at the close":    {steps{part("5 Z"), closing("100 A")}, "warehouse_inbound, 100 A ready, 5 Z quarantined, 5 unexpected"},
		"a slip is corrected":       {steps{shelved(part("600 A, 5 Z")), correct("60 A, 0 Z")}, "port_arrived, 40 A to come, 60 A put away"},
		"the wrong transfer":        {steps{part("60 A"), correct("0 A"), {Step: Recall}}, "returning, 100 A to come"},
		"a stale report":            {steps{soFar("60 A"), soFar("40 A")}, "lack some of the 60 of A"},
		"a last part as totals":     {steps{part("60 A"), closing("40 A")}, "lack some of the 60 of A"},
		"nothing to book":           {steps{soFar("")}, "nothing was scanned"},
		"no recall":                 {steps{part("60 A"), {Step: Recall}}, "close the receiving"},
		"no loss":                   {steps{part("60 A"), {Step: ReportLoss}}, "close the receiving"},
		"no scans beside totals":    {steps{part("60 A"), {Step: RecordScans}}, "by its totals"},
		"no part after the close":   {steps{closing("60 A"), part("40 A")}, "cannot take the step"},
		"another tab came first":    {steps{part("60 A"), {Step: Receive, Seen: now.Add(-time.Minute)}}, "seen_update_time"},
	} {
		plan, err := atPort(t, "100 A").play(t, c.steps...)
		if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && standing(plan.Next) != c.want {
			t.Errorf("%s: %q and %v, want %q", name, standing(plan.Next), err, c.want)
		}
	}
}

func TestOnlyAPartWithNewsPutsTheDeadlineOff(t *testing.T) {
	patience, err := NewPatience(nil)
	if err != nil {
		t.Fatal(err)
	}
	transfer := atPort(t, "100 A")
	for _, c := range []struct {
		on    time.Duration
		total string
		due   time.Duration
	}{{4 * day, "30 A", 9 * day}, {8 * day, "60 A", 13 * day}, {12 * day, "60 A", 13 * day}} {
		plan, err := transfer.Decide(Request{Command: soFar(c.total)}, Facts{Now: now.Add(c.on), Settings: Settings{Patience: patience}})
		transfer = plan.Next
		if err != nil || !transfer.DueTime.Equal(now.Add(c.due)) {
			t.Errorf("after %v it is due at %v: %v", c.on, transfer.DueTime, err)
		}
	}
}

func TestPartsFollowTheScansAndTheirCorrections(t *testing.T) {
	transfer := atPort(t, "100 A")
	for _, c := range []struct {
		command       Command
		scanned, want string
	}{
		{shelved(soFar("")), "60 A, 5 Z", "port_arrived, 40 A to come, 60 A put away, 5 Z quarantined"},
		{soFar(""), "50 A", "port_arrived, 50 A to come, 50 A put away"},
		{closing(""), "90 A", "warehouse_inbound, 40 A ready, 10 A quarantined, 50 A put away, 10 short"},
	} {
		facts := Facts{Now: now}
		for _, count := range rows(c.scanned) {
			facts.Scanned = append(facts.Scanned, Scanned{Count: count})
		}
		plan, err := transfer.Decide(Request{Command: c.command}, facts)
		transfer = plan.Next
		if err != nil || standing(transfer) != c.want {
			t.Fatalf("%s gives %q and %v, want %q", c.scanned, standing(transfer), err, c.want)
		}
	}
}
