package listing

// Display turns what is available into what a channel shows.
type Display struct {
	// Cap is the highest figure, unless it is 0.
	Cap int64
	// HideAt is the most units that are left to another channel.
	HideAt int64
	// Closed shows nothing.
	Closed bool
}

// Apply changes the figures of one listing in place.
func (d Display) Apply(figures []Figure) {
	var total int64
	for _, f := range figures {
		total += f.Wanted
	}
	for i := range figures {
		if d.Closed || total <= d.HideAt {
			figures[i].Wanted = 0
		} else if d.Cap > 0 {
			figures[i].Wanted = min(figures[i].Wanted, d.Cap)
		}
	}
}
