package costing

// net cancels a moment's flows that undo each other, and adds up those that are alike.
//
// Inventory corrects an entry with another of the same time: a mistyped receipt, a shipment that never
// left, the wrong lot. Valued one by one, such a pair would leave a difference behind.
func (r *Replay) net(flows []flow) []flow {
	if len(flows) < 2 {
		return flows
	}
	var netted []flow
	byRoute := map[route][]int{}
	for _, f := range flows {
		if f.kind != Regraded {
			f.units = r.cancel(f, netted, byRoute[f.reversed()])
		}
		if f.units == 0 {
			continue
		}
		same := byRoute[f.route]
		if len(same) > 0 && isAlike(netted[same[len(same)-1]], f) {
			netted[same[len(same)-1]].units += f.units
			continue
		}
		byRoute[f.route] = append(same, len(netted))
		netted = append(netted, f)
	}
	return netted
}

func isAlike(a, b flow) bool {
	a.units = b.units
	return a == b
}

// cancel takes a flow's units off the opposite flows, and returns those that are left. It begins
// with the latest, and with those that a count has found ahead of their receipt.
func (r *Replay) cancel(f flow, flows []flow, opposite []int) (left int64) {
	left = f.units
	for _, aheadOnly := range []bool{true, false} {
		for i := len(opposite) - 1; i >= 0 && left > 0; i-- {
			other := &flows[opposite[i]]
			if aheadOnly && !other.isAhead {
				continue
			}
			units := min(left, other.units)
			other.units -= units
			left -= units
			r.regrade(f, f.from, f.fromState, other.toState, units)
			r.regrade(f, f.to, other.fromState, f.toState, units)
		}
	}
	return left
}

// regrade moves units between two states at one end of a flow. Flows that cancel can still do that.
func (r *Replay) regrade(f flow, end spot, from, to State, units int64) {
	if from == to {
		return
	}
	key := PostingKey{OccurredAt: f.at, Warehouse: end.warehouse, State: from, Kind: Regraded}
	r.postings.add(key, Goods{Units: -units})
	key.State = to
	r.postings.add(key, Goods{Units: units})
}
