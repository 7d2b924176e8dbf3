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
	for _, ref := range d.WithUsers(edited) {
		if !d.graph[ref].Defined() {
			continue
		}
		_, err := worstCase.Flatten(ref)
		if err != nil {
			return err
		}
	}
	return nil
}

// WithUsers returns ref and then everything that contains it, nearest first.
func (d *Draft) WithUsers(ref Ref) []Ref {
	found, seen := []Ref{ref}, map[Ref]bool{ref: true}
	for i := 0; i < len(found); i++ {
		for _, user := range d.users[found[i]] {
			if !seen[user] {
				seen[user] = true
				found = append(found, user)
			}
		}
	}
	return found
}
