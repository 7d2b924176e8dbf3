package batch

import (
	"slices"
	"testing"
)

type call struct {
	lane   Lane
	number int
}

// fill pushes calls of one weight until the lane is refused, and returns how many it took.
func fill(line *fairLine[call], lane Lane, weight int) (taken int) {
	for line.push(lane, weight, call{lane, taken}) {
		taken++
	}
	return taken
}

func TestAQuietLaneGoesBeforeAFlood(t *testing.T) {
	var line fairLine[call]
	fill(&line, "flood", 5000)
	line.pop()

	if !line.push("quiet", 1, call{lane: "quiet"}) {
		t.Fatal("the quiet lane was refused")
	}
	next, _ := line.pop()
	if next.lane != "quiet" {
		t.Errorf("%v went first", next)
	}
}

func TestBusyLanesGetEqualWeightThroughInTheirOwnOrder(t *testing.T) {
	var line fairLine[call]
	weights := map[Lane]int{"large": 100, "medium": 20, "small": 1}
	for lane, weight := range weights {
		for number := range 3000 / weight {
			line.push(lane, weight, call{lane, number})
		}
	}

	served := map[Lane]int{}
	for line.total.calls > 0 {
		next, weight := line.pop()
		if next.number != served[next.lane]/weight {
			t.Fatalf("%v is out of turn", next)
		}
		served[next.lane] += weight
		shares := []int{served["large"], served["medium"], served["small"]}
		if slices.Max(shares)-slices.Min(shares) > weights["large"] {
			t.Fatalf("the lanes have had %v", served)
		}
	}
	if len(line.lanes) > 0 || line.total != (load{}) {
		t.Errorf("an empty line keeps %v and %v", line.lanes, line.total)
	}
}

func TestEachFloodLeavesHalfOfTheRoom(t *testing.T) {
	for name, c := range map[string]struct {
		weight int
		want   []int
	}{
		"by weight": {5000, []int{20, 10, 5}},
		"by calls":  {1, []int{8192, 4096, 2048}},
	} {
		var line fairLine[call]
		got := []int{fill(&line, "a", c.weight), fill(&line, "b", c.weight), fill(&line, "c", c.weight)}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: the lanes took %v, want %v", name, got, c.want)
		}
	}
}

func TestAnEmptyLineTakesACallOfAnyWeight(t *testing.T) {
	var line fairLine[call]
	if taken := fill(&line, "a", 2*maxQueuedWeight); taken != 1 {
		t.Errorf("it took %d", taken)
	}
}
