package blackbox

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
)

// move is a call on a task, and slip is that task in a model written from the documentation alone.
type (
	move struct {
		task, kind, rider string
		version           int64
	}
	slip struct {
		state, rider string
		version      int64
	}
)

func (s slip) String() string { return fmt.Sprintf("%s %s v%d", s.state, s.rider, s.version) }

func (s slip) after(m move) (slip, string) {
	report := m.kind == "pickup" || m.kind == "deliver"
	switch {
	case m.kind == "get":
	case s.state == "DELIVERED" || s.state == "CANCELLED":
		return s, "TASK_CLOSED"
	case m.version != s.version || report && m.rider != s.rider:
		return s, "STALE_VERSION"
	case m.kind == "reassign" && m.rider == s.rider:
	case m.kind == "reassign":
		s.rider, s.version = m.rider, s.version+1
	case m.kind == "cancel" && s.state == "ASSIGNED":
		s.state, s.version = "CANCELLED", s.version+1
	case m.kind == "pickup" && s.state == "ASSIGNED":
		s.state = "PICKED_UP"
	case m.kind == "deliver" && s.state == "PICKED_UP":
		s.state = "DELIVERED"
	default:
		return s, "ILLEGAL_TRANSITION"
	}
	return s, s.String()
}

var slipModel = porcupine.Model{
	Partition: func(history []porcupine.Operation) (parts [][]porcupine.Operation) {
		byTask := map[string][]porcupine.Operation{}
		for _, op := range history {
			byTask[op.Input.(move).task] = append(byTask[op.Input.(move).task], op)
		}
		for _, part := range byTask {
			parts = append(parts, part)
		}
		return parts
	},
	Init: func() any { return slip{"ASSIGNED", "A", 1} },
	Step: func(state, input, output any) (bool, any) {
		next, answer := state.(slip).after(input.(move))
		return answer == output, next
	},
}

func (d *depot) make(m move) string {
	switch m.kind {
	case "reassign":
		return d.reassign(m.task, m.rider, m.version, handedOver)
	case "cancel":
		return d.cancel(m.task, m.version)
	case "pickup":
		return d.pickUp(m.task, m.rider, m.version)
	default:
		return d.deliver(m.task, m.rider, m.version)
	}
}

func TestTwoProcessesRacingOnTasksAreLinearizable(t *testing.T) {
	const tasks, callers, turns = 30, 6, 5
	d := newDepot(t, stock{"MUG": tasks})
	var processes []*depot
	for range 2 {
		process := startProcess(t, d.shop.deployment.Env(), "serve", "dispatch", "--inventory-address", d.shop.node.address)
		processes = append(processes, d.through(connect(t, process.Address)))
	}
	var history []porcupine.Operation
	var recording sync.Mutex
	start := time.Now()
	record := func(m move, call func() string) {
		began := time.Since(start)
		answer := call()
		recording.Lock()
		defer recording.Unlock()
		// A busy task has told the caller nothing, and must have changed nothing.
		if answer != "TASK_BUSY" {
			history = append(history, porcupine.Operation{Input: m, Output: answer, Call: int64(began), Return: int64(time.Since(start))})
		}
	}
	kinds := []string{"reassign", "reassign", "reassign", "reassign", "pickup", "pickup", "deliver", "deliver", "cancel"}
	ends, shipped := map[string]int{}, int64(0)
	for n := range tasks {
		id := fmt.Sprint(n)
		ok(t, d.shop.reserve(id, lines{"MUG": 1}, confirmed))
		d.create(id, "A", shipping(id))
		atOnce(callers, func(caller int) error {
			random, via := rand.New(rand.NewPCG(uint64(n), uint64(caller))), processes[caller%2]
			for range turns {
				m := move{task: id, kind: "get"}
				var seen move
				record(m, func() string {
					now := via.task(id)
					seen = move{id, kinds[random.IntN(len(kinds))], now.GetRiderId(), now.GetVersion()}
					return brief(now)
				})
				if seen.kind == "reassign" {
					seen.rider = []string{"A", "B", "C"}[random.IntN(3)]
				}
				record(seen, func() string { return via.make(seen) })
			}
			return nil
		})
		end := d.task(id).GetState().String()
		if ends[end]++; end == "TASK_STATE_PICKED_UP" || end == "TASK_STATE_DELIVERED" {
			shipped++
		}
	}

	equal(t, "verdict", porcupine.CheckOperationsTimeout(slipModel, history, patience), porcupine.Ok)
	d.shop.wantStock("MUG", fmt.Sprintf("%d/%[1]d/0", tasks-shipped))
	if ends["TASK_STATE_DELIVERED"] == 0 || ends["TASK_STATE_CANCELLED"] == 0 {
		t.Fatalf("the race was one-sided: %v", ends)
	}
}
