package stock

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tallyport/tallyport/pkg/apierr"
)

func verdictOf(result Result) verdict {
	if result.Err == nil {
		return accepted
	}
	return verdict(strings.TrimPrefix(apierr.ReasonOf(result.Err).String(), "ERROR_REASON_"))
}

// apply applies a command, and says what is wrong with its answer, if anything.
func (j referee) apply(command Command) (result Result, problem string) {
	if order := command.Target().Order; j.book.Reservations[order] != nil {
		j.book.Apply(Job{Command: Collect{Order: order}}) // so that the order shows what it still waits for
	}
	want := j.expect(command)
	result = j.book.Apply(Job{Command: command})
	if got := verdictOf(result); got != want {
		return result, fmt.Sprintf("got %s (%v), want %s", got, result.Err, want)
	}
	if c, is := command.(*Reserve); is && want == accepted && j.firstLines[c.Order] == nil {
		j.firstLines[c.Order] = c.Lines
	}
	return result, ""
}

// This leaves out the invariants, which take long to check, so that rare answers come up too.
func TestEveryAnswerIsTheOneThatTheManualGives(t *testing.T) {
	seen := map[string]map[verdict]bool{}
	for seed := range uint64(300) {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 1)), book: twoWarehouses()}
		j := referee{book: g.book, firstLines: map[OrderKey]Lines{}}
		for g.turn = 1; g.turn <= 250; g.turn++ {
			g.book.Now = g.book.Now.Add(time.Minute)
			command, _ := g.command()
			before := g.book.Reservations[command.Target().Order]
			result, problem := j.apply(command)
			if problem != "" {
				t.Errorf("seed %d, turn %d, %T%+v on %+v: %s", seed, g.turn, command, command, before, problem)
				break
			}
			_, name, _ := strings.Cut(fmt.Sprintf("%T", command), ".")
			if seen[name] == nil {
				seen[name] = map[verdict]bool{}
			}
			seen[name][verdictOf(result)] = true
		}
	}

	got := map[string]string{}
	for name, verdicts := range seen {
		got[name] = fmt.Sprint(slices.Sorted(maps.Keys(verdicts)))
	}
	want := map[string]string{
		"Reserve":      "[INSUFFICIENT_STOCK OK ORDER_CONFLICT RESERVATION_ENDED]",
		"Confirm":      "[NOT_FOUND OK RESERVATION_ENDED]",
		"Expire":       "[NOT_FOUND OK]",
		"Amend":        "[INSUFFICIENT_STOCK NOT_FOUND OK ORDER_CONFLICT QUANTITY_EXCEEDED RESERVATION_ENDED STALE_VERSION]",
		"Release":      "[NOT_FOUND OK QUANTITY_EXCEEDED RESERVATION_ENDED]",
		"MoveStock":    "[OK QUANTITY_EXCEEDED]",
		"Ship":         "[AWAITING_GOODS INSUFFICIENT_STOCK INVALID_ARGUMENT NOT_FOUND OK QUANTITY_EXCEEDED RESERVATION_ENDED RESERVATION_FROZEN RESERVATION_NOT_CONFIRMED]",
		"Return":       "[NOT_FOUND OK QUANTITY_EXCEEDED]",
		"ReturnTotals": "[NOT_FOUND OK QUANTITY_EXCEEDED]",
		"UndoShipment": "[NOT_FOUND OK]",
		"Freeze":       "[NOT_FOUND OK RESERVATION_ENDED]",
		"Adjust":       "[INSUFFICIENT_STOCK OK]",
		"Count":        "[OK STALE_COUNT TIME_NEEDED]",
		"Allot":        "[ALREADY_EXISTS INSUFFICIENT_STOCK OK]",
		"EndAllotment": "[NOT_FOUND OK]",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the answers that the histories reach (-want +got):\n%s", diff)
	}
}

func TestAReturnThatNamesNoWarehouseLeavesTheUnitsOfOneThatDoes(t *testing.T) {
	b := tenEach()
	b.play(t, paid(4, ""), left(from("east", 2), from("west", 2)))

	result := b.play(t, Return{Order: theOrder, Good: []PartialLine{from("", 2)}, Damaged: []PartialLine{from("east", 2)}})

	east, west := b.Row(RowKey{"east", "A"}), b.Row(RowKey{"west", "A"})
	if result.Err != nil || east.Damaged != 2 || west.Physical != 10 {
		t.Errorf("got %v, with %d damaged in east and %d on the shelf in west; want 2 and 10", result.Err, east.Damaged, west.Physical)
	}
}
