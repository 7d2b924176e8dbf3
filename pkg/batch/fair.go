package batch

import "container/heap"

// Lane names those who share one turn in a queue, such as a channel's orders.
type Lane string

// fairLine is self-clocked fair queueing (Golestani, 1994). Each call is stamped with the moment at
// which it would finish if every lane had the stage to itself, and the earliest goes first. So a
// lane keeps its own order, busy lanes get equal weight through, and a quiet one goes to the front.
type fairLine[T any] struct {
	lanes map[Lane]*laneState[T]
	// turns has the lanes with calls, by the finish of their first.
	turns turns[T]
	// clock is the finish of the last call that was served.
	clock int64
	total load
}

type load struct {
	calls, weight int
}

func (l *load) add(calls, weight int) {
	l.calls += calls
	l.weight += weight
}

type laneState[T any] struct {
	name  Lane
	calls []stamped[T]
	load  load
}

type stamped[T any] struct {
	call   T
	weight int
	finish int64
}

// push reports whether there was room for the call.
func (f *fairLine[T]) push(name Lane, weight int, call T) bool {
	lane := f.lanes[name]
	if lane == nil {
		lane = &laneState[T]{name: name}
	}
	if !f.hasRoom(lane.load, weight) {
		return false
	}
	start := f.clock
	if len(lane.calls) > 0 {
		start = lane.calls[len(lane.calls)-1].finish
	}
	lane.calls = append(lane.calls, stamped[T]{call: call, weight: weight, finish: start + int64(weight)})
	lane.load.add(1, weight)
	f.total.add(1, weight)
	if len(lane.calls) == 1 {
		f.open(lane)
	}
	return true
}

// hasRoom lets no lane hold more than would be left free, so there is always room for a quiet one.
func (f *fairLine[T]) hasRoom(lane load, weight int) bool {
	freeCalls := maxQueuedCalls - f.total.calls
	freeWeight := maxQueuedWeight - f.total.weight
	if lane.calls == 0 {
		return f.total.calls == 0 || freeCalls > 0 && weight <= freeWeight
	}
	return lane.calls < freeCalls && lane.weight+weight <= freeWeight-weight
}

func (f *fairLine[T]) open(lane *laneState[T]) {
	if f.lanes == nil {
		f.lanes = map[Lane]*laneState[T]{}
	}
	f.lanes[lane.name] = lane
	heap.Push(&f.turns, lane)
}

// nextWeight is the weight of the call that pop would return.
func (f *fairLine[T]) nextWeight() int { return f.turns[0].calls[0].weight }

func (f *fairLine[T]) pop() (call T, weight int) {
	lane := f.turns[0]
	first := lane.calls[0]
	lane.calls[0] = stamped[T]{} // or the array would keep the call alive
	lane.calls = lane.calls[1:]
	lane.load.add(-1, -first.weight)
	f.total.add(-1, -first.weight)
	f.clock = first.finish
	if len(lane.calls) > 0 {
		heap.Fix(&f.turns, 0)
	} else {
		heap.Pop(&f.turns)
		delete(f.lanes, lane.name)
	}
	return first.call, first.weight
}

// turns implements heap.Interface.
type turns[T any] []*laneState[T]

func (t *turns[T]) Len() int           { return len(*t) }
func (t *turns[T]) Less(i, j int) bool { return (*t)[i].calls[0].finish < (*t)[j].calls[0].finish }
func (t *turns[T]) Swap(i, j int)      { (*t)[i], (*t)[j] = (*t)[j], (*t)[i] }
func (t *turns[T]) Push(lane any)      { *t = append(*t, lane.(*laneState[T])) }

func (t *turns[T]) Pop() any {
	last := (*t)[len(*t)-1]
	*t = (*t)[:len(*t)-1]
	return last
}
