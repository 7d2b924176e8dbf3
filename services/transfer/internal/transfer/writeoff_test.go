package transfer

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

// cargo is a line of 5,000 units, of which some are missing.
type cargo struct {
	missing, unitValue int64
	currency           string
}

// counted takes the lines A, B and so on through some steps, the last of which counts them.
func counted(t *testing.T, limits WriteOffLimits, goods []cargo, steps ...Step) (transfer Transfer) {
	var sent, came []Count
	for i, c := range goods {
		master := sku.Master(rune('A' + i))
		sent = append(sent, Count{SKU: master, Quantity: 5000, Value: money.Money{Amount: c.unitValue, Currency: c.currency}})
		came = append(came, Count{SKU: master, Quantity: 5000 - c.missing})
	}
	for _, step := range steps {
		c := valid(step)
		c.Counts = map[Step][]Count{Create: sent, CompleteTally: came, ConfirmReturn: came}[step]
		plan, err := transfer.Decide(Request{Command: c}, Facts{Now: now, Settings: Settings{WriteOffLimits: limits}})
		if err != nil {
			t.Fatal(err)
		}
		transfer = plan.Next
	}
	return transfer
}

func TestMissingUnitsAboveTheLimitAreAnException(t *testing.T) {
	for name, c := range map[string]struct {
		limits map[string]string
		goods  []cargo
		// want are the lines with an exception.
		want string
	}{
		"phones":                   {nil, []cargo{{100, 999_00, "USD"}}, "A"},
		"at the limit":             {nil, []cargo{{100, 1_00, "USD"}}, ""},
		"a cent over":              {nil, []cargo{{1, 100_01, "USD"}}, "A"},
		"no minor unit":            {nil, []cargo{{1, 100, "JPY"}, {1, 101, "KRW"}}, "B"},
		"thousandths":              {nil, []cargo{{1, 100_000, "KWD"}, {1, 100_001, "BHD"}}, "B"},
		"lines add up":             {nil, []cargo{{1, 99_00, "USD"}, {1, 99_00, "USD"}, {1, 99_00, "USD"}}, "BC"},
		"the cheapest go first":    {nil, []cargo{{1, 999_00, "USD"}, {2, 50, "USD"}}, "A"},
		"currencies are apart":     {nil, []cargo{{1, 99_00, "USD"}, {1, 99_00, "EUR"}}, ""},
		"no declared value":        {nil, []cargo{{100, 0, ""}, {1, 999_00, "USD"}}, "B"},
		"nothing missing":          {nil, []cargo{{0, 999_00, "USD"}}, ""},
		"a limit for one currency": {map[string]string{"cny": "700.50"}, []cargo{{1, 700_50, "CNY"}, {1, 700_50, "USD"}}, "B"},
		"a limit of nothing":       {map[string]string{"USD": "0"}, []cargo{{1, 1, "USD"}}, "A"},
	} {
		limits, err := NewWriteOffLimits(c.limits)
		if err != nil {
			t.Fatal(err)
		}
		tallied := counted(t, limits, c.goods, Create, Dispatch, Depart, ClearCustoms, CompleteTally)
		returned := counted(t, limits, c.goods, Create, Dispatch, Recall, ConfirmReturn)
		for _, transfer := range []Transfer{tallied, returned} {
			for i, l := range transfer.Lines {
				missing := c.goods[i].missing
				want := [3]int64{5000 - missing, 0, missing}
				if strings.Contains(c.want, string(l.SKU)) {
					want = [3]int64{5000 - missing, missing, 0}
				}
				got := [3]int64{l.Receiving + l.Returned, l.Quarantined(), l.WrittenOff}
				if got != want || transfer.Exceptions != len(c.want) {
					t.Errorf("%s, %s: %s has %v free to go, in quarantine and written off, want %v", name, transfer.State, l.SKU, got, want)
				}
			}
		}
	}
}

func TestASurplusWithinToleranceFlowsOnWhateverItsValue(t *testing.T) {
	tallied := counted(t, nil, []cargo{{-100, 999_00, "USD"}}, Create, Dispatch, Depart, ClearCustoms, CompleteTally)

	l := tallied.Lines[0]
	if l.Receiving != 5100 || !slices.Equal(l.Discrepancies, []Discrepancy{{Kind: Over, Quantity: 100, WithinTolerance: true}}) {
		t.Errorf("it is booked as %+v", l)
	}
}

func TestASKUThatAReturnLeavesOutIsResolvedAtTheOrigin(t *testing.T) {
	returned, err := after(t, Create, Dispatch, Recall).try(Command{Step: ConfirmReturn, Counts: []Count{{SKU: "A", Quantity: 100}}})
	if err != nil || !returned.Next.Open || !returned.Next.DueTime.Equal(now.Add(14*day)) {
		t.Fatalf("the return gives %+v and %v", returned.Next.Head, err)
	}
	for resolution, to := range map[Resolution]Bucket{ReceiveLate: free, WriteOff: lost, Accept: outside} {
		plan, err := returned.Next.try(Command{Step: ResolveException, Verdict: Verdict{SKU: "B", Resolution: resolution}})
		want := fmt.Sprint([]Move{{Place{"cn", quarantine}, Place{"cn", to}, []Item{{Item: sku.Item{SKU: "B", Quantity: 100}}}}})
		if err != nil || fmt.Sprint(plan.Moves) != want || plan.Next.Open || plan.Next.State != Returned {
			t.Errorf("%s gives %v, %+v and %v, want %s", resolution, plan.Moves, plan.Next.Head, err, want)
		}
	}
}

func TestAValueGivenAtDispatchCounts(t *testing.T) {
	value := money.Money{Amount: 999_00, Currency: "USD"}

	plan, err := after(t, Create).try(Command{Step: Dispatch, LooseCargo: true, Counts: []Count{{SKU: "A", Quantity: 100, Value: value}}})

	if err != nil || plan.Next.Lines[0].Value != value {
		t.Errorf("it gives %+v and %v", plan.Next.Lines, err)
	}
}

func TestALimitThatIsNoAmountOfACurrencyIsRefused(t *testing.T) {
	for code, amount := range map[string]string{"dollars": "100", "RMB": "100", "USD": "-1", "EUR": "many", "JPY": ""} {
		_, err := NewWriteOffLimits(map[string]string{code: amount})
		if err == nil {
			t.Errorf("%s=%s is taken", code, amount)
		}
	}
}
