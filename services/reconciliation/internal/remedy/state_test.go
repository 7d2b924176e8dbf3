package remedy

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

// reachable returns the states that some others lead to, if a state may not be entered.
func reachable(without State, from ...State) map[State]bool {
	seen := map[State]bool{}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		if state := queue[0]; !seen[state] && state != without {
			seen[state] = true
			queue = slices.AppendSeq(queue, maps.Values(next[state]))
		}
	}
	return seen
}

func TestTheTableHasNoDeadEndAndNoShortCut(t *testing.T) {
	used := reachable("", Chosen, Unwanted, Released)
	for state := range next {
		if !used[state] || !reachable("", state)[Ended] {
			t.Errorf("%s cannot be reached, or cannot end", state)
		}
		if (state.UnderWay() != "") != (state.takes(done) && !state.hasFailed()) || (gates[state] != "") != state.takes(begin) {
			t.Errorf("%s has no step or no gate for its transitions", state)
		}
		if step := state.UnderWay(); step != "" && step.Outside() != state.takes(failed) {
			t.Errorf("only the order system's steps can fail, but see %s", state)
		}
	}
	for _, rule := range []struct{ from, to, onlyBy State }{
		{Chosen, Refunding, Releasing}, {Chosen, Refunding, RefundDue}, {Released, Refunding, Cancelling}, {Chosen, IssuingCoupon, Refunding},
	} {
		if reachable(rule.onlyBy, rule.from)[rule.to] {
			t.Errorf("%s leads to %s without %s", rule.from, rule.to, rule.onlyBy)
		}
	}
	if reachable("", Refunding)[RefundDue] {
		t.Error("a refund can be booked twice")
	}
}

func TestTheDocsDrawEveryTransition(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/reconciliation.md")
	if err != nil {
		t.Fatal(err)
	}
	var want, drawn []string
	for from, transitions := range next {
		triggers := map[State][]string{}
		for trigger, to := range transitions {
			triggers[to] = append(triggers[to], string(trigger))
		}
		for to, names := range triggers {
			want = append(want, fmt.Sprintf("%s --> %s: %s", from, to, strings.Join(slices.Sorted(slices.Values(names)), ", ")))
		}
	}
	for line := range strings.Lines(string(page)) {
		if strings.Contains(line, " --> ") && !strings.Contains(line, "[*]") {
			drawn = append(drawn, strings.TrimSpace(line))
		}
	}
	slices.Sort(want)
	slices.Sort(drawn)
	if !slices.Equal(drawn, want) {
		t.Errorf("the diagram should have:\n%s", strings.Join(want, "\n"))
	}
}
