package catalog

// Draft is a graph being edited. It must hold each edited thing, everything that contains one,
// and everything below those and below the new components.
type Draft struct {
	graph Graph
	users map[Ref][]Ref
}

// NewDraft starts editing graph.
func NewDraft(graph Graph) *Draft {
	d := &Draft{graph: graph, users: map[Ref][]Ref{}}
	for ref, definition := range graph {
		d.link(ref, definition)
	}
	return d
}

// link may leave an old link behind, which costs only a check too many.
func (d *Draft) link(user Ref, definition Definition) {
	for _, part := range definition.Parts() {
		d.users[part] = append(d.users[part], user)
	}
}

// Define gives ref a new definition, if it and everything that contains it still flattens.
func (d *Draft) Define(ref Ref, definition Definition) error {
	before, existed := d.graph[ref]
	d.graph[ref] = definition
	err := d.check(ref)
	switch {
	case err == nil:
		d.link(ref, definition)
	case existed:
		d.graph[ref] = before
	default:
		delete(d.graph, ref)
	}
	return err
}

func (d *Draft) check(edited Ref) error {
	worstCase := &Flattener{graph: d.graph, recipes: map[Ref]Recipe{}}
	queued := map[Ref]bool{edited: true}
	for queue := []Ref{edited}; len(queue) > 0; queue = queue[1:] {
		if ref := queue[0]; d.graph[ref].Defined() {
			if _, err := worstCase.Flatten(ref); err != nil {
				return err
			}
		}
		for _, user := range d.users[queue[0]] {
			if !queued[user] {
				queued[user], queue = true, append(queue, user)
			}
		}
	}
	return nil
}
