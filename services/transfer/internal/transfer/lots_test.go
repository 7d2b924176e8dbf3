package transfer

import (
	"fmt"
	"strings"
	"testing"
)

// moved puts a plan's moves in words, in the order that inventory takes them.
func moved(plan Plan) string {
	var items []string
	for _, m := range plan.Moves {
		for _, item := range m.Items {
			items = append(items, strings.TrimSpace(fmt.Sprintf("%s>%s %d %s", m.From.Bucket, m.To.Bucket, item.Quantity, item.Lot)))
		}
	}
	return strings.Join(items, ", ")
}

func TestMovesNameTheLotsThatPeopleGave(t *testing.T) {
	const both = "50 A/early, 50 A/late"
	type steps = []Command
	loading := func(text string) Command { return counting(valid(Dispatch), text) }
	underway := counting(valid(Create), both)
	underway.Underway = OnOcean
	lateOnly := verdict(Damaged, WriteOff)
	lateOnly.Verdict.Label, lateOnly.Verdict.Quantity = late, 1

	for name, c := range map[string]struct {
		from  Transfer
		steps steps
		// want is the last step's moves, or a part of its refusal.
		want string
	}{
		"as planned":          {sending(t, both), steps{loading("")}, "reserved>export 50 early, reserved>export 50 late"},
		"from another lot":    {sending(t, both), steps{loading("100 A/late")}, "reserved>export 100 late"},
		"short of one lot":    {sending(t, "100 A/late"), steps{loading("70 A")}, "reserved>export 70 late, reserved>free 30"},
		"short of either lot": {sending(t, both), steps{loading("70 A")}, "reserved>free 30, reserved>export 70"},
		"underway":            {Transfer{}, steps{underway}, "outside>in_transit 50 early, outside>in_transit 50 late"},
		"lost on the way":     {sending(t, both, Dispatch), steps{counting(valid(ReportLoss), "5 A/late")}, "export>lost 5 late"},
		"back": {
			sending(t, both, Dispatch, Recall), steps{counting(valid(ConfirmReturn), "50 A/early, 47 A/late, 2! A/late")},
			"in_transit>free 50 early, in_transit>free 47 late, in_transit>damaged 2 late, in_transit>lost 1",
		},
		"the missing go last": {atPort(t, both), steps{closing("50 A/early, 49 A/late")}, "port>receiving 50 early, port>receiving 49 late, port>lost 1"},
		"the undisputed go first": {
			atPort(t, both), steps{closing("50 A/early, 10 A/late"), verdict(Short, WriteOff)},
			"quarantine>receiving 50 early, quarantine>receiving 10 late, quarantine>lost 40",
		},
		"a stray lot is the extra one": {
			atPort(t, "100 A/late"), steps{part("100 A/late, 9 A/early")}, "outside>port 9 early, port>receiving 100 late, port>quarantine 9 early",
		},
		"and is not ours": {
			atPort(t, "100 A/late"), steps{closing("100 A/late, 9 A/early"), verdict(Over, WriteOff)}, "quarantine>outside 9 early, quarantine>receiving 100 late",
		},
		"one damaged lot of two":   {atPort(t, both), steps{closing("49 A/early, 1! A/early, 49 A/late, 1! A/late"), lateOnly}, "quarantine>damaged 1 late"},
		"a part put away":          {atPort(t, both), steps{closing(both), shelving("20 A/LATE"), shelving("60 A")}, "receiving>free 50 early, receiving>free 10 late"},
		"a lot that did not come":  {atPort(t, both), steps{closing(both), shelving("20 A/stray")}, "more of lot stray than the 0"},
		"a running total's growth": {atPort(t, both), steps{soFar("30 A/late"), soFar("40 A/LATE, 5 A/early")}, "port>receiving 5 early, port>receiving 10 LATE"},
		"totals that drop lots":    {atPort(t, both), steps{part("50 A/late"), closing("100 A")}, "port>receiving 50"},
		"totals that gain lots":    {atPort(t, both), steps{part("60 A"), closing(both)}, "port>receiving 40 late"},
		"totals that lose a lot":   {atPort(t, both), steps{part("30 A/late"), soFar("50 A/early")}, "30 of lot late"},
		"a wrong lot on the shelf": {
			atPort(t, both), steps{shelved(part("30 A/late")), correct("30 A/early")}, "free>port 30 late, port>receiving 30 early, receiving>free 30 early",
		},
	} {
		plan, err := c.from.play(t, c.steps...)
		if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && moved(plan) != c.want {
			t.Errorf("%s: %q and %v, want %q", name, moved(plan), err, c.want)
		}
	}
}

func TestMissingUnitsAreNotTakenForDamagedOnesOfAnEarlierLot(t *testing.T) {
	tallied, err := atPort(t, "100 A").play(t, closing("48 A/early, 2! A/early"), verdict(Short, KeepWaiting))
	if err != nil || !tallied.Next.MixesLots("A") {
		t.Fatalf("%+v: %v", tallied.Next, err)
	}
	booked := Lots{{early, 2}, {late, 50}}
	plan, err := tallied.Next.Decide(Request{Command: verdict(Short, WriteOff), Quarantined: booked}, Facts{Now: now})
	if want := "quarantine>lost 50 late"; moved(plan) != want {
		t.Errorf("%q and %v, want %q", moved(plan), err, want)
	}
}

func inCarton(id CartonID, text string) Count {
	count := together(rows(text)...)
	count.Carton = id
	return count
}

func TestALaterScanMayAddALotToItsCarton(t *testing.T) {
	for name, c := range map[string]struct {
		first, later string
		replace      bool
		stored       string
		conflicts    bool
	}{
		"another lot":      {first: "6 A/early", later: "4 A/late", stored: "6 A/early, 4 A/late"},
		"one of its lots":  {first: "6 A/early, 4 A/late", later: "4 A/late"},
		"without its lots": {first: "6 A/early, 4 A/late", later: "10 A"},
		"another quantity": {first: "6 A/early", later: "5 A/early", conflicts: true},
		"a lot at last":    {first: "6 A", later: "6 A/early", conflicts: true},
		"another date":     {first: "6 A/typo", later: "6 A/late", conflicts: true},
		"a corrected date": {first: "6 A/typo", later: "6 A/late", replace: true, stored: "6 A/late"},
	} {
		command := Command{Cartons: []Count{inCarton("c", c.later)}, Replace: c.replace}
		head, sorted, err := Head{Scans: 1}.Scan(command, []Count{inCarton("c", c.first)})
		var want []Count
		if c.stored != "" {
			want = []Count{inCarton("c", c.stored)}
		}
		if err != nil || head.Scans != 1 || fmt.Sprint(sorted.ToStore) != fmt.Sprint(want) || (sorted.Conflicting != nil) != c.conflicts {
			t.Errorf("%s: %+v and %v", name, sorted, err)
		}
	}
}

func TestAScanWithNoLotHasThatOfItsCarton(t *testing.T) {
	packed := func(scan Count, text string) Scanned {
		count := together(rows(text)...)
		return Scanned{Count: scan, Packed: count.Quantity, PackedLots: count.Lots.Good}
	}
	plan, err := atPort(t, "50 A/early, 50 A/late").Decide(Request{Command: soFar("")}, Facts{Now: now, Scanned: []Scanned{
		packed(inCarton("short", "9 A"), "10 A/late"),
		packed(inCarton("mixed", "10 A"), "6 A/early, 4 A/late"),
		packed(inCarton("mixed and short", "7 A"), "6 A/early, 4 A/late"),
	}})
	if want := "port>receiving 6 early, port>receiving 13 late, port>receiving 7"; moved(plan) != want {
		t.Errorf("%q and %v, want %q", moved(plan), err, want)
	}
}

func TestTwoDatesForOneLotAreRefusedWithTheirCartons(t *testing.T) {
	_, err := atPort(t, "100 A").Decide(Request{Command: closing("")}, Facts{Now: now, Scanned: []Scanned{
		{Count: inCarton("c1", "50 A/late")}, {Count: inCarton("c2", "50 A/typo")},
	}})
	if err == nil || !strings.Contains(err.Error(), "2028-01-31 in carton c1 and 2082-01-31 in carton c2") {
		t.Errorf("the tally gives %v", err)
	}
}
