package listing

// Items are the ids of everything that a platform sells under one SKU. Their JSON form is stored.
type Items struct {
	IDs
	More []IDs `json:"more,omitempty"`
}

// ItemsOf takes the first of all for the listing's own ids.
func ItemsOf(all []IDs) Items {
	if len(all) == 0 {
		return Items{}
	}
	return Items{IDs: all[0], More: all[1:]}
}

// AllIDs has the ids of each of the listing's items. Those of the first may be empty.
func (l *Listing) AllIDs() []IDs { return append([]IDs{l.IDs}, l.MoreIDs...) }

// FigureKey tells the figures of one listing apart.
type FigureKey struct {
	Location LocationID `json:"location,omitzero"`
	Item     IDs        `json:"item,omitzero"`
}

func (f Figure) Key() FigureKey { return FigureKey{f.Location, f.Item} }

// IDsOf are the ids under which the platform has one of the listing's figures.
func (l *Listing) IDsOf(f Figure) IDs {
	if f.Item == (IDs{}) {
		return l.IDs
	}
	return f.Item
}

// OnEachItem repeats the figures of the listing's first item for its others.
func (l *Listing) OnEachItem(first []Figure) []Figure {
	all := first
	for _, ids := range l.MoreIDs {
		for _, f := range first {
			f.Item = ids
			all = append(all, f)
		}
	}
	return all
}
