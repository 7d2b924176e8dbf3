package task

import "cmp"

// create makes a task. With nobody free for an automatic one it is still made, unassigned.
func create(key Key, c Command, riders roster) (Task, error) {
	t := Task{Key: key, Details: c.New, State: Unassigned}
	to := c.To
	if c.Automatic {
		to = riders.leastBusy()
	} else if to != "" {
		if err := riders.checkAvailable(RiderKey{key.Site, to}); err != nil {
			return t, err
		}
	}
	t = t.assign(to)
	t.Version = 1
	return t, nil
}

func (t Task) reassign(c Command, riders roster) (Task, error) {
	switch {
	case c.To != "" && c.To == t.Rider:
		return t, nil
	case t.State.carried() && c.Handover == "":
		return t, &HandoverError{Task: t}
	case !c.Automatic:
		return t.assign(c.To), riders.checkAvailable(RiderKey{t.Site, c.To})
	}
	to := riders.leastBusy(t.Rider, t.HandedBackBy)
	if to == "" {
		return t, &RiderUnavailableError{}
	}
	return t.assign(to), nil
}

// assign hands the task to a rider. Raising the version voids every screen that showed the old
// one, even if the task later returns to that rider.
func (t Task) assign(to RiderID) Task {
	if to == t.Rider {
		return t
	}
	if t.State == Unassigned {
		t.State = Assigned
	}
	t.Rider, t.FirstRider, t.Version = to, cmp.Or(t.FirstRider, to), t.Version+1
	return t
}

func (r roster) checkAvailable(key RiderKey) error {
	switch rider := r[key.ID]; {
	case rider == nil:
		return key.NotFound()
	case !rider.available():
		return &RiderUnavailableError{Rider: *rider}
	default:
		return nil
	}
}
